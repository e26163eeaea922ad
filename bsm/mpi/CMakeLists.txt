c_acc_add_library(c_bsm_mpi bsm_mpi communicators.c transport.c)
target_link_libraries(c_bsm_mpi PUBLIC c_bsm PRIVATE MPI::MPI_C Threads::Threads)
set_target_properties(c_bsm_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
