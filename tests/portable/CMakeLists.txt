set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB groups CONFIGURE_DEPENDS *.c)
add_executable(portable ${groups} ../faults/scene.c)
c_acc_embed(portable constructs.cl)
target_link_libraries(portable PRIVATE test_support c_acc_openmp)
c_acc_add_test(portable.host COMMAND portable host)
