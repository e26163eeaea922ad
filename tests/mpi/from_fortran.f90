! Distributed matrices from Fortran. Any failure ends the program with an error.
program from_fortran
  use, intrinsic :: iso_c_binding
  use c_bsm
  use mpi
  implicit none
  integer, parameter :: cells = 30
  type(c_bsm_ranks) :: ranks
  type(c_bsm_ranks_info) :: world
  type(c_bsm_matrix) :: a, c, own
  type(c_bsm_info) :: info
  type(c_bsm_report) :: report
  integer(c_int32_t), allocatable :: rows(:)
  real(c_double), allocatable :: values(:)
  character(len=200) :: message
  integer :: error, i

  call mpi_init(error)
  call c_bsm_init()
  call c_bsm_mpi_ranks(MPI_COMM_WORLD, ranks)
  call c_bsm_ranks_query(ranks, world)
  call c_bsm_create(a, [(1, i=1, cells)], ranks=ranks)
  call c_bsm_create(c, [(1, i=1, cells)], ranks=ranks)
  call c_bsm_create(own, [(1, i=1, cells)])

  ! Row i has the number i, one place to the right of the diagonal.
  rows = [(i, i=1 + world%rank, cells, world%count)]
  call c_bsm_set(a, rows=rows, columns=mod(rows, cells) + 1, values=real(rows, c_double))
  call c_bsm_multiply(a, a, c, report=report)
  call c_bsm_query(c, info)
  if (info%all_blocks /= cells .or. report%flops /= 2*cells) error stop 'wrong counts'

  call c_bsm_take(c, own)
  call c_bsm_get(own, values=values)
  if (any(nint(values) /= [(i*(mod(i, cells) + 1), i=1, cells)])) error stop 'wrong product'
  call c_bsm_take(c, own, rows=[4, 5], columns=[6, 6])
  call c_bsm_get(own, values=values)
  if (size(values) /= 1 .or. any(nint(values) /= 20)) error stop 'wrong listed blocks'
  call c_bsm_take(c, own, taker=first_takes_one)
  call c_bsm_query(own, info)
  if (info%blocks /= merge(1, 0, world%rank == 0)) error stop 'wrong taker'

  ! Fortran itself finds this fault, and on one rank alone.
  if (world%rank == 0) then
    call c_bsm_scale(a, (0.0, 1.0), stat=error, errmsg=message)
  else
    call c_bsm_scale(a, 2, stat=error, errmsg=message)
  end if
  if (error /= C_ACC_ERROR_ARGUMENT .or. index(message, 'is complex') == 0) error stop message
  call c_bsm_ranks_enter(ranks)
  call c_bsm_ranks_agree(ranks, C_ACC_SUCCESS)
  call c_bsm_finalize()
  call mpi_finalize(error)

contains

  integer function first_takes_one(row, column) result(rank)
    integer, intent(in) :: row, column
    rank = merge(0, -1, row == 1 .and. column == 3)
  end function
end program
