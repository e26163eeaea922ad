! The body of c_bsm_dbcsr_multiply for each type. The procedure declares alpha, beta and their type.
character(len=1), intent(in) :: transa, transb
type(dbcsr_type), intent(in), target :: matrix_a, matrix_b
type(dbcsr_type), intent(inout), target :: matrix_c
integer, intent(in), optional, target :: first_row, last_row, first_column, last_column, first_k, &
  last_k
logical, intent(in), optional :: retain_sparsity
real(c_double), intent(in), optional, target :: filter_eps
integer(c_int64_t), intent(out), optional :: flop
type(arguments_type) :: given
integer(c_int64_t) :: flops
given = arguments_type(c_loc(matrix_a), c_loc(matrix_b), c_loc(matrix_c), &
                       [address_of(first_row), address_of(last_row), address_of(first_column), &
                        address_of(last_column), address_of(first_k), address_of(last_k)], &
                       c_null_ptr, alpha, beta, scalar_type, .false._c_bool, &
                       logical(present(flop), c_bool), transa, transb)
if (present(filter_eps)) given%eps = c_loc(filter_eps)
if (present(retain_sparsity)) given%retains_sparsity = logical(retain_sparsity, c_bool)
flops = relay(given)
if (present(flop)) flop = flops
