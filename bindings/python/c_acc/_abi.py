"""The C headers as ctypes sees them. tests/python/test_abi.py compares this file with them."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_int, c_size_t, c_void_p
from ctypes import c_int32 as int32
from ctypes import c_int64 as int64
from ctypes import c_uint64 as uint64
from enum import IntEnum
from typing import Any

VERSION = (0, 2, 0)

C_ACC_SELECTED = -1
C_ACC_MEMORY_DEVICE = 0
C_SMM_MAX_EDGE = 16384
C_BSM_MAX_BLOCK_ROWS = 1 << 26
C_BSM_KEEP_PATTERN = 1
C_BSM_TIMED = 2


class Status(IntEnum):
    """The kind of an Error."""

    SUCCESS = 0
    ARGUMENT = 1
    HANDLE = 2
    LIFECYCLE = 3
    UNAVAILABLE = 4
    UNSUPPORTED = 5
    OUT_OF_MEMORY = 6
    COMPILE = 7
    DEVICE_LOST = 8
    BACKEND = 9
    RECORDING = 10
    NOT_MAPPED = 11
    PARTLY_MAPPED = 12
    FILE = 13
    NO_CONVERGENCE = 14
    STOPPED = 15
    STALE = 16


DeviceKind = IntEnum("DeviceKind", "CPU GPU OTHER", start=0)
BackendState = IntEnum("BackendState", "UNTRIED ACTIVE PASSED_OVER", start=0)
Type = IntEnum("Type", "DOUBLE FLOAT COMPLEX_DOUBLE COMPLEX_FLOAT", start=0)
Symmetry = IntEnum("Symmetry", "GENERAL SYMMETRIC HERMITIAN", start=0)
Memory = IntEnum("Memory", "HOST DEVICE PINNED", start=0)
Operation = IntEnum("Operation", "NONE TRANSPOSE CONJUGATE_TRANSPOSE", start=0)
Scheme = IntEnum("Scheme", "ALONE ROWS TEAMS DEPTH", start=0)
NormKind = IntEnum("NormKind", "FROBENIUS MAXIMUM GERSHGORIN", start=0)


def members(*groups: tuple[Any, str]) -> list[tuple[str, Any]]:
    """Gives a struct's fields from declarations in the manner of C: a type, and then names."""
    return [(name, kind) for kind, names in groups for name in names.split()]


class Sized(ctypes.Structure):
    """A struct that starts with its own size."""

    _fields_ = members((c_size_t, "size"))

    def __init__(self, **values: Any) -> None:
        super().__init__(size=ctypes.sizeof(self), **values)


class c_acc_backend_info(Sized):
    _fields_ = members((c_char_p, "name path reason"), (c_int, "state"))


class c_acc_device_info(Sized):
    _fields_ = members(
        (c_char_p, "backend name architecture compiler"),
        (c_int, "kind language"),
        (uint64, "features memory_bytes shared_bytes"),
        (c_int, "compute_units warp_threads group_threads"),
    )


class c_acc_pool_info(Sized):
    _fields_ = members(
        (uint64, "live_count live_bytes cached_bytes limit_bytes"),
        (uint64, "held_bytes backend_allocations"),
    )


class c_bsm_shape(Sized):
    _fields_ = members(
        (int32, "block_rows block_columns"),
        (c_void_p, "row_sizes column_sizes"),
        (c_int, "type symmetry"),
        (c_void_p, "ranks"),
    )


class c_bsm_info(Sized):
    _fields_ = members(
        (int32, "device"),
        (c_int, "type"),
        (int32, "block_rows block_columns"),
        (c_void_p, "row_sizes column_sizes"),
        (int64, "rows columns blocks elements"),
        (c_int, "symmetry"),
        (c_void_p, "ranks"),
        (int64, "all_blocks all_elements"),
    )


class c_bsm_input(Sized):
    _fields_ = members(
        (int64, "count"),
        (c_void_p, "row_starts rows columns offsets values"),
        (int64, "elements"),
        (c_int, "index_memory value_memory"),
        (int64, "index_base"),
    )


class c_bsm_output(Sized):
    _fields_ = c_bsm_input._fields_


class c_bsm_selection(Sized):
    _fields_ = members(
        (c_void_p, "taker context"),
        (int64, "count"),
        (c_void_p, "rows columns"),
        (int64, "index_base"),
    )


class c_bsm_product(Sized):
    _fields_ = members(
        (c_void_p, "a b c"),
        (c_int, "a_operation b_operation"),
        (c_void_p, "alpha beta"),
        (c_double, "eps"),
        (uint64, "flags workspace_bytes"),
    )


class c_bsm_report(Sized):
    _fields_ = members(
        (uint64, "flops computed_flops peak_bytes"),
        (c_double, "order_seconds pack_seconds pattern_seconds arithmetic_seconds filter_seconds"),
        (c_double, "exchange_seconds"),
        (uint64, "sent_bytes"),
        (c_int, "scheme"),
    )


class c_bsm_sum(Sized):
    _fields_ = members((c_void_p, "a b c alpha beta"), (c_double, "eps"))


class c_bsm_number(ctypes.Structure):
    _fields_ = members((c_double, "real imaginary"))


class c_bsm_vector_product(Sized):
    _fields_ = members(
        (c_void_p, "a"),
        (c_int, "operation memory"),
        (int64, "count"),
        (c_void_p, "x y"),
        (int64, "x_stride y_stride"),
        (c_void_p, "alpha beta"),
    )


class c_bsm_iteration(Sized):
    _fields_ = members(
        (c_char_p, "method"), (int32, "number"), (c_double, "error occupancy seconds")
    )


class c_bsm_solver(Sized):
    _fields_ = members(
        (c_double, "eps"), (int32, "max_iterations"), (c_void_p, "on_iteration context")
    )


class c_bsm_solution(Sized):
    _fields_ = members(
        (int32, "iterations"),
        (c_double, "error"),
        (uint64, "flops"),
        (c_double, "seconds product_seconds band_energy"),
    )


class c_bsm_file(Sized):
    _fields_ = members(
        (c_char_p, "path"),
        (int32, "block_rows block_columns"),
        (c_void_p, "row_sizes column_sizes ranks"),
    )


_matrix = _stream = c_void_p
_solving = (_matrix, POINTER(c_bsm_solver), POINTER(c_bsm_solution), _stream)

# The parameters of each function. All return a status.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "c_acc_backend_count": (POINTER(c_int),),
    "c_acc_backend_query": (c_int, POINTER(c_acc_backend_info)),
    "c_acc_device_count": (POINTER(c_int),),
    "c_acc_device_query": (c_int, POINTER(c_acc_device_info)),
    "c_acc_device_selected": (POINTER(c_int),),
    "c_acc_device_synchronize": (c_int,),
    "c_acc_device_memory": (c_int, POINTER(uint64)),
    "c_acc_device_native": (c_int, POINTER(c_void_p)),
    "c_acc_stream_synchronize": (_stream,),
    "c_acc_stream_create": (c_int, c_int, POINTER(_stream)),
    "c_acc_stream_native": (_stream, POINTER(c_void_p)),
    "c_acc_memory_allocate": (c_int, c_size_t, _stream, POINTER(c_void_p)),
    "c_acc_memory_free": (c_void_p, _stream),
    "c_acc_pool_query": (c_int, c_int, POINTER(c_acc_pool_info)),
    "c_acc_pool_release": (c_int, c_int),
    "c_acc_copy_to_host": (c_void_p, c_void_p, c_size_t, _stream),
    "c_acc_copy_on_device": (c_void_p, c_void_p, c_size_t, _stream),
    "c_bsm_init": (),
    "c_bsm_ranks_agree": (c_void_p, c_int),
    "c_bsm_ranks_enter": (c_void_p,),
    "c_bsm_create": (c_int, POINTER(c_bsm_shape), POINTER(_matrix)),
    "c_bsm_destroy": (_matrix,),
    "c_bsm_query": (_matrix, POINTER(c_bsm_info)),
    "c_bsm_set": (_matrix, POINTER(c_bsm_input), _stream),
    "c_bsm_get": (_matrix, POINTER(c_bsm_output), _stream),
    "c_bsm_take": (_matrix, POINTER(c_bsm_selection), _matrix, _stream),
    "c_bsm_multiply": (POINTER(c_bsm_product), POINTER(c_bsm_report), _stream),
    "c_bsm_copy": (_matrix, _matrix, _stream),
    "c_bsm_transpose": (_matrix, c_int, _matrix, _stream),
    "c_bsm_add": (POINTER(c_bsm_sum), _stream),
    "c_bsm_scale": (_matrix, c_void_p, _stream),
    "c_bsm_add_to_diagonal": (_matrix, c_void_p, _stream),
    "c_bsm_filter": (_matrix, c_double, _stream),
    "c_bsm_trace": (_matrix, POINTER(c_bsm_number), _stream),
    "c_bsm_dot": (_matrix, _matrix, POINTER(c_bsm_number), _stream),
    "c_bsm_norm": (_matrix, c_int, POINTER(c_double), _stream),
    "c_bsm_block_norms": (_matrix, c_void_p, int64, _stream),
    "c_bsm_occupancy": (_matrix, POINTER(c_double), _stream),
    "c_bsm_multiply_vectors": (POINTER(c_bsm_vector_product), _stream),
    "c_bsm_spectral_bounds": (_matrix, POINTER(c_double), POINTER(c_double), _stream),
    "c_bsm_inverse_square_root": (_matrix, *_solving),
    "c_bsm_sign": (_matrix, *_solving),
    "c_bsm_density": (_matrix, _matrix, int64, *_solving),
    "c_bsm_read": (POINTER(c_bsm_file), POINTER(_matrix), _stream),
    "c_bsm_write": (_matrix, c_char_p, _stream),
}


class c_acc_python_listener(ctypes.Structure):
    """Of callbacks.c."""

    _fields_ = members(
        (ctypes.py_object, "function"), (c_void_p, "exception_type exception traceback")
    )
