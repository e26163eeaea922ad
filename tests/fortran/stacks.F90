! The module c_smm, against Fortran's own intrinsics. The data are small integers, so all is exact.
#include "checks.inc"
module stack_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  integer, parameter :: M = 3, N = 2, K = 4, IN_AND_OUT = ior(C_ACC_MAP_IN, C_ACC_MAP_OUT)

contains

  subroutine list_stack_tests()
    RUN(a_stack_with_offsets_from_one_is_matmul)
    RUN(alpha_is_converted_to_the_type_of_the_stack)
    RUN(blocks_are_transposed_and_measured)
  end subroutine

  subroutine a_stack_with_offsets_from_one_is_matmul() bind(C)
    real(c_double), target :: a(M, K, 2), b(K, N), c(M, N, 2)
    integer, target :: entries(3, 2)
    type(c_acc_scope) :: scope
    type(c_smm_stack) :: stack
    type(c_smm_statistics) :: statistics
    character(len=C_SMM_MAX_PLAN_BYTES) :: plan
    integer :: count
    a = reshape(numbers(size(a)), shape(a))
    b = reshape(numbers(size(b)), shape(b))
    c = 1
    entries = reshape([1, 1, 1 + M * N, 1 + M * K, 1, 1], shape(entries))
    call c_smm_init()
    call c_acc_scope_create(scope)
    call c_acc_scope_map(scope, a, C_ACC_MAP_IN)
    call c_acc_scope_map(scope, b, C_ACC_MAP_IN)
    call c_acc_scope_map(scope, c, IN_AND_OUT)
    call c_acc_scope_map(scope, entries, C_ACC_MAP_IN)
    stack = c_smm_stack(count=2, entries=c_acc_device_address(entries), a=c_acc_device_address(a), b=c_acc_device_address(b), &
                        c=c_acc_device_address(c), alpha=2, m=M, n=N, k=K, index_base=1)
    call c_smm_prepare(stack, plan)
    call c_smm_multiply(stack)
    stack%m = -1
    call c_smm_multiply(stack, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_smm_multiply')
    call c_acc_scope_release(scope)
    CHECK(all(c(:, :, 2) == 1 + 2 * matmul(a(:, :, 1), b)) .and. all(c(:, :, 1) == 1 + 2 * matmul(a(:, :, 2), b)))

    call c_smm_statistics_count(count)
    call c_smm_statistics_query(count - 1, statistics)
    CHECK(statistics%k == K .and. statistics%entries == 2 .and. statistics%flops == 4 * M * N * K)
    CHECK(statistics%plan == plan .and. plan /= '')
    call c_smm_finalize()
  end subroutine

  subroutine alpha_is_converted_to_the_type_of_the_stack() bind(C)
    complex(c_float_complex), target :: a(M, K), b(N, K), c(M, N)
    integer, target :: entries(3)
    type(c_acc_scope) :: scope
    type(c_smm_stack) :: stack
    a = reshape(numbers(size(a)), shape(a)) * (1, 2)
    b = reshape(numbers(size(b)), shape(b)) + (0, 1)
    c = 0
    entries = 0
    call c_acc_scope_create(scope)
    call c_acc_scope_map(scope, a, C_ACC_MAP_IN)
    call c_acc_scope_map(scope, b, C_ACC_MAP_IN)
    call c_acc_scope_map(scope, c, IN_AND_OUT)
    call c_acc_scope_map(scope, entries, C_ACC_MAP_IN)
    stack = c_smm_stack(count=1, entries=c_acc_device_address(entries), a=c_acc_device_address(a), b=c_acc_device_address(b), &
                        c=c_acc_device_address(c), alpha=(2, -1), m=M, n=N, k=K, layout=C_SMM_B_TRANSPOSED)
    call c_smm_multiply(stack, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'alpha is complex')
    stack%type = C_SMM_COMPLEX_FLOAT
    call c_smm_multiply(stack)
    call c_acc_scope_release(scope)
    CHECK(all(c == (2, -1) * matmul(a, transpose(b))))
  end subroutine

  subroutine blocks_are_transposed_and_measured() bind(C)
    real(c_double), target :: a(M, K, 2), norms(1)
    real(c_double) :: original(M, K, 2)
    integer, target :: offsets(1), lengths(1)
    type(c_acc_scope) :: scope
    type(c_smm_blocks) :: blocks
    original = reshape(numbers(size(a)), shape(a))
    a = original
    offsets = 1 + M * K
    lengths = M * K
    call c_acc_scope_create(scope)
    call c_acc_scope_map(scope, a, IN_AND_OUT)
    call c_acc_scope_map(scope, norms, C_ACC_MAP_OUT)
    call c_acc_scope_map(scope, offsets, C_ACC_MAP_IN)
    call c_acc_scope_map(scope, lengths, C_ACC_MAP_IN)
    blocks = c_smm_blocks(count=1, data=c_acc_device_address(a), offsets=c_acc_device_address(offsets), &
                          lengths=c_acc_device_address(lengths), rows=M, columns=K, index_base=1)
    call c_smm_transpose(blocks)
    call c_smm_norms(blocks, C_SMM_DOUBLE, c_acc_device_address(norms))
    call c_acc_scope_release(scope)
    CHECK(all(a(:, :, 1) == original(:, :, 1)) .and. all(reshape(a(:, :, 2), [K, M]) == transpose(original(:, :, 2))))
    CHECK(norms(1) == sum(original(:, :, 2)**2))
  end subroutine

end module
