! Seeded random matrices of DBCSR, which all ranks draw alike, and their comparison.
module samples
  use, intrinsic :: iso_c_binding
  use dbcsr_api
  use session
  implicit none
  private
  public :: seed, below, random_sizes, make_random, expect, expect_close

  integer(c_int64_t) :: seed = 0

contains

  ! From 0 to bound - 1, by the generator of Park and Miller.
  integer function below(bound)
    integer, intent(in) :: bound
    seed = mod(48271*(seed + 1), 2147483647_c_int64_t)
    below = int(mod(seed/64, int(bound, c_int64_t)))
  end function

  ! Only the first size is never 0.
  subroutine random_sizes(sizes, smallest)
    integer, allocatable, intent(out) :: sizes(:)
    integer, intent(in) :: smallest
    integer :: count, i
    count = 1 + below(7)
    allocate (sizes(count))
    do i = 1, count
      sizes(i) = max(smallest + below(6 - smallest), merge(1, 0, i == 1))
    end do
  end subroutine

  ! Small integers, which half of the blocks scale by 2^-10.
  subroutine random_block(block, is_complex)
    complex(c_double), intent(out) :: block(:, :)
    logical, intent(in) :: is_complex
    integer :: i, j, real_part, imaginary_part
    do j = 1, size(block, 2)
      do i = 1, size(block, 1)
        real_part = below(7) - 3
        imaginary_part = below(7) - 3
        block(i, j) = cmplx(real_part, merge(imaginary_part, 0, is_complex), c_double)
      end do
    end do
    if (below(2) == 0) block = block/1024
  end subroutine

  subroutine put(matrix, row, column, block)
    type(dbcsr_type), intent(inout) :: matrix
    integer, intent(in) :: row, column
    complex(c_double), intent(in) :: block(:, :)
    integer :: owner
    call dbcsr_get_stored_coordinates(matrix, row, column, owner)
    if (owner /= rank) return
    select case (dbcsr_get_data_type(matrix))
    case (dbcsr_type_real_4)
      call dbcsr_put_block(matrix, row, column, real(block, c_float))
    case (dbcsr_type_real_8)
      call dbcsr_put_block(matrix, row, column, real(block))
    case (dbcsr_type_complex_4)
      call dbcsr_put_block(matrix, row, column, cmplx(block, kind=c_float))
    case default
      call dbcsr_put_block(matrix, row, column, block)
    end select
  end subroutine

  subroutine make_random(matrix, row_sizes, column_sizes, symmetry, data_type, percent)
    type(dbcsr_type), intent(inout) :: matrix
    integer, intent(in) :: row_sizes(:), column_sizes(:), data_type, percent
    character, intent(in) :: symmetry
    complex(c_double), allocatable :: block(:, :)
    integer :: i, j
    call create_matrix(matrix, row_sizes, column_sizes, symmetry, data_type)
    do i = 1, size(row_sizes)
      do j = merge(1, i, symmetry == 'N'), size(column_sizes)
        if (below(100) >= percent) cycle
        allocate (block(row_sizes(i), column_sizes(j)))
        call random_block(block, any(data_type == [dbcsr_type_complex_4, dbcsr_type_complex_8]))
        if (i == j .and. symmetry == 'S') block = block + transpose(block)
        if (i == j .and. symmetry == 'A') block = block - transpose(block)
        if (i == j .and. symmetry == 'H') block = block + conjg(transpose(block))
        if (i == j .and. symmetry == 'K') block = block - conjg(transpose(block))
        call put(matrix, i, j, block)
        deallocate (block)
      end do
    end do
    call dbcsr_finalize(matrix)
  end subroutine

  ! The blocks that this rank stores, as a dense matrix, and which those are.
  subroutine expand(matrix, dense, pattern)
    type(dbcsr_type), intent(in) :: matrix
    complex(c_double), allocatable, intent(out) :: dense(:, :)
    logical, allocatable, intent(out) :: pattern(:, :)
    character(len=*), parameter :: complex_symmetries = 'NHKHK'
    type(dbcsr_type) :: widened
    type(dbcsr_iterator_type) :: iterator
    complex(c_double), pointer :: block(:, :)
    integer :: row, column, i, j
    allocate (dense(dbcsr_nfullrows_total(matrix), dbcsr_nfullcols_total(matrix)), &
              source=(0.0_c_double, 0.0_c_double))
    allocate (pattern(dbcsr_nblkrows_total(matrix), dbcsr_nblkcols_total(matrix)), source=.false.)
    call dbcsr_verify_matrix(matrix)
    call dbcsr_create(widened, template=matrix, data_type=dbcsr_type_complex_8)
    i = index('NSAHK', dbcsr_get_matrix_type(matrix))
    call dbcsr_copy(widened, matrix, matrix_type=complex_symmetries(i:i))
    call dbcsr_iterator_start(iterator, widened)
    do while (dbcsr_iterator_blocks_left(iterator))
      call dbcsr_iterator_next_block(iterator, row, column, block, row_offset=i, col_offset=j)
      dense(i:i + size(block, 1) - 1, j:j + size(block, 2) - 1) = block
      pattern(row, column) = .true.
    end do
    call dbcsr_iterator_stop(iterator)
    call dbcsr_release(widened)
  end subroutine

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: what
    if (holds) return
    print '(a)', 'failed: '//what
    error stop 1
  end subroutine

  subroutine expect_close(found, wanted, tolerance, has_same_pattern, what)
    type(dbcsr_type), intent(in) :: found, wanted
    real(c_double), intent(in) :: tolerance
    logical, intent(in) :: has_same_pattern
    character(len=*), intent(in) :: what
    complex(c_double), allocatable :: found_values(:, :), wanted_values(:, :)
    logical, allocatable :: found_pattern(:, :), wanted_pattern(:, :)
    call expand(found, found_values, found_pattern)
    call expand(wanted, wanted_values, wanted_pattern)
    call expect(all(abs(found_values - wanted_values) <= tolerance), 'the values of '//what)
    if (has_same_pattern) call expect(all(found_pattern .eqv. wanted_pattern), 'the pattern of '//what)
  end subroutine
end module
