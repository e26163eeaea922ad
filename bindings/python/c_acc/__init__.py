"""Block-sparse matrices that live on a GPU or the host, with their products and functions.

>>> a = c_acc.Matrix(array)  # from SciPy, NumPy, CuPy or PyTorch
>>> c = c_acc.multiply(a, a, eps=1e-6)
>>> c.to_scipy(), c.trace(), c.norm()
>>> c_acc.density(h, s, electrons=256, eps=1e-8).energy

The first call that needs a device chooses the backend; the variable C_ACC_BACKEND can name one.
"""

from ._abi import VERSION, Status
from ._arrays import DeviceArray
from ._devices import Device, device, devices
from ._functions import Density, Iteration, Solution, density, inverse_square_root, sign
from ._library import Error
from ._matrix import Matrix, distribute, multiply, read
from ._operations import Report
from ._stored import Blocks

__version__ = ".".join(map(str, VERSION))

__all__ = [
    "Blocks",
    "Density",
    "Device",
    "DeviceArray",
    "Error",
    "Iteration",
    "Matrix",
    "Report",
    "Solution",
    "Status",
    "density",
    "device",
    "devices",
    "distribute",
    "inverse_square_root",
    "multiply",
    "read",
    "sign",
]
