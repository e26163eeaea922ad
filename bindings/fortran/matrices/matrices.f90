! The library's lifecycle, and the calls on a matrix that take none of its elements.
module c_bsm_matrices
  use c_bsm_arguments
  implicit none

  type :: c_bsm_info
    integer(c_int32_t) :: device = 0
    integer(c_int) :: type = 0, symmetry = 0
    integer(c_int32_t) :: block_rows = 0, block_columns = 0
    integer(c_int32_t), allocatable :: row_sizes(:), column_sizes(:)
    integer(c_int64_t) :: rows = 0, columns = 0, blocks = 0, elements = 0
    type(c_bsm_ranks) :: ranks
    integer(c_int64_t) :: all_blocks = 0, all_elements = 0
  end type

contains

  subroutine c_bsm_init(stat, errmsg)
    include 'status.inc'
    call settle(raw_init(), stat, errmsg)
  end subroutine

  subroutine c_bsm_finalize(stat, errmsg)
    include 'status.inc'
    call settle(raw_finalize(), stat, errmsg)
  end subroutine

  subroutine c_bsm_create(matrix, row_sizes, column_sizes, type, symmetry, device, ranks, stat, &
                          errmsg)
    type(c_bsm_matrix), intent(out) :: matrix
    integer(c_int32_t), intent(in) :: row_sizes(:)
    integer(c_int32_t), intent(in), optional :: column_sizes(:)
    integer(c_int), intent(in), optional :: type, symmetry, device
    type(c_bsm_ranks), intent(in), optional :: ranks
    include 'status.inc'
    integer(c_int32_t), allocatable, target :: row_copy(:), column_copy(:)
    type(c_bsm_shape) :: raw
    raw = c_bsm_shape(c_sizeof(raw), type=or_zero(type), symmetry=or_zero(symmetry))
    call copy_list(row_sizes, row_copy, raw%block_rows, raw%row_sizes)
    raw%block_columns = raw%block_rows
    raw%column_sizes = raw%row_sizes
    call copy_list(column_sizes, column_copy, raw%block_columns, raw%column_sizes)
    if (present(ranks)) raw%ranks = ranks%handle
    call settle(raw_create(or_selected(device), raw, matrix%handle), stat, errmsg)
  end subroutine

  ! A matrix with an open view is refused, and so keeps its handle.
  subroutine c_bsm_destroy(matrix, stat, errmsg)
    type(c_bsm_matrix), intent(inout) :: matrix
    include 'status.inc'
    integer(c_int) :: status
    status = raw_destroy(matrix%handle)
    if (status == C_ACC_SUCCESS) matrix%handle = c_null_ptr
    call settle(status, stat, errmsg)
  end subroutine

  subroutine c_bsm_query(matrix, info, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    type(c_bsm_info), intent(out) :: info
    include 'status.inc'
    type(raw_info) :: raw
    integer(c_int) :: status
    raw%size = c_sizeof(raw)
    status = raw_query(matrix%handle, raw)
    call settle(status, stat, errmsg)
    if (status /= C_ACC_SUCCESS) return
    info = c_bsm_info(raw%device, raw%type, raw%symmetry, raw%block_rows, raw%block_columns, &
                      null(), null(), raw%rows, raw%columns, raw%blocks, raw%elements, &
                      c_bsm_ranks(raw%ranks), raw%all_blocks, raw%all_elements)
    call read_sizes(raw%row_sizes, raw%block_rows, info%row_sizes)
    call read_sizes(raw%column_sizes, raw%block_columns, info%column_sizes)
  end subroutine

  subroutine read_sizes(address, count, sizes)
    type(c_ptr), intent(in) :: address
    integer(c_int32_t), intent(in) :: count
    integer(c_int32_t), allocatable, intent(out) :: sizes(:)
    integer(c_int32_t), pointer :: in_c(:)
    allocate (sizes(count))
    if (count == 0) return
    call c_f_pointer(address, in_c, [count])
    sizes(:) = in_c
  end subroutine

  subroutine c_bsm_view_close(matrix, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_view_close(matrix%handle, or_default(stream)), stat, errmsg)
  end subroutine

end module
