"""Algebra on stored matrices. It brings the operands to one type and blocking, and changes none."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._abi import NormKind, Operation, Symmetry
from ._arrays import address_of
from ._blocking import Axis, agree
from ._library import Error, call
from ._stored import Stored

NUMBERS = (int, float, complex, np.number, np.bool_)


@dataclass(frozen=True)
class Report:
    """What a product has done. The phases' seconds are 0 unless it was timed."""

    flops: int
    computed_flops: int
    peak_bytes: int
    order_seconds: float
    pack_seconds: float
    pattern_seconds: float
    arithmetic_seconds: float
    filter_seconds: float
    exchange_seconds: float
    sent_bytes: int  # by this rank, whose memory and seconds these are too
    scheme: str  # how ranks divided it: "alone", "rows", "teams" or "depth"


def number(name: str, value: Any) -> complex:
    if not isinstance(value, NUMBERS):
        raise Error(f"{name} is of type {type(value).__name__}, and not a number")
    return complex(value)


def threshold(eps: Any) -> float:
    value = number("eps", eps)
    if value.imag or not value.real >= 0:
        raise Error(f"eps is {eps}; it must be 0 or more")
    return value.real


def _element(value: complex, dtype: np.dtype[Any]) -> NDArray[Any]:
    return np.array(value if dtype.kind == "c" else value.real, dtype)


def common_type(matrices: list[Stored], *factors: complex) -> np.dtype[Any]:
    """A factor can make a result complex, but never widens its precision."""
    is_complex = any(factor.imag for factor in factors)
    return np.result_type(np.complex64 if is_complex else np.float32, *(m.dtype for m in matrices))


def _symmetry_as(matrix: Stored, dtype: np.dtype[Any]) -> Symmetry:
    """A real symmetric matrix becomes a Hermitian one, which is what the matrix functions take."""
    turns_complex = dtype.kind == "c" and matrix.dtype.kind != "c"
    return Symmetry.HERMITIAN if turns_complex and matrix.symmetry else matrix.symmetry


def fitted(
    matrix: Stored, dtype: np.dtype[Any], rows: Axis | None = None, columns: Axis | None = None
) -> Stored:
    """Gives the matrix in that type, and in that blocking where there is one."""
    rows, columns = rows or matrix.rows, columns or matrix.columns
    symmetry = _symmetry_as(matrix, dtype) if rows.equals(columns) else Symmetry.GENERAL
    return matrix.converted(dtype=dtype, rows=rows, columns=columns, symmetry=symmetry)


def alike(matrices: list[Stored], *factors: complex, is_square: bool = False) -> list[Stored]:
    """Gives the matrices in one type and blocking, and if square with rows cut like columns."""
    dtype = common_type(matrices, *factors)
    rows, columns = [m.rows for m in matrices], [m.columns for m in matrices]
    if is_square:
        rows = columns = rows + columns
    return [fitted(matrix, dtype, agree(*rows), agree(*columns)) for matrix in matrices]


def square(matrix: Stored, *factors: complex) -> Stored:
    return alike([matrix], *factors, is_square=True)[0]


def _symmetry_with(matrix: Stored, *factors: complex) -> Symmetry:
    is_lost = matrix.symmetry == Symmetry.HERMITIAN and any(factor.imag for factor in factors)
    return Symmetry.GENERAL if is_lost else matrix.symmetry


def with_symmetry(matrix: Stored, symmetry: Symmetry) -> Stored:
    return (square(matrix) if symmetry else matrix).converted(symmetry=symmetry)


def transpose(matrix: Stored, operation: Operation) -> Stored:
    result = matrix.blank(rows=matrix.columns, columns=matrix.rows)
    call("c_bsm_transpose", matrix, operation, result, matrix.stream)
    return result


def add(a: Stored, b: Stored, alpha: complex = 1, beta: complex = 1, eps: float = 0) -> Stored:
    a, b = alike([a, b], alpha, beta)
    symmetry = _symmetry_with(a, alpha, beta) if a.symmetry == b.symmetry else Symmetry.GENERAL
    c = a.blank(symmetry=symmetry)
    factors = _element(alpha, c.dtype), _element(beta, c.dtype)
    terms = _abi.c_bsm_sum(a=a.handle, b=b.handle, c=c.handle, eps=eps)
    terms.alpha, terms.beta = map(address_of, factors)
    call("c_bsm_add", terms, c.stream)
    return c


def _changed_copy(function: str, matrix: Stored, value: complex) -> Stored:
    matrix = fitted(matrix, common_type([matrix], value))
    result = matrix.copy(symmetry=_symmetry_with(matrix, value))
    element = _element(value, result.dtype)
    call(function, result, address_of(element), result.stream)
    return result


def scale(matrix: Stored, factor: complex) -> Stored:
    return _changed_copy("c_bsm_scale", matrix, factor)


def add_to_diagonal(matrix: Stored, value: complex) -> Stored:
    return _changed_copy("c_bsm_add_to_diagonal", square(matrix), value)


def reduction(function: str, *matrices: Stored) -> Any:
    """Gives the trace or the dot product, as a float if the matrices are real."""
    result = _abi.c_bsm_number()
    call(function, *matrices, result, matrices[0].stream)
    return complex(result.real, result.imaginary) if matrices[0].dtype.kind == "c" else result.real


def norm(matrix: Stored, kind: NormKind) -> float:
    result = ctypes.c_double()
    call("c_bsm_norm", matrix, kind, result, matrix.stream)
    return result.value


def _axes_of(matrix: Stored, operation: Operation) -> tuple[Axis, Axis]:
    """The rows and the columns of op(matrix)."""
    return (matrix.columns, matrix.rows) if operation else (matrix.rows, matrix.columns)


def _factor(
    matrix: Stored, operation: Operation, dtype: np.dtype[Any], *axes: Axis | None
) -> Stored:
    return fitted(matrix, dtype, *(axes[::-1] if operation else axes))


def multiply(
    product: _abi.c_bsm_product,
    operands: list[Stored],
    alpha: complex,
    beta: complex,
    symmetry: Symmetry,
) -> tuple[Stored, Report]:
    """Completes a product that has its options already, and computes it into a new matrix."""
    a, b, c = operands[0], operands[1], operands[2] if len(operands) > 2 else None
    a_operation, b_operation = Operation(product.a_operation), Operation(product.b_operation)
    dtype = common_type(operands, alpha, beta)
    a_rows, a_columns = _axes_of(a, a_operation)
    b_rows, b_columns = _axes_of(b, b_operation)
    all_rows = [a_rows, c.rows] if c else [a_rows]
    all_columns = [b_columns, c.columns] if c else [b_columns]
    if symmetry:
        all_rows = all_columns = all_rows + all_columns
    rows, inner, columns = agree(*all_rows), agree(a_columns, b_rows), agree(*all_columns)
    a = _factor(a, a_operation, dtype, rows, inner)
    b = _factor(b, b_operation, dtype, inner, columns)
    if c:
        rows, columns = rows or c.rows, columns or c.columns
        c = c.converted(is_own=True, rows=rows, columns=columns, dtype=dtype, symmetry=symmetry)
    else:
        c = Stored.create(rows or a_rows, columns or b_columns, dtype, a.device, symmetry, a.ranks)

    factors = _element(alpha, dtype), _element(beta, dtype)
    product.a, product.b, product.c = a.handle, b.handle, c.handle
    product.alpha, product.beta = map(address_of, factors)
    report = _abi.c_bsm_report()
    call("c_bsm_multiply", product, report, c.stream)
    figures = {field.name: getattr(report, field.name) for field in fields(Report)}
    figures["scheme"] = _abi.Scheme(report.scheme).name.lower()
    return c, Report(**figures)
