! cg_fortran N: solves a sparse system of (N + 1)^3 rows by conjugate gradient, on any backend.
! No call passes `stat`, so an error prints its cause and stops the program.
program cg_fortran
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use c_acc
  use conjugate_gradient
  implicit none

  integer, parameter :: ITERATIONS = 100, POINTS = 27
  type(problem) :: a
  type(solver) :: s
  type(c_acc_device_info) :: device
  real(c_double), target :: squares(0:ITERATIONS)
  integer(c_int64_t) :: started, stopped, ticks_a_second
  integer :: i

  call create_problem(edge_argument())
  call c_acc_init()
  call c_acc_device_query(device)
  print '(3a)', device%backend, ': ', device%name
  print '(i0, a, i0, a)', a%rows, ' rows, ', a%starts(a%rows), ' non-zeros'

  call solver_create(s, a, squares)
  call solver_start(s)
  call c_acc_stream_synchronize(s%stream)
  call system_clock(started, ticks_a_second)
  do i = 0, ITERATIONS - 1
    call solver_iterate(s, i)
  end do
  call c_acc_stream_synchronize(s%stream)
  call system_clock(stopped)
  call c_acc_scope_release(s%scope)

  do i = 0, ITERATIONS, 10
    print '(a, i0, a, es13.6)', 'iteration ', i, ': residual', sqrt(squares(i))
  end do
  print '(a, es13.6)', 'solution: residual', residual()
  print '(i0, a, f9.3, a)', ITERATIONS, ' iterations,', &
    1e3 * real(stopped - started) / real(ticks_a_second) / ITERATIONS, ' ms each'
  deallocate (a%starts, a%columns, a%values, a%b, a%x)
  call c_acc_finalize()

contains

  ! Below 3, the stencil's points coincide. Above 428, an int cannot count the non-zeros.
  integer function edge_argument() result(n)
    character(len=16) :: text
    integer :: status
    n = 0
    call get_command_argument(1, text, status=status)
    if (status == 0) read (text, '(i16)', iostat=status) n
    if (command_argument_count() == 1 .and. status == 0 .and. 3 <= n .and. n <= 428) return
    write (error_unit, '(a)') 'usage: cg_fortran N, with N from 3 to 428'
    stop 1
  end function

  ! A 27-point stencil, with b = 1 and the guess x = 100000.
  subroutine create_problem(n)
    integer, intent(in) :: n
    integer :: row, point, column, count
    a%rows = (n + 1)**3
    allocate (a%starts(0:a%rows), a%columns(0:POINTS * a%rows - 1), a%values(0:POINTS * a%rows - 1))
    allocate (a%b(0:a%rows - 1), source=1.0_c_double)
    allocate (a%x(0:a%rows - 1), source=100000.0_c_double)
    count = 0
    do row = 0, a%rows - 1
      a%starts(row) = count
      do point = 0, POINTS - 1
        column = row + (point / 9 - 1) * n * n + (mod(point / 3, 3) - 1) * n + mod(point, 3) - 1
        if (column < 0 .or. column >= a%rows) cycle
        a%columns(count) = column
        a%values(count) = merge(POINTS, -1, column == row)
        count = count + 1
      end do
    end do
    a%starts(a%rows) = count
  end subroutine

  ! Computes the residual from the solution on the host, independently of the solver's recurrence.
  real(c_double) function residual()
    integer :: row
    residual = 0
    do row = 0, a%rows - 1
      residual = residual + (a%b(row) - row_times(a, row, a%x))**2
    end do
    residual = sqrt(residual)
  end function

end program
