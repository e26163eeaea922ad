! Kernels and graphs.
#include "checks.inc"
module graph_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  character(len=*), parameter :: SOURCE = &
    'C_ACC_KERNEL void add(C_ACC_GLOBAL int *a, int step, double scale) {'//new_line('a')// &
    '  a[c_acc_global_index(0) + WIDTH * c_acc_global_index(1)] += step * scale;'//new_line('a')//'}'

  type :: large
    integer :: words(65) = 0
  end type

contains

  subroutine list_graph_tests()
    RUN(a_kernel_takes_values_and_pointers)
    RUN(a_graph_replays_its_copies)
  end subroutine

  subroutine a_kernel_takes_values_and_pointers() bind(C)
    type(c_acc_kernel) :: kernel, broken
    type(c_acc_scope) :: scope
    integer, target :: a(4, 3)
    if (.not. has_compiler()) call skip_for('the backend has no compiler'//c_null_char)
    call c_acc_kernel_create(broken, SOURCE, 'add', STATUS)
    CHECK(index(c_acc_error_message(), 'WIDTH') > 0)
    REFUSED(C_ACC_ERROR_COMPILE, 'cannot compile add')
    call c_acc_kernel_destroy(broken)

    a = 1
    call c_acc_scope_create(scope)
    call c_acc_scope_map(scope, a, ior(C_ACC_MAP_IN, C_ACC_MAP_OUT))
    call c_acc_kernel_create(kernel, SOURCE, 'add', '-DWIDTH=4')
    call c_acc_scope_own_kernel(scope, kernel)
    call c_acc_kernel_launch(kernel, [2, 2], [2], [c_acc_pointer(c_acc_device_address(a(:, 2:))), c_acc_value(2 * 3), c_acc_value(0.5_c_double)])
    call c_acc_kernel_launch(kernel, [1, 1, 1, 1], [1], [c_acc_value(0)], STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'at most 3 dimensions')
    call c_acc_kernel_launch(kernel, a(:0, 1), [1], [c_acc_value(0)], STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'has no elements')
    call c_acc_kernel_launch(kernel, [-1], [1], [c_acc_value(0)], STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'negative')
    call c_acc_kernel_launch(kernel, [1], [1], [c_acc_value(large())], STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'more than 256 bytes')
    call c_acc_scope_release(scope)
    CHECK(all(a(:, 1) == 1) .and. all(a(:, 2:) == 4))
  end subroutine

  subroutine a_graph_replays_its_copies() bind(C)
    integer, pointer :: pinned(:, :) => null(), on_device(:) => null()
    type(c_acc_stream) :: stream
    type(c_acc_graph) :: graph
    type(c_acc_graph_info) :: info
    type(c_acc_scope) :: scope
    logical :: is_recording
    integer :: round
    call c_acc_stream_create(stream)
    call c_acc_memory_allocate(pinned, [4, 2], kind=C_ACC_MEMORY_PINNED)
    call c_acc_memory_allocate(on_device, [4])
    call c_acc_graph_begin(stream)
    call c_acc_stream_is_recording(is_recording, stream)
    CHECK(is_recording)
    call c_acc_graph_end(stream)
    call c_acc_stream_is_recording(is_recording, stream)
    CHECK(.not. is_recording)

    call c_acc_graph_begin(stream)
    call c_acc_copy_to_device(on_device, pinned(:, 1), stream)
    call c_acc_copy_to_host(pinned(:, 2), on_device, stream)
    call c_acc_graph_end(stream, graph)
    call c_acc_graph_query(graph, info)
    CHECK(info%commands == 2)
    do round = 1, 2
      pinned(:, 1) = round
      call c_acc_graph_launch(graph, stream)
      call c_acc_stream_synchronize(stream)
      CHECK(all(pinned(:, 2) == round))
    end do

    call c_acc_scope_create(scope)
    call c_acc_scope_own_graph(scope, graph)
    call c_acc_scope_release(scope)
    call c_acc_graph_destroy(graph, STATUS)
    REFUSED(C_ACC_ERROR_HANDLE, 'graph')
    call c_acc_memory_free(pinned)
    call c_acc_memory_free(on_device, stream)
    call c_acc_stream_destroy(stream)
  end subroutine

end module
