"""Exchange with CuPy and PyTorch on a GPU. It also runs without pytest: python3 THIS_FILE -v"""

import importlib
import unittest

import c_acc
import numpy as np
from c_acc import Matrix
from samples import SIZES, TYPES, blocky, chain, integers, same

BUSY_CYCLES = 400_000_000  # far longer than any call of c_acc below, once it is compiled


class Exchange:
    """The tests, in terms of what each library below provides."""

    def setUp(self):
        if c_acc.device().backend not in ("cuda", "hip"):
            self.skipTest(f"{self.name} needs the backend cuda or hip, and so a GPU")
        try:
            self.library = importlib.import_module(self.name)
        except ImportError:
            self.skipTest(f"{self.name} is not installed")
        self.random = np.random.default_rng(7)

    def equal(self, array, expected):
        np.testing.assert_array_equal(self.to_host(array), expected)

    def test_dense_arrays_in_and_out(self):
        for dtype in TYPES:
            x = blocky(self.random, SIZES, [2, 7], dtype)
            same(Matrix(self.to_device(x).T), x.T)
            a = Matrix(self.to_device(x), SIZES, [2, 7])
            self.equal(self.library.from_dlpack(a.to_device_array()), x)

    def test_blocks_are_shared_and_can_be_changed(self):
        x = blocky(self.random)
        blocks = Matrix(x, SIZES).blocks(on_device=True)
        rows, columns, values, offsets = map(self.library.from_dlpack, blocks)
        values *= 2
        same(Matrix.from_blocks(rows, columns, values, offsets, row_sizes=SIZES), 2 * x)
        same(Matrix.from_blocks(*blocks, row_sizes=SIZES), 2 * x)

    def test_products_with_vectors(self):
        x, y = blocky(self.random), integers(self.random, (13, 4))
        a, vectors = Matrix(x, SIZES), self.to_device(y)
        self.equal(self.library.from_dlpack(a @ vectors), x @ y)
        self.equal(self.library.from_dlpack(a @ self.to_device(y[:, 0].copy())), x @ y[:, 0])
        with self.assertRaisesRegex(c_acc.Error, "contiguous"):
            a @ vectors[:, 0]

    def test_density(self):
        h, _ = chain(200)
        result = c_acc.density(self.to_device(h), electrons=200, eps=1e-10)
        self.assertAlmostEqual(result.energy / (2 * np.linalg.eigvalsh(h)[:100].sum()), 1, 8)

    def test_import_waits_for_the_producers_stream(self):
        array = self.to_device(np.ones((64, 64)))
        for value in 2, 3:  # the first round compiles
            with self.new_stream():
                self.keep_busy()
                array += 1
                same(Matrix(array), np.full((64, 64), float(value)))

    def test_memory_is_not_reused_under_the_consumer(self):
        ones, twos = Matrix(np.ones((64, 64))), Matrix(np.full((64, 64), 2.0))
        ones.to_numpy(), twos.to_numpy()  # whatever a first use keeps is then there
        used = c_acc.device().used_bytes()
        for _ in range(2):
            with self.new_stream():
                shared = self.library.from_dlpack(ones.to_device_array())
                result = shared * 0
                self.keep_busy()
                result += shared
                self.assertGreater(c_acc.device().used_bytes(), used)
                del shared
                self.assertEqual(c_acc.device().used_bytes(), used)
                others = [twos.to_device_array() for _ in range(8)]
                self.equal(result, np.ones((64, 64)))
                del others


class TestCuPy(Exchange, unittest.TestCase):
    name = "cupy"

    def to_device(self, array):
        return self.library.asarray(array)

    def to_host(self, array):
        return array.get()

    def new_stream(self):
        self.library.cuda.Device().synchronize()
        return self.library.cuda.Stream(non_blocking=True)

    def keep_busy(self):
        body = f"long long t = clock64(); while (clock64() - t < {BUSY_CYCLES});"
        self.library.RawKernel(f'extern "C" __global__ void spin() {{ {body} }}', "spin")(
            (1,), (1,), ()
        )

    def test_a_sparse_matrix(self):
        x = blocky(self.random)
        sparse = importlib.import_module("cupyx.scipy.sparse")
        i, j = (self.to_device(index.astype(np.int32)) for index in x.nonzero())
        same(Matrix(sparse.coo_matrix((self.to_device(x[x != 0]), (i, j)), x.shape), SIZES), x)


class TestPyTorch(Exchange, unittest.TestCase):
    name = "torch"

    def to_device(self, array):
        return self.library.from_numpy(array).cuda()

    def to_host(self, array):
        return array.cpu().numpy()

    def new_stream(self):
        self.library.cuda.synchronize()
        return self.library.cuda.stream(self.library.cuda.Stream())

    def keep_busy(self):
        self.library.cuda._sleep(BUSY_CYCLES)

    def test_tensors_on_the_host(self):
        tensor = self.library.eye(3, dtype=self.library.float64)
        same(Matrix(tensor), np.eye(3))
        same(Matrix(tensor.pin_memory()), np.eye(3))


if __name__ == "__main__":
    unittest.main()
