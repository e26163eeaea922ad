"""Dense arrays, on the host or on a device, as they go into and come out of the C library."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Union

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _abi, _dlpack
from ._library import Error, Owner, call, stream_of


def _packed_strides(shape: tuple[int, ...], itemsize: int, is_fortran: bool) -> tuple[int, ...]:
    return tuple(
        itemsize * math.prod(shape[:axis] if is_fortran else shape[axis + 1 :])
        for axis in range(len(shape))
    )


class DeviceArray:
    """A result in device memory, with a `shape` and a `dtype`.

    `cupy.from_dlpack` and `torch.from_dlpack` share its memory, and so does `numpy.from_dlpack` on
    the host backend. The memory is no matrix's, so they may change it. It lives until the last of
    them is gone.
    """

    def __init__(
        self, shape: tuple[int, ...], dtype: DTypeLike, device: int, is_fortran: bool = False
    ) -> None:
        self.shape = shape
        self.dtype: np.dtype[Any] = np.dtype(dtype)
        self.strides = _packed_strides(shape, self.dtype.itemsize, is_fortran)
        self.nbytes = math.prod(shape) * self.dtype.itemsize
        self._device, self._is_fortran, self._stream = device, is_fortran, stream_of(device)
        self._memory = Owner("c_acc_memory_free", self._stream)
        self._foreign_work: _dlpack.ForeignWork | None = None
        kind, size = _abi.C_ACC_MEMORY_DEVICE, max(self.nbytes, 1)
        call("c_acc_memory_allocate", kind, size, self._stream, self._memory.pointer)

    def __repr__(self) -> str:
        return f"<c_acc.DeviceArray {self.shape} of {self.dtype} on device {self._device}>"

    def to_numpy(self) -> NDArray[Any]:
        """Copies the array to the host."""
        self._await_consumers()
        result = np.empty(self.shape, self.dtype, order="F" if self._is_fortran else "C")
        call("c_acc_copy_to_host", address_of(result), address_of(self), self.nbytes, self._stream)
        return result

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceArray reaches NumPy only as a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _dlpack.device_type(self._device), self._device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Exports the array as the array API standard describes. It is complete on return."""
        is_versioned = max_version is not None and max_version[0] >= _dlpack.VERSION[0]
        place, host = self.__dlpack_device__(), (_dlpack.CPU, 0)
        if dl_device is not None and tuple(dl_device) != place:
            if tuple(dl_device) != host or copy is False:
                raise BufferError(f"an array on DLPack device {place} cannot move to {dl_device}")
            moved = self.to_numpy()
            return _dlpack.lend(moved, address_of(moved), host, is_versioned, _dlpack.IS_COPIED)
        if place[0] not in (_dlpack.CPU, _dlpack.CUDA, _dlpack.ROCM):
            raise BufferError("only the backends cuda, hip and host share memory; use to_numpy()")
        lent = self._copy() if copy else self
        if place[0] != _dlpack.CPU and lent._foreign_work is None:
            lent._foreign_work = _dlpack.ForeignWork(lent._memory, self._device)
        if stream != _dlpack.NO_SYNCHRONIZATION:
            call("c_acc_stream_synchronize", self._stream)
        flags = _dlpack.IS_COPIED if copy else 0
        return _dlpack.lend(lent, address_of(lent), place, is_versioned, flags)

    def _await_consumers(self) -> None:
        """Those who share the memory may be changing it."""
        if self._foreign_work is not None:
            self._foreign_work.wait()

    def _copy(self) -> DeviceArray:
        self._await_consumers()
        copy = DeviceArray(self.shape, self.dtype, self._device, self._is_fortran)
        call("c_acc_copy_on_device", address_of(copy), address_of(self), self.nbytes, self._stream)
        return copy


@dataclass
class Borrowed:
    """Device memory that stays valid while its owner, a capsule or another array, lives."""

    owner: Any
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[Any]


Array = Union[NDArray[Any], DeviceArray, Borrowed]


def address_of(array: Array) -> int:
    if isinstance(array, DeviceArray):
        return array._memory.pointer.value or 0
    return array.address if isinstance(array, Borrowed) else array.ctypes.data


def memory_of(array: Array) -> int:
    return _abi.Memory.HOST if isinstance(array, np.ndarray) else _abi.Memory.DEVICE


def empty(
    shape: tuple[int, ...], dtype: DTypeLike, device: int | None, is_fortran: bool = False
) -> Any:
    """Makes a DeviceArray, or without a device an array of NumPy."""
    if device is None:
        return np.empty(shape, dtype, order="F" if is_fortran else "C")
    return DeviceArray(shape, dtype, device, is_fortran)


def is_packed(array: Array, is_fortran: bool = False) -> bool:
    packed = _packed_strides(array.shape, array.dtype.itemsize, is_fortran)
    return not all(array.shape) or all(
        extent == 1 or stride == wanted
        for extent, stride, wanted in zip(array.shape, array.strides, packed)
    )


def transposed(array: Array) -> Array:
    if isinstance(array, np.ndarray):
        return array.T
    return Borrowed(array, address_of(array), array.shape[::-1], array.strides[::-1], array.dtype)


def _place_of(array: Any) -> tuple[int, int] | None:
    """Where an array lies by DLPack, if it is not one that NumPy should convert."""
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    kind, index = array.__dlpack_device__()
    return _dlpack.CUDA if kind == _dlpack.CUDA_MANAGED else int(kind), int(index or 0)


def device_holding(array: Any) -> int | None:
    """The index of the GPU in whose memory the array lies, if any."""
    place = _place_of(array)
    return place[1] if place and place[0] in (_dlpack.CUDA, _dlpack.ROCM) else None


def _from_dlpack(array: Any, stream: int | None) -> Borrowed:
    capsule, tensor = _dlpack.borrow(array, stream)
    shape, dtype = tuple(tensor.shape[: tensor.ndim]), tensor.dtype()
    strides = _packed_strides(shape, dtype.itemsize, is_fortran=False)
    if tensor.strides:
        strides = tuple(dtype.itemsize * stride for stride in tensor.strides[: tensor.ndim])
    return Borrowed(capsule, (tensor.data or 0) + tensor.byte_offset, shape, strides, dtype)


def _on_host(array: Borrowed) -> NDArray[Any]:
    if not all(array.shape):
        return np.empty(array.shape, array.dtype)
    interface = {"version": 3, "data": (array.address, True), "typestr": array.dtype.str}
    interface.update(shape=array.shape, strides=array.strides)
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=array))


def _borrow(array: Any, device: int) -> Array:
    place, ours = _place_of(array), (_dlpack.device_type(device), device)
    if isinstance(array, Borrowed):
        return array
    if isinstance(array, DeviceArray) and place == ours:
        array._await_consumers()
        return array
    if place is None:
        try:
            return np.asarray(array)
        except ValueError as error:
            raise Error(f"the input is not an array: {error}") from None
    if place[0] in (_dlpack.CPU, _dlpack.CUDA_HOST, _dlpack.ROCM_HOST):
        return _on_host(_from_dlpack(array, None))
    if place == ours and place[0] in (_dlpack.CUDA, _dlpack.ROCM):
        native = ctypes.c_void_p()
        call("c_acc_stream_native", stream_of(device), native)
        return _from_dlpack(array, native.value)
    raise Error(
        f"the array is on DLPack device {place}, and the matrix on {ours}; "
        "move it there, or to the host"
    )


@contextmanager
def borrowed(device: int, *arrays: Any) -> Iterator[list[Any]]:
    """Gives each array as one of NumPy or as one in the device's memory, without a copy.

    The owners may change or free their arrays afterwards, so the end waits for our work on them.
    """
    results = [_borrow(array, device) for array in arrays]
    try:
        yield results
    finally:
        if any(isinstance(result, (Borrowed, DeviceArray)) for result in results):
            call("c_acc_stream_synchronize", stream_of(device))


def packed(name: str, array: Array, dtype: DTypeLike) -> Array:
    """Gives the array packed by rows and of that type. Only one on the host is converted."""
    wanted = np.dtype(dtype)
    if isinstance(array, np.ndarray):
        if wanted.kind == "i" and array.size and array.dtype != wanted:
            limits = np.iinfo(wanted.name)
            if array.dtype.kind not in "iu" or array.min() < limits.min or array.max() > limits.max:
                raise Error(f"{name} must hold integers that fit {wanted}")
        return np.require(array, wanted, ["C", "A"])
    if array.dtype != wanted:
        raise Error(f"{name} is of {array.dtype}; on the device it must be of {wanted}")
    if not is_packed(array):
        raise Error(f"{name} has gaps or is transposed; on the device it must be contiguous")
    return array
