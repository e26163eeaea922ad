# From a problem to a kernel's text. It needs no device, so the tests use it to compile for any.
add_library(c_smm_planning OBJECT
  planning/geometry.c planning/heuristic.c planning/heuristic_mma.c planning/plan.c planning/source.c
  base/kernel_source.c blocks/variant.c tuning/csv.c tuning/table_text.c)
target_link_libraries(c_smm_planning PUBLIC c_acc m)
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl)
c_acc_embed_set(c_smm_planning smm_kernel_files ${kernel_files})
c_acc_embed(c_smm_planning params/h100.csv)

c_acc_add_library(c_smm smm init.c
  base/lifecycle.c base/settings.c base/stack.c
  host/avx512.c host/block_lock.c host/loops.c host/multiply.c host/xsmm.c
  tuning/table.c
  multiply/background.c multiply/kernel.c multiply/kernel_table.c multiply/launch.c
  multiply/multiply.c multiply/overlap.c multiply/sample.c multiply/self_check.c
  multiply/statistics.c multiply/trace.c multiply/trace_file.c multiply/verify.c
  blocks/block_kernel.c blocks/blocks.c blocks/host.c blocks/norms.c blocks/transpose.c)
target_link_libraries(c_smm PUBLIC c_acc PRIVATE c_acc_common c_acc_common_host c_acc_profile
  c_smm_planning c_acc_libxsmm c_acc_openmp Threads::Threads ${CMAKE_DL_LIBS} m)
