! Squares a matrix of one block.
program whole
  use c_bsm
  implicit none
  type(c_bsm_matrix) :: x
  real, allocatable :: values(:)

  call c_bsm_init()
  call c_bsm_create(x, [2], type=C_SMM_FLOAT)
  call c_bsm_set(x, [1], [1], [1., 2., 3., 4.])
  call c_bsm_multiply(x, x, x)
  call c_bsm_get(x, values=values)
  call c_bsm_finalize()
  print '(4i3)', nint(values)
end program
