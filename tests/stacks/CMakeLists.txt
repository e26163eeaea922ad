add_executable(stacks_host host.c)
target_link_libraries(stacks_host PRIVATE test_support)
c_acc_add_test(stacks.host COMMAND stacks_host)
