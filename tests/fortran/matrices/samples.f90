! Small matrices of small integers, and their dense forms, with which results compare exactly.
module samples
  use, intrinsic :: iso_c_binding
  use c_bsm
  use checks
  implicit none

  integer, parameter :: SIZES(3) = [2, 1, 3], N = sum(SIZES), STARTS(3) = [1, 3, 4]
  ! The sample's blocks, in the order of c_bsm_get.
  integer, parameter :: ROWS(4) = [1, 1, 3, 3], COLUMNS(4) = [1, 3, 1, 2]
  integer(c_int64_t), parameter :: ROW_STARTS(4) = [1, 3, 3, 5], OFFSETS(4) = [1, 5, 11, 17]
  integer, parameter :: VALUES(19) = [3, -1, 4, 1, -5, 9, 2, -6, 5, 3, -5, 8, 9, -7, 9, 3, 2, -3, 8]

contains

  type(c_bsm_matrix) function sample() result(matrix)
    call c_bsm_create(matrix, SIZES)
    call c_bsm_set(matrix, ROWS, COLUMNS, real(VALUES, c_double))
  end function

  ! Puts blocks that follow each other into a dense matrix.
  function spread_out(block_rows, block_columns, elements) result(full)
    integer, intent(in) :: block_rows(:), block_columns(:)
    real(c_double), intent(in) :: elements(:)
    real(c_double) :: full(N, N)
    integer :: i, next
    full = 0
    next = 1
    do i = 1, size(block_rows)
      associate (top => STARTS(block_rows(i)), height => SIZES(block_rows(i)), &
                 left => STARTS(block_columns(i)), width => SIZES(block_columns(i)))
        full(top:top + height - 1, left:left + width - 1) = reshape(elements(next:), [height, width])
        next = next + height * width
      end associate
    end do
  end function

  function dense_sample()
    real(c_double) :: dense_sample(N, N)
    dense_sample = spread_out(ROWS, COLUMNS, real(VALUES, c_double))
  end function

  function dense(matrix)
    type(c_bsm_matrix), intent(in) :: matrix
    real(c_double) :: dense(N, N)
    integer, allocatable :: block_rows(:), block_columns(:)
    real(c_double), allocatable :: elements(:)
    call c_bsm_get(matrix, block_rows, block_columns, elements)
    dense = spread_out(block_rows, block_columns, elements)
  end function

  function identity()
    real(c_double) :: identity(N, N)
    integer :: i
    identity = reshape([(merge(1, 0, mod(i, N + 1) == 0), i = 0, N * N - 1)], [N, N])
  end function

  integer function block_count(matrix)
    type(c_bsm_matrix), intent(in) :: matrix
    type(c_bsm_info) :: info
    call c_bsm_query(matrix, info)
    block_count = int(info%blocks)
  end function

  ! PoCL takes about a second to compile each kernel, so it gets the tests that pass device arrays.
  subroutine not_on_opencl()
    if (is_opencl()) call skip_for('the other backends cover it'//c_null_char)
  end subroutine

  ! Each type would take kernels of its own on a device, while the Fortran side is the same.
  subroutine only_on_the_host()
    type(c_acc_device_info) :: info
    call c_acc_device_query(info)
    if (info%language /= C_ACC_LANGUAGE_HOST) call skip_for('the host backend covers it'//c_null_char)
  end subroutine

end module
