! The optional arguments of every matrix function that iterates.
real(c_double), intent(in), optional :: eps
integer(c_int), intent(in), optional :: max_iterations
procedure(c_bsm_iteration_function), optional :: on_iteration
type(c_bsm_solution), intent(out), optional :: solution
type(c_acc_stream), intent(in), optional :: stream
