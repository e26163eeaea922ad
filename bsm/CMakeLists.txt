# From a product to its kernels' text. It needs no device, so the tests use it to compile for any.
add_library(c_bsm_planning OBJECT device/kernel_list.c product/tiling.c)
target_link_libraries(c_bsm_planning PUBLIC c_smm)
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl)
c_acc_embed_set(c_bsm_planning bsm_kernel_files ${kernel_files})

# The algebra's kernels are compiled for the host too, where their pragmas mean nothing.
set(host_kernels algebra/host/complex_double.c algebra/host/complex_float.c algebra/host/double.c
  algebra/host/float.c)
set_source_files_properties(${host_kernels} PROPERTIES
  COMPILE_OPTIONS "-Wno-unknown-pragmas;-isystem;${PROJECT_SOURCE_DIR}/acc/kernel")

c_acc_add_library(c_bsm bsm init.c
  base/call.c base/input_error.c base/lifecycle.c base/matrix.c base/partition.c base/product.c
  base/storage.c

  host/accumulate.c host/avx512_double.c host/avx512_float.c host/batch.c host/blocks.c
  host/factor.c host/groups.c host/kernel.c host/multiply.c host/norm.c host/order.c host/staging.c
  host/team.c host/tile.c host/triangle.c host/workers.c

  algebra/copy.c algebra/numbers.c algebra/runner.c algebra/sums.c algebra/terms.c ${host_kernels}
  api/algebra.c api/numbers.c api/vectors.c host/pattern.c
  functions/convergence.c functions/functions.c functions/newton_schulz.c functions/operands.c
  functions/probes.c functions/trs4.c functions/work.c

  device/launcher.c device/scan.c device/transfer.c
  matrix/assemble.c matrix/get.c matrix/set.c
  product/bands.c product/batch.c product/batches.c product/operands.c product/clusters.c
  product/plan.c product/pool_bound.c product/product.c product/self_check.c product/unfold.c

  files/blocking.c files/csr.c files/dbcsr.c files/entries.c files/fields.c files/gather.c
  files/load.c files/matrix_market.c files/read.c files/source.c files/write.c

  api/blocks.c api/matrices.c api/multiply.c api/views.c)
target_link_libraries(c_bsm PUBLIC c_smm PRIVATE c_acc_common c_acc_common_host c_acc_profile
  c_acc_common_files c_bsm_planning c_acc_libxsmm c_acc_openmp Threads::Threads ${CMAKE_DL_LIBS} m)
