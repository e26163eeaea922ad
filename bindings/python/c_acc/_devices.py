"""The devices of the active backend."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass

from . import _abi
from ._library import call, integer


@dataclass(frozen=True)
class Device:
    """The description of a device. `kind` is "cpu", "gpu" or "other"."""

    index: int
    backend: str
    name: str
    architecture: str
    compiler: str
    kind: str
    memory_bytes: int
    compute_units: int

    def used_bytes(self) -> int:
        """The memory that matrices and device arrays hold now."""
        return int(self._pool().live_bytes)

    def cached_bytes(self) -> int:
        """The memory that was freed, and that c_acc keeps for reuse."""
        return int(self._pool().cached_bytes)

    def available_bytes(self) -> int:
        """The memory that c_acc can still use, with what it has cached."""
        available = ctypes.c_uint64()
        call("c_acc_device_memory", self.index, available)
        return available.value

    def empty_cache(self) -> None:
        """Gives the cached memory back to the driver, so that other libraries can have it."""
        call("c_acc_pool_release", self.index, _abi.C_ACC_MEMORY_DEVICE)

    def synchronize(self) -> None:
        """Waits until c_acc's work on the device is done. Only a timing needs that."""
        call("c_acc_device_synchronize", self.index)

    def _pool(self) -> _abi.c_acc_pool_info:
        pool = _abi.c_acc_pool_info()
        call("c_acc_pool_query", self.index, _abi.C_ACC_MEMORY_DEVICE, pool)
        return pool


def _count() -> int:
    count = ctypes.c_int()
    call("c_acc_device_count", count)
    return count.value


def index_of(chosen: Device | int | None) -> int:
    """The index of a device as users may name it; None is the selected one."""
    if isinstance(chosen, Device):
        return chosen.index
    if chosen is not None:
        return integer("device", chosen, 0, _count() - 1)
    selected = ctypes.c_int()
    call("c_acc_device_selected", selected)
    return selected.value


def device(index: int | None = None) -> Device:
    """Describes a device. The default is the one on which matrices are made: see C_ACC_DEVICE."""
    index = index_of(index)
    info = _abi.c_acc_device_info()
    call("c_acc_device_query", index, info)
    return Device(
        index=index,
        backend=info.backend.decode(),
        name=info.name.decode(errors="replace"),
        architecture=info.architecture.decode(errors="replace"),
        compiler=info.compiler.decode(errors="replace"),
        kind=_abi.DeviceKind(info.kind).name.lower(),
        memory_bytes=info.memory_bytes,
        compute_units=info.compute_units,
    )


def devices() -> list[Device]:
    """Describes all devices of the active backend."""
    return [device(index) for index in range(_count())]
