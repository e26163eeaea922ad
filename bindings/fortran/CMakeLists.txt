option(C_ACC_BUILD_FORTRAN "Build the Fortran modules, if there is a compiler" ON)

if(C_ACC_BUILD_FORTRAN)
  include(CheckLanguage)
  check_language(Fortran)
endif()
if(NOT C_ACC_BUILD_FORTRAN OR NOT CMAKE_Fortran_COMPILER)
  c_acc_report("Fortran modules" OFF "needs C_ACC_BUILD_FORTRAN and a compiler, such as gfortran")
  return()
endif()
c_acc_report("Fortran modules" ON "")
enable_language(Fortran)

include(CheckSourceCompiles)
set(CMAKE_REQUIRED_QUIET ON)
check_source_compiles(Fortran "
  subroutine takes(array, pointer, text) bind(C)
    type(*), target :: array(..)
    real, pointer :: pointer(..)
    character(len=*), optional :: text
  end subroutine
  end" C_ACC_FORTRAN_HAS_ASSUMED_RANK SRC_EXT f90)
check_source_compiles(Fortran "
  interface
    subroutine takes(array, text) bind(C)
      type(*), optional :: array(..)
      character(len=*), optional :: text
    end subroutine
  end interface
  end" C_ACC_FORTRAN_PASSES_DESCRIPTORS SRC_EXT f90)
# flang keeps the header beside its modules, of which CMake knows nothing.
file(REAL_PATH ${CMAKE_Fortran_COMPILER} compiler)
cmake_path(GET compiler PARENT_PATH compiler_folder)
set(header_folders ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES})
if(CMAKE_Fortran_COMPILER_ID STREQUAL LLVMFlang)
  set(header_folders ${compiler_folder}/../include/flang)
endif()
find_file(C_ACC_FORTRAN_BINDING_HEADER ISO_Fortran_binding.h PATHS ${header_folders} NO_DEFAULT_PATH)

include(CMakeDependentOption)
cmake_dependent_option(C_ACC_FORTRAN_C_DESCRIPTORS "Offer c_acc_launch, with plain arguments" ON
  "C_ACC_FORTRAN_PASSES_DESCRIPTORS;C_ACC_FORTRAN_BINDING_HEADER;NOT CMAKE_Fortran_COMPILER_ID STREQUAL NVHPC"
  OFF)
cmake_dependent_option(C_ACC_FORTRAN_ASSUMED_RANK "Take arrays of any rank, and not only 1 to 7" ON
  "C_ACC_FORTRAN_HAS_ASSUMED_RANK;C_ACC_FORTRAN_C_DESCRIPTORS" OFF)
c_acc_report("Fortran arrays of any rank" ${C_ACC_FORTRAN_ASSUMED_RANK}
             "ranks 1 to 7; needs C_ACC_FORTRAN_ASSUMED_RANK and Fortran 2018, as in gfortran 12")

include(${CMAKE_CURRENT_SOURCE_DIR}/Library.cmake)
c_acc_add_library(c_acc_fortran fortran)
c_acc_add_fortran_sources(c_acc_fortran ${C_ACC_FORTRAN_ASSUMED_RANK})

# A library of its own, so that a client that needs only stacks does not link libc_bsm.
c_acc_add_library(c_bsm_fortran bsm_fortran)
c_bsm_add_fortran_sources(c_bsm_fortran)
target_link_libraries(c_bsm_fortran PUBLIC c_acc_fortran c_bsm PRIVATE c_acc_common_mpi ${CMAKE_DL_LIBS})

# All of them: some compilers also read the modules that a module uses.
foreach(target c_acc_fortran c_bsm_fortran)
  get_target_property(modules ${target} Fortran_MODULE_DIRECTORY)
  install(DIRECTORY ${modules}/ TYPE INCLUDE FILES_MATCHING PATTERN *.mod)
endforeach()
