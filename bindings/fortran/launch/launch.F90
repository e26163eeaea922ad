! A launch with plain arguments. It is written in C, since a compiler may be able to pass an
! argument of any type and rank without being able to receive one.
module c_acc_plain_launch
  use c_acc_support
  implicit none
  private

#ifdef C_DESCRIPTORS
  public :: c_acc_launch

  interface
    subroutine c_acc_launch(kernel, groups, threads, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, &
                            a12, a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, &
                            a26, a27, a28, a29, a30, a31, a32, stream, stat, errmsg) &
        bind(C, name='c_acc_fortran_launch')
      import
      type(c_acc_kernel), intent(in) :: kernel
      integer(c_int), intent(in) :: groups(..), threads(..)
      type(*), dimension(..), target, optional :: a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, &
        a12, a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, &
        a30, a31, a32
      type(c_acc_stream), intent(in), optional :: stream
      include 'status.inc'
    end subroutine
  end interface

contains

  subroutine stop_with(status) bind(C, name='c_acc_fortran_stop')
    integer(c_int), value :: status
    call settle(status)
  end subroutine
#endif

end module
