"""Reads the output of `c_acc bench --csv`, also after a spreadsheet has saved it again."""

from __future__ import annotations

import csv
import math
from pathlib import Path
from typing import NamedTuple

from . import TuneError

NEEDED = ("workload", "c_smm", "roof", "flops/byte")
KNOWN = (*NEEDED, "heuristic", "%_of_roof", "speedup")  # any other column is a peer's
NOT_RATES = ("workload", "flops/byte", "roof", "%_of_roof", "speedup")


class Point(NamedTuple):
    family: str  # product, random and so on; all traces are one
    name: str
    intensity: float
    roof: float
    rates: dict[str, float]


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [" ".join(cell.split()) for cell in cells]


def _header(line: str) -> tuple[str, list[str]] | None:
    """Returns the separator and the headings, if the line is a header."""
    for separator in ",;\t|":
        cells = _cells(line, separator)
        headings = [cell.lower() if cell.lower() in KNOWN else cell for cell in cells]
        if "workload" in headings and len(set(headings) & set(KNOWN)) > 1:
            if missing := [heading for heading in NEEDED if heading not in headings]:
                raise ValueError(f'the header has no column "{missing[0]}"')
            return separator, headings
    return None


def _point(line: str, separator: str, headings: list[str]) -> Point:
    cells = _cells(line, separator)
    if any(cells[len(headings) :]):
        raise ValueError("the row has more cells than the header")
    row = dict(zip(headings, cells))

    def number(heading: str) -> float:
        cell = row.get(heading, "")
        try:  # Spreadsheets separate by semicolons where the comma is the decimal mark.
            value = float(cell.replace(",", ".") if separator == ";" else cell)
        except ValueError:
            value = math.nan
        if not 0 <= value < math.inf or (heading in NOT_RATES and not value):
            raise ValueError(f'{heading} is "{cell}"; use a positive number such as 12.5')
        return value

    name = row.get("workload", "")
    family, _, shape = name.lower().partition(" ")
    edges = shape.split("x")
    if family in ("product", "random", "sparse", "mixed") and len(edges) == 3:
        name = edges[0] if len(set(edges)) == 1 else shape
    else:
        family = "recorded"
    rates = {key: number(key) for key in row if key and row[key] and key not in NOT_RATES}
    return Point(family, name, number("flops/byte"), number("roof"), rates)


def read_points(path: Path) -> list[Point]:
    """Skips empty rows, and the lines above the first header."""
    points, header = [], None
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        try:
            if found := _header(line):
                header = found
            elif header and any(_cells(line, header[0])):
                points.append(_point(line, *header))
        except (ValueError, csv.Error) as error:
            raise TuneError(f"{path}:{number}: {error}") from None
    if not points:
        raise TuneError(
            f"{path} holds no figures below a header with {', '.join(NEEDED)}, in UTF-8"
        )
    return points
