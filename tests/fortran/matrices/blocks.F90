! Matrices, and the ways of their blocks in and out.
#include "checks.inc"
module block_tests
  use, intrinsic :: iso_c_binding
  use samples
  implicit none

contains

  subroutine list_block_tests()
    RUN(a_matrix_has_the_shape_that_it_was_given)
    RUN(blocks_are_counted_from_one_or_from_zero)
    RUN(results_are_allocated_to_fit)
    RUN(blocks_come_from_and_go_to_device_arrays)
    RUN(a_view_is_device_arrays_that_count_from_zero)
    RUN(arrays_that_do_not_fit_are_refused)
  end subroutine

  subroutine a_matrix_has_the_shape_that_it_was_given() bind(C)
    type(c_bsm_matrix) :: a
    type(c_bsm_info) :: info
    call c_bsm_init()
    call c_bsm_create(a, SIZES(3:1:-2), [4, 0, 5], type=C_SMM_COMPLEX_FLOAT, device=0)
    call c_bsm_query(a, info)
    CHECK(all(info%row_sizes == [3, 2]) .and. all(info%column_sizes == [4, 0, 5]))
    CHECK(info%block_rows == 2 .and. info%block_columns == 3 .and. info%rows == 5 .and. info%columns == 9)
    CHECK(info%type == C_SMM_COMPLEX_FLOAT .and. info%symmetry == C_BSM_GENERAL .and. info%device == 0)
    call c_bsm_destroy(a)
    CHECK(.not. c_associated(a%handle))

    call c_bsm_create(a, SIZES, symmetry=C_BSM_SYMMETRIC)
    call c_bsm_query(a, info)
    CHECK(all(info%column_sizes == SIZES) .and. info%symmetry == C_BSM_SYMMETRIC)
    call c_bsm_create(a, SIZES(:0))
    call c_bsm_query(a, info)
    CHECK(size(info%row_sizes) == 0 .and. info%columns == 0)
    call c_bsm_create(a, [-1], STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'row_sizes')
    call c_bsm_finalize()
  end subroutine

  subroutine blocks_are_counted_from_one_or_from_zero() bind(C)
    type(c_bsm_matrix) :: a
    integer, allocatable :: got_rows(:), got_columns(:)
    integer(c_int64_t), allocatable :: got_starts(:), got_offsets(:)
    real(c_double), allocatable :: got(:)
    call c_bsm_init()
    call c_bsm_create(a, SIZES)
    call c_bsm_set(a, row_starts=ROW_STARTS, columns=COLUMNS, values=real(VALUES, c_double))
    call c_bsm_get(a, got_rows, got_columns, got, got_starts, got_offsets)
    CHECK(all(got_rows == ROWS) .and. all(got_columns == COLUMNS) .and. all(got == VALUES))
    CHECK(all(got_starts == ROW_STARTS) .and. all(got_offsets == OFFSETS))

    call c_bsm_set(a, [1, 1], [1, 1], got, offsets=[5_c_int64_t, 2_c_int64_t], index_base=0)
    call c_bsm_get(a, got_rows, values=got)
    CHECK(all(got_rows == [2]) .and. all(got == [VALUES(6) + VALUES(3)]))

    call c_bsm_set(a, ROWS, COLUMNS)
    call c_bsm_get(a, columns=got_columns, offsets=got_offsets, index_base=0)
    CHECK(all(got_columns == COLUMNS - 1) .and. all(got_offsets == OFFSETS - 1))
    CHECK(all(dense(a) == 0))
    call c_bsm_finalize()
  end subroutine

  subroutine results_are_allocated_to_fit() bind(C)
    type(c_bsm_matrix) :: a
    integer, allocatable :: got_rows(:)
    real(c_double), allocatable, target :: got(:)
    real(c_double), pointer :: before(:)
    call c_bsm_init()
    a = sample()
    allocate (got_rows(0:3), got(size(VALUES)))
    before => got
    call c_bsm_get(a, got_rows, values=got)
    CHECK(lbound(got_rows, 1) == 1 .and. all(got_rows == ROWS) .and. associated(before, got))
    call c_bsm_create(a, SIZES)
    call c_bsm_get(a, got_rows, values=got)
    CHECK(size(got_rows) == 0 .and. size(got) == 0)
    call c_bsm_set(a, got_rows, got_rows, got)
    call c_bsm_finalize()
  end subroutine

  subroutine blocks_come_from_and_go_to_device_arrays() bind(C)
    type(c_bsm_matrix) :: a
    type(c_acc_stream) :: stream
    integer, target :: host_index(4, 2)
    integer, pointer :: index(:, :)
    real(c_double), pointer :: elements(:), pinned(:)
    call c_bsm_init()
    call c_acc_stream_create(stream)
    call c_acc_memory_allocate(index, [4, 2])
    call c_acc_memory_allocate(elements, [20])
    call c_acc_memory_allocate(pinned, [20], kind=C_ACC_MEMORY_PINNED)
    host_index = reshape([ROWS, COLUMNS], [4, 2])
    pinned = [0, VALUES]
    call c_acc_copy_to_device(index, host_index, stream)
    call c_acc_copy_to_device(elements, pinned, stream)
    call c_bsm_create(a, SIZES)
    call c_bsm_set(a, index(:, 1), index(:, 2), elements(2:), index_memory=C_BSM_DEVICE, value_memory=C_BSM_DEVICE, stream=stream)

    call c_bsm_get_into(a, index(:, 2), index(:, 1), index_memory=C_BSM_DEVICE, stream=stream)
    call c_bsm_get_into(a, values=elements, value_memory=C_BSM_DEVICE, stream=stream)
    call c_acc_copy_to_host(host_index, index, stream)
    call c_acc_copy_to_host(pinned, elements, stream)
    call c_acc_stream_synchronize(stream)
    CHECK(all(host_index(:, 1) == COLUMNS) .and. all(host_index(:, 2) == ROWS) .and. all(pinned(:19) == VALUES))
    call c_bsm_get_into(a, host_index(:, 1), values=pinned(2:), value_memory=C_BSM_PINNED, stream=stream)
    CHECK(all(host_index(:, 1) == ROWS) .and. all(pinned(2:) == VALUES))

    call c_acc_memory_free(index)
    call c_acc_memory_free(elements)
    call c_acc_memory_free(pinned)
    call c_acc_stream_destroy(stream)
    call c_bsm_finalize()
  end subroutine

  subroutine a_view_is_device_arrays_that_count_from_zero() bind(C)
    type(c_bsm_matrix) :: a
    integer, pointer :: view_rows(:), view_columns(:)
    integer(c_int64_t), pointer :: view_starts(:), view_offsets(:)
    real(c_double), pointer :: elements(:)
    integer, target :: host_index(4, 2)
    integer(c_int64_t), target :: host_places(4, 2)
    real(c_double) :: wanted(N, N)
    call c_bsm_init()
    a = sample()
    call c_bsm_view_open(a, view_rows, view_columns, view_starts, view_offsets)
    call c_acc_copy_to_host(host_index(:, 1), view_rows)
    call c_acc_copy_to_host(host_index(:, 2), view_columns)
    call c_acc_copy_to_host(host_places(:, 1), view_starts)
    call c_acc_copy_to_host(host_places(:, 2), view_offsets)
    call c_acc_stream_synchronize()
    CHECK(all([host_index] == [ROWS, COLUMNS] - 1) .and. all([host_places] == [ROW_STARTS, OFFSETS] - 1))
    call c_bsm_destroy(a, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'view')
    call c_bsm_view_close(a)

    call c_bsm_view_open(a, values=elements, flags=C_BSM_VIEW_WRITE)
    CHECK(lbound(elements, 1) == 0 .and. size(elements) == size(VALUES))
    call c_acc_fill(elements(host_places(4, 2):), 0)
    call c_bsm_view_close(a)
    wanted = dense_sample()
    wanted(4:, 3) = 0
    CHECK(all(dense(a) == wanted))

    call c_bsm_create(a, SIZES)
    call c_bsm_view_open(a, view_rows, values=elements)
    CHECK(size(view_rows) == 0 .and. size(elements) == 0)
    call c_bsm_view_close(a)
    call c_bsm_finalize()
  end subroutine

  subroutine arrays_that_do_not_fit_are_refused() bind(C)
    type(c_bsm_matrix) :: a, none
    real(c_double) :: elements(2 * size(VALUES))
    real(c_float), allocatable :: singles(:)
    real(c_float), pointer :: viewed(:)
    integer, allocatable :: kept(:)
    call c_bsm_init()
    a = sample()
    elements = 0
    kept = [7]
    call c_bsm_set(a, ROWS(:3), COLUMNS, elements, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_bsm_set: rows has 3 elements, but needs 4')
    call c_bsm_set(a, row_starts=ROW_STARTS(:3), columns=COLUMNS, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'row_starts has 3 elements, but needs 4')
    call c_bsm_set(a, ROWS, COLUMNS, elements, offsets=OFFSETS(:1), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'offsets has 1 elements')
    call c_bsm_set(a, ROWS, COLUMNS, elements(::2), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'values is a strided section')
    call c_bsm_set(a, ROWS, COLUMNS, elements(:0), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_bsm_set')
    call c_bsm_set(a, ROWS, COLUMNS, real(VALUES), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'values is real(c_float), but the matrix is real(c_double)')
    call c_bsm_get(a, kept, values=singles, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_bsm_get: values is real(c_float)')
    call c_bsm_view_open(a, values=viewed, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_bsm_view_open: values is real(c_float)')
    call c_bsm_get_into(a, kept, values=elements, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_bsm_get_into: rows has 1 elements, but needs 4')
    call c_bsm_get(none, kept, values=singles, STATUS)
    REFUSED(C_ACC_ERROR_HANDLE, 'c_bsm_get: matrix')
    CHECK(all(kept == [7]) .and. .not. allocated(singles) .and. all(dense(a) == dense_sample()))
    call c_bsm_destroy(a)
    call c_bsm_finalize()
  end subroutine

end module
