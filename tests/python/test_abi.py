"""The ctypes declarations agree with the C headers. The C compiler is the judge of layouts."""

import ctypes
import os
import re
import subprocess
from enum import IntEnum
from pathlib import Path

import pytest
from c_acc import _abi

TOP = Path(__file__).parents[2]
SOURCES = ["include/c_acc.h", "include/c_smm.h", "include/c_bsm.h", "bindings/python/callbacks.c"]
TEXT = re.sub(r"/\*.*?\*/", "", "".join((TOP / name).read_text() for name in SOURCES), flags=re.S)
STRUCTS = {name: kind for name, kind in vars(_abi).items() if re.match("c_(acc|bsm)_", name)}
ENUMS = {
    "c_acc_status": (_abi.Status, "C_ACC_(ERROR_)?"),
    "c_acc_device_kind": (_abi.DeviceKind, "C_ACC_DEVICE_"),
    "c_acc_backend_state": (_abi.BackendState, "C_ACC_BACKEND_"),
    "c_smm_type": (_abi.Type, "C_SMM_"),
    "c_bsm_symmetry": (_abi.Symmetry, "C_BSM_"),
    "c_bsm_memory": (_abi.Memory, "C_BSM_"),
    "c_bsm_operation": (_abi.Operation, "C_BSM_"),
    "c_bsm_scheme": (_abi.Scheme, "C_BSM_SCHEME_"),
    "c_bsm_norm_kind": (_abi.NormKind, "C_BSM_"),
}
SCALARS = {
    "int": ctypes.c_int,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "double": ctypes.c_double,
    **dict.fromkeys(re.findall(r"typedef enum (\w+)", TEXT), ctypes.c_int),
    **dict.fromkeys(re.findall(r"typedef [^;{]*\*(\w+)(?:;|\)\()", TEXT), ctypes.c_void_p),
    **STRUCTS,
}


def declarations(text):
    """Yields each name in `const int *a, *b`, with the types of ctypes that may stand for it."""
    base, names = re.sub(r"\bconst\b", "", text).split(None, 1)
    for name in names.split(","):
        if "*" not in name:
            kinds = [SCALARS[base]]
        elif base == "char":
            kinds = [ctypes.c_char_p]
        elif "**" in name:
            kinds = [ctypes.POINTER(ctypes.c_void_p)]
        elif base in ("void", "PyObject"):
            kinds = [ctypes.c_void_p, ctypes.py_object]
        else:
            kinds = [ctypes.c_void_p, ctypes.POINTER(SCALARS[base])]
        yield name.strip(" *\n"), kinds


def fields(struct):
    return [field for kind in struct.__mro__[::-1] for field in vars(kind).get("_fields_", [])]


@pytest.mark.parametrize("name", STRUCTS)
def test_a_struct_has_the_members_of_the_header(name):
    body = re.search(rf"typedef struct {name} {{(.*?)}}", TEXT, re.S)[1]
    theirs = [member for line in body.split(";")[:-1] for member in declarations(line)]
    ours = fields(STRUCTS[name])
    assert [member for member, _ in ours] == [member for member, _ in theirs]
    for (member, kind), (_, kinds) in zip(ours, theirs):
        assert kind in kinds, member


@pytest.mark.parametrize("name", _abi.FUNCTIONS)
def test_a_function_has_the_parameters_of_the_header(name):
    text = re.search(rf"C_ACC_API c_acc_status\s+{name}\((.*?)\);", TEXT, re.S)[1]
    theirs = [] if text == "void" else [next(declarations(part)) for part in text.split(",")]
    assert len(_abi.FUNCTIONS[name]) == len(theirs)
    for kind, (parameter, kinds) in zip(_abi.FUNCTIONS[name], theirs):
        assert kind in kinds, parameter


def test_all_of_c_bsm_is_bound():
    unbound = set(re.findall(r"C_ACC_API c_acc_status\s+(c_bsm_\w+)", TEXT)) - set(_abi.FUNCTIONS)
    assert unbound == {"c_bsm_finalize", "c_bsm_ranks_query", "c_bsm_view_open", "c_bsm_view_close"}


def test_each_enum_has_the_values_of_the_header():
    ours = {kind for kind in vars(_abi).values() if kind in IntEnum.__subclasses__()}
    assert ours == {kind for kind, _ in ENUMS.values()}
    for name, (kind, prefix) in ENUMS.items():
        body = re.search(rf"typedef enum {name} {{(.*?)}}", TEXT, re.S)[1]
        theirs = {re.sub(prefix, "", k): int(v) for k, v in re.findall(r"(\w+) = (\d+)", body)}
        assert dict(kind.__members__) == theirs


def test_the_compiler_has_the_same_layouts_and_constants():
    facts = [f"{name} == {value}" for name, value in vars(_abi).items() if name.startswith("C_")]
    for part, value in zip(("MAJOR", "MINOR", "PATCH"), _abi.VERSION):
        facts.append(f"C_ACC_VERSION_{part} == {value}")
    facts += [f"sizeof({name}) == {ctypes.sizeof(ctypes.c_int)}" for name in ENUMS]
    for name, struct in STRUCTS.items():
        facts.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        facts += [
            f"offsetof({name}, {m}) == {getattr(struct, m).offset}" for m, _ in fields(struct)
        ]
    program = [f'#include "{TOP / name}"' for name in SOURCES]
    program += [f'_Static_assert({fact}, "{fact}");' for fact in facts]
    compiler = [os.environ.get("CC", "cc"), "-fsyntax-only", f"-I{TOP}/include", "-xc", "-"]
    subprocess.run(compiler, input="\n".join(program), text=True, check=True)
