"""One tuning command: divides the jobs among ranks and devices, and the time among jobs."""

from __future__ import annotations

import contextlib
import functools
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import TuneError, table
from .contest import Contest, Outcome
from .facts import Facts
from .jobs import Group, Job, groups_of, leaders_first
from .journal import Journal
from .moves import MoveSource
from .plan import HEURISTIC
from .program import Program
from .progress import Progress
from .trial import Device, Trial, interrupted, probe

SECONDS_A_SHAPE = 4.0
GROUP_SECONDS = 20.0  # long enough to hide the start of a process


@dataclass(frozen=True)
class Request:
    jobs: Sequence[Job]
    workloads: Sequence[str]
    entries: int | None
    seed: int
    table: Path
    devices: str | None
    budget: float | None
    patience: float


def _workers(program: Program, devices: str | None) -> tuple[list[Program], Device]:
    """Returns a program that is bound to each device, and a description of the first device."""
    if devices is None:
        return [program], probe(program)
    indices = map(str, range(probe(program).siblings)) if devices == "all" else devices.split(",")
    programs = [program.with_variables(C_ACC_DEVICE=index) for index in dict.fromkeys(indices)]
    found = [probe(one) for one in programs]
    if len({device.architecture for device in found}) > 1:
        raise TuneError("the devices differ in architecture; tune each kind in a run of its own")
    return programs, found[0]


class Campaign:
    def __init__(self, program: Program, facts: Facts, request: Request) -> None:
        self._request = request
        # A bad table, or a place where none can be written, is refused before any work is done.
        table.add(program, request.table, [])
        # The candidates' kernels are many and of no use afterwards, so they stay out of the cache.
        program = program.with_variables(
            C_SMM_PARAMS=str(request.table.absolute()), C_ACC_CACHE_DIR="none"
        )
        self._programs, self._device = _workers(program, request.devices)
        if self._device.is_gpu:  # idle threads that spin would slow the one that launches
            self._programs = [p.with_variables(OMP_WAIT_POLICY="passive") for p in self._programs]
        entries = request.entries or (30000 if self._device.is_gpu else 2000)
        identity = (self._device[:3], request.jobs, request.workloads, entries, request.seed)
        self._journal = Journal(request.table, identity, facts)
        mine = leaders_first(request.jobs[facts.rank :: facts.rank_count], facts)
        jobs = [job for job in mine if job.kind not in self._journal.finished]
        workers = len(self._programs)
        budget = request.budget or SECONDS_A_SHAPE * sum(job.effort for job in jobs) / workers
        self._waiting = groups_of(
            jobs, request.workloads, entries, workers * max(1, budget / GROUP_SECONDS), facts
        )
        self._deadline = time.monotonic() + budget
        self._progress = Progress(len(jobs), budget)
        self._lock = threading.Lock()
        self._has_begun = False
        device = f"{self._device.name} ({self._device.language})"
        print(f"tuning {len(jobs)} shapes on {device}, into {request.table}", flush=True)
        if self._journal.scores:
            print(f"resuming: {len(mine) - len(jobs)} shapes were finished", flush=True)

    def run(self) -> None:
        with ThreadPoolExecutor(len(self._programs)) as pool:
            try:
                for _ in pool.map(self._work, self._programs):
                    pass
            finally:
                interrupted.set()
        if self._waiting:
            left = sum(len(group.jobs) for group in self._waiting)
            self._progress.warn(
                f"the time is up, and {left} shapes with the fewest flops are left; "
                "the same command goes on with them"
            )
        self._journal.remove_if_finished({job.kind for job in self._request.jobs})

    def _take(self) -> tuple[Group, float] | None:
        """Returns the next group and its deadline. Time that a group leaves goes to later ones."""
        with self._lock:
            now = time.monotonic()
            if not self._waiting or (now > self._deadline and self._has_begun):
                return None
            self._has_begun = True
            share = self._waiting[0].weight / sum(group.weight for group in self._waiting)
            return self._waiting.pop(0), now + (self._deadline - now) * min(
                1, share * len(self._programs)
            )

    def _work(self, program: Program) -> None:
        while taken := self._take():
            group, deadline = taken
            arguments = [f"--seed={self._request.seed}", *group.arguments]
            name = f"{group.jobs[0].kind}" + (
                f" and {len(group.jobs) - 1} more" if group.jobs[1:] else ""
            )
            self._progress.working_on(name)
            trial = Trial(program, arguments, self._request.patience)
            source = MoveSource(program, self._device.language)
            with contextlib.closing(trial), contextlib.closing(source):
                contest = Contest(group, trial, source, self._journal, self._progress.warn)
                self._record(
                    contest.run(deadline, functools.partial(self._progress.working_on, name))
                )

    def _record(self, outcomes: Sequence[Outcome]) -> None:
        rows = [
            table.row_for(self._device, outcome)
            for outcome in outcomes
            if outcome.plan != HEURISTIC or outcome.had_row
        ]
        table.add(self._programs[0], self._request.table, rows)
        for outcome in outcomes:
            self._journal.finish(outcome.kind)
            self._progress.finished(outcome)
