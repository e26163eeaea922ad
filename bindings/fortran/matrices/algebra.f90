! Products and algebra. A matrix is a handle, which no call here changes, so one variable may stand
! for both an operand and the result.
module c_bsm_algebra
  use c_bsm_arguments
  implicit none

  interface c_bsm_trace
    module procedure complex_trace, real_trace
  end interface

  interface c_bsm_dot
    module procedure complex_dot, real_dot
  end interface

contains

  subroutine c_bsm_multiply(a, b, c, alpha, beta, eps, a_operation, b_operation, flags, &
                            workspace_bytes, report, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: a, b, c
    class(*), intent(in), optional :: alpha, beta
    real(c_double), intent(in), optional :: eps
    integer(c_int), intent(in), optional :: a_operation, b_operation, flags
    integer(c_int64_t), intent(in), optional :: workspace_bytes
    type(c_bsm_report), intent(out), optional :: report
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(call_check) :: check
    type(factor), target :: raw_alpha, raw_beta
    type(c_bsm_product) :: raw
    type(c_bsm_report) :: reported
    check = check_of('c_bsm_multiply', c)
    call convert(check, 'alpha', alpha, raw_alpha)
    call convert(check, 'beta', beta, raw_beta)
    raw = c_bsm_product(c_sizeof(raw), a%handle, b%handle, c%handle, or_zero(a_operation), &
                        or_zero(b_operation), raw_alpha%address, raw_beta%address, &
                        or_unfiltered(eps), or_zero(flags))
    if (present(workspace_bytes)) raw%workspace_bytes = workspace_bytes
    if (raw%workspace_bytes < 0) call fail(check, 'workspace_bytes is negative')
    reported%size = c_sizeof(reported)
    if (check%status == C_ACC_SUCCESS) &
      check%status = raw_multiply(raw, reported, or_default(stream))
    if (present(report)) report = reported
    call settle(shared_status(check), stat, errmsg)
  end subroutine

  subroutine c_bsm_copy(from, to, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: from, to
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_copy(from%handle, to%handle, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_bsm_transpose(from, to, operation, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: from, to
    integer(c_int), intent(in), optional :: operation
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    integer(c_int) :: chosen
    chosen = C_BSM_TRANSPOSED
    if (present(operation)) chosen = operation
    call settle(raw_transpose(from%handle, chosen, to%handle, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_bsm_add(a, b, c, alpha, beta, eps, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: a, b, c
    class(*), intent(in), optional :: alpha, beta
    real(c_double), intent(in), optional :: eps
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(call_check) :: check
    type(factor), target :: raw_alpha, raw_beta
    type(c_bsm_sum) :: raw
    check = check_of('c_bsm_add', c)
    call convert(check, 'alpha', alpha, raw_alpha)
    call convert(check, 'beta', beta, raw_beta)
    raw = c_bsm_sum(c_sizeof(raw), a%handle, b%handle, c%handle, raw_alpha%address, &
                    raw_beta%address, or_unfiltered(eps))
    if (check%status == C_ACC_SUCCESS) check%status = raw_add(raw, or_default(stream))
    call settle(shared_status(check), stat, errmsg)
  end subroutine

  subroutine c_bsm_scale(matrix, alpha, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    class(*), intent(in) :: alpha
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(call_check) :: check
    type(factor), target :: raw_alpha
    check = check_of('c_bsm_scale', matrix)
    call convert(check, 'alpha', alpha, raw_alpha)
    if (check%status == C_ACC_SUCCESS) &
      check%status = raw_scale(matrix%handle, raw_alpha%address, or_default(stream))
    call settle(shared_status(check), stat, errmsg)
  end subroutine

  subroutine c_bsm_add_to_diagonal(matrix, alpha, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    class(*), intent(in) :: alpha
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(call_check) :: check
    type(factor), target :: raw_alpha
    check = check_of('c_bsm_add_to_diagonal', matrix)
    call convert(check, 'alpha', alpha, raw_alpha)
    if (check%status == C_ACC_SUCCESS) &
      check%status = raw_add_to_diagonal(matrix%handle, raw_alpha%address, or_default(stream))
    call settle(shared_status(check), stat, errmsg)
  end subroutine

  subroutine c_bsm_filter(matrix, eps, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    real(c_double), intent(in) :: eps
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_filter(matrix%handle, eps, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine complex_trace(matrix, trace, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    complex(c_double_complex), intent(out) :: trace
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(c_bsm_number) :: number
    call settle(raw_trace(matrix%handle, number, or_default(stream)), stat, errmsg)
    trace = cmplx(number%real, number%imaginary, c_double_complex)
  end subroutine

  subroutine real_trace(matrix, trace, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    real(c_double), intent(out) :: trace
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    complex(c_double_complex) :: number
    call complex_trace(matrix, number, stream, stat, errmsg)
    trace = real(number)
  end subroutine

  subroutine complex_dot(a, b, dot, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: a, b
    complex(c_double_complex), intent(out) :: dot
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(c_bsm_number) :: number
    call settle(raw_dot(a%handle, b%handle, number, or_default(stream)), stat, errmsg)
    dot = cmplx(number%real, number%imaginary, c_double_complex)
  end subroutine

  subroutine real_dot(a, b, dot, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: a, b
    real(c_double), intent(out) :: dot
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    complex(c_double_complex) :: number
    call complex_dot(a, b, number, stream, stat, errmsg)
    dot = real(number)
  end subroutine

  subroutine c_bsm_norm(matrix, norm, kind, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    real(c_double), intent(out) :: norm
    integer(c_int), intent(in), optional :: kind
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_norm(matrix%handle, or_zero(kind), norm, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_bsm_occupancy(matrix, occupancy, stream, stat, errmsg)
    type(c_bsm_matrix), intent(in) :: matrix
    real(c_double), intent(out) :: occupancy
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_occupancy(matrix%handle, occupancy, or_default(stream)), stat, errmsg)
  end subroutine

end module
