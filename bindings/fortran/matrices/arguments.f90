! What the modules of c_bsm share: the checks that only the Fortran side can make, and factors.
module c_bsm_arguments
  use c_acc_support, only: C_ACC_ERROR_ARGUMENT, C_ACC_ERROR_OUT_OF_MEMORY, C_ACC_SUCCESS, &
      c_acc_error_set, c_acc_stream, c_string, or_default, or_selected, or_zero, settle, text_at
  use c_smm_constants
  use c_smm_numbers, only: FAULT_LENGTH, convert_number, factor => number
  use c_bsm_bindings
  implicit none

  ! The checks of one call's arguments against its matrix. The first that fails sets the status and
  ! the message. None is made if the handle is bad, since the C function then refuses that itself.
  type :: call_check
    character(len=32) :: name
    type(raw_info) :: info
    logical :: has_matrix
    integer(c_int) :: status = C_ACC_SUCCESS
  end type

contains

  type(call_check) function check_of(name, matrix) result(check)
    character(len=*), intent(in) :: name
    type(c_bsm_matrix), intent(in) :: matrix
    check%name = name
    check%info%size = c_sizeof(check%info)
    check%has_matrix = raw_query(matrix%handle, check%info) == C_ACC_SUCCESS
  end function

  pure logical function is_sound(check)
    type(call_check), intent(in) :: check
    is_sound = check%has_matrix .and. check%status == C_ACC_SUCCESS
  end function

  subroutine fail(check, cause, status)
    type(call_check), intent(inout) :: check
    character(len=*), intent(in) :: cause
    integer(c_int), intent(in), optional :: status
    if (.not. is_sound(check)) return
    check%status = C_ACC_ERROR_ARGUMENT
    if (present(status)) check%status = status
    call c_acc_error_set(check%status, trim(check%name)//': '//cause)
  end subroutine

  ! The outcome of a collective call. The other ranks must hear of a check that has failed here.
  integer(c_int) function shared_status(check)
    type(call_check), intent(in) :: check
    shared_status = raw_ranks_enter(check%info%ranks)
    if (shared_status == C_ACC_SUCCESS) &
      shared_status = raw_ranks_agree(check%info%ranks, check%status)
  end function

  subroutine check_type(check, name, type)
    type(call_check), intent(inout) :: check
    character(len=*), intent(in) :: name
    integer(c_int), intent(in) :: type
    if (type == check%info%type) return
    call fail(check, name//' is '//trim(type_name(type))//', but the matrix is '// &
              type_name(check%info%type))
  end subroutine

  pure character(len=32) function type_name(type)
    integer(c_int), intent(in) :: type
    select case (type)
    case (C_SMM_DOUBLE)
      type_name = 'real(c_double)'
    case (C_SMM_FLOAT)
      type_name = 'real(c_float)'
    case (C_SMM_COMPLEX_DOUBLE)
      type_name = 'complex(c_double_complex)'
    case default
      type_name = 'complex(c_float_complex)'
    end select
  end function

  ! Leaves the address null, which C takes for the default, if no number is given.
  subroutine convert(check, name, given, converted)
    type(call_check), intent(inout) :: check
    character(len=*), intent(in) :: name
    class(*), intent(in), optional :: given
    type(factor), intent(out), target :: converted
    character(len=FAULT_LENGTH) :: fault
    if (.not. present(given)) return
    call convert_number(given, check%info%type, 'the matrix is', converted, fault)
    if (fault /= '') call fail(check, name//' '//fault)
  end subroutine

  pure real(c_double) function or_unfiltered(eps)
    real(c_double), intent(in), optional :: eps
    or_unfiltered = 0
    if (present(eps)) or_unfiltered = eps
  end function

  ! Copies a list, which may be any section, to where C can read it. The address of an empty list
  ! is not null, since that would mean that none was given.
  subroutine copy_list(list, copy, count, address)
    integer(c_int32_t), intent(in), optional :: list(:)
    integer(c_int32_t), allocatable, intent(out), target :: copy(:)
    integer(c_int32_t), intent(inout) :: count
    type(c_ptr), intent(inout) :: address
    if (.not. present(list)) return
    copy = [list, 0]
    count = size(list)
    address = c_loc(copy)
  end subroutine

end module
