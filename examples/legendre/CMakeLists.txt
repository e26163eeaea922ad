# A copy of examples/ builds this folder by itself, against an installed c_acc.
cmake_minimum_required(VERSION 3.22)
project(legendre LANGUAGES C)

if(NOT TARGET c_acc::smm)
  find_package(c_acc REQUIRED COMPONENTS smm)
endif()

add_executable(legendre legendre.c polynomials.c)
target_link_libraries(legendre PRIVATE c_acc::smm m)
