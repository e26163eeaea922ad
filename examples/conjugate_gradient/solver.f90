! Conjugate gradient on mapped data, with the kernels of cg.cl. Even the scalars stay on the device,
! so the host only enqueues.
module conjugate_gradient
  use, intrinsic :: iso_c_binding
  use c_acc
  implicit none
  private
  public :: problem, row_times, solver, solver_create, solver_start, solver_iterate

  integer, parameter :: THREADS = 256 ! as in cg.cl
  integer, parameter :: GROUPS_PER_UNIT = 16

  ! A x = b, with A in compressed sparse rows. All arrays count from 0, as the kernels do.
  type :: problem
    integer(c_int) :: rows = 0
    integer(c_int), pointer :: starts(:) => null(), columns(:) => null()
    real(c_double), pointer :: values(:) => null(), b(:) => null(), x(:) => null()
  end type

  type :: solver
    type(c_acc_scope) :: scope ! owns all the rest
    type(c_acc_stream) :: stream
    type(c_acc_kernel) :: add_partials, multiply, start, update_residual, update_direction
    integer(c_int) :: groups = 0
    ! These are the host's arrays, which are mapped.
    type(problem) :: a
    real(c_double), pointer :: squares(:) => null() ! r . r, before each iteration and after the last
    ! These are only on the device.
    real(c_double), pointer :: r(:) => null(), p(:) => null(), ap(:) => null()
    real(c_double), pointer :: partials(:) => null()
    real(c_double), pointer :: curvature(:) => null() ! p . A p
  end type

contains

  pure real(c_double) function row_times(a, row, vector) result(total)
    type(problem), intent(in) :: a
    integer, intent(in) :: row
    real(c_double), intent(in) :: vector(0:)
    integer :: at
    total = 0
    do at = a%starts(row), a%starts(row + 1) - 1
      total = total + a%values(at) * vector(a%columns(at))
    end do
  end function

  function new_vector(s, length) result(vector)
    type(solver), intent(in) :: s
    integer, intent(in) :: length
    real(c_double), pointer :: vector(:)
    vector => null()
    call c_acc_memory_allocate(vector, [length])
    call c_acc_scope_own_memory(s%scope, vector)
  end function

  type(c_acc_kernel) function new_kernel(s, entry) result(kernel)
    type(solver), intent(in) :: s
    character(len=*), intent(in) :: entry
    character(len=:), allocatable :: text
    text = ''
    include 'cg_lines.inc'
    call c_acc_kernel_create(kernel, text, entry)
    call c_acc_scope_own_kernel(s%scope, kernel)
  end function

  ! `squares` has room for r . r before each iteration and after the last. Releasing s%scope brings
  ! that and x back to the host.
  subroutine solver_create(s, a, squares)
    type(solver), intent(out) :: s
    type(problem), intent(in) :: a
    real(c_double), target :: squares(0:)
    type(c_acc_device_info) :: device
    call c_acc_device_query(device)
    s%groups = GROUPS_PER_UNIT * device%compute_units
    s%a = a
    s%squares => squares
    call c_acc_scope_create(s%scope, 'conjugate gradient')
    call c_acc_stream_create(s%stream)
    call c_acc_scope_own_stream(s%scope, s%stream)
    call c_acc_scope_map(s%scope, a%starts, C_ACC_MAP_IN, 'starts')
    call c_acc_scope_map(s%scope, a%columns, C_ACC_MAP_IN, 'columns')
    call c_acc_scope_map(s%scope, a%values, C_ACC_MAP_IN, 'values')
    call c_acc_scope_map(s%scope, a%b, C_ACC_MAP_IN, 'b')
    call c_acc_scope_map(s%scope, a%x, ior(C_ACC_MAP_IN, C_ACC_MAP_OUT), 'x')
    call c_acc_scope_map(s%scope, squares, C_ACC_MAP_OUT, 'squares')
    s%r => new_vector(s, a%rows)
    s%p => new_vector(s, a%rows)
    s%ap => new_vector(s, a%rows)
    s%partials => new_vector(s, s%groups)
    s%curvature => new_vector(s, 1)
    s%add_partials = new_kernel(s, 'add_partials')
    s%multiply = new_kernel(s, 'multiply')
    s%start = new_kernel(s, 'start')
    s%update_residual = new_kernel(s, 'update_residual')
    s%update_direction = new_kernel(s, 'update_direction')
  end subroutine

  ! The sum goes to the first element of `total`.
  subroutine add_partials(s, total)
    type(solver), intent(in) :: s
    real(c_double), target :: total(:)
    call c_acc_launch(s%add_partials, 1, THREADS, s%groups, s%partials, total, stream=s%stream)
  end subroutine

  subroutine multiply(s, vector)
    type(solver), intent(in) :: s
    real(c_double), intent(in), target :: vector(:)
    call c_acc_launch(s%multiply, s%groups, THREADS, s%a%rows, s%a%starts, s%a%columns, s%a%values, &
                      vector, s%ap, s%partials, stream=s%stream)
  end subroutine

  ! These two only enqueue work.
  subroutine solver_start(s)
    type(solver), intent(in) :: s
    call multiply(s, s%a%x)
    call c_acc_launch(s%start, s%groups, THREADS, s%a%rows, s%a%b, s%ap, s%r, s%p, s%partials, &
                      stream=s%stream)
    call add_partials(s, s%squares)
  end subroutine

  subroutine solver_iterate(s, iteration)
    type(solver), intent(in) :: s
    integer, intent(in) :: iteration
    call multiply(s, s%p)
    call add_partials(s, s%curvature)
    call c_acc_launch(s%update_residual, s%groups, THREADS, s%a%rows, s%squares(iteration:), &
                      s%curvature, s%ap, s%r, s%partials, stream=s%stream)
    call add_partials(s, s%squares(iteration + 1:))
    call c_acc_launch(s%update_direction, s%groups, THREADS, s%a%rows, s%squares(iteration:), &
                      s%curvature, s%r, s%p, s%a%x, stream=s%stream)
  end subroutine

end module
