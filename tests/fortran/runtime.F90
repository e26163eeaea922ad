! Errors, devices, streams, events, and memory by address.
#include "checks.inc"
module runtime_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  integer :: total = 0

contains

  subroutine list_runtime_tests()
    RUN(stat_and_errmsg_follow_the_rules_of_allocate)
    RUN(the_active_backend_and_its_devices_are_described)
    RUN(events_order_host_calls_across_streams)
    RUN(native_handles_go_both_ways)
    RUN(memory_is_used_by_address_and_pooled)
  end subroutine

  subroutine stat_and_errmsg_follow_the_rules_of_allocate() bind(C)
    character(len=12) :: short
    integer :: stat
    stat = -1
    short = 'untouched'
    call c_acc_init(stat, short)
    CHECK(stat == C_ACC_SUCCESS .and. short == 'untouched')
    call c_acc_finalize()
    call c_acc_device_select(99, stat, short)
    CHECK(stat == C_ACC_ERROR_UNAVAILABLE .and. short == 'c_acc_device')
    CHECK(index(c_acc_error_message(), '99') > len(short))
    call c_acc_error_set(C_ACC_ERROR_BACKEND, '100%s  ')
    call c_acc_log(99, '%s%n')
    CHECK(c_acc_error_message() == '100%s' .and. len(c_acc_error_message()) == 5)
  end subroutine

  subroutine the_active_backend_and_its_devices_are_described() bind(C)
    type(c_acc_backend_info) :: backend
    type(c_acc_device_info) :: device
    character(len=32) :: chosen
    integer(c_int64_t) :: available
    integer :: count, i, selected
    call get_environment_variable('C_ACC_BACKEND', chosen)
    call c_acc_backend_count(count)
    do i = 0, count - 1
      call c_acc_backend_query(i, backend)
      if (backend%state == C_ACC_BACKEND_ACTIVE) exit
    end do
    CHECK(i < count .and. backend%name == chosen .and. len(backend%reason) == 0)

    call c_acc_device_count(count)
    call c_acc_device_query(device, count - 1)
    call c_acc_device_memory(available, count - 1)
    CHECK(device%backend == chosen .and. len(device%name) > 0 .and. device%compute_units > 0)
    CHECK(0 < available .and. available <= device%memory_bytes)
    call c_acc_device_query(device, count, STATUS)
    REFUSED(C_ACC_ERROR_UNAVAILABLE, 'c_acc_device_query')

    call c_acc_device_select_for_thread(count - 1)
    call c_acc_device_select(0)
    call c_acc_device_selected(selected)
    CHECK(selected == count - 1)
    call c_acc_device_select_for_thread(C_ACC_SELECTED)
    call c_acc_device_selected(selected)
    CHECK(selected == 0)
  end subroutine

  subroutine append_digit(data) bind(C)
    type(c_ptr), value :: data
    integer, pointer :: digit
    call c_f_pointer(data, digit)
    total = 10 * total + digit
  end subroutine

  subroutine events_order_host_calls_across_streams() bind(C)
    type(c_acc_stream) :: first, second
    type(c_acc_event) :: start, stop
    integer, target :: digit
    integer :: least, greatest, device
    integer(c_int64_t) :: before, after
    real(c_double) :: seconds
    logical :: complete
    call c_acc_stream_priorities(least, greatest)
    call c_acc_stream_create(first, least)
    call c_acc_stream_create(second, greatest, device=0)
    call c_acc_stream_device(device, second)
    CHECK(greatest <= least .and. device == 0)
    call c_acc_event_create(start, C_ACC_EVENT_TIMED)
    call c_acc_event_create(stop, C_ACC_EVENT_TIMED)

    digit = 1
    call c_acc_stream_position(before, first)
    call c_acc_stream_call(append_digit, c_loc(digit), c_sizeof(digit), first)
    call c_acc_stream_position(after, first)
    call c_acc_event_record(start, first)
    call c_acc_stream_wait(start, second)
    digit = 2
    call c_acc_stream_call(append_digit, c_loc(digit), c_sizeof(digit), second)
    call c_acc_event_record(stop, second)
    call c_acc_device_synchronize()
    call c_acc_event_query(stop, complete)
    seconds = -1
    call c_acc_event_elapsed(start, stop, seconds)
    CHECK(total == 12 .and. complete .and. after > before .and. seconds >= 0)

    call c_acc_event_destroy(start)
    call c_acc_event_destroy(stop)
    call c_acc_stream_destroy(first)
    call c_acc_stream_destroy(second)
    call c_acc_stream_destroy(second)
  end subroutine

  subroutine native_handles_go_both_ways() bind(C)
    type(c_acc_stream) :: stream, adopted_stream
    type(c_acc_event) :: event, adopted_event
    type(c_ptr) :: native, again
    call c_acc_stream_create(stream)
    call c_acc_stream_native(native, stream)
    if (.not. c_associated(native)) then
      call c_acc_stream_adopt(native, adopted_stream, STATUS)
      REFUSED(C_ACC_ERROR_UNSUPPORTED, 'native streams')
    else
      call c_acc_stream_adopt(native, adopted_stream)
      call c_acc_stream_native(again, adopted_stream)
      CHECK(c_associated(again, native))
      call c_acc_event_create(event)
      call c_acc_event_record(event, stream)
      call c_acc_event_native(event, native)
      call c_acc_event_adopt(native, adopted_event)
      call c_acc_event_native(adopted_event, again)
      CHECK(c_associated(again, native))
    end if
    call c_acc_device_native(native)
    if (is_opencl()) CHECK(c_associated(native))
    call c_acc_event_destroy(adopted_event)
    call c_acc_event_destroy(event)
    call c_acc_stream_destroy(adopted_stream)
    call c_acc_stream_destroy(stream)
  end subroutine

  subroutine memory_is_used_by_address_and_pooled() bind(C)
    integer(c_size_t), parameter :: BYTES = 16
    type(c_ptr) :: first, second, native
    type(c_acc_pool_info) :: before, after
    integer(c_size_t) :: extent, offset
    integer, target :: host(4)
    host = [1, 2, 3, 4]
    call c_acc_memory_allocate(first, BYTES)
    call c_acc_memory_allocate(second, BYTES)
    call c_acc_copy_to_device(first, c_loc(host), BYTES)
    call c_acc_fill(second, 0, BYTES)
    call c_acc_copy_on_device(second, first, BYTES / 2)
    call c_acc_copy_to_host(c_loc(host), second, BYTES)
    CHECK(all(host == [1, 2, 0, 0]))

    block
      logical :: is_fine_grained
      call c_acc_memory_is_fine_grained(first, is_fine_grained)
      CHECK(.not. is_fine_grained)
    end block
    call c_acc_memory_extent(first, extent)
    call c_acc_memory_native(first, native, offset)
    CHECK(extent == BYTES .and. offset == 0 .and. c_associated(native))
    call c_acc_memory_adopt(c_null_ptr, native, STATUS)
    REFUSED(merge(C_ACC_ERROR_ARGUMENT, C_ACC_ERROR_UNSUPPORTED, is_opencl()), 'c_acc_memory_adopt')
    call c_acc_memory_free(first)
    call c_acc_memory_free(second)
    CHECK(.not. c_associated(first))

    call c_acc_pool_query(before)
    call c_acc_pool_limit(0_c_int64_t)
    call c_acc_pool_query(after)
    CHECK(before%cached_bytes > 0 .and. after%cached_bytes == 0 .and. after%limit_bytes == 0)
    call c_acc_pool_limit(-1_c_int64_t, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'negative')
    call c_acc_pool_limit(before%limit_bytes)
  end subroutine

end module
