"""Hands results to `c_acc merge`, which checks them and writes the tuning table."""

from __future__ import annotations

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from .contest import Outcome
from .program import Program
from .trial import Device

Row = Mapping[str, object]


def row_for(device: Device, outcome: Outcome) -> Row:
    return {
        "version": 1,
        "language": device.language,
        "architecture": device.architecture,
        **outcome.kind._asdict(),
        "plan": outcome.plan,
        "gflops": f"{outcome.gflops:.1f}",
        "speedup": f"{outcome.speedup:.3f}",
    }


def add(program: Program, path: Path, rows: Sequence[Row]) -> None:
    """Creates the table if it does not exist, even if there are no rows."""
    text = io.StringIO()
    if rows:
        csv.writer(text).writerows([rows[0].keys(), *(row.values() for row in rows)])
    program.output("merge", f"--table={path}", "-", given=text.getvalue())
