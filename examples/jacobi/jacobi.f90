! mpirun jacobi N: Jacobi sweeps on a cube of N^3 points, which the ranks share. The field stays on
! the device, and only its halos pass through the host. No call passes `stat`, so an error prints
! its cause and stops the program.
program jacobi
  use, intrinsic :: iso_c_binding, only: c_double
  use, intrinsic :: iso_fortran_env, only: error_unit
  use c_smm
  use mpi_f08
  implicit none

  integer, parameter :: SWEEPS = 50, THREADS = 128
  real(c_double), parameter :: PI = acos(-1.0_c_double)
  real(c_double), allocatable, target :: u(:, :, :), v(:, :, :)
  type(MPI_Comm) :: grid
  type(c_acc_kernel) :: sweep
  type(c_acc_stream) :: stream
  type(c_acc_scope) :: scope
  integer :: edge, rank, ranks(3), n(3), before(3), i
  real(c_double) :: start_norm, decay, wanted, started, seconds

  call MPI_Init()
  call share_cube()
  allocate (u(0:n(1) + 1, 0:n(2) + 1, 0:n(3) + 1), source=0.0_c_double)
  allocate (v, source=u)
  call set_slowest_mode()

  call c_smm_init() ! the ranks of a node spread over its devices
  call c_acc_stream_create(stream)
  call compile()
  call c_acc_memory_pin(u) ! so that the copies of all faces are under way together
  call c_acc_memory_pin(v)
  call c_acc_scope_create(scope)
  call c_acc_scope_map(scope, u, C_ACC_MAP_IN, 'u')
  call c_acc_scope_map(scope, v, C_ACC_MAP_IN, 'v')

  start_norm = norm_of(u)
  started = MPI_Wtime()
  do i = 1, SWEEPS / 2
    call relax(u, v)
    call relax(v, u)
  end do
  decay = norm_of(u) / start_norm
  seconds = MPI_Wtime() - started

  call c_acc_scope_release(scope)
  call c_acc_memory_unpin(u)
  call c_acc_memory_unpin(v)
  call c_acc_kernel_destroy(sweep)
  call c_acc_stream_destroy(stream)
  call c_smm_finalize()
  call MPI_Finalize()

  ! Each sweep shrinks that mode by a known factor.
  wanted = cos(PI / (edge + 1))**SWEEPS
  if (.not. abs(decay / wanted - 1) <= 1e-11_c_double) error stop 'the field is wrong'
  if (rank == 0) print '(a, 2(i0, a), i0, a, f14.12, a, f9.3, a)', 'on ', ranks(1), ' x ', ranks(2), &
    ' x ', ranks(3), ' ranks, the field has decayed to ', decay, ', as it should;', &
    1e3 * seconds / SWEEPS, ' ms a sweep'

contains

  ! Sets this rank's `n` points along each axis, and those that come `before` them.
  subroutine share_cube()
    character(len=16) :: text
    integer :: count, place(3), status
    call MPI_Comm_size(MPI_COMM_WORLD, count)
    ranks = 0
    call MPI_Dims_create(count, 3, ranks)
    call get_command_argument(1, text, status=status)
    edge = 0
    if (status == 0) read (text, '(i16)', iostat=status) edge
    if (status /= 0 .or. edge < max(2, ranks(1)) .or. edge > 10000) then
      write (error_unit, '(a, i0, a)') 'usage: jacobi N, with N from ', max(2, ranks(1)), ' to 10000'
      call MPI_Abort(MPI_COMM_WORLD, 1)
    end if
    call MPI_Cart_create(MPI_COMM_WORLD, 3, ranks, [.false., .false., .false.], .true., grid)
    call MPI_Comm_rank(grid, rank)
    call MPI_Cart_coords(grid, rank, 3, place)
    before = edge * place / ranks
    n = edge * (place + 1) / ranks - before
  end subroutine

  subroutine set_slowest_mode()
    integer :: x, y, z
    do concurrent (x=1:n(1), y=1:n(2), z=1:n(3))
      u(x, y, z) = product(sin(PI * (before + [x, y, z]) / (edge + 1)))
    end do
  end subroutine

  subroutine compile()
    character(len=:), allocatable :: text
    text = ''
    include 'sweep_lines.inc'
    call c_acc_kernel_create(sweep, text, 'sweep')
  end subroutine

  function face(field, axis, at)
    real(c_double), intent(in), target :: field(0:, 0:, 0:)
    integer, intent(in) :: axis, at
    real(c_double), pointer :: face(:, :)
    if (axis == 1) face => field(at, 1:n(2), 1:n(3))
    if (axis == 2) face => field(1:n(1), at, 1:n(3))
    if (axis == 3) face => field(1:n(1), 1:n(2), at)
  end function

  subroutine exchange_halos(field)
    real(c_double), target :: field(0:, 0:, 0:)
    real(c_double), pointer :: inner(:, :), halo(:, :)
    real(c_double), allocatable :: sent(:, :), received(:, :)
    integer :: axis, way, from(2, 3), to(2, 3)
    do axis = 1, 3
      do way = 1, 2 ! downwards, and upwards
        call MPI_Cart_shift(grid, axis - 1, 2 * way - 3, from(way, axis), to(way, axis))
        inner => face(field, axis, merge(1, n(axis), way == 1))
        if (to(way, axis) /= MPI_PROC_NULL) call c_acc_update_host(inner, stream)
      end do
    end do
    call c_acc_stream_synchronize(stream)
    do axis = 1, 3
      do way = 1, 2
        inner => face(field, axis, merge(1, n(axis), way == 1))
        halo => face(field, axis, merge(n(axis) + 1, 0, way == 1))
        sent = inner
        received = halo
        call MPI_Sendrecv(sent, size(sent), MPI_DOUBLE_PRECISION, to(way, axis), 0, &
                          received, size(received), MPI_DOUBLE_PRECISION, from(way, axis), 0, &
                          grid, MPI_STATUS_IGNORE)
        if (from(way, axis) == MPI_PROC_NULL) cycle
        halo = received
        call c_acc_update_device(halo, stream)
      end do
    end do
  end subroutine

  subroutine relax(old, next)
    real(c_double), target :: old(0:, 0:, 0:), next(0:, 0:, 0:)
    call exchange_halos(old)
    call c_acc_launch(sweep, [(n(1) - 1) / THREADS + 1, n(2), n(3)], THREADS, &
                      n(1), n(2), old, next, stream=stream)
  end subroutine

  ! The halos are cleared first, since their points are counted by the neighbours.
  real(c_double) function norm_of(field) result(total)
    real(c_double), target :: field(0:, 0:, 0:)
    real(c_double), pointer :: halo(:, :)
    real(c_double), target :: own
    integer :: axis, at
    call c_acc_stream_synchronize(stream)
    do axis = 1, 3
      do at = 0, n(axis) + 1, n(axis) + 1
        halo => face(field, axis, at)
        halo = 0
        call c_acc_update_device(halo, stream)
      end do
    end do
    call c_smm_dot(field, field, own, stream=stream)
    call MPI_Allreduce(own, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, grid)
    total = sqrt(total)
  end function

end program
