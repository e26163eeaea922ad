! The lifecycle, backends and devices.
module c_acc_devices
  use c_acc_support
  implicit none

  type :: c_acc_backend_info
    character(len=:), allocatable :: name, path, reason
    integer(c_int) :: state = 0
  end type

  type :: c_acc_device_info
    character(len=:), allocatable :: backend, name, architecture, compiler
    integer(c_int) :: kind = 0, language = 0, features = 0
    integer(c_int64_t) :: memory_bytes = 0, shared_bytes = 0
    integer(c_int) :: compute_units = 0, warp_threads = 0, group_threads = 0
  end type

contains

  subroutine c_acc_init(stat, errmsg)
    include 'status.inc'
    call settle(raw_init(), stat, errmsg)
  end subroutine

  subroutine c_acc_finalize(stat, errmsg)
    include 'status.inc'
    call settle(raw_finalize(), stat, errmsg)
  end subroutine

  subroutine c_acc_backend_count(count, stat, errmsg)
    integer(c_int), intent(out) :: count
    include 'status.inc'
    call settle(raw_backend_count(count), stat, errmsg)
  end subroutine

  subroutine c_acc_backend_query(index, info, stat, errmsg)
    integer(c_int), intent(in) :: index
    type(c_acc_backend_info), intent(out) :: info
    include 'status.inc'
    type(raw_backend_info) :: raw
    integer(c_int) :: status
    raw%size = c_sizeof(raw)
    status = raw_backend_query(index, raw)
    call settle(status, stat, errmsg)
    if (status /= C_ACC_SUCCESS) return
    info%name = text_at(raw%name)
    info%path = text_at(raw%path)
    info%reason = text_at(raw%reason)
    info%state = raw%state
  end subroutine

  subroutine c_acc_device_count(count, stat, errmsg)
    integer(c_int), intent(out) :: count
    include 'status.inc'
    call settle(raw_device_count(count), stat, errmsg)
  end subroutine

  subroutine c_acc_device_query(info, device, stat, errmsg)
    type(c_acc_device_info), intent(out) :: info
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    type(raw_device_info) :: raw
    integer(c_int) :: status
    raw%size = c_sizeof(raw)
    status = raw_device_query(or_selected(device), raw)
    call settle(status, stat, errmsg)
    if (status /= C_ACC_SUCCESS) return
    info%backend = text_at(raw%backend)
    info%name = text_at(raw%name)
    info%architecture = text_at(raw%architecture)
    info%compiler = text_at(raw%compiler)
    info%kind = raw%kind
    info%language = raw%language
    info%features = int(raw%features, c_int)
    info%memory_bytes = raw%memory_bytes
    info%shared_bytes = raw%shared_bytes
    info%compute_units = raw%compute_units
    info%warp_threads = raw%warp_threads
    info%group_threads = raw%group_threads
  end subroutine

  subroutine c_acc_device_select(device, stat, errmsg)
    integer(c_int), intent(in) :: device
    include 'status.inc'
    call settle(raw_device_select(device), stat, errmsg)
  end subroutine

  subroutine c_acc_device_select_for_thread(device, stat, errmsg)
    integer(c_int), intent(in) :: device
    include 'status.inc'
    call settle(raw_device_select_for_thread(device), stat, errmsg)
  end subroutine

  subroutine c_acc_device_selected(device, stat, errmsg)
    integer(c_int), intent(out) :: device
    include 'status.inc'
    call settle(raw_device_selected(device), stat, errmsg)
  end subroutine

  subroutine c_acc_device_synchronize(device, stat, errmsg)
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_device_synchronize(or_selected(device)), stat, errmsg)
  end subroutine

  subroutine c_acc_device_memory(available_bytes, device, stat, errmsg)
    integer(c_int64_t), intent(out) :: available_bytes
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_device_memory(or_selected(device), available_bytes), stat, errmsg)
  end subroutine

  subroutine c_acc_device_native(native, device, stat, errmsg)
    type(c_ptr), intent(out) :: native
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_device_native(or_selected(device), native), stat, errmsg)
  end subroutine

end module
