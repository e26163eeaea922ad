"""Keeps each score in a file beside the tuning table, so that an interrupted command can resume."""

from __future__ import annotations

import contextlib
import glob
import hashlib
import json
import threading
from collections import defaultdict
from pathlib import Path
from typing import Any

from .facts import Facts
from .kind import Kind

VERSION = 1


class Journal:
    """A rank appends to a file of its own, and reads those of all ranks."""

    def __init__(self, table: Path, request: object, facts: Facts) -> None:
        digest = hashlib.sha256(repr((VERSION, request)).encode()).hexdigest()[:12]
        self._stem = f"{table}.{digest}"
        self._path = Path(f"{self._stem}.{facts.rank}.journal")
        self._kinship = facts.kinship
        self._lock = threading.Lock()
        self.scores: dict[Kind, dict[str, float]] = defaultdict(dict)
        self.finished: set[Kind] = set()
        self._kin: dict[Kind, set[Kind]] = defaultdict(set)
        self._read_all()

    def add_score(self, kind: Kind, plan: str, gflops: float) -> None:
        self._append({"kind": kind, "plan": plan, "gflops": gflops})

    def finish(self, kind: Kind) -> None:
        self._append({"kind": kind})

    def scores_of_kin(self, kind: Kind) -> list[dict[str, float]]:
        with self._lock:
            return [
                dict(self.scores[other])
                for other in sorted(self._kin[self._kinship(kind)] - {kind})
            ]

    def remove_if_finished(self, kinds: set[Kind]) -> None:
        self._read_all()
        if kinds <= self.finished:
            for path in self._paths():
                path.unlink(missing_ok=True)

    def _paths(self) -> list[Path]:
        return [Path(name) for name in sorted(glob.glob(glob.escape(self._stem) + ".*.journal"))]

    def _read_all(self) -> None:
        for path in self._paths():
            with contextlib.suppress(FileNotFoundError):  # the last rank has removed it
                for line in path.read_text(errors="replace").splitlines():
                    with contextlib.suppress(ValueError):  # a kill has cut it short
                        self._apply(json.loads(line))

    def _apply(self, record: dict[str, Any]) -> None:
        kind = Kind(*record["kind"])
        if "plan" in record:
            self.scores[kind][record["plan"]] = record["gflops"]
            self._kin[self._kinship(kind)].add(kind)
        else:
            self.finished.add(kind)

    def _append(self, record: dict[str, Any]) -> None:
        with self._lock, self._path.open("a") as file:
            file.write("\n" + json.dumps(record))
            self._apply(record)
