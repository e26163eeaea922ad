"""Distributed matrices from Python, under mpiexec. Its argument is a Hamiltonian's file."""

import pickle
import sys

import c_acc
import numpy as np
import pytest
from mpi4py import MPI

comm = MPI.COMM_WORLD
dense = np.triu(np.tril(np.random.default_rng(1).normal(size=(40, 40)), 5), -5)

a = c_acc.distribute(c_acc.Matrix(dense, 4) if comm.rank == 0 else None, comm)
assert comm.allreduce(len(a.blocks().rows)) == a.block_count > len(a.blocks().rows)
product = c_acc.multiply(a, a.T, symmetry="symmetric")
assert product.report.sent_bytes > 0
np.testing.assert_allclose((product - 2 * a).to_numpy(), dense @ dense.T - 2 * dense, atol=1e-12)
np.testing.assert_allclose(a.reblock(7).astype(complex).to_scipy().toarray(), dense)
np.testing.assert_allclose(a @ np.ones(40), dense.sum(axis=1), atol=1e-12)
assert a.trace() == pytest.approx(np.trace(dense))
np.testing.assert_array_equal(
    a.take([comm.rank], [comm.rank]).blocks().values,
    dense[4 * comm.rank :, 4 * comm.rank :][:4, :4].ravel("F"),
)

total = c_acc.Matrix.from_blocks([0], [0], np.ones(1), row_sizes=[1], comm=comm)
assert total.trace() == comm.size
with pytest.raises(c_acc.Error, match="must have one dimension"):
    values = np.ones((1, 1) if comm.rank == 1 else 1)
    c_acc.Matrix.from_blocks([0], [0], values, row_sizes=[1], comm=comm)
with pytest.raises(c_acc.Error, match="take"):
    pickle.dumps(total)

h = c_acc.read(sys.argv[1], comm=comm)
alone = c_acc.density(c_acc.read(sys.argv[1]), electrons=16)
assert c_acc.density(h, electrons=16).energy == pytest.approx(alone.energy, abs=1e-9)
with pytest.raises(c_acc.Error, match="device is 99"):
    c_acc.read(sys.argv[1], device=99 if comm.rank == 1 else 0, comm=comm)
