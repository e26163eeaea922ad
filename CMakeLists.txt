cmake_minimum_required(VERSION 3.22)

project(c_acc LANGUAGES C DESCRIPTION "The accelerator layer for sparse block-matrix libraries")

# Not by project(), which would also give it to a parent project that has no version.
file(STRINGS include/c_acc.h version REGEX "^#define C_ACC_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . PROJECT_VERSION)
list(GET version 0 PROJECT_VERSION_MAJOR)

if(NOT DEFINED BUILD_SHARED_LIBS)
  set(BUILD_SHARED_LIBS ON) # not by option(), which would decide it for a parent project too
endif()
set(USE_ACCEL auto CACHE STRING "Plugins besides host: auto, none, or a list of cuda, hip, opencl")
option(C_ACC_USE_LIBXSMM "Multiply with libxsmm on the host, if it is found" ON)
option(C_ACC_USE_MPI "Build libc_bsm_mpi, if MPI is found" ON)
option(C_ACC_USE_OPENMP "Use all cores on the host, if OpenMP is found" ON)
option(C_ACC_BUILD_PROGRAMS "Build the c_acc program and the examples" ${PROJECT_IS_TOP_LEVEL})
option(C_ACC_BUILD_TESTS "Build the tests, if cmocka is found" ${PROJECT_IS_TOP_LEVEL})
option(C_ACC_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# Ours by path, since a parent project may have modules of the same names.
include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(common)
add_subdirectory(acc)
add_subdirectory(backends)
add_subdirectory(smm)
add_subdirectory(bsm)
add_subdirectory(bindings)
if(C_ACC_BUILD_PROGRAMS)
  add_subdirectory(tune)
  add_subdirectory(examples)
endif()
if(C_ACC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Plugins.cmake)
if(NOT BUILD_SHARED_LIBS)
  include(cmake/Static.cmake)
endif()
include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Packages.cmake)
endif()
c_acc_print_summary()
