cmake_minimum_required(VERSION 3.22)
project(client C)

find_package(c_acc ${WANTED_VERSION} REQUIRED)

add_executable(client client.c)
target_link_libraries(client PRIVATE c_acc::smm)
add_executable(whole whole.c)
target_link_libraries(whole PRIVATE c_acc::bsm)
add_executable(adapter adapter.c)
target_link_libraries(adapter PRIVATE c_acc::dbcsr)

if(TARGET c_acc::fortran)
  enable_language(Fortran)
  add_executable(fortran_client client.f90)
  target_link_libraries(fortran_client PRIVATE c_acc::fortran)
  add_executable(fortran_whole whole.f90)
  target_link_libraries(fortran_whole PRIVATE c_acc::bsm_fortran)
endif()
