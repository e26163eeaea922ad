"""Between stored matrices and other libraries' arrays, dense or sparse.

A dense array that is packed by rows is a block matrix already, whose blocks are strips of one row.
So the C library converts it, by reblocking, wherever the array lies.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _abi, _arrays, _operations
from ._abi import Operation, Symmetry
from ._arrays import address_of, memory_of
from ._blocking import EDGES, Axis, Placement, entries_of, given_axes
from ._library import Error, call, optional_module
from ._stored import Stored, element_type


def _strips(
    shape: tuple[int, ...], dtype: np.dtype[Any], device: int, values: _arrays.Array | None
) -> Stored:
    rows, columns = Axis.even(shape[0], 1), Axis.even(shape[1], _abi.C_SMM_MAX_EDGE)
    per_row = len(columns.sizes)
    strips = Stored.create(rows, columns, dtype, device)
    strips.set(
        values,
        row_starts=np.arange(shape[0] + 1) * per_row,
        columns=np.tile(np.arange(per_row), shape[0]),
    )
    return strips


def _axes(
    shape: tuple[int, ...], row_sizes: ArrayLike | None, column_sizes: ArrayLike | None, edge: int
) -> tuple[Axis, Axis]:
    rows, columns = given_axes(shape, row_sizes, column_sizes)
    return rows or Axis.even(shape[0], edge), columns or Axis.even(shape[1], edge)


def from_dense(
    source: Any,
    row_sizes: ArrayLike | None,
    column_sizes: ArrayLike | None,
    wanted: DTypeLike | None,
    device: int,
) -> Stored:
    with _arrays.borrowed(device, source) as (array,):
        dtype = element_type(array.dtype, wanted)
        rows, columns = _axes(array.shape, row_sizes, column_sizes, EDGES[0])
        is_by_columns = _arrays.is_packed(array, is_fortran=True) and not _arrays.is_packed(array)
        if is_by_columns:
            array, rows, columns = _arrays.transposed(array), columns, rows
        array = _arrays.packed("the array", array, element_type(array.dtype))
        result = _strips(array.shape, array.dtype, device, array)
        result = result.copy(drops_zeros=True, rows=rows, columns=columns, dtype=dtype)
    return _operations.transpose(result, Operation.TRANSPOSE) if is_by_columns else result


def from_sparse(
    source: Any,
    row_sizes: ArrayLike | None,
    column_sizes: ArrayLike | None,
    wanted: DTypeLike | None,
    device: int,
) -> Stored:
    """Takes a sparse array of SciPy or of CuPy."""
    shape = tuple(map(int, source.shape))
    dtype = element_type(source.dtype, wanted)
    rows, columns = given_axes(shape, row_sizes, column_sizes)
    coo = source.tocoo()
    with _arrays.borrowed(device, coo.data, coo.row, coo.col) as (entries, i, j):
        if not isinstance(entries, np.ndarray):
            # The entries stay on the device, as blocks of one element.
            ones = Axis.even(shape[0], 1), Axis.even(shape[1], 1)
            single = Stored.create(*ones, element_type(entries.dtype), device)
            single.set(_arrays.packed("data", entries, single.dtype), rows=i, columns=j)
            rows, columns = _axes(shape, row_sizes, column_sizes, EDGES[-1])
            return single.copy(drops_zeros=True, rows=rows, columns=columns, dtype=dtype)
    if np.count_nonzero(entries) < len(entries):
        kept = np.flatnonzero(entries)
        entries, i, j = entries[kept], i[kept], j[kept]
    if len(i) and not (0 <= i.min() <= i.max() < shape[0] and 0 <= j.min() <= j.max() < shape[1]):
        raise Error(f"the sparse array has entries outside its shape {shape}")
    placement = Placement.choose(shape, rows, columns, i, j)
    result = Stored.create(placement.rows, placement.columns, dtype, device)
    values = placement.values(entries, dtype)
    result.set(values, rows=placement.block_rows, columns=placement.block_columns)
    if np.count_nonzero(values) < len(entries):  # entries may have cancelled, or underflowed
        result.drop_zeros()
    return result


def to_dense(matrix: Stored, on_device: bool) -> Any:
    matrix = matrix.taken()
    shape = matrix.shape
    result = _arrays.empty(shape, matrix.dtype, matrix.device if on_device else None)
    rows, columns = Axis.even(shape[0], 1), Axis.even(shape[1], _abi.C_SMM_MAX_EDGE)
    strips = matrix.copy(rows=rows, columns=columns, symmetry=Symmetry.GENERAL)
    if strips.query().elements < math.prod(shape):
        strips = _operations.add(strips, _strips(shape, matrix.dtype, matrix.device, None))
    strips.get(values=result)
    return result


def to_scipy(matrix: Stored) -> Any:
    sparse = optional_module("scipy.sparse")
    blocks = matrix.taken().converted(symmetry=Symmetry.GENERAL).blocks()
    return sparse.csr_array(entries_of(matrix.rows, matrix.columns, blocks), shape=matrix.shape)


def multiply_vectors(matrix: Stored, source: Any, is_matrix_first: bool) -> Any:
    """Gives matrix @ source or source @ matrix, in the kind of memory that `source` is in."""
    with _arrays.borrowed(matrix.device, source) as (array,):
        inner, outer = matrix.shape[::-1] if is_matrix_first else matrix.shape
        # The C library takes one vector after the other, like the rows of a packed array.
        x = _arrays.transposed(array) if is_matrix_first else array
        dtype = np.result_type(matrix.dtype, element_type(x.dtype))
        if len(x.shape) not in (1, 2) or x.shape[-1] != inner:
            raise Error(f"an array of shape {array.shape} does not fit a matrix of {matrix.shape}")
        is_on_host = isinstance(x, np.ndarray)
        if not is_on_host and len(x.shape) == 2 and not _arrays.is_packed(x):
            x = to_dense(from_dense(x, None, None, dtype, matrix.device), on_device=True)
        x = _arrays.packed("the array", x, dtype)
        shape = (*x.shape[:-1], outer)
        y = _arrays.empty(
            shape[::-1] if is_matrix_first else shape,
            dtype,
            None if is_on_host else matrix.device,
            is_fortran=is_matrix_first,
        )
        a = _operations.fitted(matrix, dtype)
        product = _abi.c_bsm_vector_product(
            a=a.handle,
            operation=Operation.NONE if is_matrix_first else Operation.TRANSPOSE,
            memory=memory_of(x),
            count=math.prod(shape[:-1]),
            x=address_of(x),
            y=address_of(y),
        )
        call("c_bsm_multiply_vectors", product, a.stream)
        return y
