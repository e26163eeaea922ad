if(NOT C_ACC_BUILD_PROGRAMS)
  return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(test_block_sparse block_sparse.c)
target_link_libraries(test_block_sparse PRIVATE block_sparse_product test_support)

# Open MPI 4 and 5 must be told to run as root, and with more ranks than cores.
set(small_machine OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)

foreach(backend IN LISTS C_ACC_BACKENDS ITEMS test)
  c_acc_add_test(block_sparse.${backend} COMMAND test_block_sparse ${backend})
  if(TARGET block_sparse_mpi AND MPIEXEC_EXECUTABLE)
    c_acc_add_test(block_sparse_mpi.${backend} ENVIRONMENT ${small_machine}
      COMMAND test_block_sparse ${backend} "${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}")
  endif()
endforeach()

c_acc_add_script_test(whole_product)
