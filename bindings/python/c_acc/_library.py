"""Loads the C libraries, starts them on first use, and turns their statuses into exceptions."""

from __future__ import annotations

import ctypes
import importlib
import operator
import os
import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from . import _abi
from ._abi import Status


class Error(Exception):
    """A failure of c_acc. The message names the cause, and `status` is its kind."""

    __module__ = "c_acc"  # as a traceback should name it

    def __init__(self, message: str, status: Status = Status.ARGUMENT) -> None:
        super().__init__(message)
        self.status = status


def load(name: str, loader: type[ctypes.CDLL]) -> ctypes.CDLL:
    folder = Path(os.environ.get("C_ACC_LIBRARY_DIR") or Path(__file__).parent / "lib")
    try:
        return loader(str(folder.absolute() / name))
    except OSError as error:
        raise ImportError(
            f"c_acc cannot load its libraries ({error}). Install the package with pip, or set "
            "C_ACC_LIBRARY_DIR to the folder lib of a build."
        ) from None


# A CDLL releases the GIL during each call, and a PyDLL keeps it.
_c = load(f"libc_bsm.so.{_abi.VERSION[0]}", ctypes.CDLL)
_c.c_acc_error_message.restype = ctypes.c_char_p
callbacks = load("libc_acc_python.so", ctypes.PyDLL)
callbacks.c_acc_python_raise.restype = None
callbacks.c_acc_python_capsule.restype = ctypes.py_object


@cache
def function(name: str) -> Any:
    found = _c[name]
    found.argtypes = _abi.FUNCTIONS[name]
    return found


def check(status: int) -> None:
    if status != Status.SUCCESS:
        raise Error(_c.c_acc_error_message().decode(errors="replace"), Status(status))


def set_error(status: Status, message: str) -> None:
    """Sets this thread's message in the C library."""
    _c.c_acc_error_set(int(status), b"%s", message.encode(errors="replace"))


_start_lock = threading.RLock()
_is_started = False
_streams: dict[int, ctypes.c_void_p] = {}


def _renew_lock() -> None:
    """A forked child lacks the thread that may have held the lock."""
    global _start_lock
    _start_lock = threading.RLock()


os.register_at_fork(after_in_child=_renew_lock)


def start() -> None:
    """Takes a reference to the library, which is never dropped.

    So no thread has to be the master later, and matrices stay valid for exit handlers and daemon
    threads.
    """
    global _is_started
    with _start_lock:
        if _is_started:
            return
        try:
            check(function("c_bsm_init")())
            _is_started = True
        except KeyboardInterrupt:
            # It has hidden the status of the init. Destroying nothing succeeds only after one.
            _is_started = function("c_bsm_destroy")(None) == Status.SUCCESS
            raise


def call(name: str, *arguments: Any) -> None:
    """Calls a C function, and raises an Error if it fails."""
    if not _is_started:
        start()
    check(function(name)(*arguments))


def stream_of(device: int) -> ctypes.c_void_p:
    """The one stream that all threads use on a device, which orders all their work."""
    if device not in _streams:
        with _start_lock:
            if device not in _streams:
                stream = ctypes.c_void_p()
                call("c_acc_stream_create", device, 0, stream)
                _streams[device] = stream
    return _streams[device]


class Owner:
    """Owns what a C function stores in `pointer`, and releases it with the last reference."""

    _release: Callable[[], object] = tuple  # which does nothing, until __init__ has run

    def __init__(self, release: str, *arguments: Any) -> None:
        self.pointer = ctypes.c_void_p()
        self._release = partial(function(release), self.pointer, *arguments)

    # This runs no Python code, which would swallow a Ctrl-C and skip the release.
    __del__ = property(operator.attrgetter("_release"))


def function_address(code: Any) -> int | None:
    return ctypes.cast(code, ctypes.c_void_p).value


def integer(name: str, value: Any, lowest: int, highest: int) -> int:
    """Checks an argument that ctypes would cut to size without a word."""
    try:
        number = operator.index(value)
    except TypeError:
        raise Error(f"{name} is {value!r}, which is not an integer") from None
    if not lowest <= number <= highest:
        raise Error(f"{name} is {number}; it must be from {lowest} to {highest}")
    return number


def optional_module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        package = name.partition(".")[0]
        raise ImportError(f"this call needs {package}: pip install {package}") from error
