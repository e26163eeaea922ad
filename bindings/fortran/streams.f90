! Streams, events and graphs.
module c_acc_streams
  use c_acc_support
  implicit none

  abstract interface
    subroutine c_acc_host_function(data) bind(C)
      import
      type(c_ptr), value :: data
    end subroutine
  end interface

contains

  subroutine c_acc_stream_priorities(least, greatest, device, stat, errmsg)
    integer(c_int), intent(out) :: least, greatest
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_stream_priorities(or_selected(device), least, greatest), stat, errmsg)
  end subroutine

  subroutine c_acc_stream_create(stream, priority, device, stat, errmsg)
    type(c_acc_stream), intent(out) :: stream
    integer(c_int), intent(in), optional :: priority, device
    include 'status.inc'
    call settle(raw_stream_create(or_selected(device), or_zero(priority), stream%handle), stat, &
                errmsg)
  end subroutine

  subroutine c_acc_stream_destroy(stream, stat, errmsg)
    type(c_acc_stream), intent(inout) :: stream
    include 'status.inc'
    call settle(raw_stream_destroy(stream%handle), stat, errmsg)
    stream%handle = c_null_ptr
  end subroutine

  subroutine c_acc_stream_synchronize(stream, stat, errmsg)
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_stream_synchronize(or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_stream_wait(event, stream, stat, errmsg)
    type(c_acc_event), intent(in) :: event
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_stream_wait(or_default(stream), event%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_stream_call(function, data, bytes, stream, stat, errmsg)
    procedure(c_acc_host_function) :: function
    type(c_ptr), intent(in) :: data
    integer(c_size_t), intent(in) :: bytes
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_stream_call(or_default(stream), c_funloc(function), data, bytes), stat, errmsg)
  end subroutine

  subroutine c_acc_stream_device(device, stream, stat, errmsg)
    integer(c_int), intent(out) :: device
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_stream_device(or_default(stream), device), stat, errmsg)
  end subroutine

  subroutine c_acc_stream_position(position, stream, stat, errmsg)
    integer(c_int64_t), intent(out) :: position
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_stream_position(or_default(stream), position), stat, errmsg)
  end subroutine

  subroutine c_acc_stream_native(native, stream, stat, errmsg)
    type(c_ptr), intent(out) :: native
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_stream_native(or_default(stream), native), stat, errmsg)
  end subroutine

  subroutine c_acc_stream_adopt(native, stream, device, stat, errmsg)
    type(c_ptr), intent(in) :: native
    type(c_acc_stream), intent(out) :: stream
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_stream_adopt(or_selected(device), native, stream%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_event_create(event, flags, device, stat, errmsg)
    type(c_acc_event), intent(out) :: event
    integer(c_int), intent(in), optional :: flags, device
    include 'status.inc'
    call settle(raw_event_create(or_selected(device), or_zero(flags), event%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_event_destroy(event, stat, errmsg)
    type(c_acc_event), intent(inout) :: event
    include 'status.inc'
    call settle(raw_event_destroy(event%handle), stat, errmsg)
    event%handle = c_null_ptr
  end subroutine

  subroutine c_acc_event_record(event, stream, stat, errmsg)
    type(c_acc_event), intent(in) :: event
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_event_record(event%handle, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_event_query(event, is_complete, stat, errmsg)
    type(c_acc_event), intent(in) :: event
    logical, intent(out) :: is_complete
    include 'status.inc'
    integer(c_int) :: answer
    answer = 0
    call settle(raw_event_query(event%handle, answer), stat, errmsg)
    is_complete = answer /= 0
  end subroutine

  subroutine c_acc_event_synchronize(event, stat, errmsg)
    type(c_acc_event), intent(in) :: event
    include 'status.inc'
    call settle(raw_event_synchronize(event%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_event_elapsed(start, stop, seconds, stat, errmsg)
    type(c_acc_event), intent(in) :: start, stop
    real(c_double), intent(out) :: seconds
    include 'status.inc'
    call settle(raw_event_elapsed(start%handle, stop%handle, seconds), stat, errmsg)
  end subroutine

  subroutine c_acc_event_native(event, native, stat, errmsg)
    type(c_acc_event), intent(in) :: event
    type(c_ptr), intent(out) :: native
    include 'status.inc'
    call settle(raw_event_native(event%handle, native), stat, errmsg)
  end subroutine

  subroutine c_acc_event_adopt(native, event, device, stat, errmsg)
    type(c_ptr), intent(in) :: native
    type(c_acc_event), intent(out) :: event
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_event_adopt(or_selected(device), native, event%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_graph_begin(stream, stat, errmsg)
    type(c_acc_stream), intent(in) :: stream
    include 'status.inc'
    call settle(raw_graph_begin(stream%handle), stat, errmsg)
  end subroutine

  ! Without `graph`, the recording is discarded.
  subroutine c_acc_graph_end(stream, graph, stat, errmsg)
    type(c_acc_stream), intent(in) :: stream
    type(c_acc_graph), intent(out), optional :: graph
    include 'status.inc'
    type(c_acc_graph) :: recorded
    integer(c_int) :: status
    status = raw_graph_end(stream%handle, recorded%handle)
    if (present(graph)) graph = recorded
    if (.not. present(graph) .and. status == C_ACC_SUCCESS) &
      status = raw_graph_destroy(recorded%handle)
    call settle(status, stat, errmsg)
  end subroutine

  subroutine c_acc_stream_is_recording(is_recording, stream, stat, errmsg)
    logical, intent(out) :: is_recording
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    integer(c_int) :: answer
    answer = 0
    call settle(raw_stream_is_recording(or_default(stream), answer), stat, errmsg)
    is_recording = answer /= 0
  end subroutine

  subroutine c_acc_graph_launch(graph, stream, stat, errmsg)
    type(c_acc_graph), intent(in) :: graph
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_graph_launch(graph%handle, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_graph_destroy(graph, stat, errmsg)
    type(c_acc_graph), intent(inout) :: graph
    include 'status.inc'
    call settle(raw_graph_destroy(graph%handle), stat, errmsg)
    graph%handle = c_null_ptr
  end subroutine

  subroutine c_acc_graph_query(graph, info, stat, errmsg)
    type(c_acc_graph), intent(in) :: graph
    type(c_acc_graph_info), intent(out) :: info
    include 'status.inc'
    info%size = c_sizeof(info)
    call settle(raw_graph_query(graph%handle, info), stat, errmsg)
  end subroutine

end module
