! Products and algebra, against Fortran's own intrinsics.
#include "checks.inc"
module algebra_tests
  use, intrinsic :: iso_c_binding
  use samples
  implicit none

contains

  subroutine list_algebra_tests()
    RUN(a_product_is_matmul)
    RUN(sums_and_factors_are_those_of_the_dense_matrix)
    RUN(numbers_are_those_of_the_dense_matrix)
    RUN(complex_numbers_keep_both_parts)
    RUN(vectors_may_be_a_part_of_a_larger_array)
  end subroutine

  subroutine a_product_is_matmul() bind(C)
    type(c_bsm_matrix) :: a, c
    type(c_bsm_report) :: report
    real(c_double) :: x(N, N)
    call not_on_opencl()
    call c_bsm_init()
    x = dense_sample()
    a = sample()
    c = sample()
    call c_bsm_multiply(a, a, c, alpha=2, beta=-0.5, b_operation=C_BSM_TRANSPOSED, workspace_bytes=2_c_int64_t**26, report=report)
    CHECK(all(dense(c) == 2 * matmul(x, transpose(x)) - x / 2))
    CHECK(report%flops == 2 * (5 * 5 * 2 + 3 * 3 * 1 + 2 * 2 * 3))
    call c_bsm_multiply(a, a, c, eps=1d6, a_operation=C_BSM_TRANSPOSED, flags=C_BSM_KEEP_PATTERN)
    CHECK(block_count(c) == 5)
    call c_bsm_multiply(a, a, c, eps=1d6)
    CHECK(block_count(c) == 0)

    call c_bsm_multiply(a, a, c, beta=(0, 1), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_bsm_multiply: beta is complex, but the matrix is real')
    call c_bsm_multiply(a, a, c, alpha='N', STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'alpha must be an integer')
    call c_bsm_multiply(a, a, c, workspace_bytes=-1_c_int64_t, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'workspace_bytes is negative')
    call c_bsm_finalize()
  end subroutine

  subroutine sums_and_factors_are_those_of_the_dense_matrix() bind(C)
    type(c_bsm_matrix) :: a, b
    real(c_double) :: x(N, N)
    call not_on_opencl()
    call c_bsm_init()
    x = dense_sample()
    a = sample()
    call c_bsm_create(b, SIZES)
    call c_bsm_transpose(a, b)
    CHECK(all(dense(b) == transpose(x)))
    call c_bsm_add(a, b, b, beta=3)
    call c_bsm_scale(b, 0.5d0)
    call c_bsm_add_to_diagonal(b, -7)
    CHECK(all(dense(b) == (x + 3 * transpose(x)) / 2 - 7 * identity()))
    call c_bsm_add(a, a, b, alpha=-1, eps=1d0)
    CHECK(block_count(b) == 0)
    call c_bsm_copy(a, b)
    call c_bsm_transpose(b, b, C_BSM_NONE)
    call c_bsm_filter(b, 6d0)
    x(:2, :2) = 0
    CHECK(all(dense(b) == x) .and. block_count(b) == 3)
    call c_bsm_finalize()
  end subroutine

  subroutine numbers_are_those_of_the_dense_matrix() bind(C)
    type(c_bsm_matrix) :: a
    real(c_double) :: x(N, N), number
    real(c_double), allocatable :: norms(:)
    call not_on_opencl()
    call c_bsm_init()
    x = dense_sample()
    a = sample()
    call c_bsm_trace(a, number)
    CHECK(number == sum(x * identity()))
    call c_bsm_dot(a, a, number)
    CHECK(number == sum(x**2))
    call c_bsm_norm(a, number)
    CHECK(abs(number - norm2(x)) < 1d-12)
    call c_bsm_norm(a, number, C_BSM_GERSHGORIN)
    CHECK(number == maxval(sum(abs(x), 2)))
    call c_bsm_occupancy(a, number)
    CHECK(abs(number * N**2 - size(VALUES)) < 1d-12)
    call c_bsm_block_norms(a, norms)
    CHECK(all(abs(norms - [norm2(x(:2, :2)), norm2(x(:2, 4:)), norm2(x(4:, :2)), norm2(x(4:, 3))]) < 1d-12))
    call c_bsm_finalize()
  end subroutine

  subroutine complex_numbers_keep_both_parts() bind(C)
    type(c_bsm_matrix) :: a, b
    complex(c_double_complex) :: number
    call only_on_the_host()
    call c_bsm_init()
    call c_bsm_create(a, [1], type=C_SMM_COMPLEX_FLOAT)
    call c_bsm_create(b, [1], type=C_SMM_COMPLEX_FLOAT)
    call c_bsm_add_to_diagonal(a, (1d0, 2d0))
    call c_bsm_transpose(a, b, C_BSM_CONJUGATE_TRANSPOSE)
    call c_bsm_scale(b, (0, 3))
    call c_bsm_trace(b, number)
    CHECK(number == (6, 3))
    call c_bsm_dot(a, b, number)
    CHECK(number == (1, -2) * (6, 3))
    call c_bsm_finalize()
  end subroutine

  subroutine vectors_may_be_a_part_of_a_larger_array() bind(C)
    type(c_bsm_matrix) :: a
    real(c_double), target :: x(N + 1, 2), y(N, 3)
    real(c_double), pointer :: on_device(:, :)
    call c_bsm_init()
    a = sample()
    x = reshape(VALUES, shape(x))
    y = 1
    call c_bsm_multiply_vectors(a, x(2:, :), y(:, ::2), alpha=2, beta=5, operation=C_BSM_TRANSPOSED)
    CHECK(all(y(:, ::2) == 2 * matmul(transpose(dense_sample()), x(2:, :)) + 5) .and. all(y(:, 2) == 1))

    call c_acc_memory_allocate(on_device, [N, 2])
    call c_acc_copy_to_device(on_device(:, 1), x(:N, 1))
    call c_bsm_multiply_vectors(a, on_device(:, 1), on_device(:, 2), memory=C_BSM_DEVICE)
    call c_acc_copy_to_host(y(:, 1), on_device(:, 2))
    call c_acc_stream_synchronize()
    call c_acc_memory_free(on_device)
    CHECK(all(y(:, 1) == matmul(dense_sample(), x(:N, 1))))

    call c_bsm_multiply_vectors(a, x(:, 1), y(:, 1), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'a column of x has 7 elements, but needs 6')
    call c_bsm_multiply_vectors(a, x(:N, :), y, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'number of columns')
    call c_bsm_multiply_vectors(a, x(:N, :), y(:, 2:1:-1), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'the columns of y are in reverse order')
    call c_bsm_finalize()
  end subroutine

end module
