c_acc_add_library(c_bsm bsm init.c
  base/call.c base/input_error.c base/lifecycle.c base/matrix.c base/partition.c base/product.c
  base/storage.c

  host/accumulate.c host/batch.c host/blocks.c host/factor.c host/groups.c host/kernel.c
  host/kernel_avx512.c host/multiply.c host/norm.c host/order.c host/staging.c host/team.c
  host/tile.c host/workers.c

  product/pending.c

  api/blocks.c api/matrices.c api/multiply.c api/views.c)
target_link_libraries(c_bsm PUBLIC c_smm PRIVATE c_acc_common c_acc_common_host c_acc_profile
  c_acc_libxsmm c_acc_openmp Threads::Threads ${CMAKE_DL_LIBS} m)
