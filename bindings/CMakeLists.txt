c_acc_add_library(c_acc_dbcsr dbcsr dbcsr/lifecycle.c dbcsr/runtime.c dbcsr/stacks.c)
target_link_libraries(c_acc_dbcsr PRIVATE c_smm c_acc_common Threads::Threads)

add_subdirectory(fortran)
add_subdirectory(python)
