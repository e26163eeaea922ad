! Scopes. arrays/ has the forms that take arrays.
module c_acc_scopes
  use c_acc_support
  implicit none

  abstract interface
    subroutine c_acc_destructor(object) bind(C)
      import
      type(c_ptr), value :: object
    end subroutine
  end interface

  interface c_acc_scope_map
    module procedure scope_map_at
  end interface

  interface c_acc_scope_own_memory
    module procedure scope_own_memory_at
  end interface

contains

  subroutine c_acc_scope_create(scope, label, stat, errmsg)
    type(c_acc_scope), intent(out) :: scope
    character(len=*), intent(in), optional :: label
    include 'status.inc'
    call settle(raw_scope_create(or_unlabelled(label), scope%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_scope_release(scope, stat, errmsg)
    type(c_acc_scope), intent(inout) :: scope
    include 'status.inc'
    call settle(raw_scope_release(scope%handle), stat, errmsg)
    scope%handle = c_null_ptr
  end subroutine

  subroutine scope_map_at(scope, host, bytes, flags, label, stream, stat, errmsg)
    type(c_acc_scope), intent(in) :: scope
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    integer(c_int), intent(in), optional :: flags
    character(len=*), intent(in), optional :: label
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(c_ptr) :: address
    call settle(raw_scope_map(scope%handle, host, bytes, or_zero(flags), or_unlabelled(label), &
                or_default(stream), address), stat, errmsg)
  end subroutine

  subroutine scope_own_memory_at(scope, pointer, stat, errmsg)
    type(c_acc_scope), intent(in) :: scope
    type(c_ptr), intent(in) :: pointer
    include 'status.inc'
    call settle(raw_scope_own_memory(scope%handle, pointer), stat, errmsg)
  end subroutine

  subroutine c_acc_scope_own_stream(scope, stream, stat, errmsg)
    type(c_acc_scope), intent(in) :: scope
    type(c_acc_stream), intent(in) :: stream
    include 'status.inc'
    call settle(raw_scope_own_stream(scope%handle, stream%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_scope_own_event(scope, event, stat, errmsg)
    type(c_acc_scope), intent(in) :: scope
    type(c_acc_event), intent(in) :: event
    include 'status.inc'
    call settle(raw_scope_own_event(scope%handle, event%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_scope_own_kernel(scope, kernel, stat, errmsg)
    type(c_acc_scope), intent(in) :: scope
    type(c_acc_kernel), intent(in) :: kernel
    include 'status.inc'
    call settle(raw_scope_own_kernel(scope%handle, kernel%handle), stat, errmsg)
  end subroutine

  subroutine c_acc_scope_own_graph(scope, graph, stat, errmsg)
    type(c_acc_scope), intent(in) :: scope
    type(c_acc_graph), intent(in) :: graph
    include 'status.inc'
    call settle(raw_scope_own_graph(scope%handle, graph%handle), stat, errmsg)
  end subroutine

  ! Trailing blanks are no part of a key.
  subroutine c_acc_scope_put(scope, key, object, destroy, stat, errmsg)
    type(c_acc_scope), intent(in) :: scope
    character(len=*), intent(in) :: key
    type(c_ptr), intent(in) :: object
    procedure(c_acc_destructor), optional :: destroy
    include 'status.inc'
    character(len=len_trim(key) + 1), target :: c_key
    type(c_funptr) :: destructor
    destructor = c_null_funptr
    if (present(destroy)) destructor = c_funloc(destroy)
    c_key = c_string(key)
    call settle(raw_scope_put(scope%handle, c_loc(c_key), len_trim(key, c_size_t), object, &
                destructor), stat, errmsg)
  end subroutine

  subroutine c_acc_scope_get(scope, key, object, stat, errmsg)
    type(c_acc_scope), intent(in) :: scope
    character(len=*), intent(in) :: key
    type(c_ptr), intent(out) :: object
    include 'status.inc'
    character(len=len_trim(key) + 1), target :: c_key
    object = c_null_ptr
    c_key = c_string(key)
    call settle(raw_scope_get(scope%handle, c_loc(c_key), len_trim(key, c_size_t), object), &
                stat, errmsg)
  end subroutine

end module
