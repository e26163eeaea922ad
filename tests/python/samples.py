"""Test matrices. Their elements are small integers, so results compare exactly."""

import numpy as np

TYPES = [np.float64, np.float32, np.complex128, np.complex64]
SIZES = [3, 0, 5, 1, 4]


def integers(random, shape, dtype=np.float64):
    array = random.integers(-4, 5, shape).astype(dtype)
    return (
        array + 1j * random.integers(-4, 5, shape).astype(dtype)
        if array.dtype.kind == "c"
        else array
    )


def blocky(random, row_sizes=SIZES, column_sizes=SIZES, dtype=np.float64):
    """A dense array in which about half of the blocks are zero."""
    pattern = random.random((len(row_sizes), len(column_sizes))) < 0.6
    mask = pattern.repeat(row_sizes, 0).repeat(column_sizes, 1)
    return integers(random, mask.shape, dtype) * mask


def chain(length, dtype=np.float64):
    """The Hamiltonian and the overlap of a chain of dimers, with a gap at half filling."""
    hops = np.diag(np.resize([-1.0, -0.3], length - 1), 1).astype(dtype)
    hops *= np.exp(0.4j) if hops.dtype.kind == "c" else 1
    h = hops + hops.conj().T
    return h + np.diag(np.resize([0.2, -0.2], length)).astype(dtype), np.eye(
        length, dtype=dtype
    ) - 0.1 * h


def same(matrix, array):
    result = matrix.to_numpy()
    assert result.dtype == array.dtype
    np.testing.assert_array_equal(result, array)


class Foreign:
    """Another library's array, which offers DLPack alone, in the old or the versioned form."""

    def __init__(self, array, is_old=False):
        self.array, self.is_old = array, is_old

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, stream=None, **options):
        if self.is_old and options:
            raise TypeError("unexpected keyword argument")
        return self.array.__dlpack__(stream=stream, **options)
