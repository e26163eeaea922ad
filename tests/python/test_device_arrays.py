"""Dense arrays in device memory, and DLPack. These run on every backend."""

import sys
from unittest import mock

import c_acc
import numpy as np
import pytest
from c_acc import Error, Matrix, _dlpack
from samples import SIZES, Foreign, blocky, integers, same


@pytest.fixture
def host_only():
    if c_acc.device().backend != "host":
        pytest.skip("this exchange with NumPy is for the host backend")


def test_blocks_stay_on_the_device(random):
    x = blocky(random)
    blocks = Matrix(x, SIZES).blocks(on_device=True)
    assert all(isinstance(part, c_acc.DeviceArray) for part in blocks)
    same(Matrix.from_blocks(*blocks, row_sizes=SIZES), x)
    with pytest.raises(Error, match="rows is of int64; on the device it must be of int32"):
        Matrix.from_blocks(blocks.offsets, *blocks[1:], row_sizes=SIZES)
    with pytest.raises(Error, match="both be on the host"):
        Matrix.from_blocks(blocks.rows.to_numpy(), *blocks[1:], row_sizes=SIZES)


def test_dense_arrays_stay_on_the_device(random):
    x, y = blocky(random), integers(random, (13, 13))
    a, by_rows = Matrix(x, SIZES), Matrix(y).to_device_array()
    by_columns = a @ by_rows
    assert isinstance(by_columns, c_acc.DeviceArray)
    same(by_columns, x @ y)
    same(a @ by_columns, x @ x @ y)
    same(by_columns @ a, x @ y @ x)
    same(Matrix(by_rows, SIZES), y)
    same(Matrix(by_columns, SIZES), x @ y)


def test_zero_blocks_are_left_out_and_tiny_ones_are_not():
    x = np.diag([np.finfo(float).smallest_subnormal, 0, np.nan])
    a = Matrix(x, 1)
    same(a, x)
    assert a.block_count == 2


@pytest.mark.parametrize("is_old", [False, True])
def test_import_follows_strides_and_calls_the_deleter(host_only, random, is_old):
    x = integers(random, (6, 9))
    for view in x[:], x.T, x[1::2, 2:], x[:0], x.astype(np.int16), x.astype(np.complex64):
        references = sys.getrefcount(view)
        np.testing.assert_array_equal(Matrix(Foreign(view, is_old)).to_numpy(), view)
        assert sys.getrefcount(view) == references


def test_an_array_on_another_device_is_refused():
    class Elsewhere:
        def __dlpack_device__(self):
            return 7, 0

    with pytest.raises(Error, match=r"DLPack device \(7, 0\)"):
        Matrix(Elsewhere())


@pytest.mark.parametrize("is_old", [False, True])
def test_export_shares_memory_until_the_consumer_is_done(host_only, random, is_old):
    x, used = integers(random, (5, 7), np.complex64), c_acc.device().used_bytes()
    array = Matrix(x).to_device_array()
    first, second = np.from_dlpack(Foreign(array, is_old)), np.from_dlpack(array)
    assert first.ctypes.data == second.ctypes.data
    del array, second
    assert c_acc.device().used_bytes() >= used + x.nbytes
    np.testing.assert_array_equal(first, x)
    del first
    assert c_acc.device().used_bytes() == used


@pytest.mark.parametrize("version", [None, (1, 3)])
def test_a_capsule_that_nobody_takes_frees_its_memory(host_only, version):
    used = c_acc.device().used_bytes()
    capsule = Matrix(np.eye(3)).to_device_array().__dlpack__(max_version=version)
    assert ("dltensor_versioned" in repr(capsule)) == bool(version)
    assert c_acc.device().used_bytes() > used
    del capsule
    assert c_acc.device().used_bytes() == used


def test_a_deleter_keeps_the_exception_in_flight(host_only):
    with pytest.raises(ZeroDivisionError):
        print(np.from_dlpack(Matrix(np.eye(3)).to_device_array()), 1 / 0)


def test_export_of_a_copy_on_the_host():
    array = Matrix(np.tri(3)).to_device_array()
    capsule = array.__dlpack__(max_version=(1, 0), dl_device=(_dlpack.CPU, 0), copy=True)
    managed = _dlpack.Versioned.from_address(_dlpack._pointer_in(capsule, b"dltensor_versioned"))
    assert (managed.major, managed.flags) == (1, _dlpack.IS_COPIED)

    class Holder(Foreign):
        def __dlpack_device__(self):
            return _dlpack.CPU, 0

        def __dlpack__(self, **options):
            return self.array

    same(Matrix(Holder(capsule)), np.tri(3))
    with pytest.raises(BufferError):
        array.__dlpack__(dl_device=(7, 0))


@pytest.fixture
def driver(host_only, monkeypatch):
    """Lets the host pose as an AMD GPU, whose driver notes the memory in use at each wait."""
    driver = mock.Mock(**{"hipGetDevice.return_value": 0}, waits=[])
    driver.hipDeviceSynchronize = lambda: driver.waits.append(c_acc.device().used_bytes())
    monkeypatch.setattr(_dlpack, "device_type", lambda device: _dlpack.ROCM)
    monkeypatch.setattr(_dlpack, "_vendor", lambda: driver)
    return driver


def test_a_gpus_array_is_read_in_place(driver, random):
    class OnGpu(Foreign):
        def __dlpack_device__(self):
            return _dlpack.ROCM, 0

    x, y = blocky(random), integers(random, (13, 4))
    same(Matrix(OnGpu(x.T), SIZES), x.T)
    same(Matrix(x) @ OnGpu(y), x @ y)
    same(Matrix(x) @ OnGpu(y[:, 0].copy()), x @ y[:, 0])
    i, j = (OnGpu(index.astype(np.int32)) for index in x.nonzero())
    coo = mock.Mock(shape=x.shape, dtype=x.dtype, data=OnGpu(x[x != 0]), row=i, col=j)
    coo.tocoo.return_value = coo
    same(Matrix(coo), x)
    with pytest.raises(Error, match="must be contiguous"):
        Matrix(OnGpu(x[::2]))
    with pytest.raises(Error, match="of int64; on the device it must be of float64"):
        Matrix(OnGpu(x.astype(np.int64)))


def test_a_gpus_memory_is_freed_only_after_the_consumers_work(driver):
    used = c_acc.device().used_bytes()
    capsule = Matrix(np.eye(3)).to_device_array().__dlpack__(stream=1)
    lent = c_acc.device().used_bytes()
    assert driver.waits == [] and lent > used
    del capsule
    assert driver.waits == [lent] and c_acc.device().used_bytes() == used
