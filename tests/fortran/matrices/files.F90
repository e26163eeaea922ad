! Matrices in files.
#include "checks.inc"
module file_tests
  use, intrinsic :: iso_c_binding
  use samples
  implicit none

  interface
    integer(c_int) function process_id() bind(C, name='getpid')
      import
    end function
  end interface

contains

  subroutine list_file_tests()
    RUN(a_path_loses_its_trailing_blanks)
  end subroutine

  subroutine a_path_loses_its_trailing_blanks() bind(C)
    type(c_bsm_matrix) :: a, b
    type(c_bsm_info) :: info
    character(len=80) :: path
    integer :: unit
    write (path, '(a, i0, a)') 'a sample ', process_id(), '.mtx' ! the backends are tested side by side
    call c_bsm_init()
    a = sample()
    call c_bsm_write(a, path)
    call c_bsm_read(path, b, SIZES)
    CHECK(all(dense(b) == dense_sample()))
    call c_bsm_read(path, b, [N], [1, N - 1])
    call c_bsm_query(b, info)
    CHECK(all(info%row_sizes == [N]) .and. all(info%column_sizes == [1, N - 1]))

    open (newunit=unit, file=path, status='old')
    close (unit, status='delete')
    call c_bsm_read(path, b, STATUS)
    REFUSED(C_ACC_ERROR_FILE, trim(path))
    call c_bsm_finalize()
  end subroutine

end module
