! The parts of the calls with arrays that do not depend on an array's type. An array may be in
! device memory, so these know only where it lies.
module c_bsm_places
  use c_acc_spans, only: FORM_STRIDED, nothing, span, span_from
  use c_bsm_arguments
  implicit none

  ! The start is null if the array is absent, but not if it is empty.
  type :: place
    type(c_ptr) :: start = c_null_ptr
    integer(c_int64_t) :: count = 0
    logical :: is_strided = .false.
  end type

  type :: block_places
    type(place) :: rows, columns, row_starts, offsets, values
  end type

  ! The columns of an array. The stride is in elements, and 0 if there is no second column.
  type :: vector_places
    type(place) :: first
    integer(c_int64_t) :: count = 1, stride = 0
  end type

contains

  subroutine check_place(check, name, array, count)
    type(call_check), intent(inout) :: check
    character(len=*), intent(in) :: name
    type(place), intent(in) :: array
    integer(c_int64_t), intent(in), optional :: count
    character(len=128) :: cause
    if (array%is_strided) call fail(check, name//' is a strided section; pass a contiguous one')
    if (.not. (present(count) .and. c_associated(array%start))) return
    if (array%count == count) return
    write (cause, '(2a, i0, a, i0)') name, ' has ', array%count, ' elements, but needs ', count
    call fail(check, cause)
  end subroutine

  subroutine check_room(check, name, array, count)
    type(call_check), intent(inout) :: check
    character(len=*), intent(in) :: name
    type(place), intent(in) :: array
    integer(c_int64_t), intent(in) :: count
    call check_place(check, name, array, max(count, array%count))
  end subroutine

  pure integer(c_int) function or_one(index_base)
    integer(c_int), intent(in), optional :: index_base
    or_one = 1
    if (present(index_base)) or_one = index_base
  end function

  subroutine set_from(check, matrix, arrays, index_memory, value_memory, index_base, stream)
    type(call_check), intent(inout) :: check
    type(c_bsm_matrix), intent(in) :: matrix
    type(block_places), intent(in) :: arrays
    integer(c_int), intent(in), optional :: index_memory, value_memory, index_base
    type(c_acc_stream), intent(in), optional :: stream
    type(c_bsm_input) :: raw
    call check_place(check, 'columns', arrays%columns)
    call check_place(check, 'rows', arrays%rows, arrays%columns%count)
    call check_place(check, 'row_starts', arrays%row_starts, check%info%block_rows + 1_c_int64_t)
    call check_place(check, 'offsets', arrays%offsets, arrays%columns%count)
    call check_place(check, 'values', arrays%values)
    raw = c_bsm_input(c_sizeof(raw), arrays%columns%count, arrays%row_starts%start, &
                      arrays%rows%start, arrays%columns%start, arrays%offsets%start, &
                      arrays%values%start, arrays%values%count, or_zero(index_memory), &
                      or_zero(value_memory), or_one(index_base))
    if (check%status == C_ACC_SUCCESS) &
      check%status = raw_set(matrix%handle, raw, or_default(stream))
  end subroutine

  subroutine get_to(check, matrix, arrays, index_memory, value_memory, index_base, stream)
    type(call_check), intent(inout) :: check
    type(c_bsm_matrix), intent(in) :: matrix
    type(block_places), intent(in) :: arrays
    integer(c_int), intent(in), optional :: index_memory, value_memory, index_base
    type(c_acc_stream), intent(in), optional :: stream
    type(c_bsm_output) :: raw
    raw = c_bsm_output(c_sizeof(raw), check%info%blocks, arrays%row_starts%start, &
                       arrays%rows%start, arrays%columns%start, arrays%offsets%start, &
                       arrays%values%start, check%info%elements, or_zero(index_memory), &
                       or_zero(value_memory), or_one(index_base))
    call check_room(check, 'rows', arrays%rows, raw%count)
    call check_room(check, 'columns', arrays%columns, raw%count)
    call check_room(check, 'row_starts', arrays%row_starts, check%info%block_rows + 1_c_int64_t)
    call check_room(check, 'offsets', arrays%offsets, raw%count)
    call check_room(check, 'values', arrays%values, raw%elements)
    if (check%status == C_ACC_SUCCESS) &
      check%status = raw_get(matrix%handle, raw, or_default(stream))
  end subroutine

  subroutine check_vectors(check, name, vectors, length)
    type(call_check), intent(inout) :: check
    character(len=*), intent(in) :: name
    type(vector_places), intent(in) :: vectors
    integer(c_int64_t), intent(in) :: length
    call check_place(check, 'a column of '//name, vectors%first, length)
    if (vectors%stride < 0) call fail(check, 'the columns of '//name//' are in reverse order')
  end subroutine

  subroutine multiply_vectors_at(a, type, x, y, alpha, beta, operation, memory, stream, stat, &
                                 errmsg)
    type(c_bsm_matrix), intent(in) :: a
    integer(c_int), intent(in) :: type
    type(vector_places), intent(in) :: x, y
    class(*), intent(in), optional :: alpha, beta
    integer(c_int), intent(in), optional :: operation, memory
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(call_check) :: check
    type(factor), target :: raw_alpha, raw_beta
    type(c_bsm_vector_product) :: raw
    logical :: is_plain
    check = check_of('c_bsm_multiply_vectors', a)
    is_plain = or_zero(operation) == C_BSM_NONE
    call check_type(check, 'x', type)
    call check_vectors(check, 'x', x, merge(check%info%columns, check%info%rows, is_plain))
    call check_vectors(check, 'y', y, merge(check%info%rows, check%info%columns, is_plain))
    if (x%count /= y%count) call fail(check, 'x and y differ in their number of columns')
    call convert(check, 'alpha', alpha, raw_alpha)
    call convert(check, 'beta', beta, raw_beta)
    raw = c_bsm_vector_product(c_sizeof(raw), a%handle, or_zero(operation), or_zero(memory), &
                               x%count, x%first%start, y%first%start, x%stride, y%stride, &
                               raw_alpha%address, raw_beta%address)
    if (check%status == C_ACC_SUCCESS) check%status = raw_multiply_vectors(raw, or_default(stream))
    call settle(shared_status(check), stat, errmsg)
  end subroutine

end module
