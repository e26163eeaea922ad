! What the dense products and the vectors share: their arguments, as C takes them.
module c_smm_arguments
  use c_acc_spans, only: FORM_ASSUMED_SIZE, span
  use c_acc_support, only: C_ACC_ERROR_ARGUMENT, C_ACC_SUCCESS, c_acc_error_set, c_acc_stream, &
      or_default, or_zero, raw_device_address, raw_stream_device, settle
  use c_smm_bindings
  use c_smm_numbers
  implicit none

  ! An array of any rank. The distances count elements, and are 0 if the array has no such form.
  type :: operand
    type(c_ptr) :: first
    integer(c_int) :: type
    integer(c_int64_t) :: count = 1 ! negative for an assumed size
    integer(c_int64_t) :: increment = 1 ! between all its elements
    integer(c_int64_t) :: leading = 0 ! between the contiguous columns of a section of rank 2
  end type

  ! One call. The first check that fails sets the status and the message.
  type :: request
    character(len=24) :: name
    integer(c_int) :: type
    type(c_ptr) :: stream
    integer(c_int) :: status = C_ACC_SUCCESS
  end type

contains

  type(operand) function operand_of(array, type) result(found)
    type(span), intent(in) :: array
    integer(c_int), intent(in) :: type
    integer :: axis
    found = operand(array%start, type)
    if (array%bytes == 0) found%count = merge(-1, 0, array%form == FORM_ASSUMED_SIZE)
    associate (extents => array%extents, steps => array%steps, bytes => array%element_bytes)
      do axis = 1, array%rank
        if (extents(axis) == 1) cycle
        if (found%count == 1) found%increment = max(steps(axis) / bytes, 0_c_int64_t)
        if (steps(axis) /= found%count * found%increment * bytes) found%increment = 0
        found%count = found%count * extents(axis)
      end do
      if (array%rank /= 2) return
      if ((extents(1) == 1 .or. steps(1) == bytes) .and. mod(steps(2), bytes) == 0) &
        found%leading = max(steps(2) / bytes, 0_c_int64_t)
    end associate
  end function

  logical function is_sound(job)
    type(request), intent(in) :: job
    is_sound = job%status == C_ACC_SUCCESS
  end function

  subroutine fail(job, cause)
    type(request), intent(inout) :: job
    character(len=*), intent(in) :: cause
    if (is_sound(job)) call c_acc_error_set(C_ACC_ERROR_ARGUMENT, trim(job%name)//': '//cause)
    job%status = C_ACC_ERROR_ARGUMENT
  end subroutine

  ! The copy of a mapped address, and else the address itself. C reports a bad stream later.
  type(c_ptr) function on_device(job, address)
    type(request), intent(in) :: job
    type(c_ptr), intent(in) :: address
    type(c_ptr) :: copy
    integer(c_int) :: device
    on_device = address
    if (.not. (is_sound(job) .and. c_associated(address))) return
    if (raw_stream_device(job%stream, device) /= C_ACC_SUCCESS) return
    if (raw_device_address(device, address, 0_c_size_t, copy) /= C_ACC_SUCCESS) return
    if (c_associated(copy)) on_device = copy
  end function

  subroutine read_integer(job, name, given, value)
    type(request), intent(inout) :: job
    character(len=*), intent(in) :: name
    class(*), intent(in) :: given
    integer(c_int64_t), intent(out) :: value
    value = 0
    select type (given)
    type is (integer(c_int32_t))
      value = given
    type is (integer(c_int64_t))
      value = given
    class default
      call fail(job, name//' must be an integer of 32 or 64 bits')
    end select
  end subroutine

  ! Sets the c_smm_type of a real or complex number, and its address. Anything else has the type -1.
  subroutine identify(given, type, address)
    class(*), intent(in), target :: given
    integer(c_int), intent(out) :: type
    type(c_ptr), intent(out) :: address
    select type (given)
    type is (real(c_double))
      type = C_SMM_DOUBLE
      address = c_loc(given)
    type is (real(c_float))
      type = C_SMM_FLOAT
      address = c_loc(given)
    type is (complex(c_double_complex))
      type = C_SMM_COMPLEX_DOUBLE
      address = c_loc(given)
    type is (complex(c_float_complex))
      type = C_SMM_COMPLEX_FLOAT
      address = c_loc(given)
    class default
      type = -1
      address = c_null_ptr
    end select
  end subroutine

  ! A number on the host is converted to the call's type. One on the device cannot be.
  subroutine read_number(job, name, given, found, memory)
    type(request), intent(inout) :: job
    character(len=*), intent(in) :: name
    class(*), intent(in), target :: given
    type(number), intent(out), target :: found
    integer(c_int), intent(in), optional :: memory
    character(len=FAULT_LENGTH) :: fault
    integer(c_int) :: type
    if (or_zero(memory) == C_SMM_DEVICE) then
      call identify(given, type, found%address)
      if (type /= job%type) call fail(job, name//' is on the device, so it needs the type of x')
      found%address = on_device(job, found%address)
    else
      call convert_number(given, job%type, 'the arrays are', found, fault)
      if (fault /= '') call fail(job, name//' '//fault)
    end if
  end subroutine

end module
