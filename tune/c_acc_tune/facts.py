"""The settings and limits of c_smm, as `c_acc describe` prints them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from . import TuneError
from .kind import Kind
from .program import Program


class Facts(NamedTuple):
    table: str  # the path of the user's tuning table, or "" if no variable gives one
    rank: int
    rank_count: int
    max_edge: int
    element_bytes: dict[str, int]  # by the name of the type
    layouts: list[str]
    fragment: list[int]  # the m, n and k that the mma tile multiplies at once

    @staticmethod
    def of(program: Program) -> Facts:
        lines = (line.partition("\t") for line in program.output("describe").split("\n"))
        values = {name: value for name, _, value in lines}
        return Facts(
            values["table"],
            int(values["rank"]),
            int(values["rank_count"]),
            int(values["max_edge"]),
            dict(zip(values["types"].split(), map(int, values["element_bytes"].split()))),
            values["layouts"].split(),
            list(map(int, values["mma_fragment"].split())),
        )

    def default_table(self) -> Path:
        if not self.table:
            raise TuneError("HOME is not set, so there is no default tuning table; use --table")
        return Path(self.table)

    def kinship(self, kind: Kind) -> Kind:
        """Rounds the shape up to whole fragments. Kinds that round alike favour the same plans."""
        m, n, k = self.fragment
        return kind._replace(m=kind.m + -kind.m % m, n=kind.n + -kind.n % n, k=kind.k + -kind.k % k)
