"""Block sizes, and the conversion between a sparse matrix's entries and its blocks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import C_BSM_MAX_BLOCK_ROWS, C_SMM_MAX_EDGE
from ._library import Error

# Large blocks multiply fastest. A device pads to multiples of 4, so smaller ones save little.
EDGES = (32, 16, 8, 4)
MOST_ELEMENTS_PER_ENTRY = 8
ALWAYS_AFFORDABLE_ELEMENTS = 1 << 22


@dataclass(frozen=True, eq=False)
class Axis:
    """How the rows or the columns of a matrix are cut."""

    sizes: NDArray[np.int32]
    is_given: bool  # by the user; other sizes yield to those of another operand

    def __post_init__(self) -> None:
        self.sizes.flags.writeable = False

    @classmethod
    def given(cls, name: str, sizes: ArrayLike, length: int | None = None) -> Axis:
        """Checks a user's sizes. With a length, one number stands for blocks of that size."""
        array = np.asarray(sizes)
        if array.size and (
            array.dtype.kind not in "iuf"
            or not np.all((array >= 0) & (array <= C_SMM_MAX_EDGE) & (array == np.floor(array)))
        ):
            raise Error(f"{name} must be whole numbers from 0 to {C_SMM_MAX_EDGE}")
        if array.ndim == 0 and length is not None and array > 0:
            return cls(cls.even(length, int(array)).sizes, True)
        if array.ndim != 1:
            raise Error(f"{name} must be a list of block sizes")
        axis = cls(array.astype(np.int32), True)
        if length is not None and axis.length != length:
            raise Error(f"{name} sum to {axis.length}, but the matrix has {length}")
        return axis

    @classmethod
    def even(cls, length: int, edge: int) -> Axis:
        """Blocks of one size, and a last one with the rest."""
        count = -(-length // edge)
        if count > C_BSM_MAX_BLOCK_ROWS:
            raise Error(
                f"{length} rows or columns in blocks of {edge} are more than the limit of "
                f"{C_BSM_MAX_BLOCK_ROWS} blocks"
            )
        sizes = np.full(count, edge, np.int32)
        sizes[-1:] = length - (count - 1) * edge
        return cls(sizes, False)

    @property
    def length(self) -> int:
        return int(self.sizes.sum(dtype=np.int64))

    def starts(self) -> NDArray[np.int64]:
        return starts_of(self.sizes)

    def equals(self, other: Axis) -> bool:
        return self is other or np.array_equal(self.sizes, other.sizes)


def starts_of(sizes: NDArray[Any]) -> NDArray[np.int64]:
    """Where each of consecutive pieces starts, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, dtype=np.int64, out=starts[1:])
    return starts


def _piece_holding(starts: NDArray[np.int64], places: NDArray[Any]) -> NDArray[np.intp]:
    return np.searchsorted(starts[1:], places, side="right")


def given_axes(
    shape: tuple[int, ...], row_sizes: ArrayLike | None, column_sizes: ArrayLike | None
) -> tuple[Axis | None, Axis | None]:
    """Checks the sizes that a user gave. In a square matrix, either stand for both."""
    if len(shape) != 2:
        raise Error(f"a matrix has 2 dimensions, but the input has {len(shape)}")
    rows = None if row_sizes is None else Axis.given("row_sizes", row_sizes, shape[0])
    columns = None if column_sizes is None else Axis.given("column_sizes", column_sizes, shape[1])
    return (rows or columns, columns or rows) if shape[0] == shape[1] else (rows, columns)


def agree(first: Axis, *others: Axis) -> Axis | None:
    """The cut that all can take: the one that the user gave, or else the finest.

    There is none if the user's own differ. The C library then names the difference.
    """
    axes = (first, *others)
    best = max(axes, key=lambda axis: (axis.is_given, len(axis.sizes)))
    can_all_take_it = all(
        axis.equals(best) or (not axis.is_given and axis.length == best.length) for axis in axes
    )
    return best if can_all_take_it else None


class Placement:
    """The blocks that a sparse matrix's entries fall into."""

    def __init__(self, rows: Axis, columns: Axis, i: NDArray[Any], j: NDArray[Any]) -> None:
        self.rows, self.columns, self._i, self._j = rows, columns, i, j
        width = max(len(columns.sizes), 1)
        keys = _piece_holding(rows.starts(), i) * width + _piece_holding(columns.starts(), j)
        # Neighbouring entries mostly share a block, so only the first of each run is sorted.
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        self._run_lengths = np.diff(firsts, append=len(keys))
        blocks, self._run_blocks = np.unique(keys[firsts], return_inverse=True)
        self.block_rows, self.block_columns = np.divmod(blocks, width)
        self._heights = rows.sizes[self.block_rows].astype(np.int64)
        self._offsets = starts_of(self._heights * columns.sizes[self.block_columns])
        self.elements = int(self._offsets[-1])

    @classmethod
    def choose(
        cls,
        shape: tuple[int, ...],
        rows: Axis | None,
        columns: Axis | None,
        i: NDArray[Any],
        j: NDArray[Any],
    ) -> Placement:
        """Where no sizes are given, takes the largest blocks that do not hold too many zeros."""
        affordable = max(MOST_ELEMENTS_PER_ENTRY * len(i), ALWAYS_AFFORDABLE_ELEMENTS)
        for edge in EDGES:
            placement = cls(
                rows or Axis.even(shape[0], edge), columns or Axis.even(shape[1], edge), i, j
            )
            is_finest = (rows and columns) or max(shape) > C_BSM_MAX_BLOCK_ROWS * (edge // 2)
            if is_finest or placement.elements <= affordable:
                break
        return placement

    def values(self, entries: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
        """Gives the blocks' elements. Duplicates are summed, or for booleans joined by "or"."""
        corners = self._offsets[:-1] - self.rows.starts()[self.block_rows]
        corners -= self._heights * self.columns.starts()[self.block_columns]
        places = np.repeat(self._heights[self._run_blocks], self._run_lengths)
        places *= self._j
        places += self._i
        places += np.repeat(corners[self._run_blocks], self._run_lengths)
        values = np.zeros(self.elements, dtype)
        values[places] = entries
        # Entries are not zero, so a count tells whether any of them met. add.at is slow.
        if entries.dtype.kind != "b" and np.count_nonzero(values) != len(entries):
            values[places] = 0
            np.add.at(values, places, entries.astype(dtype, copy=False))
        return values


def entries_of(
    rows: Axis, columns: Axis, blocks: Any
) -> tuple[NDArray[Any], tuple[NDArray[Any], NDArray[Any]]]:
    """Gives the elements of blocks on the host that are not zero, with their rows and columns."""
    places = np.flatnonzero(blocks.values)
    entries = blocks.values[places]
    counts = np.diff(np.searchsorted(places, blocks.offsets), append=len(places))
    places -= np.repeat(blocks.offsets, counts)
    j, i = np.divmod(places, np.repeat(rows.sizes[blocks.rows], counts))
    i += np.repeat(rows.starts()[blocks.rows], counts)
    j += np.repeat(columns.starts()[blocks.columns], counts)
    return entries, (i, j)
