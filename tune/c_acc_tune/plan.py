"""A kernel family and its parameters. docs/kernels.md explains them."""

from __future__ import annotations

from typing import NamedTuple, Union

Value = Union[int, str]

HEURISTIC = "heuristic"


class Plan(NamedTuple):
    family: str
    settings: tuple[tuple[str, Value], ...] = ()  # sorted, and without the zeros

    @staticmethod
    def parse(text: str) -> Plan:
        family, *words = text.split()
        pairs = (word.split("=") for word in words)
        return Plan(family).but(**{name: int(v) if v.isdecimal() else v for name, v in pairs})

    def but(self, **changes: Value) -> Plan:
        settings = {**dict(self.settings), **changes}
        return Plan(self.family, tuple(sorted(pair for pair in settings.items() if pair[1])))

    def number(self, name: str) -> int:
        return int(dict(self.settings).get(name, 0))

    def __str__(self) -> str:
        return " ".join([self.family, *(f"{name}={value}" for name, value in self.settings)])
