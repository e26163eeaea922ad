! DBCSR's public API, for the C side of the binding. access.h has the contracts.
module c_bsm_dbcsr_access
  use, intrinsic :: iso_c_binding
  use c_smm, only: C_SMM_DOUBLE, C_SMM_FLOAT, C_SMM_COMPLEX_DOUBLE, C_SMM_COMPLEX_FLOAT
  use dbcsr_api
  implicit none
  private
  public :: arguments_type

  type, bind(C) :: description_type
    type(c_ptr) :: row_sizes, column_sizes, data
    integer(c_int32_t) :: block_rows, block_columns, blocks, type
    integer(c_int) :: ranks, communicator
    character(kind=c_char) :: symmetry
  end type

  type, bind(C) :: arguments_type
    type(c_ptr) :: a, b, c, limits(6), eps
    complex(c_double_complex) :: alpha, beta
    integer(c_int32_t) :: scalar_type
    logical(c_bool) :: retains_sparsity, has_flops
    character(kind=c_char) :: transa, transb
  end type

contains

  function matrix_at(address) result(matrix)
    type(c_ptr), intent(in) :: address
    type(dbcsr_type), pointer :: matrix
    call c_f_pointer(address, matrix)
  end function

  ! A pointer that is not associated is an absent argument.
  function limit_at(address) result(limit)
    type(c_ptr), intent(in) :: address
    integer, pointer :: limit
    limit => null()
    if (c_associated(address)) call c_f_pointer(address, limit)
  end function

  type(c_ptr) function address_of_sizes(sizes) result(address)
    integer, pointer, intent(in) :: sizes(:)
    address = c_null_ptr
    if (size(sizes) > 0) address = c_loc(sizes(lbound(sizes, 1)))
  end function

  integer(c_int32_t) function type_of(matrix)
    type(dbcsr_type), intent(in) :: matrix
    select case (dbcsr_get_data_type(matrix))
    case (dbcsr_type_real_4)
      type_of = C_SMM_FLOAT
    case (dbcsr_type_complex_4)
      type_of = C_SMM_COMPLEX_FLOAT
    case (dbcsr_type_complex_8)
      type_of = C_SMM_COMPLEX_DOUBLE
    case default
      type_of = C_SMM_DOUBLE
    end select
  end function

  ! The start of the matrix's data, or of the data that it is being rebuilt from.
  type(c_ptr) function data_of(matrix, is_rebuilt) result(address)
    type(dbcsr_type), intent(in) :: matrix
    logical, intent(in) :: is_rebuilt
    address = c_null_ptr
    select case (type_of(matrix))
    case (C_SMM_FLOAT)
      block
        real(c_float), pointer :: data(:)
        real(c_float), parameter :: selector = 0
        include 'data.inc'
      end block
    case (C_SMM_COMPLEX_FLOAT)
      block
        complex(c_float_complex), pointer :: data(:)
        complex(c_float_complex), parameter :: selector = 0
        include 'data.inc'
      end block
    case (C_SMM_COMPLEX_DOUBLE)
      block
        complex(c_double_complex), pointer :: data(:)
        complex(c_double_complex), parameter :: selector = 0
        include 'data.inc'
      end block
    case default
      block
        real(c_double), pointer :: data(:)
        real(c_double), parameter :: selector = 0
        include 'data.inc'
      end block
    end select
  end function

  logical(c_bool) function describe(address, description) bind(C, name='c_bsm_dbcsr_describe')
    type(c_ptr), value :: address
    type(description_type), intent(out) :: description
    type(dbcsr_type), pointer :: matrix
    type(dbcsr_distribution_type) :: distribution
    integer, pointer :: row_sizes(:), column_sizes(:)
    matrix => matrix_at(address)
    describe = logical(dbcsr_valid_index(matrix), c_bool)
    if (.not. describe) return
    call dbcsr_get_info(matrix, nblkrows_total=description%block_rows, &
                        nblkcols_total=description%block_columns, row_blk_size=row_sizes, &
                        col_blk_size=column_sizes, distribution=distribution, &
                        matrix_type=description%symmetry)
    call dbcsr_distribution_get(distribution, group=description%communicator, &
                                numnodes=description%ranks)
    description%row_sizes = address_of_sizes(row_sizes)
    description%column_sizes = address_of_sizes(column_sizes)
    description%blocks = dbcsr_get_num_blocks(matrix)
    description%type = type_of(matrix)
    description%data = c_null_ptr
    if (description%blocks > 0) description%data = data_of(matrix, is_rebuilt=.false.)
  end function

  integer(c_int32_t) function list_index(address, rows, columns, places) result(count) &
    bind(C, name='c_bsm_dbcsr_index')
    type(c_ptr), value :: address
    integer(c_int32_t), intent(out) :: rows(*), columns(*), places(*)
    type(dbcsr_iterator_type) :: iterator
    integer :: row, column, number
    count = 0
    call dbcsr_iterator_start(iterator, matrix_at(address), shared=.false., read_only=.true.)
    do while (dbcsr_iterator_blocks_left(iterator))
      count = count + 1
      call dbcsr_iterator_next_block(iterator, row, column, number, places(count))
      rows(count) = row - 1
      columns(count) = column - 1
    end do
    call dbcsr_iterator_stop(iterator)
  end function

  ! dbcsr_reserve_blocks would zero the data on one thread, which takes longer than a product on a
  ! GPU. A single work matrix is neither zeroed, nor copied when it is finalized.
  type(c_ptr) function rebuild(address, blocks, rows, columns, places, elements) &
    bind(C, name='c_bsm_dbcsr_rebuild')
    type(c_ptr), value :: address
    integer(c_int32_t), value :: blocks, elements
    integer(c_int32_t), intent(in) :: rows(blocks), columns(blocks), places(blocks)
    type(dbcsr_type), pointer :: matrix
    integer :: i
    matrix => matrix_at(address)
    call dbcsr_clear(matrix)
    call dbcsr_work_create(matrix, blocks, elements, n=1, work_mutable=.false.)
    do i = 1, blocks
      call dbcsr_add_work_coordinate(matrix, 1, rows(i) + 1, columns(i) + 1, places(i))
    end do
    call dbcsr_set_work_size(matrix, 1, elements)
    rebuild = data_of(matrix, is_rebuilt=.true.)
  end function

  subroutine finish(address) bind(C, name='c_bsm_dbcsr_finish')
    type(c_ptr), value :: address
    type(dbcsr_type), pointer :: matrix
    matrix => matrix_at(address)
    call dbcsr_finalize(matrix)
  end subroutine

  integer(c_int32_t) function owner(address, row, column) bind(C, name='c_bsm_dbcsr_owner')
    type(c_ptr), value :: address
    integer(c_int32_t), value :: row, column
    call dbcsr_get_stored_coordinates(matrix_at(address), row + 1, column + 1, owner)
  end function

  type(c_ptr) function copy(address) bind(C, name='c_bsm_dbcsr_copy')
    type(c_ptr), value :: address
    type(dbcsr_type), pointer :: twin
    allocate (twin)
    call dbcsr_copy(twin, matrix_at(address))
    copy = c_loc(twin)
  end function

  subroutine release(address) bind(C, name='c_bsm_dbcsr_release')
    type(c_ptr), value :: address
    type(dbcsr_type), pointer :: twin
    twin => matrix_at(address)
    call dbcsr_release_p(twin)
  end subroutine

  integer(c_int64_t) function own_multiply(given, c_address, counts_flops) result(flops) &
    bind(C, name='c_bsm_dbcsr_own_multiply')
    type(arguments_type), intent(in) :: given
    type(c_ptr), value :: c_address
    logical(c_bool), value :: counts_flops
    type(dbcsr_type), pointer :: a, b, c
    integer, pointer :: first_row, last_row, first_column, last_column, first_k, last_k
    real(c_double), pointer :: eps
    integer(c_int64_t), target :: counted
    integer(c_int64_t), pointer :: flop
    logical :: retains
    a => matrix_at(given%a)
    b => matrix_at(given%b)
    c => matrix_at(c_address)
    first_row => limit_at(given%limits(1))
    last_row => limit_at(given%limits(2))
    first_column => limit_at(given%limits(3))
    last_column => limit_at(given%limits(4))
    first_k => limit_at(given%limits(5))
    last_k => limit_at(given%limits(6))
    retains = logical(given%retains_sparsity)
    counted = 0
    nullify (eps, flop)
    if (c_associated(given%eps)) call c_f_pointer(given%eps, eps)
    if (counts_flops) flop => counted
    associate (transa => given%transa, transb => given%transb, alpha => given%alpha, &
               beta => given%beta)
      select case (given%scalar_type)
      case (C_SMM_FLOAT)
        call dbcsr_multiply(transa, transb, real(alpha, c_float), a, b, real(beta, c_float), c, &
                            first_row, last_row, first_column, last_column, first_k, last_k, &
                            retains, eps, flop)
      case (C_SMM_COMPLEX_FLOAT)
        call dbcsr_multiply(transa, transb, cmplx(alpha, kind=c_float), a, b, &
                            cmplx(beta, kind=c_float), c, first_row, last_row, first_column, &
                            last_column, first_k, last_k, retains, eps, flop)
      case (C_SMM_COMPLEX_DOUBLE)
        call dbcsr_multiply(transa, transb, alpha, a, b, beta, c, first_row, last_row, &
                            first_column, last_column, first_k, last_k, retains, eps, flop)
      case default
        call dbcsr_multiply(transa, transb, real(alpha), a, b, real(beta), c, first_row, last_row, &
                            first_column, last_column, first_k, last_k, retains, eps, flop)
      end select
    end associate
    flops = counted
  end function

  ! For preload.c, which checks that the program's DBCSR is like the one that this was built for.
  subroutine measure_types(bytes) bind(C, name='c_bsm_dbcsr_measure_types')
    integer(c_size_t), intent(out) :: bytes(3)
    type(dbcsr_type) :: matrix
    type(dbcsr_iterator_type) :: iterator
    type(dbcsr_distribution_type) :: distribution
    bytes = [storage_size(matrix), storage_size(iterator), storage_size(distribution)]/8
  end subroutine
end module
