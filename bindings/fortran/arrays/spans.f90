! The parts of the array calls that do not depend on an array's type and rank.
module c_acc_spans
  use c_acc_mappings
  use c_acc_memory
  implicit none

  enum, bind(C)
    enumerator :: FORM_CONTIGUOUS, FORM_STRIDED, FORM_ASSUMED_SIZE, FORM_ADDRESS
  end enum

  integer, parameter :: MAX_RANK = 15

  ! Where an array's elements lie. An empty array starts at a null address.
  type, bind(C) :: span
    type(c_ptr) :: start = c_null_ptr ! of the first element
    integer(c_size_t) :: bytes = 0 ! of all elements
    integer(c_int) :: form = FORM_CONTIGUOUS, rank = 0
    integer(c_int64_t) :: element_bytes = 0, extents(MAX_RANK) = 0
    integer(c_int64_t) :: steps(MAX_RANK) = 0 ! in bytes
  end type

  ! An empty pointer array is associated with this, since C gives no address for zero bytes.
  complex(c_double_complex), target :: nothing

contains

  ! From the addresses of the first element, and of the next along each dimension. IS_CONTIGUOUS
  ! would not do: gfortran's overlooks the gaps in a pointer to a section such as points%x.
  type(span) function span_from(first, neighbours, extents, element_bits) result(found)
    type(c_ptr), intent(in) :: first, neighbours(:)
    integer(c_int64_t), intent(in) :: extents(:)
    integer, intent(in) :: element_bits
    integer :: axis
    found = span(first, element_bits / 8, rank=size(extents), element_bytes=element_bits / 8)
    do axis = 1, size(extents)
      found%extents(axis) = extents(axis)
      found%steps(axis) = transfer(neighbours(axis), found%bytes) - transfer(first, found%bytes)
      if (extents(axis) > 1 .and. found%steps(axis) /= found%bytes) found%form = FORM_STRIDED
      found%bytes = found%bytes * extents(axis)
    end do
  end function

  logical function is_refused(array, name, stat, errmsg)
    type(span), intent(in) :: array
    character(len=*), intent(in) :: name
    include 'status.inc'
    is_refused = array%form /= FORM_CONTIGUOUS
    select case (array%form)
    case (FORM_STRIDED)
      call refuse(name//' is a strided section; pass a contiguous one', stat, errmsg)
    case (FORM_ASSUMED_SIZE)
      call refuse(name//' has an assumed size; pass a section with both bounds', stat, errmsg)
    case (FORM_ADDRESS)
      call refuse(name//' is an address; pass its bytes too, as an integer(c_size_t)', stat, errmsg)
    end select
  end function

  ! Returns whether `given` has an integer for each of `bounds`.
  logical function read_bounds(given, bounds) result(is_valid)
    class(*), intent(in) :: given(:)
    integer(c_int64_t), intent(out) :: bounds(:)
    is_valid = size(given) == size(bounds)
    if (.not. is_valid) return
    select type (given)
    type is (integer(c_int32_t))
      bounds = given
    type is (integer(c_int64_t))
      bounds = given
    class default
      is_valid = .false.
    end select
  end function

  ! Allocates for an array with the rank size(l), and sets its bounds `l` and `u`, as LBOUND and
  ! UBOUND will give them. Returns null after an error.
  type(c_ptr) function allocation(element_bits, l, u, upper, lower, kind, stream, stat, errmsg)
    integer, intent(in) :: element_bits
    integer(c_int64_t), intent(out) :: l(:), u(:)
    class(*), intent(in), optional :: upper(:), lower(:)
    integer(c_int), intent(in), optional :: kind
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    character(len=*), parameter :: name = 'c_acc_memory_allocate: '
    integer(c_size_t) :: bytes
    integer(c_int) :: status
    logical :: is_valid
    allocation = c_null_ptr
    l = 1
    is_valid = size(u) == 0
    if (present(upper)) is_valid = read_bounds(upper, u)
    if (present(lower) .and. is_valid) is_valid = read_bounds(lower, l)
    if (.not. is_valid) then
      call refuse(name//'the bounds must be one integer for each dimension of array', stat, errmsg)
      return
    end if
    where (u < l)
      l = 1
      u = 0
    end where
    ! The size is computed in floating point, where it cannot wrap around.
    if (element_bits / 8 * product(real(u, c_double) - real(l, c_double) + 1) > 2.0_c_double**62) then
      call refuse(name//'the size of the array overflows', stat, errmsg)
      return
    end if
    bytes = element_bits / 8 * product(u - l + 1)
    status = raw_memory_allocate(or_zero(kind), bytes, or_default(stream), allocation)
    if (status == C_ACC_SUCCESS .and. bytes == 0) allocation = c_loc(nothing)
    call settle(status, stat, errmsg)
  end function

  ! The size of a POINTER or ALLOCATABLE component. Each dimension adds the same to a descriptor.
  integer(c_size_t) function descriptor_bytes(rank) result(bytes)
    integer, intent(in) :: rank
    type :: of_rank_1
      real, pointer :: array(:)
    end type
    type :: of_rank_2
      real, pointer :: array(:, :)
    end type
    integer, parameter :: one = storage_size(of_rank_1(null())), two = storage_size(of_rank_2(null()))
    bytes = (one + (rank - 1) * (two - one)) / 8
    if (rank == 0) bytes = c_sizeof(c_null_ptr) ! a scalar has no bounds, only an address
  end function

  subroutine attach_component(descriptor, rank, is_empty, stream, stat, errmsg)
    type(c_ptr), intent(in) :: descriptor
    integer, intent(in) :: rank
    logical, intent(in) :: is_empty
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call c_acc_attach_descriptor(descriptor, descriptor_bytes(rank), &
                                 merge(C_ACC_ATTACH_EMPTY, 0, is_empty), stream, stat, errmsg)
  end subroutine

  ! Called through a Fortran interface with a pointer or an allocatable, this gets the caller's own
  ! descriptor, where C would get a copy. The compilers put the address of the data first in it.
  type(c_ptr) function address_of_descriptor(descriptor) result(address) bind(C, name='')
    type(c_ptr), intent(in), target :: descriptor
    address = c_loc(descriptor)
  end function

end module
