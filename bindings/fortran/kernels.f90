! Kernels and their arguments.
module c_acc_kernels
  use c_acc_support
  implicit none

  integer, parameter :: MAX_VALUE_BYTES = 256

  ! It holds a copy of the value, not its address, so that any expression can be an argument.
  type :: c_acc_argument
    private
    type(c_ptr) :: pointer = c_null_ptr
    integer(c_size_t) :: bytes = 0
    integer(c_int8_t) :: value(MAX_VALUE_BYTES) = 0_c_int8_t
  end type

contains

  ! A scalar of any type, of at most MAX_VALUE_BYTES.
  type(c_acc_argument) function c_acc_value(value) result(argument)
    class(*), intent(in) :: value
    argument%bytes = storage_size(value) / 8
    if (argument%bytes <= MAX_VALUE_BYTES) &
      argument%value(:argument%bytes) = transfer(value, argument%value, argument%bytes)
  end function

  elemental type(c_acc_argument) function c_acc_pointer(address) result(argument)
    type(c_ptr), intent(in) :: address
    argument%pointer = address
  end function

  subroutine c_acc_kernel_create(kernel, text, entry, options, shared_bytes, flags, device, &
                                 stat, errmsg)
    type(c_acc_kernel), intent(out) :: kernel
    character(len=*), intent(in) :: text, entry
    character(len=*), intent(in), optional :: options
    integer(c_size_t), intent(in), optional :: shared_bytes
    integer(c_int), intent(in), optional :: flags, device
    include 'status.inc'
    character(len=:), allocatable, target :: c_text, c_entry, c_options
    type(raw_kernel_source) :: source
    c_text = c_string(text)
    c_entry = c_string(entry)
    c_options = c_null_char
    if (present(options)) c_options = c_string(options)
    source = raw_kernel_source(c_sizeof(source), c_loc(c_text), c_loc(c_entry), &
        c_loc(c_options), flags=or_zero(flags))
    if (present(shared_bytes)) source%shared_bytes = shared_bytes
    call settle(raw_kernel_create(or_selected(device), source, kernel%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_kernel_destroy(kernel, stat, errmsg)
    type(c_acc_kernel), intent(inout) :: kernel
    include 'status.inc'
    call settle(raw_kernel_destroy(kernel%handle), stat, errmsg)
    kernel%handle = c_null_ptr
  end subroutine

  subroutine c_acc_kernel_launch(kernel, groups, threads, arguments, stream, stat, errmsg)
    type(c_acc_kernel), intent(in) :: kernel
    integer(c_int), intent(in) :: groups(:), threads(:)
    type(c_acc_argument), intent(in), target :: arguments(:)
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(c_acc_grid) :: grid
    type(raw_argument) :: raw(size(arguments))
    integer :: i
    if (max(size(groups), size(threads)) > size(grid%groups)) then
      call refuse('c_acc_kernel_launch: a grid has at most 3 dimensions', stat, errmsg)
    else if (min(size(groups), size(threads)) == 0) then
      call refuse('c_acc_kernel_launch: groups or threads has no elements', stat, errmsg)
    else if (any(groups < 0) .or. any(threads < 0)) then
      call refuse('c_acc_kernel_launch: groups or threads is negative', stat, errmsg)
    else if (any(arguments%bytes > MAX_VALUE_BYTES)) then
      call refuse('c_acc_kernel_launch: a c_acc_value has more than 256 bytes', stat, errmsg)
    else
      grid%groups(:size(groups)) = groups
      grid%threads(:size(threads)) = threads
      do i = 1, size(arguments)
        raw(i) = raw_argument(arguments(i)%pointer, arguments(i)%bytes)
        if (raw(i)%bytes > 0) raw(i)%value = c_loc(arguments(i)%value)
      end do
      call settle(raw_kernel_launch(kernel%handle, grid, raw, size(raw), or_default(stream)), &
        stat, errmsg)
    end if
  end subroutine

end module
