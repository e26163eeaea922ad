"""DLPack's structs and capsules, and what its protocol needs to know of each backend."""

from __future__ import annotations

import ctypes
import os
from contextlib import suppress
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from functools import cache
from typing import Any

import numpy as np

from . import _abi, _devices
from ._abi import members
from ._library import Error, call, callbacks, function_address

VERSION = (1, 0)
CPU, CUDA, CUDA_HOST, OPENCL, ROCM, ROCM_HOST, EXTENSION, CUDA_MANAGED = 1, 2, 3, 4, 10, 11, 12, 13
IS_COPIED = 2
NO_SYNCHRONIZATION = -1

_DEVICE_TYPES = {"host": CPU, "cuda": CUDA, "hip": ROCM, "opencl": OPENCL}
_TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


class Tensor(ctypes.Structure):
    _fields_ = members(
        (c_void_p, "data"),
        (c_int32, "device_type device_id ndim"),
        (c_uint8, "code bits"),
        (c_uint16, "lanes"),
        (POINTER(c_int64), "shape strides"),
        (c_uint64, "byte_offset"),
    )

    def dtype(self) -> np.dtype[Any]:
        for kind, code in _TYPE_CODES.items():
            if code == self.code and self.lanes == 1:
                with suppress(TypeError):
                    return np.dtype(f"{kind}{self.bits // 8}")
        raise Error(f"the array's type (DLPack code {self.code}, {self.bits} bits) is unknown")


class Managed(ctypes.Structure):
    _fields_ = members((Tensor, "tensor"), (c_void_p, "context deleter"))


class Versioned(ctypes.Structure):
    _fields_ = members(
        (c_uint32, "major minor"),
        (c_void_p, "context deleter"),
        (c_uint64, "flags"),
        (Tensor, "tensor"),
    )


class _Either(ctypes.Union):
    _fields_ = members((Managed, "managed"), (Versioned, "versioned"))


class _Loan(ctypes.Structure):
    """A managed tensor, behind the address of its owner as callbacks.c expects it."""

    _anonymous_ = ("either",)
    _fields_ = members((c_void_p, "owner"), (_Either, "either"))
    lent: object  # the array, which the loan keeps alive


@cache
def device_type(device: int) -> int:
    """DLPack's name for the memory of one of our devices."""
    return _DEVICE_TYPES.get(_devices.device(device).backend, EXTENSION)


def lend(array: Any, address: int, place: tuple[int, int], is_versioned: bool, flags: int) -> Any:
    """Makes a capsule of the elements at `address`, with the array's shape, strides and type."""
    extents = c_int64 * len(array.shape)
    tensor = Tensor(
        data=address if all(array.shape) else None,
        device_type=place[0],
        device_id=place[1],
        ndim=len(array.shape),
        code=_TYPE_CODES[array.dtype.kind],
        bits=8 * array.dtype.itemsize,
        lanes=1,
        shape=extents(*array.shape),
        strides=extents(*(stride // array.dtype.itemsize for stride in array.strides)),
    )
    deleter = function_address(callbacks.c_acc_python_delete_tensor)
    loan = _Loan()
    loan.owner, loan.lent = id(loan), (array, tensor)
    if is_versioned:
        loan.versioned = Versioned(*VERSION, deleter=deleter, flags=flags, tensor=tensor)
    else:
        loan.managed = Managed(tensor=tensor, deleter=deleter)
    return callbacks.c_acc_python_capsule(ctypes.byref(loan, _Loan.either.offset), is_versioned)


def _capsule_function(name: str, result: Any) -> Any:
    prototype = ctypes.PYFUNCTYPE(result, ctypes.py_object, ctypes.c_char_p)
    return prototype((name, ctypes.pythonapi))


_has_name = _capsule_function("PyCapsule_IsValid", ctypes.c_int)
_pointer_in = _capsule_function("PyCapsule_GetPointer", c_void_p)


def borrow(array: Any, stream: int | None) -> tuple[Any, Tensor]:
    """Gives a capsule and its tensor, which the vendor's stream may read from now on.

    The capsule stays unconsumed, so dropping it is what calls the producer's deleter.
    """
    try:
        capsule = array.__dlpack__(stream=stream, max_version=VERSION)
    except TypeError:  # the producer is older than DLPack 1.0
        capsule = array.__dlpack__(stream=stream)
    if _has_name(capsule, b"dltensor"):
        return capsule, Managed.from_address(_pointer_in(capsule, b"dltensor")).tensor
    versioned = Versioned.from_address(_pointer_in(capsule, b"dltensor_versioned"))
    if versioned.major != VERSION[0]:
        raise Error(f"the array has DLPack {versioned.major}, and c_acc reads {VERSION[0]}")
    return capsule, versioned.tensor


@cache
def _vendor() -> ctypes.CDLL:
    """The active plugin, through which the loader finds the very driver that it links."""
    count, info = ctypes.c_int(), _abi.c_acc_backend_info()
    call("c_acc_backend_count", count)
    for index in range(count.value):
        call("c_acc_backend_query", index, info)
        if info.state == _abi.BackendState.ACTIVE:
            break
    return ctypes.CDLL(os.fsdecode(info.path))


class ForeignWork:
    """When it is dropped, waits for all work on a GPU, and only then lets go of `memory`.

    A consumer calls the deleter while its kernels may still be pending, on streams that c_acc does
    not know, and that may have been destroyed since. The pool must not reuse the memory before.
    """

    def __init__(self, memory: object, device: int) -> None:
        self._memory, self._device, self._vendor = memory, device, _vendor()
        self._context = c_void_p()
        self._number = ctypes.c_int * 1  # kept here, since globals vanish as the interpreter ends
        call("c_acc_device_native", device, self._context)

    def __del__(self) -> None:
        self.wait()

    def wait(self) -> None:
        vendor = self._vendor
        if not self._context:  # only CUDA has contexts
            previous = self._number()
            if vendor.hipGetDevice(previous) == 0:
                vendor.hipSetDevice(self._device)
                try:
                    vendor.hipDeviceSynchronize()
                finally:
                    vendor.hipSetDevice(previous[0])
        elif vendor.cuCtxPushCurrent_v2(self._context) == 0:
            try:
                vendor.cuCtxSynchronize()
            finally:
                vendor.cuCtxPopCurrent_v2(None)
