# A copy of this folder builds by itself, against an installed c_acc.
cmake_minimum_required(VERSION 3.22)
project(distributed LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(c_acc REQUIRED COMPONENTS bsm_mpi)
  find_package(MPI REQUIRED COMPONENTS C)
elseif(NOT TARGET c_acc::bsm_mpi)
  return()
endif()

add_executable(distributed distributed.c)
target_link_libraries(distributed PRIVATE c_acc::bsm_mpi MPI::MPI_C m)
set_target_properties(distributed PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
