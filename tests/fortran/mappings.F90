! The present table, attachments and scopes.
#include "checks.inc"
module mapping_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  type :: holder
    integer :: tag = 0
    real(c_double), allocatable :: values(:, :)
    integer, pointer :: indices(:) => null()
    type(c_ptr) :: raw = c_null_ptr
  end type

contains

  subroutine list_mapping_tests()
    RUN(references_are_counted_and_sections_resolve)
    RUN(a_partial_overlap_names_both_labels)
    RUN(the_table_is_listed_and_dumped)
    RUN(components_are_attached_and_detached)
    RUN(a_reallocated_component_keeps_its_descriptor)
    RUN(a_scope_ends_what_it_owns)
  end subroutine

  subroutine references_are_counted_and_sections_resolve() bind(C)
    integer, allocatable, target :: a(:, :)
    type(c_acc_stream) :: stream
    integer :: outcomes(3), i
    call c_acc_stream_create(stream)
    allocate (a(0:3, -1:2), source=1)
    CHECK(.not. c_acc_mapped(a))
    call c_acc_update_device(a, STATUS)
    REFUSED(C_ACC_ERROR_NOT_MAPPED, 'c_acc_update_device')
    call c_acc_map(a, C_ACC_MAP_IN, stream=stream)
    a = 2
    call c_acc_map(a(:, 0), C_ACC_MAP_IN)
    CHECK(c_acc_mapped(a(1:2, 1)))
    CHECK(distance(c_acc_device_address(a), c_acc_device_address(a(1:, 0))) == 20)
    CHECK(c_associated(c_acc_host_address(c_acc_device_address(a(2:, 2))), c_loc(a(2, 2))))

    call c_acc_update_device(a(:, 1:2), stream)
    a = 3
    call c_acc_update_host(a(:, 0:1), stream)
    CHECK(all(a(3, :) == [3, 1, 2, 3]))
    do i = 1, 3
      call c_acc_unmap(a, C_ACC_MAP_OUT, outcome=outcomes(i))
    end do
    CHECK(all(outcomes == [C_ACC_UNMAP_KEPT, C_ACC_UNMAP_RELEASED, C_ACC_UNMAP_ABSENT]))
    CHECK(all(a(0, :) == [1, 1, 2, 2]))
    call c_acc_stream_destroy(stream)
  end subroutine

  subroutine a_partial_overlap_names_both_labels() bind(C)
    real, target :: a(0:299)
    call c_acc_map(a(100:199), label='middle')
    call c_acc_map(a(150:249), label='upper', STATUS)
    CHECK(index(latest_errmsg, '"upper"') > 0)
    REFUSED(C_ACC_ERROR_PARTLY_MAPPED, '"middle"')
    CHECK(.not. c_acc_mapped(a))
    call c_acc_map(a(200:299))
    call c_acc_map(a(200:299))
    call c_acc_unmap(a(200:299), C_ACC_MAP_FINALIZE)
    call c_acc_unmap(a(100:199))
    CHECK(mapping_count() == 0)
  end subroutine

  subroutine the_table_is_listed_and_dumped() bind(C)
    real(c_double), target :: a(10)
    type(c_acc_mapping_info) :: info
    character(len=200) :: line
    integer :: unit
    call c_acc_map(a, label='pressure   ')
    call c_acc_mapping_query(c_null_ptr, info)
    CHECK(info%label == 'pressure' .and. info%bytes == 80 .and. info%dynamic_references == 1)
    CHECK(c_associated(info%host, c_loc(a)) .and. c_associated(info%address, c_acc_device_address(a)))
    open (newunit=unit, status='scratch')
    call c_acc_dump(unit)
    rewind (unit)
    read (unit, '(/a)') line
    close (unit)
    CHECK(index(line, '"pressure": 80 bytes') > 0)
    call c_acc_unmap(a)
    call c_acc_mapping_query(c_null_ptr, info)
    CHECK(info%bytes == 0)
  end subroutine

  ! Whether the device's copy of the holder has that address in it.
  logical function copy_has(original, address)
    type(holder), intent(in), target :: original
    type(c_ptr), intent(in) :: address
    integer(c_intptr_t), target :: words(storage_size(original) / storage_size(address))
    call c_acc_copy_to_host(c_loc(words), c_acc_device_address(c_loc(original), c_sizeof(words)), c_sizeof(words))
    copy_has = any(words == transfer(address, words(1)))
  end function

  subroutine components_are_attached_and_detached() bind(C)
    type(holder), target :: h
    integer, target :: indices(5), other(2)
    type(c_acc_device_info) :: device
    type(c_acc_scope) :: scope
    allocate (h%values(2, 3), source=0.0_c_double)
    h%indices => indices(2:)
    h%raw = c_loc(other)
    call c_acc_scope_create(scope)
    call c_acc_scope_map(scope, c_loc(h), storage_size(h, c_size_t) / 8, C_ACC_MAP_IN)
    call c_acc_scope_map(scope, h%values)
    call c_acc_scope_map(scope, indices)
    call c_acc_scope_map(scope, other)

    call c_acc_device_query(device)
    if (iand(device%features, C_ACC_FEATURE_POINTERS) == 0) then
      call c_acc_attach(h%values, STATUS)
      REFUSED(C_ACC_ERROR_UNSUPPORTED, 'pointers in device memory')
    else
      call c_acc_attach(h%values)
      call c_acc_attach(h%indices)
      call c_acc_attach(h%raw)
      CHECK(copy_has(h, c_acc_device_address(h%values)))
      CHECK(copy_has(h, c_acc_device_address(indices(2:))))
      CHECK(copy_has(h, c_acc_device_address(other)))
      call c_acc_update_host(c_loc(h), storage_size(h, c_size_t) / 8)
      CHECK(associated(h%indices, indices(2:)))
      call c_acc_detach(h%values)
      call c_acc_detach(h%indices, C_ACC_MAP_FINALIZE)
      call c_acc_detach(h%raw)
    end if
    CHECK(copy_has(h, c_loc(h%values)))
    CHECK(copy_has(h, c_loc(indices(2))))
    CHECK(copy_has(h, c_loc(other)))
    call c_acc_scope_release(scope)
  end subroutine

  logical function copy_differs_in(original, word_count)
    type(holder), intent(in), target :: original
    integer, intent(in) :: word_count
    integer(c_intptr_t), target :: words(storage_size(original) / storage_size(c_null_ptr))
    integer(c_intptr_t), pointer :: originals(:)
    call c_acc_copy_to_host(c_loc(words), c_acc_device_address(c_loc(original), c_sizeof(words)), c_sizeof(words))
    call c_f_pointer(c_loc(original), originals, shape(words))
    copy_differs_in = count(words /= originals) == word_count
  end function

  subroutine a_reallocated_component_keeps_its_descriptor() bind(C)
    type(holder), target :: h
    integer, target :: indices(5)
    integer(c_size_t), parameter :: bytes = storage_size(h, c_size_t) / 8
    type(c_acc_device_info) :: device
    call c_acc_device_query(device)
    if (iand(device%features, C_ACC_FEATURE_POINTERS) == 0) then
      call c_acc_attach_descriptor(c_loc(h), bytes, STATUS)
      REFUSED(C_ACC_ERROR_UNSUPPORTED, 'pointers in device memory')
      return
    end if
    allocate (h%values(2, 3))
    call c_acc_map(c_loc(h), bytes, C_ACC_MAP_IN)
    deallocate (h%values)
    allocate (h%values(-2:100, 4:5))
    call c_acc_map(h%values)
    call c_acc_attach(h%values)
    CHECK(copy_differs_in(h, 1))
    call c_acc_update_host(c_loc(h), bytes)
    CHECK(all(lbound(h%values) == [-2, 4]) .and. all(ubound(h%values) == [100, 5]))

    ! A pointer gets its first target, and then other bounds at the same address.
    call c_acc_attach(h%indices)
    call c_acc_map(indices)
    h%indices => indices
    call c_acc_attach(h%indices)
    h%indices(7:) => indices(:2)
    call c_acc_attach(h%indices)
    CHECK(copy_differs_in(h, 2))
    h%indices => indices(3:)
    call c_acc_detach(h%indices, C_ACC_MAP_FINALIZE)
    CHECK(copy_differs_in(h, 1))

    ! An empty array is never mapped.
    call c_acc_detach(h%values)
    call c_acc_unmap(h%values)
    deallocate (h%values)
    allocate (h%values(0, 9))
    call c_acc_attach(h%values)
    CHECK(copy_differs_in(h, 0))

    ! The components next to a descriptor are copied as always.
    h%tag = 1
    h%indices => indices(2:)
    call c_acc_update_device(c_loc(h), bytes)
    CHECK(copy_differs_in(h, 0))
    call c_acc_attach_descriptor(c_loc(h), 4_c_size_t, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'bytes is 4')
    call c_acc_unmap(indices)
    call c_acc_unmap(c_loc(h), bytes, C_ACC_MAP_OUT)
    CHECK(all(shape(h%values) == [0, 9]))
  end subroutine

  subroutine count_destruction(object) bind(C)
    type(c_ptr), value :: object
    integer, pointer :: count
    call c_f_pointer(object, count)
    count = count + 1
  end subroutine

  subroutine a_scope_ends_what_it_owns() bind(C)
    type(c_acc_scope) :: scope
    type(c_acc_stream) :: stream
    type(c_acc_event) :: event
    type(c_ptr) :: memory, object
    complex, pointer :: work(:, :) => null()
    integer, target :: result(3), destructions
    destructions = 0
    result = 5
    call c_acc_scope_create(scope, 'owner')
    call c_acc_stream_create(stream)
    call c_acc_event_create(event)
    call c_acc_memory_allocate(work, [3, 3])
    call c_acc_memory_allocate(memory, 8_c_size_t)
    call c_acc_scope_own_stream(scope, stream)
    call c_acc_scope_own_event(scope, event)
    call c_acc_scope_own_memory(scope, work)
    call c_acc_scope_own_memory(scope, memory)
    call c_acc_scope_map(scope, result, C_ACC_MAP_OUT, 'result', stream)
    call c_acc_fill(c_acc_device_address(result), 0, 12_c_size_t, stream)

    call c_acc_scope_put(scope, 'plan', c_loc(destructions), count_destruction)
    call c_acc_scope_put(scope, 'plan  ', c_loc(destructions), STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, '"owner" has an object under that key')
    call c_acc_scope_get(scope, 'plan', object)
    CHECK(c_associated(object, c_loc(destructions)))
    call c_acc_scope_get(scope, 'plans', object)
    CHECK(.not. c_associated(object))

    call c_acc_scope_release(scope)
    call c_acc_scope_release(scope)
    CHECK(destructions == 1 .and. all(result == 0) .and. live_bytes(C_ACC_MEMORY_DEVICE) == 0)
    call c_acc_event_synchronize(event, STATUS)
    REFUSED(C_ACC_ERROR_HANDLE, 'event')
    call c_acc_stream_synchronize(stream, STATUS)
    REFUSED(C_ACC_ERROR_HANDLE, 'stream')
  end subroutine

end module
