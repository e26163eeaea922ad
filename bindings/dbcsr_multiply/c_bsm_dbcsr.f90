! c_bsm for a program that keeps its matrices in DBCSR. docs/cp2k.md describes it.
module c_bsm_dbcsr
  use, intrinsic :: iso_c_binding
  use c_acc_support, only: settle
  use c_bsm, only: c_bsm_matrix, C_SMM_DOUBLE, C_SMM_FLOAT, C_SMM_COMPLEX_DOUBLE, &
    C_SMM_COMPLEX_FLOAT
  use c_bsm_dbcsr_access, only: arguments_type
  use dbcsr_api, only: dbcsr_type
  implicit none
  private
  public :: c_bsm_dbcsr_multiply, c_bsm_from_dbcsr, c_bsm_to_dbcsr

  ! It has the arguments and the meaning of dbcsr_multiply, and needs no c_bsm_init.
  interface c_bsm_dbcsr_multiply
    module procedure multiply_double, multiply_float, multiply_complex_double, &
      multiply_complex_float
  end interface

  interface
    integer(c_int64_t) function relay(given) bind(C, name='c_bsm_dbcsr_relay')
      import
      type(arguments_type), intent(in) :: given
    end function

    integer(c_int) function raw_from_dbcsr(source, handle) bind(C, name='c_bsm_dbcsr_import')
      import
      type(c_ptr), value :: source
      type(c_ptr), intent(out) :: handle
    end function

    integer(c_int) function raw_to_dbcsr(handle, destination) bind(C, name='c_bsm_dbcsr_export')
      import
      type(c_ptr), value :: handle, destination
    end function
  end interface

contains

  type(c_ptr) function address_of(limit)
    integer, intent(in), optional, target :: limit
    address_of = c_null_ptr
    if (present(limit)) address_of = c_loc(limit)
  end function

  subroutine multiply_double(transa, transb, alpha, matrix_a, matrix_b, beta, matrix_c, &
    first_row, last_row, first_column, last_column, first_k, last_k, retain_sparsity, &
    filter_eps, flop)
    real(c_double), intent(in) :: alpha, beta
    integer(c_int32_t), parameter :: scalar_type = C_SMM_DOUBLE
    include 'multiply.inc'
  end subroutine

  subroutine multiply_float(transa, transb, alpha, matrix_a, matrix_b, beta, matrix_c, &
    first_row, last_row, first_column, last_column, first_k, last_k, retain_sparsity, &
    filter_eps, flop)
    real(c_float), intent(in) :: alpha, beta
    integer(c_int32_t), parameter :: scalar_type = C_SMM_FLOAT
    include 'multiply.inc'
  end subroutine

  subroutine multiply_complex_double(transa, transb, alpha, matrix_a, matrix_b, beta, matrix_c, &
    first_row, last_row, first_column, last_column, first_k, last_k, retain_sparsity, &
    filter_eps, flop)
    complex(c_double_complex), intent(in) :: alpha, beta
    integer(c_int32_t), parameter :: scalar_type = C_SMM_COMPLEX_DOUBLE
    include 'multiply.inc'
  end subroutine

  subroutine multiply_complex_float(transa, transb, alpha, matrix_a, matrix_b, beta, matrix_c, &
    first_row, last_row, first_column, last_column, first_k, last_k, retain_sparsity, &
    filter_eps, flop)
    complex(c_float_complex), intent(in) :: alpha, beta
    integer(c_int32_t), parameter :: scalar_type = C_SMM_COMPLEX_FLOAT
    include 'multiply.inc'
  end subroutine

  ! Makes a matrix on the selected device, with the elements and block sizes of `source`. It is
  ! general if that is antisymmetric or anti-Hermitian, and distributed if that has several ranks.
  subroutine c_bsm_from_dbcsr(source, matrix, stat, errmsg)
    type(dbcsr_type), intent(in), target :: source
    type(c_bsm_matrix), intent(out) :: matrix
    include 'status.inc'
    call settle(raw_from_dbcsr(c_loc(source), matrix%handle), stat, errmsg)
  end subroutine

  ! Replaces the blocks of `destination` by the elements of `matrix`. It keeps its distribution, and
  ! also its type, block sizes and symmetry, to which the elements are converted as by c_bsm_copy.
  subroutine c_bsm_to_dbcsr(matrix, destination, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    type(dbcsr_type), intent(inout), target :: destination
    include 'status.inc'
    call settle(raw_to_dbcsr(matrix%handle, c_loc(destination)), stat, errmsg)
  end subroutine
end module
