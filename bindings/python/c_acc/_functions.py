"""Functions of Hermitian matrices, which iterate on the device."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Optional

from . import _abi, _operations
from ._library import Error, call, callbacks, function_address, integer
from ._matrix import Matrix, stored_of, wrap
from ._stored import Stored


@dataclass(frozen=True)
class Iteration:
    """One step of a method, as a callback gets it. `seconds` count from the start of the call."""

    method: str
    number: int
    error: float
    occupancy: float
    seconds: float


@dataclass(frozen=True)
class Solution:
    """The `matrix` that an iteration gave, its last error, and the work of all its methods."""

    matrix: Matrix
    iterations: int
    error: float
    flops: int
    seconds: float
    product_seconds: float


@dataclass(frozen=True)
class Density(Solution):
    """A Solution whose `matrix` is the density matrix P, with the band `energy` 2 trace(P H)."""

    energy: float


Callback = Optional[Callable[[Iteration], object]]


def _solve(
    function: str,
    arguments: tuple[Any, ...],
    eps: float,
    max_iterations: int | None,
    callback: Callback,
) -> tuple[Solution, float]:
    # This runs even without a callback, since only Python code can notice a Ctrl-C.
    def on_iteration(address: int) -> None:
        if callback is not None:
            step = _abi.c_bsm_iteration.from_address(address)
            method = step.method.decode()
            callback(Iteration(method, step.number, step.error, step.occupancy, step.seconds))

    listener = _abi.c_acc_python_listener(function=on_iteration)
    solver = _abi.c_bsm_solver(
        eps=_operations.threshold(eps),
        on_iteration=function_address(callbacks.c_acc_python_on_iteration),
        context=ctypes.addressof(listener),
    )
    if max_iterations is not None:
        solver.max_iterations = integer("max_iterations", max_iterations, 1, 2**31 - 1)
    result: Stored = arguments[0].blank()
    done = _abi.c_bsm_solution()
    try:
        call(function, *arguments, result, solver, done, result.stream)
    except Error:
        if not listener.exception_type:
            raise
    callbacks.c_acc_python_raise(ctypes.byref(listener))
    work = done.iterations, done.error, done.flops, done.seconds, done.product_seconds
    return Solution(wrap(result), *work), done.band_energy


def density(
    h: Any,
    s: Any = None,
    electrons: int | None = None,
    *,
    eps: float = 0,
    max_iterations: int | None = None,
    callback: Callback = None,
) -> Density:
    """Gives the density matrix P of the lowest electrons / 2 solutions of H c = e S c, by TRS4.

    Args:
        h: The Hamiltonian: a Matrix, or anything that makes one. P has its symmetry.
        s: The overlap, likewise; None is the identity.
        electrons: Twice trace(P S). It must be given.
        eps: The filter of every product and sum; 0 for none.
        max_iterations: Of each method. The iteration ends by itself at the noise of the filter.
        callback: Gets each Iteration. To stop, it raises an exception, which this call passes on.

    Raises:
        Error: With `Status.NO_CONVERGENCE` and the cause, if the iteration fails.
    """
    count = integer("electrons", electrons, 0, 2**63 - 1)
    given = stored_of(h) if s is None else stored_of(h, s)
    hamiltonian, *overlap = _operations.alike(given, is_square=True)
    arguments = hamiltonian, overlap[0] if overlap else None, count
    solution, energy = _solve("c_bsm_density", arguments, eps, max_iterations, callback)
    return Density(**vars(solution), energy=energy)


def inverse_square_root(
    matrix: Any, *, eps: float = 0, max_iterations: int | None = None, callback: Callback = None
) -> Solution:
    """Gives the inverse square root of a positive definite matrix. The options are `density`'s."""
    arguments = (_operations.square(stored_of(matrix)[0]),)
    return _solve("c_bsm_inverse_square_root", arguments, eps, max_iterations, callback)[0]


def sign(
    matrix: Any, *, eps: float = 0, max_iterations: int | None = None, callback: Callback = None
) -> Solution:
    """Replaces a Hermitian matrix's eigenvalues by their signs. See `density` for the options."""
    arguments = (_operations.square(stored_of(matrix)[0]),)
    return _solve("c_bsm_sign", arguments, eps, max_iterations, callback)[0]
