! DBCSR. peer.h has the contracts.
module peer
  use, intrinsic :: iso_c_binding
  use c_bsm_dbcsr
  use dbcsr_api
  use session
  implicit none
  private

contains

  integer(c_int) function peer_rank() bind(C)
    peer_rank = rank
  end function

  real(c_double) function peer_total(part) bind(C)
    real(c_double), value :: part
    peer_total = total_over_ranks(part)
  end function

  type(c_ptr) function peer_make(block_rows, block_columns, row_sizes, column_sizes, row_starts, &
                                 columns, offsets, values) bind(C)
    integer(c_int32_t), value :: block_rows, block_columns
    integer(c_int32_t), intent(in) :: row_sizes(block_rows), column_sizes(block_columns), columns(*)
    integer(c_int64_t), intent(in) :: row_starts(block_rows + 1), offsets(*)
    real(c_double), intent(in) :: values(*)
    type(dbcsr_type), pointer :: matrix
    type(dbcsr_iterator_type) :: iterator
    real(c_double), pointer :: block(:)
    integer, allocatable :: rows(:), owners(:)
    integer :: row, column
    integer(c_int64_t) :: i
    allocate (matrix, rows(row_starts(block_rows + 1)), owners(row_starts(block_rows + 1)))
    call create_matrix(matrix, row_sizes, column_sizes, 'N', dbcsr_type_real_8)
    do row = 1, block_rows
      do i = row_starts(row) + 1, row_starts(row + 1)
        rows(i) = row
        call dbcsr_get_stored_coordinates(matrix, row, columns(i) + 1, owners(i))
      end do
    end do
    call dbcsr_reserve_blocks(matrix, pack(rows, owners == rank), &
                              pack(columns(:size(rows)) + 1, owners == rank))
    call dbcsr_finalize(matrix)
    call dbcsr_iterator_start(iterator, matrix)
    do while (dbcsr_iterator_blocks_left(iterator))
      call dbcsr_iterator_next_block(iterator, row, column, block)
      i = row_starts(row) + findloc(columns(row_starts(row) + 1:row_starts(row + 1)), column - 1, 1)
      block = values(offsets(i) + 1:offsets(i + 1))
    end do
    call dbcsr_iterator_stop(iterator)
    peer_make = c_loc(matrix)
  end function

  subroutine peer_release(address) bind(C)
    type(c_ptr), value :: address
    type(dbcsr_type), pointer :: matrix
    call c_f_pointer(address, matrix)
    call dbcsr_release_p(matrix)
  end subroutine

  integer(c_int64_t) function peer_multiply(is_on_c_acc, is_a_transposed, is_b_transposed, alpha, &
                                            a_at, b_at, beta, c_at, retains_sparsity, eps) bind(C)
    logical(c_bool), value :: is_on_c_acc, is_a_transposed, is_b_transposed, retains_sparsity
    real(c_double), value :: alpha, beta, eps
    type(c_ptr), value :: a_at, b_at, c_at
    type(dbcsr_type), pointer :: a, b, c
    real(c_double), allocatable :: filter
    character :: ta, tb
    logical :: retains
    call c_f_pointer(a_at, a)
    call c_f_pointer(b_at, b)
    call c_f_pointer(c_at, c)
    ta = merge('T', 'N', is_a_transposed)
    tb = merge('T', 'N', is_b_transposed)
    retains = logical(retains_sparsity)
    if (eps > 0) filter = eps
    if (is_on_c_acc) then
      call c_bsm_dbcsr_multiply(ta, tb, alpha, a, b, beta, c, retain_sparsity=retains, &
                                filter_eps=filter, flop=peer_multiply)
    else
      call dbcsr_multiply(ta, tb, alpha, a, b, beta, c, retain_sparsity=retains, &
                          filter_eps=filter, flop=peer_multiply)
    end if
  end function

  integer(c_int64_t) function peer_count_blocks(address) bind(C)
    type(c_ptr), value :: address
    type(dbcsr_type), pointer :: matrix
    call c_f_pointer(address, matrix)
    peer_count_blocks = dbcsr_get_num_blocks(matrix)
  end function

  real(c_double) function peer_sum_of_squares(address) bind(C)
    type(c_ptr), value :: address
    type(dbcsr_type), pointer :: matrix
    call c_f_pointer(address, matrix)
    peer_sum_of_squares = dbcsr_checksum(matrix, local=.true.)
  end function
end module
