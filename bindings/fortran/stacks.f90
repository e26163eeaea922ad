! Stacks, blocks and statistics.
module c_smm_stacks
  use c_acc_support, only: C_ACC_SUCCESS, c_acc_stream, c_string, or_default, or_selected, refuse, &
      settle, text_in
  use c_smm_bindings
  use c_smm_numbers
  implicit none

  type :: c_smm_stack
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: entries = c_null_ptr, a = c_null_ptr, b = c_null_ptr, c = c_null_ptr
    complex(c_double_complex) :: alpha = 1 ! is converted to the stack's type
    integer(c_int32_t) :: m = 0, n = 0, k = 0
    integer(c_int) :: type = 0, layout = 0, format = 0
    integer(c_int64_t) :: index_base = 0
    character(len=C_SMM_MAX_PLAN_BYTES) :: plan = ''
    integer(c_int) :: flags = 0
  end type

  type :: c_smm_statistics
    integer(c_int32_t) :: device = 0, m = 0, n = 0, k = 0
    integer(c_int) :: type = 0, layout = 0, format = 0
    logical :: is_tuned = .false.
    integer(c_int) :: flags = 0
    integer(c_int64_t) :: stacks = 0, entries = 0
    real(c_double) :: flops = 0
    character(len=C_SMM_MAX_PLAN_BYTES) :: plan = ''
  end type

  ! A stack as C takes it, with the storage that its pointers refer to.
  type :: translation
    type(raw_stack) :: stack
    type(number) :: alpha
    character(len=FAULT_LENGTH) :: alpha_fault
    character(len=C_SMM_MAX_PLAN_BYTES + 1) :: plan
  end type

contains

  subroutine c_smm_init(stat, errmsg)
    include 'status.inc'
    call settle(raw_init(), stat, errmsg)
  end subroutine

  subroutine c_smm_finalize(stat, errmsg)
    include 'status.inc'
    call settle(raw_finalize(), stat, errmsg)
  end subroutine

  subroutine translate(stack, raw)
    type(c_smm_stack), intent(in) :: stack
    type(translation), intent(out), target :: raw
    call convert_number(stack%alpha, stack%type, 'stack%type is', raw%alpha, raw%alpha_fault)
    raw%stack = raw_stack(c_sizeof(raw%stack), stack%count, stack%entries, stack%a, stack%b, &
                          stack%c, raw%alpha%address, stack%m, stack%n, stack%k, stack%type, &
                          stack%layout, stack%format, stack%index_base, flags=stack%flags)
    if (stack%plan /= '') then
      raw%plan = c_string(stack%plan)
      raw%stack%plan = c_loc(raw%plan)
    end if
  end subroutine

  subroutine c_smm_multiply(stack, stream, stat, errmsg)
    type(c_smm_stack), intent(in) :: stack
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    type(translation), target :: raw
    call translate(stack, raw)
    if (raw%alpha_fault /= '') then
      call refuse('c_smm_multiply: stack%alpha '//raw%alpha_fault, stat, errmsg)
    else
      call settle(raw_multiply(raw%stack, or_default(stream)), stat, errmsg)
    end if
  end subroutine

  subroutine c_smm_prepare(stack, plan, device, stat, errmsg)
    type(c_smm_stack), intent(in) :: stack
    character(len=*), intent(out), optional :: plan
    integer(c_int), intent(in), optional :: device
    include 'status.inc'
    type(translation), target :: raw
    character(kind=c_char) :: chosen(C_SMM_MAX_PLAN_BYTES)
    call translate(stack, raw)
    chosen(1) = c_null_char
    call settle(raw_prepare(raw%stack, or_selected(device), chosen), stat, errmsg)
    if (present(plan)) plan = text_in(chosen)
  end subroutine

  type(c_smm_blocks) function sized(blocks)
    type(c_smm_blocks), intent(in) :: blocks
    sized = blocks
    sized%size = c_sizeof(blocks)
  end function

  subroutine c_smm_transpose(blocks, stream, stat, errmsg)
    type(c_smm_blocks), intent(in) :: blocks
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_transpose(sized(blocks), or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_smm_norms(blocks, type, norms, stream, stat, errmsg)
    type(c_smm_blocks), intent(in) :: blocks
    integer(c_int), intent(in) :: type
    type(c_ptr), intent(in) :: norms
    type(c_acc_stream), intent(in), optional :: stream
    include 'status.inc'
    call settle(raw_norms(sized(blocks), type, norms, or_default(stream)), stat, errmsg)
  end subroutine

  subroutine c_smm_statistics_count(count, stat, errmsg)
    integer(c_int), intent(out) :: count
    include 'status.inc'
    call settle(raw_statistics_count(count), stat, errmsg)
  end subroutine

  subroutine c_smm_statistics_query(index, statistics, stat, errmsg)
    integer(c_int), intent(in) :: index
    type(c_smm_statistics), intent(out) :: statistics
    include 'status.inc'
    type(raw_statistics) :: raw
    integer(c_int) :: status
    raw%size = c_sizeof(raw)
    status = raw_statistics_query(index, raw)
    call settle(status, stat, errmsg)
    if (status /= C_ACC_SUCCESS) return
    statistics = c_smm_statistics(raw%device, raw%m, raw%n, raw%k, raw%type, raw%layout, &
        raw%format, raw%is_tuned /= 0, int(raw%flags, c_int), raw%stacks, raw%entries, &
        raw%flops, text_in(raw%plan))
  end subroutine

end module
