! dbcsr_suite SEEDS compares c_bsm_dbcsr_multiply with DBCSR's own multiplication on so many random
! products, and converts matrices both ways. The statistics tell whether c_bsm took the products.
program dbcsr_suite
  use, intrinsic :: iso_c_binding
  use, intrinsic :: ieee_arithmetic, only: ieee_value, ieee_quiet_nan
  use c_bsm
  use c_bsm_dbcsr
  use dbcsr_api
  use samples
  use session
  implicit none

  integer, parameter :: types(4) = [dbcsr_type_real_8, dbcsr_type_complex_8, dbcsr_type_real_4, &
                                    dbcsr_type_complex_4]
  character(len=16) :: text
  integer :: seeds, number

  call get_command_argument(1, text)
  read (text, *) seeds
  call start_session()
  do number = 1, seeds
    call check_product(number)
  end do
  call check_nan()
  call check_result_as_operand()
  call c_bsm_init()
  do number = 1, (seeds + 9)/10
    call check_conversion(number)
  end do
  call check_refusals()
  call c_bsm_finalize()
  call stop_session()

contains

  character function one_of(letters)
    character(len=*), intent(in) :: letters
    integer :: at
    at = 1 + below(len(letters))
    one_of = letters(at:at)
  end function

  ! Each limit is absent, or cuts anywhere.
  subroutine draw_limits(sizes, first, last)
    integer, intent(in) :: sizes(:)
    integer, allocatable, intent(out) :: first, last
    integer :: start
    start = 1
    if (below(3) == 0) first = 1 + below(sum(sizes))
    if (allocated(first)) start = first
    if (below(3) == 0) last = start + below(sum(sizes) - start + 1)
  end subroutine

  subroutine make_operand(matrix, operation, rows, columns, symmetry, data_type)
    type(dbcsr_type), intent(inout) :: matrix
    character, intent(in) :: operation, symmetry
    integer, intent(in) :: rows(:), columns(:), data_type
    if (scan(operation, 'Nn') > 0) then
      call make_random(matrix, rows, columns, symmetry, data_type, 60)
    else
      call make_random(matrix, columns, rows, symmetry, data_type, 60)
    end if
  end subroutine

  subroutine check_product(number)
    integer, intent(in) :: number
    type(dbcsr_type), target :: a, other, ours, theirs
    type(dbcsr_type), pointer :: b
    integer, allocatable :: m(:), n(:), k(:), i0, i1, j0, j1, k0, k1
    real(c_double), allocatable :: eps
    complex(c_double), parameter :: alphas(2) = [(1.0_c_double, 0), (-0.5_c_double, 2)]
    complex(c_double), parameter :: betas(4) = [complex(c_double) :: 0, 0, 1, (-2, 1)]
    complex(c_double) :: alpha, beta
    character :: ta, tb, symmetries(3)
    character(len=80) :: what
    integer :: data_type, smallest, i
    integer(c_int64_t) :: our_flops, their_flops
    logical :: retains, is_square, is_limited, may_differ
    real(c_double) :: tolerance

    seed = 7919*number
    data_type = types(1 + mod(number, 4))
    smallest = merge(0, 1, mod(number, 5) == 0)
    is_square = below(3) > 0
    call random_sizes(m, smallest)
    call random_sizes(n, smallest)
    call random_sizes(k, smallest)
    symmetries = 'N'
    if (is_square) then
      n = m
      k = m
      do i = 1, 2
        symmetries(i) = one_of('NNNSSSSAAH')
      end do
      if (mod(number, 2) == 0) symmetries(3) = one_of('NSSA') ! for the real types
    end if
    ta = one_of('NnTtC')
    tb = one_of('NnTtc')
    alpha = alphas(1 + below(2))
    beta = betas(1 + below(4))
    retains = below(4) == 0
    if (below(3) > 0) eps = merge(0.0_c_double, 0.0317_c_double, below(4) == 0)
    is_limited = below(2) == 0
    if (is_limited) call draw_limits(k, k0, k1)
    if (is_limited .and. symmetries(3) == 'N') call draw_limits(m, i0, i1)
    if (is_limited .and. symmetries(3) == 'N') call draw_limits(n, j0, j1)

    call make_operand(a, ta, m, k, symmetries(1), data_type)
    call make_operand(other, tb, k, n, symmetries(2), data_type)
    b => other
    if (below(2) == 0 .and. is_square) b => a
    call make_random(ours, m, n, symmetries(3), data_type, 50*below(3))
    call dbcsr_copy(theirs, ours)

    select case (data_type)
    case (dbcsr_type_complex_8)
      call c_bsm_dbcsr_multiply(ta, tb, alpha, a, b, beta, ours, i0, i1, j0, j1, k0, k1, retains, &
                                eps, our_flops)
      call dbcsr_multiply(ta, tb, alpha, a, b, beta, theirs, i0, i1, j0, j1, k0, k1, retains, eps, &
                          their_flops)
    case (dbcsr_type_complex_4)
      associate (x => cmplx(alpha, kind=c_float), y => cmplx(beta, kind=c_float))
        call c_bsm_dbcsr_multiply(ta, tb, x, a, b, y, ours, i0, i1, j0, j1, k0, k1, retains, eps, &
                                  our_flops)
        call dbcsr_multiply(ta, tb, x, a, b, y, theirs, i0, i1, j0, j1, k0, k1, retains, eps, &
                            their_flops)
      end associate
    case default
      if (data_type == dbcsr_type_real_4 .and. mod(number, 8) < 4) then
        call c_bsm_dbcsr_multiply(ta, tb, real(alpha, c_float), a, b, real(beta, c_float), ours, &
                                  i0, i1, j0, j1, k0, k1, retains, eps, our_flops)
      else
        call c_bsm_dbcsr_multiply(ta, tb, real(alpha), a, b, real(beta), ours, i0, i1, j0, j1, k0, &
                                  k1, retains, eps, our_flops)
      end if
      call dbcsr_multiply(ta, tb, real(alpha), a, b, real(beta), theirs, i0, i1, j0, j1, k0, k1, &
                          retains, eps, their_flops)
    end select

    write (what, '(a, i0, 1x, 2a, 1x, 3a, 3l2)') 'product ', number, ta, tb, symmetries, &
      associated(b, a), retains, is_limited
    tolerance = merge(1e-3_c_double, 0.0_c_double, mod(number, 4) > 1)
    ! Of a symmetric square, c_bsm may compute the other triangle, whose rows have other thresholds.
    may_differ = allocated(eps) .and. associated(b, a) .and. symmetries(3) == 'S'
    if (may_differ) tolerance = tolerance + 2*eps
    call expect_close(ours, theirs, tolerance, .not. may_differ, what)
    ! Without a filter, DBCSR may merge blocks, and so multiply more.
    if (allocated(eps) .and. symmetries(3) == 'N') &
      call expect(our_flops == their_flops, 'the flops of '//what)
    call release_all(a, other, ours, theirs)
  end subroutine

  subroutine release_all(a, b, c, d)
    type(dbcsr_type), intent(inout) :: a, b, c, d
    call dbcsr_release(a)
    call dbcsr_release(b)
    call dbcsr_release(c)
    call dbcsr_release(d)
  end subroutine

  ! DBCSR's filter drops the blocks with a NaN, and c_bsm's would keep them.
  subroutine check_nan()
    type(dbcsr_type) :: a, b, ours, theirs
    real(c_double), parameter :: one = 1, zero = 0, eps = 1e-9_c_double
    integer :: owner
    call make_random(a, [1, 2], [1, 2], 'N', dbcsr_type_real_8, 100)
    call make_random(b, [1, 2], [1, 2], 'N', dbcsr_type_real_8, 100)
    call dbcsr_get_stored_coordinates(a, 1, 1, owner)
    if (owner == rank) call dbcsr_put_block(a, 1, 1, [ieee_value(one, ieee_quiet_nan)])
    call dbcsr_finalize(a)
    call dbcsr_create(ours, template=a)
    call dbcsr_create(theirs, template=a)
    call c_bsm_dbcsr_multiply('N', 'N', one, a, b, zero, ours, filter_eps=eps)
    call dbcsr_multiply('N', 'N', one, a, b, zero, theirs, filter_eps=eps)
    call expect_close(ours, theirs, zero, .true., 'a product with a NaN')
    call release_all(a, b, ours, theirs)
  end subroutine

  ! c_bsm would multiply as if the operands were copied first, and DBCSR does not.
  subroutine check_result_as_operand()
    type(dbcsr_type) :: a, ours, theirs
    real(c_double), parameter :: one = 1, two = 2
    call make_random(a, [1, 2], [1, 2], 'N', dbcsr_type_real_8, 100)
    call make_random(ours, [1, 2], [1, 2], 'N', dbcsr_type_real_8, 100)
    call dbcsr_copy(theirs, ours)
    call c_bsm_dbcsr_multiply('N', 'N', one, a, ours, two, ours)
    call dbcsr_multiply('N', 'N', one, a, theirs, two, theirs)
    call expect_close(ours, theirs, 0.0_c_double, .true., 'a product whose C is its B')
    call dbcsr_release(a)
    call dbcsr_release(ours)
    call dbcsr_release(theirs)
  end subroutine

  ! A matrix comes back as it was, and a general one gets the elements of both its triangles.
  subroutine check_conversion(number)
    integer, intent(in) :: number
    character(len=*), parameter :: letters = 'NNSHAK' ! for a real type and a complex one in turn
    type(dbcsr_type) :: original, returned, full, returned_full
    type(c_bsm_matrix) :: matrix
    integer, allocatable :: sizes(:)
    character :: symmetry
    integer :: data_type
    seed = 104729*number
    data_type = types(1 + mod(number, 4))
    symmetry = letters(1 + mod(number, 6):1 + mod(number, 6))
    call random_sizes(sizes, 1)
    call make_random(original, sizes, sizes, symmetry, data_type, 60)
    call make_random(returned, sizes, sizes, symmetry, data_type, 60)
    call make_random(returned_full, sizes, sizes, 'N', data_type, 60)
    call c_bsm_from_dbcsr(original, matrix)
    call c_bsm_to_dbcsr(matrix, returned)
    call c_bsm_to_dbcsr(matrix, returned_full)
    call c_bsm_destroy(matrix)
    call expect_close(returned, original, 0.0_c_double, .true., 'a returned matrix '//symmetry)
    call dbcsr_desymmetrize(original, full)
    call expect_close(returned_full, full, 0.0_c_double, .true., 'a full matrix '//symmetry)
    call release_all(original, returned, full, returned_full)
  end subroutine

  subroutine check_refusals()
    type(dbcsr_type) :: never_created, small, large, large_before
    type(c_bsm_matrix) :: matrix
    character(len=200) :: message
    integer(c_int) :: status
    call c_bsm_from_dbcsr(never_created, matrix, status, message)
    call expect(status == C_ACC_ERROR_ARGUMENT .and. index(message, 'not created') > 0, message)
    call make_random(small, [2], [2], 'N', dbcsr_type_real_8, 100)
    call make_random(large, [3], [2], 'N', dbcsr_type_real_8, 100)
    call dbcsr_copy(large_before, large)
    call c_bsm_from_dbcsr(small, matrix)
    call c_bsm_to_dbcsr(matrix, large, status, message)
    call expect(status == C_ACC_ERROR_ARGUMENT .and. index(message, '3 x 2') > 0, message)
    call expect_close(large, large_before, 0.0_c_double, .true., 'a refused conversion')
    call c_bsm_destroy(matrix)
    call release_all(never_created, small, large, large_before)
  end subroutine
end program
