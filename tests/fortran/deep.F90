! Deep copies of nested and polymorphic types.
#include "checks.inc"
module deep_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  type :: shape_base
    integer :: id = 0
  contains
    procedure :: number
  end type

  type, extends(shape_base) :: polygon
    real(c_double), allocatable :: corners(:, :)
  end type

  type :: layer
    class(shape_base), allocatable :: shapes(:)
    real(c_double), pointer :: view(:) => null() ! into the weights
  end type

  type :: drawing
    real(c_double), pointer :: weights(:) => null()
    type(layer) :: top
    type(layer), allocatable :: layers(:, :)
    class(shape_base), pointer :: chosen => null()
  end type

  type :: link
    type(link), pointer :: next => null()
    integer :: value = 0
  end type

  type :: wrapper
    type(polygon) :: only
  end type

contains

  subroutine list_deep_tests()
    RUN(a_polymorphic_object_is_mapped_with_its_dynamic_size)
    RUN(all_levels_are_copied_both_ways)
    RUN(a_sole_component_is_an_object_of_its_own)
    RUN(a_long_ring_is_followed_once)
    RUN(mistakes_with_members_are_named_and_map_nothing)
  end subroutine

  integer function number(self)
    class(shape_base), intent(in) :: self
    number = self%id
  end function

  subroutine members(object, walk)
    class(*), intent(in), target :: object
    type(c_acc_walk), intent(inout) :: walk
    select type (object)
    type is (drawing)
      call c_acc_member(walk, object%top)
      if (allocated(object%layers)) call c_acc_member(walk, object%layers)
      if (associated(object%weights)) call c_acc_member(walk, object%weights)
      if (associated(object%chosen)) call c_acc_member(walk, object%chosen)
    type is (layer)
      if (allocated(object%shapes)) call c_acc_member(walk, object%shapes)
      if (associated(object%view)) call c_acc_member(walk, object%view)
    class is (polygon)
      if (allocated(object%corners)) call c_acc_member(walk, object%corners)
    type is (wrapper)
      call c_acc_member(walk, object%only)
    type is (link)
      call c_acc_member(walk, object%next)
    end select
  end subroutine

  subroutine a_polymorphic_object_is_mapped_with_its_dynamic_size() bind(C)
    class(shape_base), allocatable, target :: one
    type(c_acc_mapping_info) :: info
    allocate (polygon :: one)
    call c_acc_deep_map(one, label='one')
    call c_acc_mapping_query(c_null_ptr, info)
    CHECK(info%bytes == storage_size(polygon()) / 8 .and. info%label == 'one')
    call c_acc_deep_unmap(one)
    CHECK(mapping_count() == 0)
  end subroutine

  ! Whether the copy of the bytes at `owner` holds the address of the copy of `member`.
  logical function leads_to(owner, bytes, member)
    type(c_ptr), intent(in) :: owner, member
    integer(c_size_t), intent(in) :: bytes
    integer(c_intptr_t), target :: words(bytes / 8)
    call c_acc_copy_to_host(c_loc(words), c_acc_device_address(owner, bytes), bytes)
    leads_to = any(words == transfer(c_acc_device_address(member, 1_c_size_t), words(1)))
  end function

  subroutine all_levels_are_copied_both_ways() bind(C)
    type(drawing), target :: whole
    type(polygon), pointer :: last
    allocate (whole%weights(6), source=1.0_c_double)
    allocate (whole%layers(2, 2), whole%top%shapes(3))
    allocate (polygon :: whole%layers(2, 2)%shapes(2))
    whole%top%view => whole%weights(3:5)
    whole%chosen => whole%layers(2, 2)%shapes(2)
    select type (chosen => whole%chosen)
    type is (polygon)
      last => chosen
    end select
    allocate (last%corners(0:1, 3), source=2.0_c_double)

    call c_acc_deep_map(whole, members)
    CHECK(mapping_count() == 6)
    if (.not. is_opencl()) then
      CHECK(leads_to(c_loc(last%id), storage_size(last, c_size_t) / 8, c_loc(last%corners)))
      CHECK(leads_to(c_loc(whole), storage_size(whole, c_size_t) / 8, c_loc(last%id)))
      CHECK(leads_to(c_loc(whole), storage_size(whole, c_size_t) / 8, c_loc(whole%top%view)))
    end if
    call c_smm_scale(3, last%corners)
    call c_acc_deep_update_host(whole, members)
    CHECK(all(last%corners == 6) .and. lbound(last%corners, 1) == 0)

    last%id = 7
    whole%weights = 4
    call c_acc_deep_update_device(whole, members)
    last%id = 0
    whole%weights = 0
    call c_acc_deep_unmap(whole, members, C_ACC_MAP_OUT)
    CHECK(whole%chosen%number() == 7 .and. all(whole%top%view == 4) .and. all(last%corners == 6))
    CHECK(associated(whole%top%view, whole%weights(3:5)))
    CHECK(mapping_count() == 0)
    deallocate (whole%weights)
  end subroutine

  subroutine a_sole_component_is_an_object_of_its_own() bind(C)
    type(wrapper), target :: whole
    allocate (whole%only%corners(2, 3))
    call c_acc_deep_map(whole, members)
    CHECK(c_acc_mapped(whole%only%corners))
    call c_acc_deep_unmap(whole, members)
    CHECK(mapping_count() == 0)
  end subroutine

  subroutine a_long_ring_is_followed_once() bind(C)
    type(link), allocatable, target :: ring(:)
    integer :: i
    allocate (ring(300))
    do i = 1, size(ring)
      ring(i) = link(ring(mod(i, size(ring)) + 1), i)
    end do
    call c_acc_deep_map(ring(5), members)
    CHECK(mapping_count() == size(ring))
    ring%value = 0
    call c_acc_deep_unmap(ring(5), members, C_ACC_MAP_OUT)
    CHECK(all(ring%value == [(i, i=1, size(ring))]) .and. associated(ring(300)%next, ring(1)))
  end subroutine

  subroutine stranger(object, walk)
    class(*), intent(in), target :: object
    type(c_acc_walk), intent(inout) :: walk
    integer, target, save :: elsewhere(2) = 0
    if (storage_size(object) > 0) call c_acc_member(walk, elsewhere)
  end subroutine

  subroutine mistakes_with_members_are_named_and_map_nothing() bind(C)
    type(drawing), target :: whole
    real(c_double), target :: weights(6), others(2)
    weights = 0
    call c_acc_deep_map(whole, stranger, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_deep_map: a member is not a whole, contiguous component')
    whole%weights => weights(::2)
    call c_acc_deep_map(whole, members, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'a member points to a strided section')
    whole%weights => weights
    call c_acc_map(weights(5:))
    call c_acc_deep_map(whole, members, STATUS)
    REFUSED(C_ACC_ERROR_PARTLY_MAPPED, 'only partly within')
    call c_acc_unmap(weights(5:))
    call c_acc_deep_update_host(whole, members, STATUS)
    REFUSED(C_ACC_ERROR_NOT_MAPPED, 'c_acc_deep_update_host: the object is not mapped')
    CHECK(mapping_count() == 0)

    call c_acc_deep_map(whole, members)
    whole%weights => others
    call c_acc_deep_unmap(whole, members, C_ACC_MAP_OUT, STATUS)
    REFUSED(C_ACC_ERROR_STALE, 'a member was allocated or pointed elsewhere')
    CHECK(size(whole%weights) == 2)
    whole%weights => weights
    call c_acc_deep_unmap(whole, members)
  end subroutine

end module
