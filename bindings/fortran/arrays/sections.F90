! The calls that take strided sections as well as contiguous arrays.
module c_acc_sections
  use c_acc_spans
  implicit none
  private
  public :: copy, update, hull_of, address_of_copy

  ! Without assumed rank, gfortran passes the section points%y at the address of points%x.
#if defined(__GFORTRAN__) && !defined(ASSUMED_RANK)
  logical, parameter :: TRUSTS_SECTIONS = .false.
#else
  logical, parameter :: TRUSTS_SECTIONS = .true.
#endif

contains

  ! Joins the dimensions that have no gap between them. The leading ones become a single element.
  logical function is_section(array, name, section, stat, errmsg)
    type(span), intent(in) :: array
    character(len=*), intent(in) :: name
    type(c_acc_section), intent(out) :: section
    include 'status.inc'
    integer(c_int64_t) :: next_step
    integer :: axis
    is_section = .true.
    if (array%form /= FORM_STRIDED .or. .not. TRUSTS_SECTIONS) then
      section = c_acc_section(element_bytes=1, rank=1, counts=[array%bytes, 0_c_size_t, 0_c_size_t])
      is_section = .not. is_refused(array, name, stat, errmsg)
      return
    end if
    section%element_bytes = array%element_bytes
    next_step = array%element_bytes
    do axis = 1, array%rank
      associate (extent => array%extents(axis), step => array%steps(axis), rank => section%rank)
        if (extent == 1) cycle
        if (step == next_step .and. rank == 0) then
          section%element_bytes = section%element_bytes * extent
        else if (step == next_step) then
          section%counts(rank) = section%counts(rank) * extent
        else if (rank < C_ACC_MAX_RANK) then
          rank = rank + 1
          section%counts(rank) = extent
          section%strides(rank) = step
        else
          call refuse(name//' has gaps in more than 3 dimensions; loop over the last', stat, errmsg)
          is_section = .false.
          return
        end if
        next_step = step * extent
      end associate
    end do
  end function

  subroutine copy(strided, plain, name, destination, source, stream, stat, errmsg)
    procedure(c_acc_copy_on_device_strided) :: strided
    procedure(copy_on_device_at) :: plain
    character(len=*), intent(in) :: name
    type(span), intent(in) :: destination, source
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(c_acc_section) :: to, from
    character(len=128) :: message
    if (.not. is_section(destination, name//': destination', to, stat, errmsg)) return
    if (.not. is_section(source, name//': source', from, stat, errmsg)) return
    if (destination%bytes /= source%bytes) then
      write (message, '(2a, i0, a, i0)') name, ': destination has ', destination%bytes, &
        ' bytes, but source has ', source%bytes
      call refuse(message, stat, errmsg)
    else if (destination%form == FORM_STRIDED .or. source%form == FORM_STRIDED) then
      call strided(destination%start, to, source%start, from, stream, stat, errmsg)
    else
      call plain(destination%start, source%start, source%bytes, stream, stat, errmsg)
    end if
  end subroutine

  subroutine update(strided, plain, name, host, stream, stat, errmsg)
    procedure(c_acc_update_host_strided) :: strided
    procedure(update_host_at) :: plain
    character(len=*), intent(in) :: name
    type(span), intent(in) :: host
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(c_acc_section) :: section
    if (.not. is_section(host, name//': array', section, stat, errmsg)) return
    if (host%form == FORM_STRIDED) then
      call strided(host%start, section, stream, stat, errmsg)
    else
      call plain(host%start, host%bytes, stream, stat, errmsg)
    end if
  end subroutine

  ! The shortest contiguous span that holds all elements.
  type(span) function hull_of(array) result(hull)
    type(span), intent(in) :: array
    integer(c_int64_t) :: reaches(array%rank)
    hull = array
    if (array%form /= FORM_STRIDED .or. .not. TRUSTS_SECTIONS) return
    reaches = (array%extents(:array%rank) - 1) * array%steps(:array%rank)
    hull = span(transfer(transfer(array%start, 0_c_int64_t) + sum(reaches, reaches < 0), c_null_ptr), &
                sum(abs(reaches)) + array%element_bytes)
  end function

  ! That of the first element, which need not be the lowest.
  type(c_ptr) function address_of_copy(array, device, stat, errmsg) result(address)
    type(span), intent(in) :: array
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    type(span) :: hull
    hull = hull_of(array)
    address = c_null_ptr
    if (is_refused(hull, 'c_acc_device_address: array', stat, errmsg)) return
    address = c_acc_device_address(hull%start, hull%bytes, device, stat, errmsg)
    if (c_associated(address) .and. array%form == FORM_STRIDED) &
      address = c_acc_device_address(array%start, 0_c_size_t, device, stat, errmsg)
  end function

end module
