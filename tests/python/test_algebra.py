"""Products and the rest of the algebra, against NumPy."""

import c_acc
import numpy as np
import pytest
import scipy.sparse as sparse
from c_acc import Error, Matrix
from samples import SIZES, TYPES, blocky, integers, same

OPERATIONS = {
    "none": np.array,
    "transpose": np.transpose,
    "conjugate_transpose": lambda x: x.conj().T,
}


@pytest.mark.parametrize("dtype", TYPES)
def test_operators(random, dtype):
    x, y = blocky(random, dtype=dtype), blocky(random, dtype=dtype)
    a, b = Matrix(x, SIZES), Matrix(y, SIZES)
    same(a @ b, x @ y)
    same(a + b, x + y)
    same(a - b, x - y)
    same(-a, -x)
    same(a / 4, x / 4)
    for result in 2 * a, a * 2.0, np.float64(2) * a, np.int64(2) * a:
        same(result, 2 * x)
    same(1j * a, 1j * x)
    same(a.T, x.T)
    same(a.H, x.conj().T)
    same(a.add(b, alpha=2, beta=3j), 2 * x + 3j * y)
    same(a.add_to_diagonal(3), x + 3 * np.eye(13, dtype=dtype))
    same(a, x)


@pytest.mark.parametrize("dtype", TYPES)
def test_numbers(random, dtype):
    x, y = blocky(random, dtype=dtype), blocky(random, dtype=dtype)
    a = Matrix(x, SIZES)
    assert a.trace() == x.trace() and isinstance(a.trace(), complex) == (x.dtype.kind == "c")
    assert a.vdot(Matrix(y, SIZES)) == np.vdot(x, y)
    assert a.norm() == pytest.approx(np.linalg.norm(x))
    assert a.norm("maximum") == pytest.approx(abs(x).max())
    assert a.norm("gershgorin") == pytest.approx(abs(x).sum(1).max())
    assert a.occupancy == pytest.approx(a.nbytes / x.nbytes)


def test_types_are_promoted(random):
    x, y = blocky(random), blocky(random, dtype=np.complex64)
    same(Matrix(x) @ Matrix(y), x @ y)
    same(Matrix(y) + Matrix(x), y + x)
    same(Matrix(x).astype(np.float32), x.astype(np.float32))
    assert (Matrix(x) / np.nan).dtype == x.dtype


@pytest.mark.parametrize("a_operation", OPERATIONS)
@pytest.mark.parametrize("b_operation", OPERATIONS)
def test_a_whole_product(random, a_operation, b_operation):
    x, y, z = (integers(random, shape, complex) for shape in [(5, 7), (7, 40), (5, 40)])
    a, c = Matrix(OPERATIONS[a_operation](x), 2, 3), Matrix(z)
    options = {"a_operation": a_operation, "b_operation": b_operation}
    result = c_acc.multiply(a, OPERATIONS[b_operation](y), alpha=2, c=c, beta=1j, **options)
    same(result, 2 * x @ y + 1j * z)
    same(c, z)
    assert result.report.flops == 8 * 5 * 7 * 40


def test_filters_and_patterns():
    a = Matrix(np.array([[1, 0, 0], [0, 1e-4, 0], [2, 0, 0]]), 1)
    assert [m.block_count for m in (a @ a, c_acc.multiply(a, a, eps=1e-6))] == [3, 2]
    assert [m.block_count for m in (a.filter(1e-3), a.add(a, eps=3), a)] == [2, 1, 3]
    kept = c_acc.multiply(a, a, c=np.eye(3), beta=0, keep_pattern=True, timed=True)
    same(kept, np.diag([1, 1e-4**2, 0]))
    assert kept.report.arithmetic_seconds > 0 and a.report is None
    assert [part.tolist() for part in a.block_norms()] == [[0, 1, 2], [0, 1, 0], [1, 1e-4, 2]]


def test_reblocking(random):
    x = blocky(random)
    a = Matrix(x, SIZES).reblock(6, [13])
    same(a, x)
    assert (list(a.row_sizes), list(a.column_sizes)) == ([6, 6, 1], [13])


@pytest.mark.parametrize(
    ("dtype", "symmetry"), [(float, "symmetric"), (complex, "symmetric"), (complex, "hermitian")]
)
def test_one_triangle_stands_for_both(random, dtype, symmetry):
    y = blocky(random, dtype=dtype)
    x = y + (y.conj().T if symmetry == "hermitian" else y.T)
    a = Matrix(sparse.csr_array(x), SIZES, symmetry=symmetry)
    assert a.block_count < Matrix(x, SIZES).block_count
    np.testing.assert_array_equal(a.to_scipy().toarray(), x)
    square = c_acc.multiply(a, a, symmetry=symmetry)
    for result, expected in [(square, x @ x), (a + a, 2 * x), (3 * a, 3 * x), (a.T, x.T)]:
        same(result, expected)
        assert result.symmetry == symmetry
    same(a @ a, x @ x)
    same(1j * a, 1j * x)
    same(a.add_to_diagonal(1j), x + 1j * np.eye(13))
    same(a - Matrix(y), x - y)
    same(a.reblock(2, 5), x)
    same(Matrix(np.triu(x), SIZES).with_symmetry(symmetry), x)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("vector_type", [np.float32, np.complex128])
def test_products_with_vectors(random, dtype, vector_type):
    x = blocky(random, SIZES, [2, 7], dtype)
    a = Matrix(x, SIZES, [2, 7])
    right, left = integers(random, (9, 4), vector_type), integers(random, (2, 13), vector_type)
    for vectors in right, np.asfortranarray(right), right[:, 1], right[:, :0]:
        assert (a @ vectors).dtype == (x @ vectors).dtype
        np.testing.assert_array_equal(a @ vectors, x @ vectors)
    for vectors in left, left[0]:
        np.testing.assert_array_equal(vectors @ a, vectors @ x)


def test_refusals():
    a, wide = Matrix(np.eye(3)), Matrix(np.ones((3, 4)))
    for call, message in [
        (lambda: wide @ a, "c_bsm_multiply"),
        (lambda: a + wide, "c_bsm_add"),
        (lambda: wide.trace(), "c_bsm_trace"),
        (lambda: a @ np.ones(4), r"shape \(4,\) does not fit"),
        (lambda: a @ 2, "does not fit"),
        (lambda: a.filter(-1), "eps is -1"),
        (lambda: c_acc.multiply(a, a, eps=float("nan")), "eps is nan"),
        (lambda: c_acc.multiply(a, a, alpha="2"), "alpha is of type str"),
        (lambda: c_acc.multiply(a, a, keep_pattern=True), "needs c"),
        (lambda: c_acc.multiply(a, a, workspace_bytes=-1), "workspace_bytes is -1"),
        (lambda: c_acc.multiply(a, a, a_operation=None), "a_operation is None"),
        (lambda: a.norm("nuclear"), "one of 'frobenius'"),
    ]:
        with pytest.raises(Error, match=message):
            call()
    for call in lambda: a * a, lambda: a + 1, lambda: np.eye(3) * a:
        with pytest.raises(TypeError):
            call()
