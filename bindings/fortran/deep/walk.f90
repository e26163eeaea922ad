! Finds all the memory of a derived type. Fortran cannot list a type's components, so a procedure of
! the client's does. Objects wait in a list instead of on the stack, since a chain may be long.
module c_acc_walks
  use c_acc_support
  implicit none
  private
  public :: c_acc_walk, c_acc_member_list, add_member, add_object, has_components, act
  public :: MAP, UNMAP, UPDATE_DEVICE, UPDATE_HOST

  enum, bind(C)
    enumerator :: MAP, UNMAP, UPDATE_DEVICE, UPDATE_HOST
  end enum

  ! These two are as in parts.h.
  type, bind(C) :: part
    type(c_ptr) :: start = c_null_ptr
    integer(c_size_t) :: bytes = 0
  end type

  type, bind(C) :: parts
    type(c_ptr) :: ranges = c_null_ptr, links = c_null_ptr
    integer(c_size_t) :: range_count = 0, link_count = 0
    type(c_ptr) :: seen = c_null_ptr
  end type

  type :: reference
    class(*), pointer :: object => null()
  end type

  type :: object_list
    type(reference), allocatable :: items(:)
    integer(c_size_t) :: count = 0, room = 0
  end type

  type :: c_acc_walk
    private
    type(parts) :: found
    type(part) :: owner ! whose members are being listed
    type(object_list) :: waiting ! whose members are yet to be listed
    type(object_list) :: samples ! one object of each type so far
    integer(c_int) :: status = C_ACC_SUCCESS
  end type

  abstract interface
    subroutine c_acc_member_list(object, walk)
      import
      class(*), intent(in), target :: object
      type(c_acc_walk), intent(inout) :: walk
    end subroutine
  end interface

  interface
    integer(c_int) function raw_add_member(found, owner, member) &
        bind(C, name='c_acc_fortran_add_member')
      import
      type(parts) :: found
      type(part), intent(in) :: owner, member
    end function

    integer(c_int) function raw_note_object(found, object, type_number, is_new) &
        bind(C, name='c_acc_fortran_note_object')
      import
      type(parts) :: found
      type(part), intent(in) :: object
      integer(c_size_t), value :: type_number
      integer(c_int), intent(out) :: is_new
    end function

    integer(c_int) function raw_act(found, action, flags, label, stream) &
        bind(C, name='c_acc_fortran_act')
      import
      type(parts) :: found
      integer(c_int), value :: action, flags
      character(kind=c_char), intent(in) :: label(*)
      type(c_ptr), value :: stream
    end function

    subroutine raw_free_parts(found) bind(C, name='c_acc_fortran_free_parts')
      import
      type(parts) :: found
    end subroutine
  end interface

contains

  ! C_LOC takes nothing polymorphic. All compilers have LOC.
  integer(c_intptr_t) function address_of(object)
    class(*), intent(in), target :: object
    address_of = loc(object)
  end function

  type(part) function part_of(object)
    class(*), intent(in), target :: object
    part_of = part(transfer(address_of(object), c_null_ptr), storage_size(object, c_size_t) / 8)
  end function

  ! False for the usual intrinsic types, so that the client is not called for each element.
  logical function has_components(object)
    class(*), intent(in) :: object
    has_components = .false.
    select type (object)
    type is (integer(c_int8_t))
    type is (integer(c_int16_t))
    type is (integer(c_int32_t))
    type is (integer(c_int64_t))
    type is (real(c_float))
    type is (real(c_double))
    type is (complex(c_float_complex))
    type is (complex(c_double_complex))
    type is (logical)
    class default
      has_components = .true.
    end select
  end function

  ! A member of `count` elements, of which these are the first and the last.
  subroutine add_member(walk, first, last, count)
    type(c_acc_walk), intent(inout) :: walk
    class(*), intent(in), target :: first, last
    integer(c_size_t), intent(in) :: count
    type(part) :: member
    member = part_of(first)
    if (walk%status /= C_ACC_SUCCESS .or. member%bytes == 0) return
    if (address_of(last) - address_of(first) /= (count - 1) * member%bytes) then
      walk%status = C_ACC_ERROR_ARGUMENT
      call c_acc_error_set(walk%status, 'a member points to a strided section')
    else
      member%bytes = count * member%bytes
      walk%status = raw_add_member(walk%found, walk%owner, member)
    end if
  end subroutine

  subroutine append(list, object, status)
    type(object_list), intent(inout) :: list
    class(*), intent(in), target :: object
    integer(c_int), intent(inout) :: status
    type(reference), allocatable :: longer(:)
    integer :: failure
    if (list%count == list%room) then
      allocate (longer(16 + 2 * list%room), stat=failure)
      if (failure /= 0) then
        status = C_ACC_ERROR_OUT_OF_MEMORY
        call c_acc_error_set(status, 'out of host memory')
        return
      end if
      if (list%count > 0) longer(:list%count) = list%items(:list%count)
      list%room = size(longer, kind=c_size_t)
      call move_alloc(longer, list%items)
    end if
    list%count = list%count + 1
    list%items(list%count)%object => object
  end subroutine

  ! Notes an element whose own members are yet to be listed, unless it was noted before. Only the
  ! type tells an object from its sole component, which has the same address and size.
  subroutine add_object(walk, object)
    type(c_acc_walk), intent(inout) :: walk
    class(*), intent(in), target :: object
    integer(c_size_t) :: type_number
    integer(c_int) :: is_new
    if (walk%status /= C_ACC_SUCCESS) return
    do type_number = 1, walk%samples%count
      if (same_type_as(walk%samples%items(type_number)%object, object)) exit
    end do
    if (type_number > walk%samples%count) call append(walk%samples, object, walk%status)
    if (walk%status /= C_ACC_SUCCESS) return
    walk%status = raw_note_object(walk%found, part_of(object), type_number, is_new)
    if (is_new /= 0) call append(walk%waiting, object, walk%status)
  end subroutine

  ! Finishes a walk that has been given its root, and does the action to all that it has found.
  subroutine act(walk, name, action, members, flags, label, stream, stat, errmsg)
    type(c_acc_walk), intent(inout) :: walk
    character(len=*), intent(in) :: name
    integer(c_int), intent(in) :: action
    procedure(c_acc_member_list), optional :: members
    integer(c_int), intent(in), optional :: flags
    character(len=*), intent(in), optional :: label
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    class(*), pointer :: object
    do while (present(members) .and. walk%waiting%count > 0 .and. walk%status == C_ACC_SUCCESS)
      object => walk%waiting%items(walk%waiting%count)%object
      walk%waiting%count = walk%waiting%count - 1
      walk%owner = part_of(object)
      call members(object, walk)
    end do
    if (walk%status == C_ACC_SUCCESS) walk%status = &
      raw_act(walk%found, action, or_zero(flags), or_unlabelled(label), or_default(stream))
    call raw_free_parts(walk%found)
    if (walk%status /= C_ACC_SUCCESS) &
      call c_acc_error_set(walk%status, name//': '//c_acc_error_message())
    call settle(walk%status, stat, errmsg)
  end subroutine

end module
