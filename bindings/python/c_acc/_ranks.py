"""The ranks of a communicator of mpi4py, and the sharing of Python's errors among them."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from . import _abi, _library
from ._abi import Status
from ._library import Error, call


@cache
def _mpi_ranks() -> Any:
    try:
        ours = _library.load(f"libc_bsm_mpi.so.{_abi.VERSION[0]}", ctypes.CDLL)
    except ImportError as error:
        raise Error(f"c_acc was built without MPI: {error}", Status.UNAVAILABLE) from None
    theirs = ctypes.CDLL(sys.modules["mpi4py.MPI"].__file__)
    if len({_library.function_address(library.PMPI_Initialized) for library in (ours, theirs)}) > 1:
        raise Error("c_acc and mpi4py were built for different MPI libraries", Status.UNAVAILABLE)
    return ours.c_bsm_mpi_ranks


def ranks_of(comm: Any) -> int | None:
    """The handle of a communicator's ranks, or None for None. It is collective."""
    if comm is None:
        return None
    if not hasattr(comm, "py2f"):
        raise Error(f"comm is of type {type(comm).__name__}, and not a communicator of mpi4py")
    ranks = ctypes.c_void_p()
    _library.start()
    _library.check(_mpi_ranks()(comm.py2f(), ctypes.byref(ranks)))
    return ranks.value


@contextmanager
def together(ranks: int | None) -> Iterator[None]:
    """Lets an exception on one rank raise an Error on the others, which would wait for it."""
    if ranks:
        call("c_bsm_ranks_enter", ranks)
    try:
        yield
    except Exception as error:
        if ranks:
            status = error.status if isinstance(error, Error) else Status.ARGUMENT
            _library.set_error(status, str(error))
            _library.function("c_bsm_ranks_agree")(ranks, status)
        raise
    if ranks:
        call("c_bsm_ranks_agree", ranks, Status.SUCCESS)
