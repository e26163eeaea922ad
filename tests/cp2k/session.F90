! Starts and stops DBCSR, and makes its matrices, with MPI or without.
module session
  use, intrinsic :: iso_c_binding
  use dbcsr_api
#ifdef HAVE_MPI
  use mpi
#endif
  implicit none
  private
  public :: start_session, stop_session, create_matrix, total_over_ranks, rank, ranks

  integer, protected :: rank = 0, ranks = 1
  integer :: communicator = 0, grid(2) = 1

contains

  subroutine start_session() bind(C)
#ifdef HAVE_MPI
    integer :: provided, error
    call mpi_init_thread(MPI_THREAD_FUNNELED, provided, error)
    call mpi_comm_size(MPI_COMM_WORLD, ranks, error)
    grid = 0
    call mpi_dims_create(ranks, 2, grid, error)
    call mpi_cart_create(MPI_COMM_WORLD, 2, grid, [.true., .true.], .false., communicator, error)
    call mpi_comm_rank(communicator, rank, error)
#endif
    call dbcsr_init_lib(communicator, io_unit=0)
  end subroutine

  subroutine stop_session() bind(C)
#ifdef HAVE_MPI
    integer :: error
#endif
    call dbcsr_finalize_lib()
#ifdef HAVE_MPI
    call mpi_comm_free(communicator, error)
    call mpi_finalize(error)
#endif
  end subroutine

  real(c_double) function total_over_ranks(part) result(total)
    real(c_double), intent(in) :: part
#ifdef HAVE_MPI
    integer :: error
    call mpi_allreduce(part, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, communicator, error)
#else
    total = part
#endif
  end function

  ! The rows and the columns are dealt out to the grid of ranks in turn.
  subroutine create_matrix(matrix, row_sizes, column_sizes, symmetry, data_type)
    type(dbcsr_type), intent(inout) :: matrix
    integer, intent(in) :: row_sizes(:), column_sizes(:), data_type
    character, intent(in) :: symmetry
    type(dbcsr_distribution_type) :: distribution
    integer, pointer :: row_ranks(:), column_ranks(:), rows(:), columns(:)
    integer :: i
    allocate (row_ranks, source=[(mod(i, grid(1)), i=1, size(row_sizes))])
    allocate (column_ranks, source=[(mod(i, grid(2)), i=1, size(column_sizes))])
    allocate (rows(size(row_sizes)), source=row_sizes)
    allocate (columns(size(column_sizes)), source=column_sizes)
    call dbcsr_distribution_new(distribution, group=communicator, row_dist=row_ranks, &
                                col_dist=column_ranks)
    call dbcsr_create(matrix, 'matrix', distribution, symmetry, rows, columns, data_type=data_type)
    call dbcsr_distribution_release(distribution)
    deallocate (row_ranks, column_ranks, rows, columns)
  end subroutine
end module
