set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB groups CONFIGURE_DEPENDS *.c)
add_executable(dense_suite ${groups})
target_link_libraries(dense_suite PRIVATE test_support c_acc_openmp)
foreach(backend IN LISTS C_ACC_BACKENDS)
  c_acc_add_test(dense.${backend} ENVIRONMENT C_SMM_BLAS= COMMAND dense_suite ${backend})
endforeach()
foreach(architecture gfx90a sm_90)
  c_acc_add_test(dense.${architecture} ENVIRONMENT C_ACC_TEST_ARCHITECTURE=${architecture}
                 COMMAND dense_suite test products:few_*)
endforeach()
