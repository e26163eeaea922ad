if(NOT TARGET c_acc_fortran)
  return()
endif()
enable_language(Fortran)
include(${PROJECT_SOURCE_DIR}/bindings/fortran/Library.cmake)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  # Not optimised: there are many procedures, and each runs once. All results are exact.
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:Fortran>:-O0;-fcheck=bounds;-ffree-line-length-none;-Wno-compare-reals>")
endif()

# add_suite(NAME LIBRARY SOURCES...)
function(add_suite name library)
  add_executable(${name} main.c checks.f90 ${ARGN})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C Fortran_MODULE_DIRECTORY ${name}_modules)
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE ${library} test_support)
  foreach(backend IN LISTS C_ACC_BACKENDS ITEMS test)
    c_acc_add_test(${name}.${backend} COMMAND ${name} ${backend})
  endforeach()
endfunction()

function(add_core_suite name library ranks)
  set(procedures "")
  c_acc_instantiate(${CMAKE_CURRENT_SOURCE_DIR}/kind_and_rank.F90.in "${element_types}")
  string(REGEX MATCHALL "subroutine array_of_[a-z0-9_]+" calls "${procedures}")
  list(TRANSFORM calls REPLACE subroutine "    call")
  list(JOIN calls "\n" calls)
  configure_file(kinds.F90.in ${name}_kinds.F90 @ONLY)
  add_suite(${name} ${library} suite.f90 ${name}_kinds.F90 arrays.F90 deep.F90 graphs.F90
            launch.F90 mappings.F90 runtime.F90 sections.F90 stacks.F90)
  if(C_ACC_FORTRAN_C_DESCRIPTORS)
    target_compile_definitions(${name} PRIVATE C_DESCRIPTORS)
  endif()
endfunction()

if(C_ACC_FORTRAN_ASSUMED_RANK)
  add_core_suite(fortran c_acc_fortran "0;1;2;7;8;15")
  target_compile_definitions(fortran PRIVATE ASSUMED_RANK)
  # What C_ACC_FORTRAN_ASSUMED_RANK=OFF builds.
  add_library(c_acc_fortran_ranks STATIC)
  c_acc_add_fortran_sources(c_acc_fortran_ranks OFF)
  add_core_suite(fortran_ranks c_acc_fortran_ranks "1;2;3;4;5;6;7")
else()
  add_core_suite(fortran_ranks c_acc_fortran "1;2;3;4;5;6;7")
endif()

set(ranks 1)
c_acc_instantiate(${CMAKE_CURRENT_SOURCE_DIR}/matrices/value.F90.in "${value_types}")
configure_file(matrices/values.F90.in values.F90 @ONLY)
add_suite(fortran_matrices c_bsm_fortran values.F90 matrices/algebra.F90 matrices/blocks.F90
          matrices/files.F90 matrices/functions.F90 matrices/samples.f90 matrices/suite.f90)

include(${CMAKE_CURRENT_SOURCE_DIR}/dense/Suite.cmake)

set(generated ${PROJECT_BINARY_DIR}/bindings/fortran)
set(bindings ${generated}/c_acc_fortran_sources/c_acc_bindings.f90
             ${generated}/c_acc_fortran_sources/c_smm_bindings.f90
             ${generated}/c_bsm_fortran_sources/c_bsm_bindings.f90)
add_custom_command(OUTPUT layouts.f90
  COMMAND ${CMAKE_COMMAND} "-DBINDINGS=${bindings}" -DOUTPUT=layouts.f90
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Layouts.cmake
  DEPENDS c_acc_fortran c_bsm_fortran Layouts.cmake layouts.f90.in VERBATIM)
add_executable(layouts layouts.f90)
target_link_libraries(layouts PRIVATE c_bsm_fortran)
c_acc_add_test(fortran.layouts
  COMMAND sh -c "\"$0\" >layouts.c && \"$1\" -std=c11 -fsyntax-only -I \"$2\" layouts.c"
          $<TARGET_FILE:layouts> ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/include)

c_acc_add_test(fortran.whole_api
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/WholeApi.cmake)

add_executable(without_stat without_stat.f90)
target_link_libraries(without_stat PRIVATE c_acc_fortran)
c_acc_add_test(fortran.without_stat COMMAND sh -c "\"$0\" || echo failed" $<TARGET_FILE:without_stat>)
set_tests_properties(fortran.without_stat PROPERTIES
  PASS_REGULAR_EXPRESSION "c_acc_device_count: [^\n]*c_acc_init.*failed")

if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  # The modules must not force an extension on their users.
  target_compile_options(without_stat PRIVATE -std=f2018)

  add_executable(with_openacc with_openacc.f90)
  # On the host, so that no offload compiler is needed.
  target_compile_options(with_openacc PRIVATE -fopenacc -foffload=disable)
  target_link_options(with_openacc PRIVATE -fopenacc -foffload=disable)
  target_link_libraries(with_openacc PRIVATE c_acc_fortran)
  c_acc_add_test(fortran.with_openacc ENVIRONMENT C_ACC_BACKEND=test COMMAND with_openacc)
endif()
