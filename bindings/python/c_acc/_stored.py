"""A matrix of the C library: making one, and moving blocks into and out of it."""

from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _abi, _arrays
from ._abi import Symmetry, Type
from ._arrays import address_of, memory_of
from ._blocking import Axis
from ._library import Error, Owner, call, stream_of

TYPES: dict[np.dtype[Any], Type] = {
    np.dtype(np.float64): Type.DOUBLE,
    np.dtype(np.float32): Type.FLOAT,
    np.dtype(np.complex128): Type.COMPLEX_DOUBLE,
    np.dtype(np.complex64): Type.COMPLEX_FLOAT,
}
_INDEX_TYPES = {"row_starts": np.int64, "rows": np.int32, "columns": np.int32, "offsets": np.int64}


class Blocks(NamedTuple):
    """The stored blocks of a matrix, by ascending row and then column.

    Block k lies in block row `rows[k]` and block column `columns[k]`. Its elements start at
    `values[offsets[k]]`, column by column. All four are NumPy's arrays, or all DeviceArrays.
    """

    rows: Any
    columns: Any
    values: Any
    offsets: Any


def element_type(source: np.dtype[Any], wanted: DTypeLike | None = None) -> np.dtype[Any]:
    """The type of the matrix that takes elements of `source`."""
    if source.kind not in "biufc":
        raise Error(f"the elements are of type {source}, and not numbers")
    if wanted is None:
        if source.kind == "c":
            return np.dtype(np.complex64 if source.itemsize == 8 else np.complex128)
        return np.dtype(np.float32 if source.kind == "f" and source.itemsize <= 4 else np.float64)
    dtype = np.dtype(wanted)
    if dtype not in TYPES:
        raise Error(f"dtype is {dtype}; it must be one of {', '.join(map(str, TYPES))}")
    if source.kind == "c" and dtype.kind != "c":
        raise Error(f"complex elements do not fit {dtype}")
    return dtype


def _sizes_at(address: int | None, count: int) -> NDArray[np.int32]:
    return np.frombuffer(ctypes.string_at(address or 0, 4 * count) if count else b"", np.int32)


@dataclass(frozen=True, eq=False)
class Stored:
    """A handle, with all that never changes about its matrix."""

    rows: Axis
    columns: Axis
    dtype: np.dtype[Any]
    symmetry: Symmetry
    device: int
    ranks: int | None  # the handle of those that it is distributed over
    owner: Owner = field(default_factory=lambda: Owner("c_bsm_destroy"))

    @classmethod
    def create(
        cls,
        rows: Axis,
        columns: Axis,
        dtype: np.dtype[Any],
        device: int,
        symmetry: Symmetry = Symmetry.GENERAL,
        ranks: int | None = None,
    ) -> Stored:
        """Makes a matrix without blocks."""
        if symmetry == Symmetry.HERMITIAN and dtype.kind != "c":
            symmetry = Symmetry.SYMMETRIC
        matrix = cls(rows, columns, dtype, symmetry, device, ranks)
        shape = _abi.c_bsm_shape(
            block_rows=len(rows.sizes),
            block_columns=len(columns.sizes),
            row_sizes=address_of(rows.sizes),
            column_sizes=address_of(columns.sizes),
            type=TYPES[dtype],
            symmetry=symmetry,
            ranks=ranks,
        )
        call("c_bsm_create", device, shape, matrix.owner.pointer)
        return matrix

    @classmethod
    def adopt(cls, owner: Owner, are_sizes_given: bool) -> Stored:
        """Describes a matrix that the C library has made."""
        info = _abi.c_bsm_info()
        call("c_bsm_query", owner.pointer, info)
        rows = Axis(_sizes_at(info.row_sizes, info.block_rows), are_sizes_given)
        columns = Axis(_sizes_at(info.column_sizes, info.block_columns), are_sizes_given)
        dtype = next(dtype for dtype, code in TYPES.items() if code == info.type)
        return cls(rows, columns, dtype, Symmetry(info.symmetry), info.device, info.ranks, owner)

    @property
    def handle(self) -> ctypes.c_void_p:
        return self.owner.pointer

    # A call takes the object itself. ctypes would hide a Ctrl-C that came in Python code here.
    _as_parameter_ = property(attrgetter("owner.pointer"))

    @property
    def stream(self) -> ctypes.c_void_p:
        return stream_of(self.device)

    @property
    def shape(self) -> tuple[int, int]:
        info = self.query()
        return info.rows, info.columns

    def query(self) -> _abi.c_bsm_info:
        info = _abi.c_bsm_info()
        call("c_bsm_query", self, info)
        return info

    def blank(self, **changes: Any) -> Stored:
        """Makes a matrix without blocks that is like this one, but for the changes."""
        like = replace(self, **changes)
        return Stored.create(
            like.rows, like.columns, like.dtype, like.device, like.symmetry, like.ranks
        )

    def copy(self, *, drops_zeros: bool = False, **changes: Any) -> Stored:
        result = self.blank(**changes)
        call("c_bsm_copy", self, result, self.stream)
        if drops_zeros:
            result.drop_zeros()
        return result

    def drop_zeros(self) -> None:
        """Drops the blocks of only zeros, in place."""
        call("c_bsm_filter", self, float(np.finfo(self.dtype).smallest_subnormal), self.stream)

    def taken(self, rows: Any = None, columns: Any = None) -> Stored:
        """Gives a matrix of this rank alone, with the listed blocks or else all."""
        if rows is None and columns is None:
            if not self.ranks:
                return self
            selection = None
        else:
            rows = _arrays.packed("rows", np.asarray(rows), np.int32)
            columns = _arrays.packed("columns", np.asarray(columns), np.int32)
            if len(rows.shape) != 1 or rows.shape != columns.shape:
                raise Error(f"rows and columns have the shapes {rows.shape} and {columns.shape}")
            selection = _abi.c_bsm_selection(
                count=rows.shape[0], rows=address_of(rows), columns=address_of(columns)
            )
        result = self.blank(ranks=None)
        call("c_bsm_take", self, selection, result, self.stream)
        return result

    def converted(self, *, is_own: bool = False, **changes: Any) -> Stored:
        """Gives the elements in another form, where new blocks of only zeros are left out.

        If nothing changes, the handle is shared, unless the caller needs its own to write to.
        """
        like = replace(self, **changes)
        is_cut_anew = not (like.rows.equals(self.rows) and like.columns.equals(self.columns))
        if is_own or is_cut_anew or (like.dtype, like.symmetry) != (self.dtype, self.symmetry):
            return self.copy(drops_zeros=is_cut_anew, **changes)
        return like

    def set(self, values: _arrays.Array | None, **index: _arrays.Array) -> None:
        """Replaces the blocks. `index` has the arrays of c_bsm_input; no values mean zeros."""
        arrays = {
            name: _arrays.packed(name, array, _INDEX_TYPES[name]) for name, array in index.items()
        }
        count = math.prod(arrays["columns"].shape)
        for name, array in arrays.items():
            wanted = (len(self.rows.sizes) + 1 if name == "row_starts" else count,)
            if array.shape != wanted:
                raise Error(f"{name} has the shape {array.shape}, and not {wanted}")
            if memory_of(array) != memory_of(arrays["columns"]):
                raise Error(f"{name} and columns must both be on the host, or both on the device")
        blocks = _abi.c_bsm_input(
            count=count,
            index_memory=memory_of(arrays["columns"]),
            **{name: address_of(array) for name, array in arrays.items()},
        )
        if values is not None:
            # An empty array may have no address, which would stand for blocks of zeros.
            values = values if all(values.shape) else np.empty(0, self.dtype)
            blocks.values, blocks.value_memory = address_of(values), memory_of(values)
            blocks.elements = math.prod(values.shape)
        call("c_bsm_set", self, blocks, self.stream)

    def get(self, **arrays: _arrays.Array) -> None:
        """Fills those arrays of c_bsm_output that are given, which lie in one kind of memory."""
        info, memory = self.query(), memory_of(next(iter(arrays.values())))
        output = _abi.c_bsm_output(
            count=info.blocks,
            elements=info.elements,
            index_memory=memory,
            value_memory=memory,
            **{name: address_of(array) for name, array in arrays.items()},
        )
        call("c_bsm_get", self, output, self.stream)

    def blocks(self, on_device: bool = False) -> Blocks:
        info, place = self.query(), self.device if on_device else None
        arrays = {
            name: _arrays.empty((info.blocks,), _INDEX_TYPES[name], place)
            for name in ("rows", "columns", "offsets")
        }
        arrays["values"] = _arrays.empty((info.elements,), self.dtype, place)
        self.get(**arrays)
        return Blocks(**arrays)
