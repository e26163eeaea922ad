c_acc_add_library(c_acc acc init.c
  base/error.c base/handle.c base/log.c base/range.c base/settings.c
  runtime/command.c runtime/device.c runtime/discovery.c runtime/event.c runtime/fence.c
  runtime/exit.c runtime/lifecycle.c runtime/plugin.c runtime/stream.c
  memory/block.c memory/copy.c memory/memory.c memory/pool.c
  kernel/cache.c kernel/cache_file.c kernel/compile.c kernel/kernel.c
  graph/graph.c graph/kept_command.c graph/recording.c
  mapping/attach.c mapping/dump.c mapping/map.c mapping/scope.c mapping/table.c)
target_link_libraries(c_acc PRIVATE c_acc_common Threads::Threads ${CMAKE_DL_LIBS})
c_acc_embed(c_acc kernel/c_acc_primitives.h)
