! What all the Fortran tests use, through the macros of checks.inc.
module checks
  use, intrinsic :: iso_c_binding
  use c_smm
  implicit none

  integer :: latest_stat = C_ACC_SUCCESS
  character(len=400) :: latest_errmsg = ''

  interface
    subroutine add_test(name, test) bind(C)
      import
      character(kind=c_char), intent(in) :: name(*)
      type(c_funptr), value :: test
    end subroutine

    subroutine fail_at(reason, file, line) bind(C)
      import
      character(kind=c_char), intent(in) :: reason(*), file(*)
      integer(c_int), value :: line
    end subroutine

    subroutine skip_for(reason) bind(C)
      import
      character(kind=c_char), intent(in) :: reason(*)
    end subroutine
  end interface

contains

  ! Small integers, so that results compare exactly.
  function numbers(count)
    integer, intent(in) :: count
    integer :: numbers(count), i
    numbers = [(mod(i * i, 11) - 5, i = 1, count)]
  end function

  subroutine check(condition, file, line)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: file
    integer, intent(in) :: line
    if (.not. condition) call fail_at('the check is false'//c_null_char, file//c_null_char, line)
  end subroutine

  subroutine check_refused(status, cause, file, line)
    integer, intent(in) :: status, line
    character(len=*), intent(in) :: cause, file
    if (latest_stat /= status .or. index(latest_errmsg, cause) == 0) &
      call fail_at('wanted "'//cause//'", but got "'//trim(latest_errmsg)//'"'//c_null_char, &
                   file//c_null_char, line)
    latest_stat = C_ACC_SUCCESS
    latest_errmsg = ''
  end subroutine

  logical function has_compiler()
    type(c_acc_device_info) :: info
    call c_acc_device_query(info)
    has_compiler = info%compiler /= ''
  end function

  logical function is_opencl()
    type(c_acc_device_info) :: info
    call c_acc_device_query(info)
    is_opencl = info%language == C_ACC_LANGUAGE_OPENCL
  end function

  integer(c_int64_t) function live_bytes(kind)
    integer, intent(in) :: kind
    type(c_acc_pool_info) :: info
    call c_acc_pool_query(info, kind)
    live_bytes = info%live_bytes
  end function

  integer(c_int64_t) function mapping_count() result(count)
    call c_acc_mapping_count(count)
  end function

  integer(c_intptr_t) function distance(from, to)
    type(c_ptr), intent(in) :: from, to
    distance = transfer(to, distance) - transfer(from, distance)
  end function

end module
