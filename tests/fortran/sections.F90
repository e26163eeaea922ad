! Strided sections, against Fortran's own assignment of sections.
#include "checks.inc"
module section_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  type :: point
    real(c_double) :: x, y
  end type

contains

  subroutine list_section_tests()
#if defined(__GFORTRAN__) && !defined(ASSUMED_RANK)
    RUN(a_section_that_may_be_misplaced_is_refused)
#else
    RUN(updates_move_a_section_and_nothing_else)
    RUN(copies_take_a_section_on_either_side)
    RUN(a_section_is_mapped_with_its_array)
    RUN(a_component_of_each_element_is_updated_in_place)
    RUN(a_pinned_array_is_updated_by_a_graph)
#endif
    RUN(sections_can_be_given_by_address)
  end subroutine

  subroutine a_section_that_may_be_misplaced_is_refused() bind(C)
    type(point), target :: points(3)
    call c_acc_update_device(points%y, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_update_device: array is a strided section')
  end subroutine

  subroutine updates_move_a_section_and_nothing_else() bind(C)
    integer(c_int32_t), target :: u(5, 4, 3, 4), on_device(5, 4, 3, 4), wanted(5, 4, 3, 4)
    integer :: i
    u = 0
    on_device = 0
    call c_acc_map(u, C_ACC_MAP_IN)
    u = reshape([(i, i=1, size(u))], shape(u))
#define UPDATE(SECTION) call c_acc_update_device(u SECTION); on_device SECTION = u SECTION
    UPDATE((2, :, :, :))
    UPDATE((2:4, 4, 2:3, 1))
    UPDATE((5:1:-2, 3:1:-1, 1, 2))
    UPDATE((3:4, 1:2, 2:3, 3:4))
    UPDATE((:, :, 3, ::3))
    call c_acc_update_device(u(::2, :2, :2, :2), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_update_device: array has gaps in more than 3 dimensions')
    u = -1
    wanted = -1
    call c_acc_update_host(u(2:3, 4:1:-1, :, 3))
    wanted(2:3, :, :, 3) = on_device(2:3, :, :, 3)
    CHECK(all(u == wanted))
    call c_acc_unmap(u, C_ACC_MAP_OUT)
    CHECK(all(u == on_device))
  end subroutine

  subroutine copies_take_a_section_on_either_side() bind(C)
    real(c_double), pointer :: grid(:, :) => null()
    real(c_double), target :: host(4, 5), wanted(4, 5), row(5)
    integer :: i
    host = reshape([(i, i=1, size(host))], shape(host))
    wanted = 0
    call c_acc_memory_allocate(grid, [4, 5])
    call c_acc_fill(grid, 0)
    call c_acc_copy_to_device(grid(2:3, 2:4), host(1:3:2, 5:3:-1))
    wanted(2:3, 2:4) = host(1:3:2, 5:3:-1)
    call c_acc_copy_on_device(grid(4, :), grid(2, :))
    wanted(4, :) = wanted(2, :)
    call c_acc_copy_to_host(row, grid(3, :))
    CHECK(all(row == wanted(3, :)))
    call c_acc_copy_to_host(row, grid(3, 2:), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'destination has 40 bytes, but source has 32')
    call c_acc_copy_to_host(host, grid)
    CHECK(all(host == wanted))
    call c_acc_memory_free(grid)
  end subroutine

  subroutine a_section_is_mapped_with_its_array() bind(C)
    real(c_float), target :: u(4, 6)
    CHECK(.not. c_acc_mapped(u(2, :)))
    call c_acc_map(u(:, 2:5))
    CHECK(c_acc_mapped(u(2, 2:5)))
    CHECK(c_acc_mapped(u(4:1:-1, 5:2:-1)))
    CHECK(.not. c_acc_mapped(u(2, 2:)))
    CHECK(.not. c_acc_mapped(u(2, 5:1:-1)))
    CHECK(distance(c_acc_device_address(u(:, 2)), c_acc_device_address(u(2, 3:2:-1))) == 20)
    call c_acc_update_host(u(2, :), STATUS)
    REFUSED(C_ACC_ERROR_PARTLY_MAPPED, 'only partly within')
    call c_acc_unmap(u(:, 2:5))
  end subroutine

  subroutine a_component_of_each_element_is_updated_in_place() bind(C)
    type(point), target :: points(3)
    points = point(1, 2)
    call c_acc_deep_map(points)
    points = point(3, 4)
    call c_acc_update_device(points%y)
    call c_acc_deep_unmap(points, flags=C_ACC_MAP_OUT)
    CHECK(all(points%x == 1) .and. all(points%y == 4))
  end subroutine

  subroutine sections_can_be_given_by_address() bind(C)
    type(c_acc_section), parameter :: &
      odd = c_acc_section(element_bytes=4, rank=1, counts=[2, 0, 0], strides=[8, 0, 0]), &
      pair = c_acc_section(element_bytes=8)
    integer(c_int32_t), target :: host(4)
    type(c_ptr) :: scratch
    host = [1, 2, 3, 4]
    call c_acc_map(host, C_ACC_MAP_IN)
    call c_acc_scratch_allocate(scratch, 8_c_size_t)
    call c_acc_copy_to_device_strided(scratch, pair, c_loc(host(1)), odd)
    call c_acc_copy_on_device_strided(c_acc_device_address(host(2:)), odd, scratch, pair)
    host = 0
    call c_acc_update_device_strided(c_loc(host(1)), odd)
    call c_acc_update_host_strided(c_loc(host(2)), odd)
    CHECK(all(host == [0, 1, 0, 3]))
    call c_acc_copy_to_host_strided(c_loc(host(1)), odd, scratch, pair)
    CHECK(all(host == [1, 1, 3, 3]))
    call c_acc_memory_free(scratch)
    call c_acc_unmap(host)
    call c_acc_pool_release()
  end subroutine

  subroutine a_pinned_array_is_updated_by_a_graph() bind(C)
    real(c_double), target :: u(3, 3)
    type(c_acc_stream) :: stream
    type(c_acc_graph) :: graph
    u = 0
    call c_acc_stream_create(stream)
    call c_acc_memory_pin(u)
    call c_acc_map(u, C_ACC_MAP_IN)
    call c_acc_graph_begin(stream)
    call c_acc_update_device(u(1, :), stream)
    call c_acc_graph_end(stream, graph)
    u = 5
    call c_acc_graph_launch(graph, stream)
    call c_acc_graph_destroy(graph)
    call c_acc_unmap(u, C_ACC_MAP_OUT)
    call c_acc_memory_unpin(u)
    CHECK(all(u(1, :) == 5) .and. all(u(2:, :) == 0))
    call c_acc_memory_unpin(c_loc(u), 72_c_size_t, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'was not pinned')
    call c_acc_stream_destroy(stream)
  end subroutine

end module
