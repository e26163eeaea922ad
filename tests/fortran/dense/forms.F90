! The forms that the arguments of dense products and vectors can have, and those that are refused.
#include "checks.inc"
module dense_form_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

contains

  subroutine list_form_tests()
    RUN(sections_are_used_in_place)
    RUN(batches_and_groups_are_matmul)
    RUN(numbers_stay_on_the_device_in_a_graph)
    RUN(bad_arguments_are_named)
  end subroutine

  subroutine sections_are_used_in_place() bind(C)
    real(c_double), target :: x(6, 5), wanted(6, 5), most, least
    x = reshape(numbers(size(x)), shape(x))
    wanted = x
    call c_acc_map(x, C_ACC_MAP_IN)
    call c_smm_axpy(2, x(1, :), x(2:6, 5))
    wanted(2:6, 5) = wanted(2:6, 5) + 2 * wanted(1, :)
    call c_smm_scale(-1, x(::2, :))
    wanted(::2, :) = -wanted(::2, :)
    call c_smm_fill(7, x(2:1, :))
    call c_smm_gemm('N', 'T', 2, 2, 3, 1, x(1:2, 1:3), 6, x(3:4, 2:4), 6_c_int64_t, 0, x(5:6, 1:2), 6)
    wanted(5:6, 1:2) = matmul(wanted(1:2, 1:3), transpose(wanted(3:4, 2:4)))
#ifdef ASSUMED_RANK
    call c_smm_gemm('N', 'N', 1, 1, 2, 1, x(1, 2), 6, x(:, 3), 6, 0, x(6, 4), 6)
    wanted(6, 4) = dot_product(wanted(1, 2:3), wanted(1:2, 3))
#endif
    call c_smm_maximum(x(3, :), most)
    call c_smm_minimum(x(3:3, :), least)
    call c_acc_unmap(x, C_ACC_MAP_OUT)
    CHECK(all(x == wanted))
    CHECK(most == maxval(wanted(3, :)) .and. least == minval(wanted(3, :)))
  end subroutine

  subroutine batches_and_groups_are_matmul() bind(C)
    complex(c_double_complex), target :: a(3, 2, 2), b(3, 4, 2), c(2, 4, 2), d(2, 4, 2)
    type(c_smm_member) :: members(2)
    type(c_acc_scope) :: scope
    integer :: i
    a = reshape(numbers(size(a)) * (1, 2), shape(a))
    b = reshape(numbers(size(b)) + (0, 1), shape(b))
    d = 0
    call c_acc_scope_create(scope)
    call c_acc_scope_map(scope, a, C_ACC_MAP_IN)
    call c_acc_scope_map(scope, b, C_ACC_MAP_IN)
    call c_acc_scope_map(scope, c, C_ACC_MAP_OUT)
    call c_acc_scope_map(scope, d, ior(C_ACC_MAP_IN, C_ACC_MAP_OUT))
    call c_smm_gemm_batched('C', 'N', 2, 4, 3, (0, 1), a, 3, 6, b, 3, 12, 0, c, 2, 8, 2)
    members(1) = c_smm_member(m=2, n=4, k=3, lda=3, ldb=3, ldc=2, a=1, b=1, c=1)
    members(2) = c_smm_member(m=1, n=2, k=2, lda=3, ldb=3, ldc=2, a=7, b=13, c=9)
    call c_smm_gemm_grouped('T', 'N', members, 1, a, b, 0, d)
    call c_acc_scope_release(scope)
    do i = 1, 2
      CHECK(all(c(:, :, i) == (0, 1) * matmul(conjg(transpose(a(:, :, i))), b(:, :, i))))
    end do
    CHECK(all(d(:, :, 1) == matmul(transpose(a(:, :, 1)), b(:, :, 1))))
    CHECK(all(d(1, 1:2, 2) == matmul(a(1:2, 1, 2), b(1:2, 1:2, 2))))
    CHECK(all(d(2, :, 2) == 0))
  end subroutine

  subroutine numbers_stay_on_the_device_in_a_graph() bind(C)
    real(c_float), pointer :: x(:) => null(), total(:) => null(), found(:) => null()
    type(c_acc_stream) :: stream
    type(c_acc_graph) :: graph
    call c_acc_memory_allocate(x, [3])
    call c_acc_memory_allocate(total, [1])
    call c_acc_memory_allocate(found, [1], kind=C_ACC_MEMORY_PINNED)
    call c_acc_stream_create(stream)
    call c_smm_fill(1, x, stream)
    call c_acc_graph_begin(stream)
    call c_smm_sum(x, total(1), C_SMM_DEVICE, stream)
    call c_smm_scale(total(1), x, C_SMM_DEVICE, stream)
    call c_smm_maximum(x, found(1), stream=stream)
    call c_acc_graph_end(stream, graph)
    call c_acc_graph_launch(graph, stream)
    call c_acc_graph_launch(graph, stream)
    call c_acc_graph_destroy(graph)
    CHECK(found(1) == 27)
    call c_acc_stream_destroy(stream)
    call c_acc_memory_free(x)
    call c_acc_memory_free(total)
    call c_acc_memory_free(found)
  end subroutine

  subroutine bad_arguments_are_named() bind(C)
    real(c_double), pointer :: x(:, :) => null(), y(:, :) => null()
    call c_acc_memory_allocate(x, [4, 4])
    call c_acc_memory_allocate(y, [4, 4])
    call c_smm_fill(0, x(1:3, :), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_smm_fill: x is a section whose elements are not evenly')
    call c_smm_fill(0, x(4:1:-1, 1), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_smm_fill: x is a section whose elements are not evenly')
    call c_smm_axpy(1, x(:, 1), y(2:, 1), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_smm_axpy: x has 4 elements, but y has 3')
    call c_smm_scale((1, 1), x, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'alpha is complex, but the arrays are real')
    call c_smm_scale(1.0, x, C_SMM_DEVICE, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'alpha is on the device, so it needs the type of x')
    call c_smm_gemm('N', 'X', 4, 4, 4, 1, x, 4, x, 4, 0, y, 4, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, "c_smm_gemm: transb is 'X'")
    call c_smm_gemm('N', 'N', 4.0, 4, 4, 1, x, 4, x, 4, 0, y, 4, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'm must be an integer')
    call c_smm_gemm('N', 'N', 2, 4, 4, 1, x(1:2, :), 2, x, 4, 0, y, 4, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'lda is 2, but the columns of the section a lie 4 elements apart')
    call c_smm_gemm_grouped('N', 'N', [c_smm_member(1, 1, 1, 1, 1, 1, 0, 1, 1)], 1, x, x, 0, y, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'member 1: a is 0')
    call c_acc_memory_free(x)
    call c_acc_memory_free(y)
  end subroutine

end module
