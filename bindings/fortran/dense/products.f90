! The parts of the dense products that do not depend on an array's type and rank.
module c_smm_products
  use c_smm_arguments
  implicit none
  private
  public :: gemm, gemm_batched, gemm_grouped

contains

  subroutine read_operation(job, name, letters, operation)
    type(request), intent(inout) :: job
    character(len=*), intent(in) :: name, letters
    integer(c_int), intent(out) :: operation
    character :: letter
    letter = letters
    operation = (index('NnTtCc', letter) + 1) / 2 - 1
    if (operation < 0) call fail(job, name//" is '"//letter//"'; use 'N', 'T' or 'C'")
  end subroutine

  ! A section is used in place, so unlike in BLAS its leading dimension is that of the whole array.
  subroutine read_matrix(job, name, matrix, address, leading)
    type(request), intent(inout) :: job
    character, intent(in) :: name
    type(operand), intent(in) :: matrix
    type(c_ptr), intent(out) :: address
    integer(c_int64_t), intent(in), optional :: leading
    character(len=120) :: cause
    address = on_device(job, matrix%first)
    if (matrix%increment == 1) return
    if (matrix%leading == 0 .or. .not. present(leading)) then
      call fail(job, name//' is a strided section; pass a contiguous one')
    else if (leading /= matrix%leading) then
      write (cause, '(3a, i0, 3a, i0, a)') 'ld', name, ' is ', leading, &
        ', but the columns of the section ', name, ' lie ', matrix%leading, ' elements apart'
      call fail(job, trim(cause))
    end if
  end subroutine

  ! The arguments that one product and a batch share. The batch points into `factors`.
  subroutine read_product(job, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, &
                          factors, batch)
    type(request), intent(inout) :: job
    character(len=*), intent(in) :: transa, transb
    class(*), intent(in) :: m, n, k, alpha, lda, ldb, beta, ldc
    type(operand), intent(in) :: a, b, c
    type(number), intent(out), target :: factors(2)
    type(c_smm_batch), intent(out) :: batch
    batch%size = c_sizeof(batch)
    batch%type = job%type
    call read_operation(job, 'transa', transa, batch%transa)
    call read_operation(job, 'transb', transb, batch%transb)
    call read_integer(job, 'm', m, batch%m)
    call read_integer(job, 'n', n, batch%n)
    call read_integer(job, 'k', k, batch%k)
    call read_integer(job, 'lda', lda, batch%lda)
    call read_integer(job, 'ldb', ldb, batch%ldb)
    call read_integer(job, 'ldc', ldc, batch%ldc)
    call read_number(job, 'alpha', alpha, factors(1))
    call read_number(job, 'beta', beta, factors(2))
    batch%alpha = factors(1)%address
    batch%beta = factors(2)%address
    call read_matrix(job, 'a', a, batch%a, batch%lda)
    call read_matrix(job, 'b', b, batch%b, batch%ldb)
    call read_matrix(job, 'c', c, batch%c, batch%ldc)
  end subroutine

  subroutine gemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, stream, stat, errmsg)
    character(len=*), intent(in) :: transa, transb
    class(*), intent(in) :: m, n, k, alpha, lda, ldb, beta, ldc
    type(operand), intent(in) :: a, b, c
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(request) :: job
    type(c_smm_batch) :: one
    type(number), target :: factors(2)
    job = request('c_smm_gemm', c%type, or_default(stream))
    call read_product(job, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, &
                      factors, one)
    if (is_sound(job)) job%status = raw_gemm(one%type, one%transa, one%transb, one%m, one%n, &
        one%k, one%alpha, one%a, one%lda, one%b, one%ldb, one%beta, one%c, one%ldc, job%stream)
    call settle(job%status, stat, errmsg)
  end subroutine

  subroutine gemm_batched(transa, transb, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, &
                          c, ldc, stride_c, count, stream, stat, errmsg)
    character(len=*), intent(in) :: transa, transb
    class(*), intent(in) :: m, n, k, alpha, lda, stride_a, ldb, stride_b, beta, ldc, stride_c, count
    type(operand), intent(in) :: a, b, c
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(request) :: job
    type(c_smm_batch) :: batch
    type(number), target :: factors(2)
    job = request('c_smm_gemm_batched', c%type, or_default(stream))
    call read_product(job, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, &
                      factors, batch)
    call read_integer(job, 'stride_a', stride_a, batch%stride_a)
    call read_integer(job, 'stride_b', stride_b, batch%stride_b)
    call read_integer(job, 'stride_c', stride_c, batch%stride_c)
    call read_integer(job, 'count', count, batch%count)
    if (is_sound(job)) job%status = raw_gemm_batched(batch, job%stream)
    call settle(job%status, stat, errmsg)
  end subroutine

  subroutine gemm_grouped(transa, transb, count, members, alpha, a, b, beta, c, index_base, &
                          stream, stat, errmsg)
    character(len=*), intent(in) :: transa, transb
    integer(c_int64_t), intent(in) :: count
    type(c_smm_member), intent(in), target :: members(count)
    class(*), intent(in) :: alpha, beta
    type(operand), intent(in) :: a, b, c
    integer(c_int), intent(in), optional :: index_base
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(request) :: job
    type(c_smm_group) :: group
    type(number), target :: factors(2)
    job = request('c_smm_gemm_grouped', c%type, or_default(stream))
    call read_number(job, 'alpha', alpha, factors(1))
    call read_number(job, 'beta', beta, factors(2))
    group = c_smm_group(c_sizeof(group), job%type, count=count, alpha=factors(1)%address, &
                        beta=factors(2)%address, index_base=1)
    if (count > 0) group%members = c_loc(members)
    if (present(index_base)) group%index_base = index_base
    call read_operation(job, 'transa', transa, group%transa)
    call read_operation(job, 'transb', transb, group%transb)
    call read_matrix(job, 'a', a, group%a)
    call read_matrix(job, 'b', b, group%b)
    call read_matrix(job, 'c', c, group%c)
    if (is_sound(job)) job%status = raw_gemm_grouped(group, job%stream)
    call settle(job%status, stat, errmsg)
  end subroutine

end module
