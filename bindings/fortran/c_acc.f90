! c_acc for Fortran. Each call has the name and the contract that it has in c_acc.h, and
! docs/fortran.md has the differences.
module c_acc
  use c_acc_constants
  use c_acc_bindings, only: c_acc_stream, c_acc_event, c_acc_kernel, c_acc_graph, c_acc_scope, &
    c_acc_pool_info, c_acc_graph_info, c_acc_section
  use c_acc_support, only: c_acc_error_message, c_acc_error_set, c_acc_log
  use c_acc_devices, only: c_acc_init, c_acc_finalize, c_acc_backend_info, c_acc_backend_count, &
    c_acc_backend_query, c_acc_device_info, c_acc_device_count, c_acc_device_query, &
    c_acc_device_select, c_acc_device_select_for_thread, c_acc_device_selected, &
    c_acc_device_synchronize, c_acc_device_memory, c_acc_device_native
  use c_acc_streams, only: c_acc_stream_priorities, c_acc_stream_create, c_acc_stream_destroy, &
    c_acc_stream_synchronize, c_acc_stream_wait, c_acc_host_function, c_acc_stream_call, &
    c_acc_stream_device, c_acc_stream_position, c_acc_stream_native, c_acc_stream_adopt, &
    c_acc_stream_is_recording, &
    c_acc_event_create, c_acc_event_destroy, c_acc_event_record, c_acc_event_query, &
    c_acc_event_synchronize, c_acc_event_elapsed, c_acc_event_native, c_acc_event_adopt, &
    c_acc_graph_begin, c_acc_graph_end, c_acc_graph_launch, c_acc_graph_destroy, c_acc_graph_query
  use c_acc_memory, only: c_acc_memory_extent, c_acc_memory_native, c_acc_memory_adopt, &
    c_acc_memory_is_fine_grained, c_acc_pool_query, c_acc_pool_limit, c_acc_pool_release, &
    c_acc_scratch_allocate, c_acc_copy_to_device_strided, c_acc_copy_to_host_strided, &
    c_acc_copy_on_device_strided
  use c_acc_kernels, only: c_acc_kernel_create, c_acc_kernel_destroy, c_acc_kernel_launch, &
    c_acc_argument, c_acc_value, c_acc_pointer
  use c_acc_mappings, only: c_acc_host_address, c_acc_mapping_info, c_acc_mapping_count, &
    c_acc_mapping_query, c_acc_dump, c_acc_attach_descriptor, c_acc_update_device_strided, &
    c_acc_update_host_strided
  use c_acc_scopes, only: c_acc_scope_create, c_acc_scope_release, c_acc_scope_own_stream, &
    c_acc_scope_own_event, c_acc_scope_own_kernel, c_acc_scope_own_graph, c_acc_destructor, &
    c_acc_scope_put, c_acc_scope_get
  use c_acc_arrays
  use c_acc_deep
  use c_acc_plain_launch
  implicit none
  private :: span_of
end module
