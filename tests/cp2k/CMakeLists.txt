if(NOT TARGET c_acc_dbm OR NOT BUILD_SHARED_LIBS)
  return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(stand_in OBJECT stand_in.c)
target_include_directories(stand_in PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(stand_in PUBLIC c_acc_openmp m)
add_library(stand_in_dbm SHARED)
target_link_libraries(stand_in_dbm PRIVATE stand_in)

# The three ways in: linked ahead of a shared DBM, wrapped around one in the program, and preloaded.
add_library(dbm_suite OBJECT dbm_suite.c)
target_link_libraries(dbm_suite PUBLIC test_support)
foreach(way linked wrapped stock)
  add_executable(dbm_${way} $<TARGET_OBJECTS:dbm_suite>)
endforeach()
target_link_libraries(dbm_linked PRIVATE test_support c_acc_dbm stand_in_dbm)
target_link_libraries(dbm_wrapped PRIVATE test_support stand_in c_acc_dbm)
target_link_options(dbm_wrapped PRIVATE LINKER:--wrap=dbm_multiply)
target_link_libraries(dbm_stock PRIVATE test_support stand_in_dbm)

# A DBM that keeps one of its functions to itself.
add_library(partial_dbm SHARED)
target_link_libraries(partial_dbm PRIVATE stand_in)
target_link_options(partial_dbm PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/partial_dbm.map)
add_executable(dbm_partial $<TARGET_OBJECTS:dbm_suite>)
target_link_libraries(dbm_partial PRIVATE test_support c_acc_dbm partial_dbm)

set(defaults C_ACC_MIN_FLOPS=0 C_ACC_STATISTICS= OMP_NUM_THREADS=3)
foreach(backend IN LISTS C_ACC_BACKENDS ITEMS test)
  set(seeds "")
  if(NOT backend MATCHES "host|test")
    set(seeds TEST_SEEDS=4) # few kinds of kernel to compile
  endif()
  c_acc_add_test(dbm.${backend} ENVIRONMENT ${defaults} ${seeds} COMMAND dbm_linked ${backend})
endforeach()

if(C_ACC_BUILD_PROGRAMS)
  set(sources base/input.c base/program.c base/reader.c workloads/block_matrix.c workloads/liquid.c
    workloads/recorded_product.c)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/tune/)
  add_library(binding_benchmark OBJECT benchmark/main.c ${sources})
  target_link_libraries(binding_benchmark PUBLIC c_bsm c_acc_openmp ${CMAKE_DL_LIBS} m)
  add_executable(time_dbm benchmark/dbm.c ${PROJECT_SOURCE_DIR}/bindings/dbm/dbm.c)
  target_link_libraries(time_dbm PRIVATE binding_benchmark c_acc_common_files c_acc_dbm)
  c_acc_add_script_test(dbm ${defaults})
  c_acc_add_script_test(compare ${defaults})
endif()

if(TARGET c_bsm_dbcsr AND C_ACC_BUILD_PROGRAMS)
  include(Dbcsr.cmake)
endif()
