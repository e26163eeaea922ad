! Launches with plain arguments.
#include "checks.inc"
module launch_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  type, bind(C) :: line
    real(c_float) :: slope, offset
  end type

  character(len=*), parameter :: text = &
    'typedef struct { float slope, offset; } line;'//achar(10)// &
    'C_ACC_KERNEL void apply(int n, line f, c_acc_int64 more, C_ACC_GLOBAL const float *x,'// &
    '                        C_ACC_GLOBAL float *y) {'// &
    '  const int i = c_acc_global_index(0) + c_acc_global_index(1) * 2;'// &
    '  if (i < n) y[i] = f.slope * x[i] + f.offset + more; }'

contains

  subroutine list_launch_tests()
    RUN(scalars_are_values_and_arrays_are_their_copies)
  end subroutine

  subroutine scalars_are_values_and_arrays_are_their_copies() bind(C)
#ifdef C_DESCRIPTORS
    real(c_float), target :: x(4, 2)
    real(c_float), pointer :: y(:) => null()
    type(c_ptr) :: on_device, on_host
    type(c_acc_kernel) :: kernel
    if (.not. has_compiler()) call skip_for('the backend has no compiler'//c_null_char)
    x = 3
    call c_acc_kernel_create(kernel, text, 'apply')
    call c_acc_memory_allocate(y, [4])
    call c_acc_map(x, C_ACC_MAP_IN)
    call c_acc_launch(kernel, [1, 2], 2, size(y), line(2, 1), 10_c_int64_t, x(:, 2), y)
    on_device = c_loc(y)
    on_host = c_loc(x)
    call c_acc_launch(kernel, 1, [2, 2], 2 + 1, line(1, 0), 0_c_int64_t, on_device, on_host)

    call c_acc_launch(kernel, 1, 2, 4, line(1, 0), 0_c_int64_t, x(1, :), y, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_launch: argument 3: it is a strided section')
    call c_acc_launch(kernel, -1, 2, 4, line(1, 0), 0_c_int64_t, x, y, STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_launch: groups is negative')
    call c_acc_launch(kernel, 1, [1, 1, 1, 1], STATUS)
    REFUSED(C_ACC_ERROR_ARGUMENT, 'c_acc_launch: threads must have 1 to 3 elements')
    call c_acc_unmap(x, C_ACC_MAP_OUT)
    CHECK(all(x(:3, 1) == 17) .and. x(4, 1) == 3 .and. all(x(:, 2) == 3))

    call c_acc_map(x(:, 1))
    call c_acc_launch(kernel, 1, 2, 4, line(1, 0), 0_c_int64_t, x, y, STATUS)
    REFUSED(C_ACC_ERROR_PARTLY_MAPPED, 'c_acc_launch: argument 3: ')
    call c_acc_unmap(x(:, 1))
    call c_acc_memory_free(y)
    call c_acc_kernel_destroy(kernel)
#else
    call skip_for('the compiler passes no C descriptors'//c_null_char)
#endif
  end subroutine

end module
