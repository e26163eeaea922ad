"""The class Matrix, and the functions that make one."""

from __future__ import annotations

import ctypes
import os
from enum import IntEnum
from typing import Any, Literal, TypeVar, Union, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _abi, _arrays, _conversion, _devices, _operations, _plot
from ._abi import NormKind, Operation, Symmetry
from ._arrays import DeviceArray, address_of
from ._blocking import Axis, given_axes
from ._devices import Device
from ._library import Error, Owner, call, integer, stream_of
from ._operations import NUMBERS, Report, number, threshold
from ._ranks import ranks_of, together
from ._stored import Blocks, Stored, element_type

SymmetryName = Literal["general", "symmetric", "hermitian"]
OperationName = Literal["none", "transpose", "conjugate_transpose"]
Path = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]
_Choice = TypeVar("_Choice", bound=IntEnum)

_PICKLE_VERSION = 1


def _choice(name: str, value: str, choices: type[_Choice]) -> _Choice:
    if not isinstance(value, str) or value.upper() not in choices.__members__:
        valid = ", ".join(repr(choice.name.lower()) for choice in choices)
        raise Error(f"{name} is {value!r}; it must be one of {valid}")
    return choices[value.upper()]


def _encoded(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise Error(f"the path {path!r} holds a null character")
    return encoded


def _device_for(chosen: Device | int | None, array: Any) -> int:
    return _devices.index_of(_arrays.device_holding(array) if chosen is None else chosen)


def _check_symmetry(matrix: Stored, symmetry: Symmetry) -> None:
    is_hermitian = symmetry == Symmetry.HERMITIAN
    operation = Operation.CONJUGATE_TRANSPOSE if is_hermitian else Operation.TRANSPOSE
    difference = _operations.add(matrix, _operations.transpose(matrix, operation), 1, -1)
    largest = _operations.norm(difference, NormKind.MAXIMUM)
    if largest > np.finfo(matrix.dtype).eps ** 0.5 * _operations.norm(matrix, NormKind.MAXIMUM):
        raise Error(
            f"the array is not {symmetry.name.lower()}: its triangles differ by up to "
            f"{largest:.3g}. To take the upper one alone, use with_symmetry()"
        )


class Matrix:
    """A block-sparse matrix in the memory of a device.

    A matrix never changes: each operation gives a new one. So threads can share it freely. Its
    memory is freed with the last reference to it.

    The operators are `@` with a matrix or a dense array, `+` and `-` with a matrix, and `*` and `/`
    with a number. Operands of different types are promoted as in NumPy.

    Args:
        array: A sparse array of SciPy or CuPy, a dense one of NumPy, CuPy or PyTorch, or a Matrix.
            It is copied. Duplicates are summed, and blocks of only zeros are left out.
        row_sizes: The size of each block row, or one size for all. Without it, c_acc chooses, and
            later cuts the matrix anew where another operand needs that.
        column_sizes: Likewise. In a square matrix, either sizes stand for both.
        dtype: float32, float64, complex64 or complex128. The default is the array's own type, or
            float64 for integers and booleans.
        symmetry: With "symmetric" or "hermitian", which is checked, one triangle is stored.
        device: The default is the array's GPU, or else `c_acc.device()`.
    """

    __slots__ = ("__weakref__", "_report", "_stored")
    __array_ufunc__ = None  # so that NumPy's operators leave the work to ours

    _stored: Stored
    _report: Report | None

    def __init__(
        self,
        array: Any,
        row_sizes: ArrayLike | None = None,
        column_sizes: ArrayLike | None = None,
        *,
        dtype: DTypeLike | None = None,
        symmetry: SymmetryName = "general",
        device: Device | int | None = None,
    ) -> None:
        wanted = _choice("symmetry", symmetry, Symmetry)
        if isinstance(array, Matrix):
            stored = array.reblock(row_sizes, column_sizes)._stored
            stored = _operations.fitted(stored, element_type(stored.dtype, dtype))
            if device is not None and _devices.index_of(device) != stored.device:
                stored = _from_state(*_state_of(stored), device)._stored
        elif hasattr(array, "tocoo"):
            index = _device_for(device, getattr(array, "data", None))
            stored = _conversion.from_sparse(array, row_sizes, column_sizes, dtype, index)
        else:
            index = _device_for(device, array)
            stored = _conversion.from_dense(array, row_sizes, column_sizes, dtype, index)
        if wanted:
            _check_symmetry(stored, wanted)
        self._stored, self._report = _operations.with_symmetry(stored, wanted), None

    @staticmethod
    def from_blocks(
        rows: Any,
        columns: Any,
        values: Any,
        offsets: Any = None,
        *,
        row_sizes: ArrayLike,
        column_sizes: ArrayLike | None = None,
        symmetry: SymmetryName = "general",
        device: Device | int | None = None,
        comm: Any = None,
    ) -> Matrix:
        """Makes a matrix of blocks as `Blocks` describes them, in any order.

        Without `offsets`, the blocks follow each other in `values`. Blocks that are given twice are
        summed. A symmetric or Hermitian matrix takes those on and above the diagonal. On a device,
        `rows` and `columns` must be of int32, and `offsets` of int64.

        With `comm`, a communicator of mpi4py, the matrix is distributed, and any rank may give any
        blocks.
        """
        ranks = ranks_of(comm)
        with together(ranks):
            index = _device_for(device, values)
            axis = Axis.given("row_sizes", row_sizes)
            other = axis if column_sizes is None else Axis.given("column_sizes", column_sizes)
            given = {"rows": rows, "columns": columns} | (
                {} if offsets is None else {"offsets": offsets}
            )
            with _arrays.borrowed(index, values, *given.values()) as (values, *places):
                if len(values.shape) != 1:
                    raise Error(f"values has the shape {values.shape}, but must have one dimension")
                dtype, kind = element_type(values.dtype), _choice("symmetry", symmetry, Symmetry)
                stored = Stored.create(axis, other, dtype, index, kind, ranks)
                values = _arrays.packed("values", values, dtype)
                stored.set(values, **dict(zip(given, places)))
        return wrap(stored)

    # What a matrix is

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self._stored.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the elements."""
        return self._stored.dtype

    @property
    def row_sizes(self) -> NDArray[np.int32]:
        """The size of each block row."""
        return self._stored.rows.sizes

    @property
    def column_sizes(self) -> NDArray[np.int32]:
        """The size of each block column."""
        return self._stored.columns.sizes

    @property
    def symmetry(self) -> str:
        """How it is stored: "general", "symmetric" or, if it is complex, "hermitian"."""
        return self._stored.symmetry.name.lower()

    @property
    def device(self) -> Device:
        """The device that holds it."""
        return _devices.device(self._stored.device)

    @property
    def block_count(self) -> int:
        """The number of blocks that are stored, on all ranks together."""
        return int(self._stored.query().all_blocks)

    @property
    def nbytes(self) -> int:
        """The bytes of the elements that are stored on this rank."""
        return int(self._stored.query().elements) * self.dtype.itemsize

    @property
    def occupancy(self) -> float:
        """The share of all elements that lie in present blocks."""
        share = ctypes.c_double()
        call("c_bsm_occupancy", self._stored, share, self._stored.stream)
        return share.value

    @property
    def report(self) -> Report | None:
        """The flops, memory and times of the product that gave this matrix, if one did."""
        return self._report

    def __repr__(self) -> str:
        rows, columns = self.shape
        return (
            f"<c_acc.Matrix {rows} x {columns} of {self.dtype}, {self.symmetry}, with "
            f"{self.block_count} of {len(self.row_sizes)} x {len(self.column_sizes)} blocks, "
            f"on {self.device.backend}:{self._stored.device}>"
        )

    # Ways out

    def take(self, rows: ArrayLike | None = None, columns: ArrayLike | None = None) -> Matrix:
        """Gives a matrix of this rank alone, with the listed blocks that are present, or all."""
        with together(self._stored.ranks):
            return wrap(self._stored.taken(rows, columns))

    def to_scipy(self) -> Any:
        """Gives a `scipy.sparse.csr_array` of the whole matrix, without zeros."""
        return _conversion.to_scipy(self._stored)

    def to_numpy(self) -> NDArray[Any]:
        """Gives a dense array on the host."""
        return np.asarray(_conversion.to_dense(self._stored, on_device=False))

    def to_device_array(self) -> DeviceArray:
        """Gives a dense array on the matrix's device, for `from_dlpack` of CuPy or PyTorch."""
        array: DeviceArray = _conversion.to_dense(self._stored, on_device=True)
        return array

    def blocks(self, *, on_device: bool = False) -> Blocks:
        """Copies this rank's stored blocks to the host, or into DeviceArrays."""
        return self._stored.blocks(on_device)

    def block_norms(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        """Gives the block row, the block column and the Frobenius norm of each of `blocks()`."""
        count = self._stored.query().blocks
        rows, columns, norms = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count)
        self._stored.get(rows=rows, columns=columns)
        call("c_bsm_block_norms", self._stored, address_of(norms), count, self._stored.stream)
        return rows, columns, norms

    def plot(self, axes: Any = None) -> Any:
        """Draws the blocks' norms into matplotlib's `axes`, or a new figure, and gives the axes.

        Absent blocks are blank, and those that hold a NaN or an infinity are red.
        """
        stored = self._stored.taken()
        is_mirrored = stored.symmetry != Symmetry.GENERAL
        return _plot.draw(
            stored.rows, stored.columns, wrap(stored).block_norms(), is_mirrored, axes
        )

    def write(self, path: Path) -> None:
        """Writes Matrix Market, compressed if the path ends in ".xz". It replaces atomically."""
        call("c_bsm_write", self._stored, _encoded(path), self._stored.stream)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (_PICKLE_VERSION, _state_of(self._stored))

    def __copy__(self) -> Matrix:
        return self

    def __deepcopy__(self, memo: object) -> Matrix:
        return self

    # The same elements in another form

    def astype(self, dtype: DTypeLike) -> Matrix:
        """Converts the elements. A complex matrix cannot become a real one."""
        return wrap(_operations.fitted(self._stored, element_type(self.dtype, dtype)))

    def reblock(self, row_sizes: ArrayLike | None, column_sizes: ArrayLike | None = None) -> Matrix:
        """Cuts the matrix into other blocks. Those of only zeros are left out."""
        axes = given_axes(self.shape, row_sizes, column_sizes)
        return wrap(_operations.fitted(self._stored, self.dtype, *axes))

    def with_symmetry(self, symmetry: SymmetryName) -> Matrix:
        """Stores both triangles, or the upper one alone. The lower one is then not looked at."""
        kind = _choice("symmetry", symmetry, Symmetry)
        return wrap(_operations.with_symmetry(self._stored, kind))

    def filter(self, eps: float) -> Matrix:
        """Leaves out the blocks whose Frobenius norm is below eps."""
        eps, result = threshold(eps), self._stored.copy()
        call("c_bsm_filter", result, eps, result.stream)
        return wrap(result)

    # Algebra

    @property
    def T(self) -> Matrix:
        """The transpose."""
        return wrap(_operations.transpose(self._stored, Operation.TRANSPOSE))

    @property
    def H(self) -> Matrix:
        """The conjugate transpose."""
        return wrap(_operations.transpose(self._stored, Operation.CONJUGATE_TRANSPOSE))

    def add(
        self, other: Matrix, *, alpha: complex = 1, beta: complex = 1, eps: float = 0
    ) -> Matrix:
        """Gives alpha * self + beta * other in one pass, without the blocks below eps."""
        factors = number("alpha", alpha), number("beta", beta)
        a, b = stored_of(self, other)
        return wrap(_operations.add(a, b, *factors, threshold(eps)))

    def add_to_diagonal(self, value: complex) -> Matrix:
        """Gives self + value * I."""
        return wrap(_operations.add_to_diagonal(self._stored, number("value", value)))

    def trace(self) -> Any:
        """The sum of the diagonal: a float, or a complex if the matrix is complex."""
        return _operations.reduction("c_bsm_trace", _operations.square(self._stored))

    def vdot(self, other: Matrix) -> Any:
        """The sum of conj(self) * other over all elements, like `numpy.vdot`."""
        operands = _operations.alike(stored_of(self, other))
        return _operations.reduction("c_bsm_dot", *operands)

    def norm(self, kind: Literal["frobenius", "maximum", "gershgorin"] = "frobenius") -> float:
        """The Frobenius norm, the largest magnitude, or the largest sum of a row's magnitudes."""
        return _operations.norm(self._stored, _choice("kind", kind, NormKind))

    def spectral_bounds(self) -> tuple[float, float]:
        """An interval that holds all eigenvalues of a Hermitian matrix."""
        stored = _operations.square(self._stored)
        lower, upper = ctypes.c_double(), ctypes.c_double()
        call("c_bsm_spectral_bounds", stored, lower, upper, stored.stream)
        return lower.value, upper.value

    def __add__(self, other: Matrix) -> Matrix:
        return self.add(other) if isinstance(other, Matrix) else NotImplemented

    def __sub__(self, other: Matrix) -> Matrix:
        return self.add(other, beta=-1) if isinstance(other, Matrix) else NotImplemented

    def __mul__(self, factor: complex) -> Matrix:
        if not isinstance(factor, NUMBERS):
            return NotImplemented
        return wrap(_operations.scale(self._stored, complex(factor)))

    __rmul__ = __mul__

    def __truediv__(self, divisor: complex) -> Matrix:
        if not isinstance(divisor, NUMBERS):
            return NotImplemented
        value = complex(divisor)
        return self * (1 / (value if value.imag else value.real))  # a real NaN must stay real

    def __neg__(self) -> Matrix:
        return self * -1

    @overload
    def __matmul__(self, other: Matrix) -> Matrix: ...
    @overload
    def __matmul__(self, other: object) -> Any: ...
    def __matmul__(self, other: object) -> Any:
        if isinstance(other, Matrix) or hasattr(other, "tocoo"):
            return multiply(self, other)
        return _conversion.multiply_vectors(self._stored, other, is_matrix_first=True)

    def __rmatmul__(self, other: object) -> Any:
        if hasattr(other, "tocoo"):
            return multiply(other, self)
        return _conversion.multiply_vectors(self._stored, other, is_matrix_first=False)


def wrap(stored: Stored, report: Report | None = None) -> Matrix:
    matrix = Matrix.__new__(Matrix)
    matrix._stored, matrix._report = stored, report
    return matrix


def stored_of(*operands: Any) -> list[Stored]:
    """Takes matrices, or anything that makes one. That is made on the device of the others."""
    device = next((item._stored.device for item in operands if isinstance(item, Matrix)), None)
    return [
        (item if isinstance(item, Matrix) else Matrix(item, device=device))._stored
        for item in operands
    ]


def _state_of(stored: Stored) -> tuple[Any, Any, int]:
    if stored.ranks:
        raise Error("a distributed matrix cannot leave its ranks or their devices; take() it first")
    axes = [(axis.sizes, axis.is_given) for axis in (stored.rows, stored.columns)]
    return axes, stored.blocks()[:3], int(stored.symmetry)


def _from_state(
    axes: Any,
    blocks: Any,
    symmetry: int,
    device: Device | int | None = None,
    ranks: int | None = None,
) -> Matrix:
    rows, columns, values = blocks
    index, kind = _devices.index_of(device), Symmetry(symmetry)
    stored = Stored.create(Axis(*axes[0]), Axis(*axes[1]), values.dtype, index, kind, ranks)
    stored.set(values, rows=rows, columns=columns)
    return wrap(stored)


def _unpickle(version: int, state: Any) -> Matrix:
    """Stored pickles name this function, so it must keep its name, module and parameters."""
    if version > _PICKLE_VERSION:
        raise Error(f"a later c_acc made this pickle; this one reads version {_PICKLE_VERSION}")
    return _from_state(*state)


def distribute(matrix: Any, comm: Any, *, device: Device | int | None = None) -> Matrix:
    """Spreads the first rank's Matrix, or anything that makes one, over a communicator of mpi4py.

    The other ranks' `matrix` is not looked at.
    """
    if comm is None:
        raise Error("comm is None, and not a communicator of mpi4py")
    ranks, state, without_blocks = ranks_of(comm), None, None
    with together(ranks):
        if comm.rank == 0:
            state = axes, blocks, symmetry = _state_of(stored_of(matrix)[0])
            without_blocks = axes, [array[:0] for array in blocks], symmetry
    without_blocks = comm.bcast(without_blocks)
    with together(ranks):
        axes, blocks, symmetry = state or without_blocks
        return _from_state(axes, blocks, symmetry, device, ranks)


def multiply(
    a: Any,
    b: Any,
    *,
    eps: float = 0,
    alpha: complex = 1,
    c: Any = None,
    beta: complex = 1,
    a_operation: OperationName = "none",
    b_operation: OperationName = "none",
    symmetry: SymmetryName = "general",
    keep_pattern: bool = False,
    workspace_bytes: int = 0,
    timed: bool = False,
) -> Matrix:
    """Gives alpha * op(a) @ op(b) + beta * c as a new matrix, whose `report` counts the flops.

    Args:
        a, b, c: Each a Matrix, or anything that makes one. Without c, beta has no effect.
        eps: Blocks of the result whose Frobenius norm is below it are dropped, and products of
            blocks that are too small to matter are skipped.
        a_operation, b_operation: Transposes an operand on the way, without a copy.
        symmetry: Declares the result symmetric or Hermitian, so that one triangle is computed.
        keep_pattern: Computes only the blocks that c has, and drops none of them.
        workspace_bytes: Bounds the temporary memory; 0 leaves that to c_acc.
        timed: Waits for each phase, and reports its time.
    """
    if keep_pattern and c is None:
        raise Error("keep_pattern needs c, whose pattern it keeps")
    product = _abi.c_bsm_product(
        a_operation=_choice("a_operation", a_operation, Operation),
        b_operation=_choice("b_operation", b_operation, Operation),
        eps=threshold(eps),
        flags=bool(keep_pattern) * _abi.C_BSM_KEEP_PATTERN | bool(timed) * _abi.C_BSM_TIMED,
        workspace_bytes=integer("workspace_bytes", workspace_bytes, 0, 2**63 - 1),
    )
    factors = number("alpha", alpha), 0 if c is None else number("beta", beta)
    kind = _choice("symmetry", symmetry, Symmetry)
    operands = stored_of(a, b) if c is None else stored_of(a, b, c)
    return wrap(*_operations.multiply(product, operands, *factors, kind))


def read(
    path: Path,
    row_sizes: ArrayLike | None = None,
    column_sizes: ArrayLike | None = None,
    *,
    device: Device | int | None = None,
    comm: Any = None,
) -> Matrix:
    """Reads Matrix Market, DBCSR's binary format or CP2K's `.csr` text, plain or compressed by xz.

    The matrix has the file's type and symmetry. Without a list of sizes it has the file's blocks,
    or else those that c_acc chooses. With `comm`, a communicator of mpi4py, it is distributed.
    """
    ranks, owner = ranks_of(comm), Owner("c_bsm_destroy")
    with together(ranks):
        file = _abi.c_bsm_file(path=_encoded(path), ranks=ranks)
        rows = None if row_sizes is None else Axis.given("row_sizes", row_sizes)
        columns = None if column_sizes is None else Axis.given("column_sizes", column_sizes)
        if rows:
            file.block_rows, file.row_sizes = len(rows.sizes), address_of(rows.sizes)
        if columns:
            file.block_columns, file.column_sizes = len(columns.sizes), address_of(columns.sizes)
        call("c_bsm_read", file, owner.pointer, stream_of(_devices.index_of(device)))
    return wrap(Stored.adopt(owner, are_sizes_given=bool(rows or columns)))
