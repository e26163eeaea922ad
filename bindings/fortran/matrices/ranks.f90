! Distributed matrices: their ranks, and the taking of their blocks.
module c_bsm_distributed
  use c_bsm_arguments
  implicit none

  abstract interface
    integer function c_bsm_taker_function(row, column) result(rank)
      integer, intent(in) :: row, column
    end function
  end interface

  ! The context of C's callback.
  type :: taker_call
    procedure(c_bsm_taker_function), pointer, nopass :: taker => null()
  end type

  interface
    integer(c_int) function raw_mpi_ranks(communicator, ranks) bind(C, name='c_bsm_fortran_mpi_ranks')
      import
      integer(c_int), value :: communicator
      type(c_ptr), intent(inout) :: ranks
    end function
  end interface

contains

  ! With mpi_f08, pass communicator%mpi_val.
  subroutine c_bsm_mpi_ranks(communicator, ranks, stat, errmsg)
    integer, intent(in) :: communicator
    type(c_bsm_ranks), intent(out) :: ranks
    include 'status.inc'
    call settle(raw_mpi_ranks(communicator, ranks%handle), stat, errmsg)
  end subroutine

  subroutine c_bsm_ranks_query(ranks, info, stat, errmsg)
    type(c_bsm_ranks), intent(in) :: ranks
    type(c_bsm_ranks_info), intent(out) :: info
    include 'status.inc'
    info%size = c_sizeof(info)
    call settle(raw_ranks_query(ranks%handle, info), stat, errmsg)
  end subroutine

  subroutine c_bsm_ranks_enter(ranks, stat, errmsg)
    type(c_bsm_ranks), intent(in) :: ranks
    include 'status.inc'
    call settle(raw_ranks_enter(ranks%handle), stat, errmsg)
  end subroutine

  subroutine c_bsm_ranks_agree(ranks, status, stat, errmsg)
    type(c_bsm_ranks), intent(in) :: ranks
    integer(c_int), intent(in) :: status
    include 'status.inc'
    call settle(raw_ranks_agree(ranks%handle, status), stat, errmsg)
  end subroutine

  integer(c_int) function c_bsm_fortran_taker(row, column, context) result(rank) bind(C)
    integer(c_int32_t), value :: row, column
    type(c_ptr), value :: context
    type(taker_call), pointer :: raw
    call c_f_pointer(context, raw)
    rank = raw%taker(row, column)
  end function

  ! Without a list or a taker, it takes all blocks.
  subroutine c_bsm_take(from, to, rows, columns, taker, index_base, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: from, to
    integer(c_int32_t), intent(in), optional :: rows(:), columns(:)
    procedure(c_bsm_taker_function), optional :: taker
    integer(c_int), intent(in), optional :: index_base
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    integer(c_int32_t), allocatable, target :: row_copy(:), column_copy(:)
    integer(c_int32_t) :: row_count, column_count
    type(taker_call), target :: context
    type(c_bsm_selection), target :: raw
    type(c_ptr) :: selection
    type(call_check) :: check
    check = check_of('c_bsm_take', from)
    row_count = 0
    column_count = 0
    call copy_list(rows, row_copy, row_count, raw%rows)
    call copy_list(columns, column_copy, column_count, raw%columns)
    if (row_count /= column_count) call fail(check, 'rows and columns differ in length')
    raw%size = c_sizeof(raw)
    raw%count = row_count
    raw%index_base = 1
    if (present(index_base)) raw%index_base = index_base
    if (present(taker)) then
      context%taker => taker
      raw%taker = c_funloc(c_bsm_fortran_taker)
      raw%context = c_loc(context)
    end if
    selection = c_null_ptr
    if (present(rows) .or. present(taker)) selection = c_loc(raw)
    if (check%status == C_ACC_SUCCESS) &
      check%status = raw_take(from%handle, selection, to%handle, or_default(stream))
    call settle(shared_status(check), stat, errmsg)
  end subroutine

end module
