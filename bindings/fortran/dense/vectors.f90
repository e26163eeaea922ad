! The parts of the calls on vectors that do not depend on an array's type and rank.
module c_smm_vectors
  use c_smm_arguments
  implicit none
  private
  public :: fill, scale_by, axpy, conjugate, convert, reduce, dot

contains

  subroutine check_vector(job, name, vector)
    type(request), intent(inout) :: job
    character(len=*), intent(in) :: name
    type(operand), intent(in) :: vector
    if (vector%count < 0) &
      call fail(job, name//' has an assumed size; pass a section with both bounds')
    if (vector%increment == 0) &
      call fail(job, name//' is a section whose elements are not evenly spaced upwards')
  end subroutine

  type(request) function begin(name, x, stream, y) result(job)
    character(len=*), intent(in) :: name
    type(operand), intent(in) :: x
    type(c_acc_stream), intent(in), optional :: stream
    type(operand), intent(in), optional :: y
    character(len=80) :: cause
    job = request(name, x%type, or_default(stream))
    call check_vector(job, 'x', x)
    if (.not. present(y)) return
    call check_vector(job, 'y', y)
    if (x%count == y%count) return
    write (cause, '(a, i0, a, i0)') 'x has ', x%count, ' elements, but y has ', y%count
    call fail(job, trim(cause))
  end function

  subroutine fill(value, x, stream, stat, errmsg)
    class(*), intent(in) :: value
    type(operand), intent(in) :: x
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(request) :: job
    type(number), target :: given
    job = begin('c_smm_fill', x, stream)
    call read_number(job, 'value', value, given)
    if (is_sound(job)) job%status = raw_fill(x%type, x%count, given%address, &
        on_device(job, x%first), x%increment, job%stream)
    call settle(job%status, stat, errmsg)
  end subroutine

  subroutine scale_by(alpha, x, memory, stream, stat, errmsg)
    class(*), intent(in), target :: alpha
    type(operand), intent(in) :: x
    integer(c_int), intent(in), optional :: memory
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(request) :: job
    type(number), target :: factor
    job = begin('c_smm_scale', x, stream)
    call read_number(job, 'alpha', alpha, factor, memory)
    if (is_sound(job)) job%status = raw_scale(x%type, x%count, factor%address, or_zero(memory), &
        on_device(job, x%first), x%increment, job%stream)
    call settle(job%status, stat, errmsg)
  end subroutine

  subroutine axpy(alpha, x, y, memory, stream, stat, errmsg)
    class(*), intent(in), target :: alpha
    type(operand), intent(in) :: x, y
    integer(c_int), intent(in), optional :: memory
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(request) :: job
    type(number), target :: factor
    job = begin('c_smm_axpy', x, stream, y)
    call read_number(job, 'alpha', alpha, factor, memory)
    if (is_sound(job)) job%status = raw_axpy(x%type, x%count, factor%address, or_zero(memory), &
        on_device(job, x%first), x%increment, on_device(job, y%first), y%increment, job%stream)
    call settle(job%status, stat, errmsg)
  end subroutine

  subroutine conjugate(x, stream, stat, errmsg)
    type(operand), intent(in) :: x
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(request) :: job
    job = begin('c_smm_conjugate', x, stream)
    if (is_sound(job)) job%status = raw_conjugate(x%type, x%count, on_device(job, x%first), &
        x%increment, job%stream)
    call settle(job%status, stat, errmsg)
  end subroutine

  subroutine convert(x, y, stream, stat, errmsg)
    type(operand), intent(in) :: x, y
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(request) :: job
    job = begin('c_smm_convert', x, stream, y)
    if (is_sound(job)) job%status = raw_convert(x%count, x%type, on_device(job, x%first), &
        x%increment, y%type, on_device(job, y%first), y%increment, job%stream)
    call settle(job%status, stat, errmsg)
  end subroutine

  type(c_ptr) function place_of(job, result, memory) result(place)
    type(request), intent(in) :: job
    type(c_ptr), intent(in) :: result
    integer(c_int), intent(in), optional :: memory
    place = result
    if (or_zero(memory) == C_SMM_DEVICE) place = on_device(job, result)
  end function

  ! The reductions of one vector. Only a norm has a kind.
  subroutine reduce(name, x, result, memory, stream, stat, errmsg, kind)
    character(len=*), intent(in) :: name
    type(operand), intent(in) :: x
    type(c_ptr), intent(in) :: result
    integer(c_int), intent(in), optional :: memory, kind
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    procedure(raw_sum), pointer :: raw
    type(request) :: job
    job = begin(name, x, stream)
    raw => raw_sum
    if (name == 'c_smm_maximum') raw => raw_maximum
    if (name == 'c_smm_minimum') raw => raw_minimum
    if (is_sound(job) .and. name == 'c_smm_norm') then
      job%status = raw_norm(x%type, or_zero(kind), x%count, on_device(job, x%first), x%increment, &
                            place_of(job, result, memory), or_zero(memory), job%stream)
    else if (is_sound(job)) then
      job%status = raw(x%type, x%count, on_device(job, x%first), x%increment, &
                       place_of(job, result, memory), or_zero(memory), job%stream)
    end if
    call settle(job%status, stat, errmsg)
  end subroutine

  subroutine dot(name, x, y, result, memory, stream, stat, errmsg)
    character(len=*), intent(in) :: name
    type(operand), intent(in) :: x, y
    type(c_ptr), intent(in) :: result
    integer(c_int), intent(in), optional :: memory
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    procedure(raw_dot), pointer :: raw
    type(request) :: job
    job = begin(name, x, stream, y)
    raw => raw_dot
    if (name == 'c_smm_dotu') raw => raw_dotu
    if (is_sound(job)) job%status = raw(x%type, x%count, on_device(job, x%first), x%increment, &
        on_device(job, y%first), y%increment, place_of(job, result, memory), or_zero(memory), &
        job%stream)
    call settle(job%status, stat, errmsg)
  end subroutine

end module
