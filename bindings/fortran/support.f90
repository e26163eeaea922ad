! What the other modules share: errors, strings, and the defaults of optional arguments.
!
! No function has a result of deferred length: gfortran keeps that length in a static variable of
! the caller, which threads would share.
module c_acc_support
  use, intrinsic :: iso_fortran_env, only: error_unit
  use c_acc_bindings
  implicit none

  interface
    pure integer(c_size_t) function strlen(text) bind(C)
      import
      type(c_ptr), value :: text
    end function

    subroutine raw_error_set(status, message) bind(C, name='c_acc_fortran_error_set')
      import
      integer(c_int), value :: status
      character(kind=c_char), intent(in) :: message(*)
    end subroutine

    subroutine raw_log(level, line) bind(C, name='c_acc_fortran_log')
      import
      integer(c_int), value :: level
      character(kind=c_char), intent(in) :: line(*)
    end subroutine
  end interface

contains

  pure function c_string(text)
    character(len=*), intent(in) :: text
    character(len=len_trim(text) + 1) :: c_string
    c_string = trim(text)//c_null_char
  end function

  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(len=strlen(address)) :: text
    character(kind=c_char), pointer :: characters(:)
    call c_f_pointer(address, characters, [len(text)])
    text = transfer(characters, text)
  end function

  ! Converts a C string: takes the text before the null character, and pads it with blanks.
  pure function text_in(characters) result(text)
    character(kind=c_char), intent(in) :: characters(:)
    character(len=size(characters)) :: text
    text = transfer(characters, text)
    text(index(text, c_null_char):) = ''
  end function

  function c_acc_error_message() result(message)
    character(len=strlen(raw_error_message())) :: message
    message = text_at(raw_error_message())
  end function

  subroutine c_acc_error_set(status, message)
    integer(c_int), intent(in) :: status
    character(len=*), intent(in) :: message
    call raw_error_set(status, c_string(message))
  end subroutine

  subroutine c_acc_log(level, line)
    integer(c_int), intent(in) :: level
    character(len=*), intent(in) :: line
    call raw_log(level, c_string(line))
  end subroutine

  ! Hands a status to the caller as ALLOCATE does: without `stat`, an error stops the program.
  subroutine settle(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    include 'status.inc'
    if (present(stat)) stat = status
    if (status == C_ACC_SUCCESS) return
    if (present(errmsg)) errmsg = c_acc_error_message()
    if (present(stat)) return
    write (error_unit, '(a)') c_acc_error_message()
    flush (error_unit)
    error stop 1
  end subroutine

  ! Reports a bad argument that only the Fortran side can detect.
  subroutine refuse(message, stat, errmsg)
    character(len=*), intent(in) :: message
    include 'status.inc'
    call c_acc_error_set(C_ACC_ERROR_ARGUMENT, message)
    call settle(C_ACC_ERROR_ARGUMENT, stat, errmsg)
  end subroutine

  pure integer(c_int) function or_zero(value)
    integer(c_int), intent(in), optional :: value
    or_zero = 0
    if (present(value)) or_zero = value
  end function

  pure integer(c_int) function or_selected(device)
    integer(c_int), intent(in), optional :: device
    or_selected = C_ACC_SELECTED
    if (present(device)) or_selected = device
  end function

  pure type(c_ptr) function or_default(stream)
    type(c_acc_stream), intent(in), optional :: stream
    or_default = c_null_ptr
    if (present(stream)) or_default = stream%handle
  end function

  pure type(c_acc_section) function sized(section)
    type(c_acc_section), intent(in) :: section
    sized = section
    sized%size = c_sizeof(section)
  end function

  pure function or_unlabelled(label) result(text)
    character(len=*), intent(in), optional :: label
    character(len=C_ACC_MAX_LABEL_BYTES + 1) :: text
    text = c_null_char
    if (present(label)) text = c_string(label(:min(len(label), C_ACC_MAX_LABEL_BYTES)))
  end function

end module
