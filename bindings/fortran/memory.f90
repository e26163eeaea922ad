! Memory, copies and fills, by address. arrays/ has the forms that take arrays.
module c_acc_memory
  use c_acc_support
  implicit none

  interface c_acc_memory_allocate
    module procedure memory_allocate_at
  end interface

  interface c_acc_memory_free
    module procedure memory_free_at
  end interface

  interface c_acc_copy_to_device
    module procedure copy_to_device_at
  end interface

  interface c_acc_copy_to_host
    module procedure copy_to_host_at
  end interface

  interface c_acc_copy_on_device
    module procedure copy_on_device_at
  end interface

  interface c_acc_fill
    module procedure fill_at
  end interface

  interface c_acc_memory_pin
    module procedure memory_pin_at
  end interface

  interface c_acc_memory_unpin
    module procedure memory_unpin_at
  end interface

contains

  subroutine memory_allocate_at(pointer, bytes, kind, stream, stat, errmsg)
    type(c_ptr), intent(out) :: pointer
    integer(c_size_t), intent(in) :: bytes
    integer(c_int), intent(in), optional :: kind
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    pointer = c_null_ptr
    call settle(raw_memory_allocate(or_zero(kind), bytes, or_default(stream), pointer), stat, &
                errmsg)
  end subroutine

  subroutine memory_free_at(pointer, stream, stat, errmsg)
    type(c_ptr), intent(inout) :: pointer
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    integer(c_int) :: status
    status = raw_memory_free(pointer, or_default(stream))
    if (status == C_ACC_SUCCESS) pointer = c_null_ptr
    call settle(status, stat, errmsg)
  end subroutine

  subroutine c_acc_scratch_allocate(pointer, bytes, stream, stat, errmsg)
    type(c_ptr), intent(out) :: pointer
    integer(c_size_t), intent(in) :: bytes
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    pointer = c_null_ptr
    call settle(raw_scratch_allocate(bytes, or_default(stream), pointer), stat, errmsg)
  end subroutine

  subroutine memory_pin_at(host, bytes, stat, errmsg)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    include 'status.inc'
    call settle(raw_memory_pin(host, bytes), stat, errmsg)
  end subroutine

  ! C needs no `bytes`, but they tell this form from the one for an array.
  subroutine memory_unpin_at(host, bytes, stat, errmsg)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    include 'status.inc'
    call settle(raw_memory_unpin(merge(host, c_null_ptr, bytes /= 0)), stat, errmsg)
  end subroutine

  subroutine c_acc_memory_extent(pointer, bytes, device, stat, errmsg)
    type(c_ptr), intent(in) :: pointer
    integer(c_size_t), intent(out) :: bytes
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_memory_extent(or_selected(device), pointer, bytes), stat, errmsg)
  end subroutine

  subroutine c_acc_memory_is_fine_grained(pointer, is_fine_grained, device, stat, errmsg)
    type(c_ptr), intent(in) :: pointer
    logical, intent(out) :: is_fine_grained
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    integer(c_int) :: answer
    answer = 0
    call settle(raw_memory_is_fine_grained(or_selected(device), pointer, answer), stat, errmsg)
    is_fine_grained = answer /= 0
  end subroutine

  subroutine c_acc_memory_native(pointer, native, offset, device, stat, errmsg)
    type(c_ptr), intent(in) :: pointer
    type(c_ptr), intent(out) :: native
    integer(c_size_t), intent(out) :: offset
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_memory_native(or_selected(device), pointer, native, offset), stat, errmsg)
  end subroutine

  subroutine c_acc_memory_adopt(native, pointer, device, stat, errmsg)
    type(c_ptr), intent(in) :: native
    type(c_ptr), intent(out) :: pointer
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    call settle(raw_memory_adopt(or_selected(device), native, pointer), stat, errmsg)
  end subroutine

  subroutine c_acc_pool_query(info, kind, device, stat, errmsg)
    type(c_acc_pool_info), intent(out) :: info
    integer(c_int), intent(in), optional :: kind, device
    include 'status.inc'
    info%size = c_sizeof(info)
    call settle(raw_pool_query(or_selected(device), or_zero(kind), info), stat, errmsg)
  end subroutine

  subroutine c_acc_pool_limit(bytes, kind, device, stat, errmsg)
    integer(c_int64_t), intent(in) :: bytes
    integer(c_int), intent(in), optional :: kind, device
    include 'status.inc'
    if (bytes < 0) then
      call refuse('c_acc_pool_limit: bytes is negative', stat, errmsg)
    else
      call settle(raw_pool_limit(or_selected(device), or_zero(kind), bytes), stat, errmsg)
    end if
  end subroutine

  subroutine c_acc_pool_release(kind, device, stat, errmsg)
    integer(c_int), intent(in), optional :: kind, device
    include 'status.inc'
    call settle(raw_pool_release(or_selected(device), or_zero(kind)), stat, errmsg)
  end subroutine

  subroutine copy_to_device_at(destination, source, bytes, stream, stat, errmsg)
    type(c_ptr), intent(in) :: destination, source
    integer(c_size_t), intent(in) :: bytes
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_copy_to_device(destination, source, bytes, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine copy_to_host_at(destination, source, bytes, stream, stat, errmsg)
    type(c_ptr), intent(in) :: destination, source
    integer(c_size_t), intent(in) :: bytes
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_copy_to_host(destination, source, bytes, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine copy_on_device_at(destination, source, bytes, stream, stat, errmsg)
    type(c_ptr), intent(in) :: destination, source
    integer(c_size_t), intent(in) :: bytes
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_copy_on_device(destination, source, bytes, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_copy_to_device_strided(destination, to, source, from, stream, stat, errmsg)
    type(c_ptr), intent(in) :: destination, source
    type(c_acc_section), intent(in) :: to, from
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_copy_to_device_strided(destination, sized(to), source, sized(from), &
                or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_copy_to_host_strided(destination, to, source, from, stream, stat, errmsg)
    type(c_ptr), intent(in) :: destination, source
    type(c_acc_section), intent(in) :: to, from
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_copy_to_host_strided(destination, sized(to), source, sized(from), &
                or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_acc_copy_on_device_strided(destination, to, source, from, stream, stat, errmsg)
    type(c_ptr), intent(in) :: destination, source
    type(c_acc_section), intent(in) :: to, from
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_copy_on_device_strided(destination, sized(to), source, sized(from), &
                or_default(stream)), stat, errmsg)
  end subroutine

  subroutine fill_at(destination, value, bytes, stream, stat, errmsg)
    type(c_ptr), intent(in) :: destination
    integer(c_int), intent(in) :: value
    integer(c_size_t), intent(in) :: bytes
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    integer(c_signed_char) :: byte
    if (value < 0 .or. value > 255) then
      call refuse('c_acc_fill: value is that of each byte; use 0 to 255', stat, errmsg)
      return
    end if
    byte = int(merge(value, value - 256, value < 128), c_signed_char)
    call settle(raw_fill(destination, byte, bytes, or_default(stream)), stat, errmsg)
  end subroutine

end module
