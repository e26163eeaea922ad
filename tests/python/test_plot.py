import numpy as np
import pytest
import scipy.sparse as sparse
from c_acc import Matrix

figure = pytest.importorskip("matplotlib.figure", reason="matplotlib is not installed")


def drawn(matrix):
    axes = matrix.plot(figure.Figure().subplots())
    axes.figure.draw_without_rendering()
    return axes.collections[0].get_array().filled(0).ravel().tolist()


def test_each_block_has_its_norm_in_both_triangles():
    array = np.array([[0, 0, 3.0], [0, 0, 4], [3, 4, 2]])
    assert drawn(Matrix(array, [2, 1], symmetry="symmetric")) == [0, 5, 5, 2]


def test_a_nan_is_beyond_the_scale_and_nothing_is_blank():
    assert drawn(Matrix(np.array([[np.nan, 1]]), 1, 1)) == [10, 1]
    assert drawn(Matrix(np.zeros((2, 2)))) == [0]


def test_many_blocks_share_a_cell():
    cells = drawn(Matrix(sparse.diags(np.arange(1.0, 5121)), 1))
    assert len(cells) == 512**2 and (cells[0], cells[-1]) == (10, 5120)
