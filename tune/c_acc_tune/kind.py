"""The stacks that one row of a tuning table is for."""

from __future__ import annotations

from typing import NamedTuple


class Kind(NamedTuple):
    """A type, a layout and a shape. For mixed stacks, m and n are their size class and k is 0."""

    type: str
    layout: str
    m: int
    n: int
    k: int

    @property
    def shape(self) -> str:
        return f"{self.m}x{self.n}x{self.k}"

    @property
    def is_mixed(self) -> bool:
        return self.k == 0

    def __str__(self) -> str:
        shape = f"mixed to {self.m}" if self.is_mixed else self.shape
        return f"{shape} {self.type}" + (" normal" if self.layout == "normal" else "")
