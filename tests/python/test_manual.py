"""The examples of the manual run, each after those above it."""

import importlib.util
import inspect
import re
from pathlib import Path

import c_acc
import pytest

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text()
EXAMPLES = re.findall(r"^```python\n(.*?)^```", PAGE, re.S | re.M)


@pytest.fixture(scope="module")
def names():
    return {}


@pytest.mark.parametrize("number", range(len(EXAMPLES)))
def test_example(number, names, tmp_path, monkeypatch):
    example = EXAMPLES[number]
    for package in re.findall(r"^import (cupy|matplotlib)", example, re.M):
        if not importlib.util.find_spec(package):
            pytest.skip(f"{package} is not installed")
        if package == "cupy" and c_acc.device().backend not in ("cuda", "hip"):
            pytest.skip("cupy needs the backend cuda or hip, and so a GPU")
    monkeypatch.chdir(tmp_path)
    exec(example, names)


def test_each_public_name_has_a_docstring_and_is_in_the_manual():
    public = [(name, getattr(c_acc, name)) for name in c_acc.__all__]
    public += [item for item in vars(c_acc.Matrix).items() if not item[0].startswith("_")]
    for name, thing in public:
        assert inspect.getdoc(thing), name
        assert re.search(rf"\b{name}\b", PAGE), name
