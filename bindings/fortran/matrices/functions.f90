! Matrix functions, and the callback that passes each iteration on to the client's procedure.
module c_bsm_functions
  use c_bsm_arguments
  implicit none

  type :: c_bsm_iteration
    character(len=32) :: method = ''
    integer(c_int32_t) :: number = 0
    real(c_double) :: error = 0, occupancy = 0, seconds = 0
  end type

  abstract interface
    logical function c_bsm_iteration_function(iteration) result(should_stop)
      import
      type(c_bsm_iteration), intent(in) :: iteration
    end function
  end interface

  ! What C takes and gives. It is also the context of C's callback.
  type :: solver_call
    type(c_bsm_solver) :: solver
    type(c_bsm_solution) :: solution
    procedure(c_bsm_iteration_function), pointer, nopass :: on_iteration => null()
  end type

contains

  subroutine translate(eps, max_iterations, on_iteration, raw)
    real(c_double), intent(in), optional :: eps
    integer(c_int), intent(in), optional :: max_iterations
    procedure(c_bsm_iteration_function), optional :: on_iteration
    type(solver_call), intent(out), target :: raw
    raw%solver = c_bsm_solver(c_sizeof(raw%solver), or_unfiltered(eps), or_zero(max_iterations))
    raw%solution%size = c_sizeof(raw%solution)
    if (.not. present(on_iteration)) return
    raw%on_iteration => on_iteration
    raw%solver%on_iteration = c_funloc(c_bsm_fortran_iteration)
    raw%solver%context = c_loc(raw)
  end subroutine

  integer(c_int) function c_bsm_fortran_iteration(iteration, context) result(should_stop) bind(C)
    type(raw_iteration), intent(in) :: iteration
    type(c_ptr), value :: context
    type(solver_call), pointer :: raw
    type(c_bsm_iteration) :: translated
    call c_f_pointer(context, raw)
    translated = c_bsm_iteration('', iteration%number, iteration%error, iteration%occupancy, &
                                 iteration%seconds)
    translated%method = text_at(iteration%method)
    should_stop = merge(1, 0, raw%on_iteration(translated))
  end function

  subroutine c_bsm_spectral_bounds(matrix, lower, upper, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    real(c_double), intent(out) :: lower, upper
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_spectral_bounds(matrix%handle, lower, upper, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_bsm_inverse_square_root(matrix, result, eps, max_iterations, on_iteration, &
                                       solution, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix, result
    include 'solver.inc'
    include 'status.inc'
    type(solver_call), target :: raw
    call translate(eps, max_iterations, on_iteration, raw)
    call settle(raw_inverse_square_root(matrix%handle, result%handle, raw%solver, raw%solution, &
                                        or_default(stream)), stat, errmsg)
    if (present(solution)) solution = raw%solution
  end subroutine

  subroutine c_bsm_sign(matrix, result, eps, max_iterations, on_iteration, solution, stream, &
                        stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix, result
    include 'solver.inc'
    include 'status.inc'
    type(solver_call), target :: raw
    call translate(eps, max_iterations, on_iteration, raw)
    call settle(raw_sign(matrix%handle, result%handle, raw%solver, raw%solution, &
                         or_default(stream)), stat, errmsg)
    if (present(solution)) solution = raw%solution
  end subroutine

  subroutine c_bsm_density(hamiltonian, electrons, result, overlap, eps, max_iterations, &
                           on_iteration, solution, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: hamiltonian, result
    integer(c_int), intent(in) :: electrons
    type(c_bsm_matrix), intent(in), optional :: overlap
    include 'solver.inc'
    include 'status.inc'
    type(solver_call), target :: raw
    type(c_bsm_matrix) :: metric
    if (present(overlap)) metric = overlap
    call translate(eps, max_iterations, on_iteration, raw)
    call settle(raw_density(hamiltonian%handle, metric%handle, int(electrons, c_int64_t), &
                            result%handle, raw%solver, raw%solution, or_default(stream)), &
                stat, errmsg)
    if (present(solution)) solution = raw%solution
  end subroutine

end module
