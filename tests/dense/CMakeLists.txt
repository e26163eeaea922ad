set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB groups CONFIGURE_DEPENDS *.c)
add_executable(dense_suite ${groups})
target_link_libraries(dense_suite PRIVATE test_support c_acc_openmp)

# A kernel or a BLAS that is broken gets replaced, so the results are right, and only the log tells.
function(add_dense_test name setting)
  c_acc_add_test(dense.${name} ENVIRONMENT C_ACC_VERBOSE=1 ${setting} COMMAND dense_suite ${ARGN})
  set_property(TEST dense.${name} APPEND PROPERTY
    FAIL_REGULAR_EXPRESSION "falls back to the plain one;products do not use")
endfunction()

foreach(backend IN LISTS C_ACC_BACKENDS)
  add_dense_test(${backend} C_SMM_BLAS= ${backend})
endforeach()
foreach(architecture gfx90a sm_90)
  add_dense_test(${architecture} C_ACC_TEST_ARCHITECTURE=${architecture} test products:few_*)
endforeach()
