"""What is tuned: one row of a table."""

from __future__ import annotations

from typing import NamedTuple

from .plan import FRAGMENTS

TYPES = ("double", "float", "complex-double", "complex-float")
LAYOUTS = ("transposed", "normal")
MAX_EDGE = 16384


class Kind(NamedTuple):
    """For mixed stacks, m and n are their class and k is 0."""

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

    @property
    def parts(self) -> int:
        return 2 if self.type.startswith("complex") else 1

    @property
    def element_bytes(self) -> int:
        return self.parts * (4 if self.type.endswith("float") else 8)

    @property
    def kinship(self) -> Kind:
        """Kinds that fill the same fragments of the mma tile tend to favour the same plans."""
        m, n, k = FRAGMENTS["mma"]
        return self._replace(m=self.m + -self.m % m, n=self.n + -self.n % n, k=self.k + -self.k % k)

    def __str__(self) -> str:
        shape = f"mixed to {self.m}" if self.is_mixed else self.shape
        return f"{shape} {self.type}" + (" normal" if self.layout == "normal" else "")
