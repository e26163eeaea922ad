set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(bsm_support STATIC dense.c fallbacks.c plain.c sparse.c triangle.c)
target_link_libraries(bsm_support PUBLIC test_support c_bsm)

# The groups that also run on several ranks.
add_library(bsm_groups OBJECT algebra.c cases.c edges.c functions.c liquids.c property.c scratch.c
  spectral.c suite.c symmetry.c
  ${PROJECT_SOURCE_DIR}/tune/workloads/block_matrix.c ${PROJECT_SOURCE_DIR}/tune/workloads/liquid.c)
set_property(SOURCE scratch.c PROPERTY COMPILE_DEFINITIONS
  DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(bsm_groups PUBLIC bsm_support c_acc_openmp)

add_executable(bsm_suite binary_files.c concurrency.c large.c lifecycle.c main.c paths.c pooling.c
  refusals.c text_files.c transfers.c views.c writing.c)
target_link_libraries(bsm_suite PRIVATE bsm_groups)

foreach(backend IN LISTS C_ACC_BACKENDS)
  c_acc_add_test(bsm.${backend} COMMAND bsm_suite ${backend})
  set_tests_properties(bsm.${backend} PROPERTIES COST 1)
endforeach()

# The test plugin has several devices, little memory, and poison in what it allocates.
c_acc_add_test(bsm.test ENVIRONMENT TEST_SCALE=0 COMMAND bsm_suite test)

# Emulation is slow, so each architecture gets only what differs: its arithmetic and warps.
foreach(architecture gfx90a sm_80 sm_90)
  c_acc_add_test(bsm.${architecture}
    ENVIRONMENT C_ACC_TEST_ARCHITECTURE=${architecture} C_ACC_TEST_COMPUTE_UNITS=3
    COMMAND bsm_suite test paths property:products_* edges:a_nan_* algebra:each_kernel_*)
endforeach()
