"""Into a Matrix and out again."""

import copy
import pickle
import tracemalloc

import c_acc
import numpy as np
import pytest
import scipy.sparse as sparse
from c_acc import Error, Matrix
from samples import SIZES, TYPES, blocky, integers, same


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("make", [np.array, np.asfortranarray, sparse.csr_array])
def test_round_trip(random, make, dtype):
    array = blocky(random, SIZES, [2, 7, 0], dtype)
    a = Matrix(make(array), SIZES, [2, 7, 0])
    same(a, array)
    back = a.to_scipy()
    assert back.has_canonical_format and back.nnz == np.count_nonzero(array)
    np.testing.assert_array_equal(back.toarray(), array)
    assert (a.shape, list(a.row_sizes), list(a.column_sizes)) == ((13, 9), SIZES, [2, 7, 0])
    i, j = array.nonzero()
    row_of, column_of = np.repeat(range(5), SIZES), np.repeat(range(3), [2, 7, 0])
    assert a.block_count == len(set(zip(row_of[i], column_of[j])))


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("form", ["bsr", "coo", "csc", "csr", "dia", "dok", "lil"])
@pytest.mark.parametrize("dtype", [np.float64, np.int8, np.uint64, bool])
def test_every_format_of_scipy(random, form, kind, dtype):
    array = abs(blocky(random)).astype(dtype)
    same(Matrix(getattr(sparse, f"{form}_{kind}")(array), 4), array.astype(float))


@pytest.mark.parametrize("index_type", [np.int32, np.int64])
@pytest.mark.parametrize("form", ["coo", "csr", "csc"])
def test_untidy_input_is_taken_and_left_alone(form, index_type):
    # There is a duplicate, the order is wrong, and the last block holds an explicit zero alone.
    values, minor, major = np.array([1.0, 2, 3, 4, 0]), [2, 0, 2, 1, 3], [0, 0, 0, 1, 3]
    if form == "coo":
        untidy, names = sparse.coo_array((values, (major, minor))), ["row", "col"]
    else:
        untidy = getattr(sparse, f"{form}_array")((values, minor, [0, 3, 4, 4, 5]))
        names = ["indices", "indptr"]
    for name in names:
        setattr(untidy, name, getattr(untidy, name).astype(index_type))
    expected, before = untidy.toarray(), copy.deepcopy(untidy)
    a = Matrix(untidy, [2, 2])
    for name in "data", *names:
        np.testing.assert_array_equal(getattr(untidy, name), getattr(before, name))
    same(a, expected)
    assert a.block_count == 2


def test_duplicates_of_integers_do_not_wrap_and_booleans_stay_one():
    places = ([0, 0], [0, 0])
    assert Matrix(sparse.coo_array((np.int8([100, 100]), places))).trace() == 200
    assert Matrix(sparse.coo_array(([True, True], places))).trace() == 1


def test_a_block_whose_duplicates_cancel_is_left_out():
    a = Matrix(sparse.coo_array(([1.0, -1, 2], ([0, 0, 1], [0, 0, 1]))), 1)
    same(a, np.diag([0.0, 2]))
    assert a.block_count == 1


def test_dense_input_of_any_kind():
    array = np.arange(24).reshape(4, 6)
    for untidy in array[::2, ::-2], array.astype(">f8"), array.tolist(), array > 3, array.T:
        same(Matrix(untidy), np.array(untidy, float))
    same(Matrix(array.astype(np.float16)), array.astype(np.float32))
    same(Matrix(array, dtype=np.complex64), array.astype(np.complex64))


@pytest.mark.parametrize("make", [np.array, sparse.coo_array])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_no_value_is_lost(make, dtype):
    limits = np.finfo(dtype)
    array = np.diag(np.array([np.nan, -np.inf, limits.smallest_subnormal, limits.max, 0], dtype))
    a = Matrix(make(array), 1)
    same(a, array)
    assert a.block_count == 4


@pytest.mark.parametrize("shape", [(0, 0), (0, 5), (5, 0), (4, 5)])
@pytest.mark.parametrize("make", [np.zeros, sparse.csr_array])
def test_a_matrix_without_blocks(make, shape):
    a = Matrix(make(shape))
    same(a, np.zeros(shape))
    same(a @ a.T, np.zeros((shape[0], shape[0])))
    assert (a.to_scipy().shape, a.block_count, a.norm(), a.occupancy) == (shape, 0, 0, 0)
    assert (a @ np.ones(shape[1])).tolist() == [0] * shape[0]


def test_a_dense_array_that_is_wider_than_any_block(random):
    array = integers(random, (3, 40000))
    array[1:, 100:] = 0
    same(Matrix(array, 1, 1000), array)
    same(Matrix(array.T), array.T)


def test_memory_follows_the_entries_and_not_the_shape(random):
    length, count = 3_000_000, 50_000  # the number of possible blocks overflows 32 bits
    scattered = sparse.coo_array(
        (np.ones(count), random.integers(0, length, (2, count))), (length,) * 2
    )
    tracemalloc.start()
    a = Matrix(scattered)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * count
    assert a.nbytes <= 8 * 64 * count
    assert (a.to_scipy() != scattered.tocsr()).nnz == 0


def test_chosen_blocks_yield_to_the_other_operand(random):
    length = 20_000
    scattered = sparse.coo_array(
        (np.ones(9000), random.integers(0, length, (2, 9000))), (length,) * 2
    )
    diagonal = 2 * sparse.identity(length)
    a, b, c = Matrix(scattered), Matrix(diagonal), Matrix(diagonal, 5)
    assert a.row_sizes[0] < b.row_sizes[0]
    for result in a @ b, b @ a, a @ c, c @ a, (b + a) - c + a:
        assert (result.to_scipy() != 2 * scattered).nnz == 0
    assert (a + c).row_sizes[0] == 5
    with pytest.raises(Error, match="c_bsm_multiply"):
        c @ Matrix(diagonal, 4)


def test_blocks_in_and_out():
    a = Matrix.from_blocks([1, 0, 1], [1, 0, 1], [5, 1, 2, 3, 4, 6], row_sizes=[2, 1])
    same(a, np.array([[1.0, 3, 0], [2, 4, 0], [0, 0, 11]]))
    assert [part.tolist() for part in a.blocks()] == [[0, 1], [0, 1], [1, 2, 3, 4, 11], [0, 4]]
    same(Matrix.from_blocks(*a.blocks(), row_sizes=a.row_sizes), a.to_numpy())
    assert Matrix.from_blocks([], [], [], row_sizes=[2]).block_count == 0


def test_pickles_and_copies(random):
    array = blocky(random, dtype=np.complex64)
    array += array.conj().T
    a = Matrix(array, SIZES, symmetry="hermitian")
    for twin in pickle.loads(pickle.dumps(a)), copy.deepcopy(a), Matrix(a, symmetry="hermitian"):
        same(twin, array)
        assert (twin.symmetry, list(twin.row_sizes)) == ("hermitian", SIZES)
    error = pickle.loads(pickle.dumps(Error("why", c_acc.Status.FILE)))
    assert (str(error), error.status) == ("why", c_acc.Status.FILE)


def test_stored_pickles_open():
    def pickled(version):
        """A 2 x 2 matrix in the first version's form."""
        axes, first = [(np.int32([2]), True)] * 2, np.int32([0])
        blocks = first, first, np.arange(4.0)
        arguments = pickle.dumps((version, (axes, blocks, 0)), protocol=2)[2:-1]
        return b"\x80\x02cc_acc._matrix\n_unpickle\n" + arguments + b"R."

    same(pickle.loads(pickled(1)), np.array([[0.0, 2], [1, 3]]))
    with pytest.raises(Error, match="a later c_acc"):
        pickle.loads(pickled(2))


@pytest.mark.parametrize("name", ["a.mtx", "ä b.mtx"])
def test_files(random, tmp_path, name):
    array = blocky(random, dtype=np.complex128) / 3
    Matrix(array).write(tmp_path / name)
    same(c_acc.read(tmp_path / name), array)
    assert list(c_acc.read(str(tmp_path / name), SIZES).column_sizes) == SIZES
    with pytest.raises(Error, match="absent") as failure:
        c_acc.read(tmp_path / "absent")
    assert failure.value.status == c_acc.Status.FILE


EYE = np.eye(3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Matrix(np.ones(3)), "2 dimensions"),
        (lambda: Matrix("text"), "not numbers"),
        (lambda: Matrix(None), "not numbers"),
        (lambda: Matrix(EYE, [1, 1]), "row_sizes sum to 2, but the matrix has 3"),
        (lambda: Matrix(EYE, None, [4, -1]), "column_sizes must be whole numbers"),
        (lambda: Matrix(EYE, [1.5, 1.5]), "whole numbers"),
        (lambda: Matrix(EYE, [2**32 + 3]), "whole numbers from 0 to 16384"),
        (lambda: Matrix(EYE, 0), "list of block sizes"),
        (lambda: Matrix(EYE, dtype=int), "dtype is int64"),
        (lambda: Matrix(1j * EYE, dtype=float), "complex elements"),
        (lambda: Matrix(EYE, device=2**32), "device is 4294967296"),
        (lambda: Matrix(EYE, symmetry="skew"), "one of 'general'"),
        (lambda: Matrix(np.tri(3), symmetry="symmetric"), "not symmetric"),
        (lambda: Matrix(1j * EYE, symmetry="hermitian"), "not hermitian"),
        (lambda: Matrix(sparse.coo_array((2**40, 2**40))), "limit"),
        (lambda: Matrix.from_blocks([2**32], [0], [1], row_sizes=[1]), "rows must hold integers"),
        (lambda: Matrix.from_blocks([0], [0, 0], [1], row_sizes=[1]), "rows has the shape"),
        (lambda: Matrix.from_blocks([0], [0], [], row_sizes=[1]), "c_bsm_set"),
        (lambda: Matrix.from_blocks([1], [0], [1], row_sizes=[1]), "c_bsm_set"),
        (lambda: c_acc.distribute(EYE, None), "comm is None"),
        (lambda: Matrix(EYE).write("a\0b"), "null character"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(Error, match=message):
        call()
