file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
c_acc_add_library(c_acc acc ${sources})
target_link_libraries(c_acc PRIVATE c_acc_common Threads::Threads ${CMAKE_DL_LIBS} m)
c_acc_embed(c_acc kernel/c_acc_primitives.h)
