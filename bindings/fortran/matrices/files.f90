! Matrices in files.
module c_bsm_files
  use c_bsm_arguments
  implicit none

contains

  subroutine c_bsm_read(path, matrix, row_sizes, column_sizes, ranks, stream, stat, errmsg)
    character(len=*), intent(in) :: path
    type(c_bsm_matrix), intent(out) :: matrix
    integer(c_int32_t), intent(in), optional :: row_sizes(:), column_sizes(:)
    type(c_bsm_ranks), intent(in), optional :: ranks
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    character(len=len_trim(path) + 1, kind=c_char), target :: raw_path
    integer(c_int32_t), allocatable, target :: row_copy(:), column_copy(:)
    type(raw_file) :: raw
    raw_path = c_string(path)
    raw%size = c_sizeof(raw)
    raw%path = c_loc(raw_path)
    call copy_list(row_sizes, row_copy, raw%block_rows, raw%row_sizes)
    call copy_list(column_sizes, column_copy, raw%block_columns, raw%column_sizes)
    if (present(ranks)) raw%ranks = ranks%handle
    call settle(raw_read(raw, matrix%handle, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_bsm_write(matrix, path, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    character(len=*), intent(in) :: path
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_write(matrix%handle, c_string(path), or_default(stream)), stat, errmsg)
  end subroutine

end module
