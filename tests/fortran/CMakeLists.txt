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

function(add_suite name library ranks)
  set(procedures "")
  c_acc_instantiate(${CMAKE_CURRENT_SOURCE_DIR}/kind_and_rank.F90.in "${element_types}")
  string(REGEX MATCHALL "subroutine array_of_[a-z0-9_]+" calls "${procedures}")
  list(TRANSFORM calls REPLACE subroutine "    call")
  list(JOIN calls "\n" calls)
  configure_file(kinds.F90.in ${name}_kinds.F90 @ONLY)

  add_executable(${name} main.c suite.f90 checks.f90 ${name}_kinds.F90 arrays.F90 graphs.F90
                 mappings.F90 runtime.F90 stacks.F90)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C Fortran_MODULE_DIRECTORY ${name}_modules)
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE ${library} test_support)
  foreach(backend IN LISTS C_ACC_BACKENDS ITEMS test)
    c_acc_add_test(${name}.${backend} COMMAND ${name} ${backend})
  endforeach()
endfunction()

if(C_ACC_FORTRAN_ASSUMED_RANK)
  add_suite(fortran c_acc_fortran "0;1;2;7;8;15")
  target_compile_definitions(fortran PRIVATE ASSUMED_RANK)
  # What C_ACC_FORTRAN_ASSUMED_RANK=OFF builds.
  add_library(c_acc_fortran_ranks STATIC)
  c_acc_add_fortran_sources(c_acc_fortran_ranks OFF)
  add_suite(fortran_ranks c_acc_fortran_ranks "1;2;3;4;5;6;7")
else()
  add_suite(fortran_ranks c_acc_fortran "1;2;3;4;5;6;7")
endif()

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
