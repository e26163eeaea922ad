! c_smm for Fortran, with all of c_acc. Each call has the name and the contract that it has in
! c_smm.h, and docs/fortran.md and docs/dense.md have the differences.
module c_smm
  use c_acc
  use c_smm_constants
  use c_smm_bindings, only: c_smm_blocks, c_smm_member
  use c_smm_of_complex_double
  use c_smm_of_complex_float
  use c_smm_of_double
  use c_smm_of_float
  use c_smm_stacks, only: c_smm_init, c_smm_finalize, c_smm_stack, c_smm_multiply, c_smm_prepare, &
    c_smm_transpose, c_smm_norms, c_smm_statistics, c_smm_statistics_count, c_smm_statistics_query
  implicit none
end module
