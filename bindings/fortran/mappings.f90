! Mapped data, by address. arrays/ has the forms that take arrays.
module c_acc_mappings
  use c_acc_support
  implicit none

  type :: c_acc_mapping_info
    type(c_ptr) :: host = c_null_ptr, address = c_null_ptr
    integer(c_size_t) :: bytes = 0
    integer(c_int64_t) :: dynamic_references = 0, structured_references = 0, attached_pointers = 0
    character(len=C_ACC_MAX_LABEL_BYTES) :: label = ''
  end type

  interface c_acc_map
    module procedure map_at
  end interface

  interface c_acc_unmap
    module procedure unmap_at
  end interface

  interface c_acc_update_device
    module procedure update_device_at
  end interface

  interface c_acc_update_host
    module procedure update_host_at
  end interface

  interface c_acc_mapped
    module procedure mapped_at
  end interface

  interface c_acc_device_address
    module procedure device_address_at
  end interface

  interface c_acc_attach
    module procedure attach_at
  end interface

  interface c_acc_detach
    module procedure detach_at
  end interface

contains

  subroutine map_at(host, bytes, flags, label, stream, stat, errmsg)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    integer(c_int), intent(in), optional :: flags
    character(len=*), intent(in), optional :: label
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(c_ptr) :: address
    call settle(raw_map(host, bytes, or_zero(flags), or_unlabelled(label), or_default(stream), &
                address), stat, errmsg)
  end subroutine

  subroutine unmap_at(host, bytes, flags, stream, outcome, stat, errmsg)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    integer(c_int), intent(in), optional :: flags
    type(c_acc_stream), intent(in), optional :: stream
    integer(c_int), intent(out), optional :: outcome
    include 'status.inc'
    integer(c_int) :: found
    found = C_ACC_UNMAP_ABSENT
    call settle(raw_unmap(host, bytes, or_zero(flags), or_default(stream), found), stat, errmsg)
    if (present(outcome)) outcome = found
  end subroutine

  subroutine update_device_at(host, bytes, stream, stat, errmsg)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_update_device(host, bytes, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine update_host_at(host, bytes, stream, stat, errmsg)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_update_host(host, bytes, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_update_device_strided(host, section, stream, stat, errmsg)
    type(c_ptr), intent(in) :: host
    type(c_acc_section), intent(in) :: section
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_update_device_strided(host, sized(section), or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_update_host_strided(host, section, stream, stat, errmsg)
    type(c_ptr), intent(in) :: host
    type(c_acc_section), intent(in) :: section
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_update_host_strided(host, sized(section), or_default(stream)), stat, errmsg)
  end subroutine

  logical(c_bool) function mapped_at(host, bytes, device, stat, errmsg) result(is_mapped)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    integer(c_int) :: answer
    answer = 0
    call settle(raw_mapped(or_selected(device), host, bytes, answer), stat, errmsg)
    is_mapped = answer /= 0
  end function

  type(c_ptr) function device_address_at(host, bytes, device, stat, errmsg) result(address)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    address = c_null_ptr
    call settle(raw_device_address(or_selected(device), host, bytes, address), stat, errmsg)
  end function

  type(c_ptr) function c_acc_host_address(address, device, stat, errmsg) result(host)
    type(c_ptr), intent(in) :: address
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    host = c_null_ptr
    call settle(raw_host_address(or_selected(device), address, host), stat, errmsg)
  end function

  ! `member` is the component itself, such as matrix%values.
  subroutine attach_at(member, stream, stat, errmsg)
    type(c_ptr), intent(in), target :: member
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_attach(c_loc(member), or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_attach_descriptor(member, bytes, flags, stream, stat, errmsg)
    type(c_ptr), intent(in) :: member
    integer(c_size_t), intent(in) :: bytes
    integer(c_int), intent(in), optional :: flags
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_attach_descriptor(member, bytes, or_zero(flags), or_default(stream)), &
                stat, errmsg)
  end subroutine

  subroutine detach_at(member, flags, stream, stat, errmsg)
    type(c_ptr), intent(in), target :: member
    integer(c_int), intent(in), optional :: flags
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_detach(c_loc(member), or_zero(flags), or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_mapping_count(count, device, stat, errmsg)
    integer(c_int64_t), intent(out) :: count
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_mapping_count(or_selected(device), count), stat, errmsg)
  end subroutine

  subroutine c_acc_mapping_query(host, info, device, stat, errmsg)
    type(c_ptr), intent(in) :: host
    type(c_acc_mapping_info), intent(out) :: info
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    type(raw_mapping_info) :: raw
    integer(c_int) :: status
    raw%size = c_sizeof(raw)
    status = raw_mapping_query(or_selected(device), host, raw)
    call settle(status, stat, errmsg)
    if (status /= C_ACC_SUCCESS) return
    info = c_acc_mapping_info(raw%host, raw%address, raw%bytes, raw%dynamic_references, &
        raw%structured_references, raw%attached_pointers, text_in(raw%label))
  end subroutine

  subroutine write_line(line, unit) bind(C, name='')
    type(c_ptr), value :: line
    integer(c_int), intent(in) :: unit
    write (unit, '(a)') text_at(line)
  end subroutine

  subroutine c_acc_dump(unit, device, stat, errmsg)
    integer(c_int), intent(in), optional :: unit, device
    include 'status.inc'
    integer(c_int), target :: to
    to = error_unit
    if (present(unit)) to = unit
    call settle(raw_dump(or_selected(device), c_funloc(write_line), c_loc(to)), stat, errmsg)
  end subroutine

end module
