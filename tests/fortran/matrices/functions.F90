! Matrix functions, of matrices whose results are known in closed form.
#include "checks.inc"
module function_tests
  use, intrinsic :: iso_c_binding
  use samples
  implicit none

  real(c_double), parameter :: TOLERANCE = 1d-8
  type(c_bsm_iteration) :: latest
  integer :: calls = 0, stop_at = 0

contains

  subroutine list_function_tests()
    RUN(functions_give_the_known_results)
    RUN(a_procedure_sees_each_iteration_and_can_stop_them)
  end subroutine

  ! Its eigenvalues are `even` for (1, 1), and `odd` for (1, -1).
  type(c_bsm_matrix) function dimer(even, odd) result(matrix)
    integer, intent(in) :: even, odd
    call c_bsm_create(matrix, [2])
    call c_bsm_set(matrix, [1], [1], [even + odd, even - odd, even - odd, even + odd] / 2d0)
  end function

  logical function is_dimer(matrix, even, odd)
    type(c_bsm_matrix), intent(in) :: matrix
    real(c_double), intent(in) :: even, odd
    real(c_double) :: got(4)
    got = huge(got)
    call c_bsm_get_into(matrix, values=got)
    is_dimer = all(abs(got - [even + odd, even - odd, even - odd, even + odd] / 2) < TOLERANCE)
  end function

  logical function watch(iteration) result(should_stop)
    type(c_bsm_iteration), intent(in) :: iteration
    latest = iteration
    calls = calls + 1
    should_stop = iteration%number == stop_at
  end function

  subroutine functions_give_the_known_results() bind(C)
    type(c_bsm_matrix) :: h, s, p
    type(c_bsm_solution) :: solution
    real(c_double) :: lower, upper
    call not_on_opencl()
    call c_bsm_init()
    h = dimer(-3, 2)
    s = dimer(4, 1)
    call c_bsm_create(p, [2])
    call c_bsm_spectral_bounds(h, lower, upper)
    CHECK(lower <= -3 .and. upper >= 2 .and. upper - lower < 10)
    call c_bsm_inverse_square_root(s, p, solution=solution)
    CHECK(is_dimer(p, 0.5d0, 1d0) .and. solution%iterations > 0)
    call c_bsm_sign(h, p)
    CHECK(is_dimer(p, -1d0, 1d0))
    call c_bsm_density(h, 2, p)
    CHECK(is_dimer(p, 1d0, 0d0))
    call c_bsm_density(h, 2, p, overlap=s, eps=1d-12, solution=solution)
    CHECK(is_dimer(p, 0.25d0, 0d0) .and. abs(solution%band_energy + 1.5d0) < TOLERANCE)
    call c_bsm_finalize()
  end subroutine

  subroutine a_procedure_sees_each_iteration_and_can_stop_them() bind(C)
    type(c_bsm_matrix) :: h, p
    type(c_bsm_solution) :: solution
    call not_on_opencl()
    call c_bsm_init()
    h = dimer(-9, 1)
    call c_bsm_create(p, [2])
    call c_bsm_sign(h, p, on_iteration=watch, solution=solution)
    CHECK(calls == solution%iterations .and. latest%number == calls .and. latest%method == 'sign')
    CHECK(latest%error < 1d-4 .and. latest%occupancy == 1 .and. latest%seconds > 0)
    stop_at = 2
    call c_bsm_sign(h, p, on_iteration=watch, STATUS)
    REFUSED(C_ACC_ERROR_STOPPED, 'c_bsm_sign')
    CHECK(latest%number == 2)
    call c_bsm_sign(h, p, max_iterations=1, STATUS)
    REFUSED(C_ACC_ERROR_NO_CONVERGENCE, 'c_bsm_sign')
    call c_bsm_finalize()
  end subroutine

end module
