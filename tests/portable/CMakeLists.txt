set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB groups CONFIGURE_DEPENDS *.c)
add_executable(portable ${groups})
c_acc_embed(portable constructs.cl)
target_link_libraries(portable PRIVATE test_scene c_acc_openmp)
c_acc_add_test(portable.host COMMAND portable host)
