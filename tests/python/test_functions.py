"""The matrix functions, against SciPy's eigensolver."""

import c_acc
import numpy as np
import pytest
import scipy.linalg
from c_acc import Error, Matrix
from samples import chain


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize("symmetry", ["general", "hermitian"])
@pytest.mark.parametrize("has_overlap", [True, False])
def test_density(dtype, symmetry, has_overlap):
    h, s = chain(40, dtype)
    s = s if has_overlap else None
    levels, vectors = scipy.linalg.eigh(h, s, subset_by_index=(0, 19))
    result = c_acc.density(Matrix(h, 6, symmetry=symmetry), s, electrons=40, eps=1e-11)
    assert result.energy == pytest.approx(2 * levels.sum(), rel=1e-9)
    np.testing.assert_allclose(result.matrix.to_numpy(), vectors @ vectors.conj().T, atol=1e-8)
    assert result.iterations > 1 and result.flops > 0


def test_the_other_functions():
    h, s = chain(30)
    levels, vectors = np.linalg.eigh(h)
    lower, upper = Matrix(h, 4).spectral_bounds()
    assert -3 < lower <= levels[0] and levels[-1] <= upper < 3
    sign = c_acc.sign(Matrix(h, 4)).matrix.to_numpy()
    np.testing.assert_allclose(sign, vectors * np.sign(levels) @ vectors.T, atol=1e-10)
    root = c_acc.inverse_square_root(Matrix(s, 4)).matrix.to_numpy()
    np.testing.assert_allclose(root @ s @ root, np.eye(30), atol=1e-10)


def test_the_callback_gets_each_iteration():
    steps = []
    result = c_acc.density(*chain(20), electrons=20, callback=steps.append)
    assert len(steps) == result.iterations
    assert (steps[0].method, steps[0].number, steps[-1].method) == (
        "inverse square root",
        1,
        "TRS4",
    )
    assert steps[-1].error < 1e-6 < steps[0].error


def test_an_exception_in_the_callback_stops_the_call_and_is_passed_on():
    steps = []

    def stop(step):
        steps.append(step.number)
        if step.number == 2:
            raise LookupError("enough")

    used = c_acc.device().used_bytes()
    with pytest.raises(LookupError, match="enough") as failure:
        c_acc.sign(chain(20)[0], callback=stop)
    assert steps == [1, 2] and failure.traceback[-1].name == "stop"
    del failure
    assert c_acc.device().used_bytes() <= used


def test_failures():
    h, _ = chain(20)
    with pytest.raises(Error) as failure:
        c_acc.density(h, electrons=20, max_iterations=1)
    assert failure.value.status == c_acc.Status.NO_CONVERGENCE
    for electrons in None, 2.5, -2, 2**64 + 2, 42:
        with pytest.raises(Error, match="electrons"):
            c_acc.density(h, electrons=electrons)
