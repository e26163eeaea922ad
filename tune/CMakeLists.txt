add_executable(c_acc_program
  base/input.c base/program.c base/reader.c
  workloads/generate.c workloads/oracle.c workloads/recording.c workloads/source.c
  workloads/workload.c
  workloads/block_matrix.c workloads/liquid.c workloads/product_check.c
  workloads/recorded_product.c
  workloads/algebra_check.c program/algebra.c
  program/device_matrix.c program/product_timing.c program/products.c
  base/block_sizes.c base/progress.c workloads/insulator.c
  program/density.c program/matrix_files.c program/multiply.c program/purifications.c
  peers/contender.c peers/ours.c peers/peer_cublas.c peers/peer_dbcsr.c peers/peer_host.c
  peers/roof.c
  search/neighbours.c search/sizing.c search/starts.c
  tables/merge.c tables/rewrite.c tables/table_file.c ../smm/base/settings.c
  program/bench.c program/blocks.c program/describe.c program/info.c program/latency.c
  program/main.c program/merge.c program/moves.c program/options.c program/report.c
  program/shapes.c program/trial.c)
set_target_properties(c_acc_program PROPERTIES OUTPUT_NAME c_acc ENABLE_EXPORTS ON)
target_link_libraries(c_acc_program PRIVATE
  c_bsm c_smm c_smm_planning c_acc_common c_acc_common_files c_acc_libxsmm c_acc_openmp
  Threads::Threads ${CMAKE_DL_LIBS} m)
c_acc_seal(c_acc_program)
install(TARGETS c_acc_program)

# One file, so that an installation needs no place on Python's path and can be moved.
set(tuner ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/c_acc-tune)
file(GLOB tuner_modules CONFIGURE_DEPENDS c_acc_tune/*.py)
add_custom_command(OUTPUT ${tuner}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${tuner} -DMAIN=${CMAKE_CURRENT_SOURCE_DIR}/tune.py
          -DPACKAGE=${CMAKE_CURRENT_SOURCE_DIR}/c_acc_tune -DSTAGING=${CMAKE_CURRENT_BINARY_DIR}
          -P ${PROJECT_SOURCE_DIR}/cmake/Zipapp.cmake
  DEPENDS tune.py ${tuner_modules} ${PROJECT_SOURCE_DIR}/cmake/Zipapp.cmake
  VERBATIM)
add_custom_target(c_acc_tuner ALL DEPENDS ${tuner})
install(PROGRAMS ${tuner} TYPE BIN)
