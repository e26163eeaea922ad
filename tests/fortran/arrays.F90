! Sections, empty arrays and bounds.
#include "checks.inc"
module array_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  type :: point
    real(c_double) :: x, y
    logical :: is_set = .true.
  end type

contains

  subroutine list_array_tests()
    RUN(contiguous_sections_are_copied_in_place)
    RUN(a_strided_section_is_neither_mapped_nor_filled)
    RUN(a_component_of_each_element_is_a_strided_section)
    RUN(empty_arrays_succeed)
    RUN(bad_bounds_and_sizes_are_refused)
    RUN(only_a_whole_allocation_is_freed)
#ifdef ASSUMED_RANK
    RUN(scalars_text_and_derived_types_are_mapped)
    RUN(an_assumed_size_or_a_bare_address_is_refused)
#endif
  end subroutine

  subroutine contiguous_sections_are_copied_in_place() bind(C)
    integer, pointer :: on_device(:, :) => null()
    integer, target :: host(3, 4)
    integer :: i
    host = reshape([(i, i = 1, 12)], shape(host))
    call c_acc_memory_allocate(on_device, [3_c_int64_t, 2_c_int64_t], [1_c_int64_t, -1_c_int64_t])
    call c_acc_fill(on_device, 255)
    call c_acc_copy_to_device(on_device(:, 0:1), host(:, 3:4))
    call c_acc_copy_on_device(on_device(2:3, 2), on_device(1:2, 0))
    call c_acc_copy_to_host(host, on_device)
    CHECK(all(reshape(host, [12]) == [-1, -1, -1, 7, 8, 9, 10, 11, 12, -1, 7, 8]))
#ifdef ASSUMED_RANK
    ! Neither the shapes matter, nor the stride of a dimension with one element.
    call c_acc_copy_to_host(host(:, 1:1:3), on_device(:, 1))
    CHECK(all(host(:, 1) == [10, 11, 12]))
#endif
    call c_acc_memory_free(on_device)
  end subroutine

  subroutine a_strided_section_is_neither_mapped_nor_filled() bind(C)
    real, pointer :: on_device(:) => null()
    real, target :: host(4, 4)
    type(c_acc_scope) :: scope
    host = 1
    call c_acc_memory_allocate(on_device, [4])
    call c_acc_scope_create(scope)
    call c_acc_map(host(1, :), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_map: array is a strided section')
    call c_acc_scope_map(scope, host(1:2, :), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_scope_map: array is a strided section')
    CHECK(mapping_count() == 0)

    call c_acc_map(host)
    call c_acc_unmap(host(2, :), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_unmap: array is a strided section')
    call c_acc_unmap(host)

    ! A temporary would be filled by reading device memory.
    call c_acc_fill(on_device(::2), 0, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_fill: array is a strided section')
    CHECK(all(host == 1))
    call c_acc_scope_release(scope)
    call c_acc_memory_free(on_device)
  end subroutine

  subroutine a_component_of_each_element_is_a_strided_section() bind(C)
    type(point), target :: points(5)
    complex(c_double_complex), target :: numbers(5)
    real(c_double), pointer :: ys(:)
    points = point(1, 2)
    numbers = 0
    ys => points%y
    call c_acc_map(points%x, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'strided')
    call c_acc_map(points%is_set, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'strided')
    call c_acc_map(ys, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'strided')
    call c_acc_map(numbers%im, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'strided')
    CHECK(mapping_count() == 0)
  end subroutine

  subroutine empty_arrays_succeed() bind(C)
    real(c_double), pointer :: on_device(:, :) => null()
    real(c_double), target :: host(4, 4)
    integer :: outcome
    host = 1
    call c_acc_memory_free(on_device)
    call c_acc_memory_allocate(on_device, [4, 2], [1, 7])
    CHECK(associated(on_device) .and. all(shape(on_device) == [4, 0]))
    call c_acc_fill(on_device, 0)
    call c_acc_copy_to_device(on_device, host(:, 3:2))
    call c_acc_copy_to_host(host(3:1, ::2), on_device)
    call c_acc_map(host(:, 2:1), C_ACC_MAP_IN)
    CHECK(mapping_count() == 0 .and. live_bytes(C_ACC_MEMORY_DEVICE) == 0)
    call c_acc_update_device(host(:, 2:1))
    call c_acc_update_host(host(:, 3:1))
    call c_acc_unmap(host(:, 2:1), C_ACC_MAP_OUT, outcome=outcome)
    CHECK(outcome == C_ACC_UNMAP_ABSENT .and. all(host == 1))
    call c_acc_memory_free(on_device)
    CHECK(.not. associated(on_device))
  end subroutine

  subroutine bad_bounds_and_sizes_are_refused() bind(C)
    real, pointer :: on_device(:, :) => null()
    real, target :: host(2, 3)
    host = 0
    call c_acc_memory_allocate(on_device, [4], STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'one integer for each dimension')
    call c_acc_memory_allocate(on_device, [4, 4], [0.5, 0.5], STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'one integer for each dimension')
    call c_acc_memory_allocate(on_device, [2_c_int64_t**32, 2_c_int64_t**32], STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'overflows')
    call c_acc_memory_allocate(on_device, [2**24, 2**24], STATUS)
    REFUSED(C_ACC_ERROR_OUT_OF_MEMORY, 'out of memory')
    CHECK(.not. associated(on_device))

    call c_acc_memory_allocate(on_device, [2, 2])
    call c_acc_copy_to_device(on_device, host, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'destination has 16 bytes, but source has 24')
    call c_acc_fill(on_device, 256, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, '0 to 255')
    call c_acc_memory_free(on_device)
  end subroutine

  subroutine only_a_whole_allocation_is_freed() bind(C)
    integer, pointer :: whole(:) => null(), part(:)
    integer, target :: not_ours(4)
    call c_acc_memory_allocate(whole, [8])
    part => whole(3:)
    call c_acc_memory_free(part, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, '8 bytes into an allocation')
    CHECK(associated(part))
    part => not_ours
    call c_acc_memory_free(part, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'not a live allocation')
    call c_acc_memory_free(whole)
  end subroutine

#ifdef ASSUMED_RANK
  subroutine scalars_text_and_derived_types_are_mapped() bind(C)
    type(point), target :: points(3)
    character(len=5), target :: words(2)
    integer, target :: scalar
    points = point(1, 2)
    words = ['first', 'other']
    scalar = 7
    call c_acc_map(points, C_ACC_MAP_IN)
    call c_acc_map(words, C_ACC_MAP_IN)
    call c_acc_map(scalar, C_ACC_MAP_IN)
    points = point(0, 0)
    words = ''
    scalar = 0
    call c_acc_unmap(points(2), C_ACC_MAP_OUT)
    call c_acc_unmap(words, C_ACC_MAP_OUT)
    call c_acc_unmap(scalar, C_ACC_MAP_OUT)
    CHECK(all(points%y == [0, 2, 0]) .and. words(2) == 'other' .and. scalar == 7)
  end subroutine

  subroutine map_assumed_size(array)
    real, target :: array(2, *)
    call c_acc_map(array, STATUS)
  end subroutine

  subroutine an_assumed_size_or_a_bare_address_is_refused() bind(C)
    real, target :: host(2, 2)
    call map_assumed_size(host)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'assumed size')
    call c_acc_map(c_loc(host), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'pass its bytes too')
  end subroutine
#endif

end module
