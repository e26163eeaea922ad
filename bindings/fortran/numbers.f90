! Factors such as alpha, which a client gives in any type, and C takes in that of the elements.
module c_smm_numbers
  use, intrinsic :: iso_c_binding
  use c_smm_constants
  implicit none
  private
  public :: number, convert_number, FAULT_LENGTH

  integer, parameter :: FAULT_LENGTH = 80

  ! The address is that of one of the other members. A real number is their real part.
  type :: number
    type(c_ptr) :: address = c_null_ptr
    complex(c_double_complex) :: in_double
    complex(c_float_complex) :: in_float
  end type

contains

  ! Converts to a c_smm_type. `fault` is blank, or else the words that follow the argument's name in
  ! an error message. `operands` says there what has that type, such as 'the matrix is'.
  subroutine convert_number(given, type, operands, converted, fault)
    class(*), intent(in) :: given
    integer(c_int), intent(in) :: type
    character(len=*), intent(in) :: operands
    type(number), intent(out), target :: converted
    character(len=FAULT_LENGTH), intent(out) :: fault
    fault = ''
    select type (given)
    type is (integer(c_int32_t))
      converted%in_double = given
    type is (integer(c_int64_t))
      converted%in_double = real(given, c_double)
    type is (real(c_float))
      converted%in_double = given
    type is (real(c_double))
      converted%in_double = given
    type is (complex(c_float_complex))
      converted%in_double = given
    type is (complex(c_double_complex))
      converted%in_double = given
    class default
      fault = 'must be an integer, or a real or complex number, of 32 or 64 bits'
      return
    end select
    if (any(type == [C_SMM_DOUBLE, C_SMM_FLOAT]) .and. abs(aimag(converted%in_double)) > 0) &
      fault = 'is complex, but '//operands//' real'
    converted%address = c_loc(converted%in_double)
    if (any(type == [C_SMM_DOUBLE, C_SMM_COMPLEX_DOUBLE])) return
    converted%in_float = cmplx(converted%in_double, kind=c_float_complex)
    converted%address = c_loc(converted%in_float)
  end subroutine

end module
