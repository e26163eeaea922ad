"""Tunes one group of jobs on one device."""

from __future__ import annotations

import os
import statistics
import time
from collections.abc import Iterator, Sequence
from typing import Callable, NamedTuple

from . import TuneError
from .jobs import Group
from .journal import Journal
from .kind import Kind
from .moves import Moves, MoveSource
from .plan import HEURISTIC, Plan
from .search import LEAST_GAIN, hints, lasting_speedup, propose
from .trial import Question, Trial

REMATCHES = 3
MOST_IN_A_ROUND = 12  # plans for one job; kept small since the search learns only between rounds


class Outcome(NamedTuple):
    kind: Kind
    plan: str  # HEURISTIC if nothing beat that
    gflops: float
    speedup: float
    candidates: int
    had_row: bool  # a tuning table has another plan, which the outcome must override


class Timing(NamedTuple):
    text: str  # the plan in full, or why it has no rates
    rates: Sequence[float] = ()  # on each of its job's workloads, overlapped and apart

    @property
    def gflops(self) -> float:
        return statistics.geometric_mean(self.rates) if self.rates else 0


class Contest:
    def __init__(
        self,
        group: Group,
        trial: Trial,
        source: MoveSource,
        journal: Journal,
        warn: Callable[[str], None],
    ) -> None:
        self._group, self._trial, self._journal, self._warn = group, trial, journal, warn
        self._kinds = [job.kind for job in group.jobs]
        self._moves = [Moves(source, kind) for kind in self._kinds]
        self._heuristics: list[Plan] = []
        self._incumbents: list[Plan] = []

    def run(self, deadline: float, on_round: Callable[[], None]) -> list[Outcome]:
        """Times at least one round of candidates, even if the deadline has passed."""
        self._trial.start()
        started = time.monotonic()
        self._heuristics = self._score_choices(HEURISTIC)
        self._incumbents = self._score_choices("default")
        reserve = REMATCHES * (time.monotonic() - started) / 2
        size = max(len(os.sched_getaffinity(0)), 2 * len(self._kinds))
        while size and (entrants := self._propose(size)):
            started = time.monotonic()
            self._score(entrants)
            on_round()
            each = (time.monotonic() - started) / len(entrants)
            reserve = min(reserve, REMATCHES * each * len(self._kinds))
            size = max(0, min(2 * size, int((deadline - reserve - time.monotonic()) / each)))
        return [self._decide(index) for index in range(len(self._kinds))]

    def _scores(self, index: int) -> dict[Plan, float]:
        known = self._journal.scores[self._kinds[index]]
        return {Plan.parse(text): gflops for text, gflops in known.items()}

    def _propose(self, size: int) -> list[tuple[int, str]]:
        entrants = []
        for index, job in enumerate(self._group.jobs):
            count = min(MOST_IN_A_ROUND, max(1, round(size * job.weight / self._group.weight)))
            own, scores = self._heuristics[index], self._scores(index)
            hinted = hints(self._journal.scores_of_kin(job.kind))
            plans = propose(self._moves[index], own, scores, hinted)
            entrants += [(index, str(plan)) for plan in plans[:count]]
        return entrants[:size]

    def _measure(self, entrants: Sequence[tuple[int, str]]) -> Iterator[Timing]:
        places = range(0, len(self._group.workloads) * len(self._kinds), len(self._kinds))
        answers = self._trial.ask(
            [Question(place + index, plan) for index, plan in entrants for place in places]
        )
        for index, plan in entrants:
            mine = [next(answers) for _ in places]
            bad = next((answer for answer in mine if answer.verdict != "ok"), None)
            if bad and bad.verdict != "refused":
                self._warn(f"{self._kinds[index]}: dropped {plan}: {bad.text}")
            rates = [rate for answer in mine for rate in (answer.gflops, answer.gflops_apart)]
            yield Timing(bad.text) if bad else Timing(mine[0].text, rates)

    def _score(self, entrants: Sequence[tuple[int, str]]) -> None:
        for (index, plan), timing in zip(entrants, self._measure(entrants)):
            self._journal.add_score(
                self._kinds[index], timing.text if timing.gflops else plan, timing.gflops
            )

    def _score_choices(self, choice: str) -> list[Plan]:
        """Times and returns the plan that c_smm chooses for each job when asked for `choice`."""
        plans = []
        for kind, timing in zip(
            self._kinds, self._measure([(i, choice) for i in range(len(self._kinds))])
        ):
            if timing.gflops:
                self._journal.add_score(kind, timing.text, timing.gflops)
            elif choice == HEURISTIC:
                raise TuneError(f"{kind} does not run on this device: {timing.text}")
            plans.append(Plan.parse(timing.text) if timing.gflops else Plan("broken"))
        return plans

    def _decide(self, index: int) -> Outcome:
        """The best of many scores is partly luck, so the winner is timed again to confirm it."""
        kind, heuristic, scores = self._kinds[index], self._heuristics[index], self._scores(index)
        known = self._journal.scores[kind]
        winner = max(known, key=known.__getitem__)
        tried = sum(gflops > 0 for gflops in scores.values())
        outcome = Outcome(
            kind, HEURISTIC, scores[heuristic], 1, tried, self._incumbents[index] != heuristic
        )
        if known[winner] < (1 + LEAST_GAIN) * scores[heuristic]:
            return outcome
        timings = list(self._measure([(index, winner), (index, HEURISTIC)] * REMATCHES))
        if not all(timing.rates for timing in timings):
            return outcome
        speedup = lasting_speedup(
            [
                [won / own for won, own in zip(winners.rates, heuristics.rates)]
                for winners, heuristics in zip(timings[::2], timings[1::2])
            ]
        )
        if not speedup:
            return outcome
        gflops = statistics.median(timing.gflops for timing in timings[::2])
        return outcome._replace(plan=winner, gflops=gflops, speedup=speedup)
