! c_bsm for Fortran, with all of c_smm and c_acc. Each call has the name and the contract that it
! has in c_bsm.h, and docs/fortran.md has the differences.
module c_bsm
  use c_smm
  use c_bsm_constants
  use c_bsm_bindings, only: c_bsm_matrix, c_bsm_ranks, c_bsm_ranks_info, c_bsm_report, &
    c_bsm_solution
  use c_bsm_matrices, only: c_bsm_init, c_bsm_finalize, c_bsm_create, c_bsm_destroy, c_bsm_info, &
    c_bsm_query, c_bsm_view_close
  use c_bsm_algebra, only: c_bsm_multiply, c_bsm_copy, c_bsm_transpose, c_bsm_add, c_bsm_scale, &
    c_bsm_add_to_diagonal, c_bsm_filter, c_bsm_trace, c_bsm_dot, c_bsm_norm, c_bsm_occupancy
  use c_bsm_functions, only: c_bsm_iteration, c_bsm_iteration_function, c_bsm_spectral_bounds, &
    c_bsm_inverse_square_root, c_bsm_sign, c_bsm_density
  use c_bsm_files, only: c_bsm_read, c_bsm_write
  use c_bsm_distributed, only: c_bsm_mpi_ranks, c_bsm_ranks_query, c_bsm_ranks_enter, &
    c_bsm_ranks_agree, c_bsm_take, c_bsm_taker_function
  use c_bsm_arrays
  implicit none
end module
