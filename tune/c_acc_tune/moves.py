"""Asks `c_acc moves` which plans are worth trying. It lists the likeliest gains first."""

from __future__ import annotations

import contextlib
import subprocess

from . import TuneError
from .kind import Kind
from .plan import Plan
from .program import Program


class MoveSource:
    """One running `c_acc moves`. The search repeats its questions, so the answers are kept."""

    def __init__(self, program: Program, language: str) -> None:
        # A session of its own keeps Ctrl-C from ending it in the middle of a question.
        self._process = subprocess.Popen(
            [program.path, "moves", language],
            start_new_session=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._answers: dict[tuple[str, Kind, Plan], list[Plan]] = {}

    def ask(self, question: str, kind: Kind, plan: Plan) -> list[Plan]:
        if (question, kind, plan) not in self._answers:
            assert self._process.stdout
            print(question, *kind, plan, sep="\t", file=self._process.stdin, flush=True)
            line = self._process.stdout.readline()
            if not line:
                raise TuneError("c_acc moves failed")
            texts = filter(None, line.strip().split("\t"))
            self._answers[question, kind, plan] = list(map(Plan.parse, texts))
        return self._answers[question, kind, plan]

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            self._process.communicate()


class Moves:
    """The moves for one kind of stack."""

    def __init__(self, source: MoveSource, kind: Kind) -> None:
        self._source, self._kind = source, kind

    def starts(self, heuristic: Plan) -> list[Plan]:
        """Plans that are unlike each other, from which a search can start afresh."""
        return self._source.ask("starts", self._kind, heuristic)

    def neighbours(self, plan: Plan) -> list[Plan]:
        """Plans that are one step away."""
        return self._source.ask("neighbours", self._kind, plan)
