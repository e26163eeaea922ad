set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB groups CONFIGURE_DEPENDS *.c)
add_executable(mapping ${groups})
c_acc_embed(mapping kernels.cl)
target_link_libraries(mapping PRIVATE test_support)

foreach(backend IN LISTS C_ACC_BACKENDS ITEMS test)
  c_acc_add_test(mapping.${backend} COMMAND mapping ${backend})
endforeach()
c_acc_add_test(mapping.native_graphs ENVIRONMENT C_ACC_TEST_GRAPHS=1 COMMAND mapping test)
c_acc_add_test(mapping.first_table ENVIRONMENT C_ACC_TEST_FIRST_TABLE=1 COMMAND mapping test)
