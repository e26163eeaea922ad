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
    integer(c_int), pointer, contiguous :: starts(:) => null(), columns(:) => null()
    real(c_double), pointer, contiguous :: values(:) => null(), b(:) => null(), x(:) => null()
  end type

  ! All of its arrays are the device's.
  type :: solver
    type(c_acc_scope) :: scope ! owns all the rest
    type(c_acc_stream) :: stream
    logical :: is_on_host = .false.
    type(c_acc_kernel) :: add_partials, multiply, start, update_residual, update_direction
    type(problem) :: a
    real(c_double), pointer :: r(:) => null(), p(:) => null(), ap(:) => null()
    real(c_double), pointer :: partials(:) => null()
    real(c_double), pointer :: curvature(:) => null() ! p . A p
    real(c_double), pointer :: squares(:) => null() ! r . r, before each iteration and after the last
  end type

  ! The data that c_acc_stream_call copies for a step that runs on the host.
  type :: step
    type(solver), pointer :: s
    integer :: iteration
  end type

  interface map
    module procedure map_integers, map_reals
  end interface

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

  function map_integers(s, host, label) result(copy)
    type(solver), intent(in) :: s
    integer(c_int), intent(in), target :: host(:)
    character(len=*), intent(in) :: label
    integer(c_int), pointer, contiguous :: copy(:), from_one(:)
    call c_acc_scope_map(s%scope, host, C_ACC_MAP_IN, label, s%stream)
    call c_f_pointer(c_acc_device_address(host), from_one, shape(host))
    copy(0:) => from_one
  end function

  function map_reals(s, host, flags, label) result(copy)
    type(solver), intent(in) :: s
    real(c_double), target :: host(:)
    integer, intent(in) :: flags
    character(len=*), intent(in) :: label
    real(c_double), pointer, contiguous :: copy(:), from_one(:)
    call c_acc_scope_map(s%scope, host, flags, label, s%stream)
    call c_f_pointer(c_acc_device_address(host), from_one, shape(host))
    copy(0:) => from_one
  end function

  function new_vector(s, length) result(vector)
    type(solver), intent(in) :: s
    integer, intent(in) :: length
    real(c_double), pointer :: vector(:)
    vector => null()
    call c_acc_memory_allocate(vector, upper=[length - 1], lower=[0])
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
  contains
    subroutine append(line)
      character(len=*), intent(in) :: line
      text = text//line//new_line(text)
    end subroutine
  end function

  ! `squares` has room for r . r before each iteration and after the last. Releasing s%scope brings
  ! that and x back to the host.
  subroutine solver_create(s, a, squares)
    type(solver), intent(out) :: s
    type(problem), intent(in) :: a
    real(c_double), target :: squares(:)
    type(c_acc_device_info) :: device
    call c_acc_device_query(device)
    call c_acc_scope_create(s%scope, 'conjugate gradient')
    call c_acc_stream_create(s%stream)
    call c_acc_scope_own_stream(s%scope, s%stream)
    s%a%rows = a%rows
    s%a%starts => map(s, a%starts, 'starts')
    s%a%columns => map(s, a%columns(:a%starts(a%rows) - 1), 'columns')
    s%a%values => map(s, a%values(:a%starts(a%rows) - 1), C_ACC_MAP_IN, 'values')
    s%a%b => map(s, a%b, C_ACC_MAP_IN, 'b')
    s%a%x => map(s, a%x, ior(C_ACC_MAP_IN, C_ACC_MAP_OUT), 'x')
    s%squares => map(s, squares, C_ACC_MAP_OUT, 'squares')
    s%r => new_vector(s, a%rows)
    s%p => new_vector(s, a%rows)
    s%ap => new_vector(s, a%rows)
    s%is_on_host = device%language == C_ACC_LANGUAGE_HOST
    if (s%is_on_host) return
    s%partials => new_vector(s, GROUPS_PER_UNIT * device%compute_units)
    s%curvature => new_vector(s, 1)
    s%add_partials = new_kernel(s, 'add_partials')
    s%multiply = new_kernel(s, 'multiply')
    s%start = new_kernel(s, 'start')
    s%update_residual = new_kernel(s, 'update_residual')
    s%update_direction = new_kernel(s, 'update_direction')
  end subroutine

  ! Each kernel takes a count, and then arrays.
  subroutine launch(s, kernel, groups, count, arrays)
    type(solver), intent(in) :: s
    type(c_acc_kernel), intent(in) :: kernel
    integer(c_int), intent(in) :: groups, count
    type(c_ptr), intent(in) :: arrays(:)
    call c_acc_kernel_launch(kernel, [groups], [THREADS], &
                             [c_acc_value(count), c_acc_pointer(arrays)], s%stream)
  end subroutine

  subroutine for_all_rows(s, kernel, arrays)
    type(solver), intent(in) :: s
    type(c_acc_kernel), intent(in) :: kernel
    type(c_ptr), intent(in) :: arrays(:)
    call launch(s, kernel, size(s%partials), s%a%rows, arrays)
  end subroutine

  subroutine add_partials(s, total)
    type(solver), intent(in) :: s
    type(c_ptr), intent(in) :: total
    call launch(s, s%add_partials, 1, size(s%partials), [c_loc(s%partials), total])
  end subroutine

  subroutine multiply(s, vector)
    type(solver), intent(in) :: s
    type(c_ptr), intent(in) :: vector
    call for_all_rows(s, s%multiply, [c_loc(s%a%starts), c_loc(s%a%columns), c_loc(s%a%values), &
                                      vector, c_loc(s%ap), c_loc(s%partials)])
  end subroutine

  subroutine start_on_host(data) bind(C)
    type(c_ptr), value :: data
    type(step), pointer :: given
    integer :: i
    call c_f_pointer(data, given)
    associate (s => given%s)
      do i = 0, s%a%rows - 1
        s%r(i) = s%a%b(i) - row_times(s%a, i, s%a%x)
        s%p(i) = s%r(i)
      end do
      s%squares(0) = dot_product(s%r, s%r)
    end associate
  end subroutine

  ! Avoids dividing zero by zero, which would happen once the solution is exact.
  pure real(c_double) function ratio(a, b)
    real(c_double), intent(in) :: a, b
    ratio = 0
    if (b > 0) ratio = a / b
  end function

  subroutine iterate_on_host(data) bind(C)
    type(c_ptr), value :: data
    type(step), pointer :: given
    real(c_double) :: alpha, beta
    integer :: i
    call c_f_pointer(data, given)
    associate (s => given%s, now => given%iteration)
      do i = 0, s%a%rows - 1
        s%ap(i) = row_times(s%a, i, s%p)
      end do
      alpha = ratio(s%squares(now), dot_product(s%p, s%ap))
      do i = 0, s%a%rows - 1
        s%r(i) = s%r(i) - alpha * s%ap(i)
      end do
      s%squares(now + 1) = dot_product(s%r, s%r)
      beta = ratio(s%squares(now + 1), s%squares(now))
      do i = 0, s%a%rows - 1
        s%a%x(i) = s%a%x(i) + alpha * s%p(i)
        s%p(i) = s%r(i) + beta * s%p(i)
      end do
    end associate
  end subroutine

  subroutine call_on_host(work, given)
    procedure(c_acc_host_function) :: work
    type(step), intent(in), target :: given
    call c_acc_stream_call(work, c_loc(given), storage_size(given, c_size_t) / 8, given%s%stream)
  end subroutine

  ! These two only enqueue work. The solver must not be moved until its stream is done.
  subroutine solver_start(s)
    type(solver), intent(in), target :: s
    if (s%is_on_host) then
      call call_on_host(start_on_host, step(s, 0))
      return
    end if
    call multiply(s, c_loc(s%a%x))
    call for_all_rows(s, s%start, [c_loc(s%a%b), c_loc(s%ap), c_loc(s%r), c_loc(s%p), &
                                   c_loc(s%partials)])
    call add_partials(s, c_loc(s%squares))
  end subroutine

  subroutine solver_iterate(s, iteration)
    type(solver), intent(in), target :: s
    integer, intent(in) :: iteration
    type(c_ptr) :: scalars(2)
    if (s%is_on_host) then
      call call_on_host(iterate_on_host, step(s, iteration))
      return
    end if
    scalars = [c_loc(s%squares(iteration)), c_loc(s%curvature)]
    call multiply(s, c_loc(s%p))
    call add_partials(s, c_loc(s%curvature))
    call for_all_rows(s, s%update_residual, [scalars, c_loc(s%ap), c_loc(s%r), c_loc(s%partials)])
    call add_partials(s, c_loc(s%squares(iteration + 1)))
    call for_all_rows(s, s%update_direction, [scalars, c_loc(s%r), c_loc(s%p), c_loc(s%a%x)])
  end subroutine

end module
