"""Turns arguments into jobs, one for each kind of stack, and groups jobs that share a process."""

from __future__ import annotations

import csv
import itertools
import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from . import TuneError
from .facts import Facts
from .kind import Kind
from .program import Program

MAX_JOBS = 100_000
LEAST_FRACTION = 0.001  # of a trace's flops that a shape must have to be worth tuning
STACK_BYTES = 512 << 20  # the most that a generated stack's blocks may take in one array
GROUP_BYTES = 8 << 30
FOLLOWERS_EFFORT = 0.25


class Job(NamedTuple):
    kind: Kind
    flops: float
    trace: str = ""  # with stacks of this kind; without one, they are generated
    effort: float = 1  # less if it can start from what a job of its kinship has found

    @property
    def weight(self) -> float:
        """Its claim on the time. It grows slowly with the flops, since returns diminish."""
        return self.effort * math.sqrt(self.flops)


class Group(NamedTuple):
    jobs: list[Job]
    options: tuple[str, ...]  # for c_acc trial, like the workloads
    workloads: tuple[str, ...]

    @property
    def weight(self) -> float:
        return sum(job.weight for job in self.jobs)

    @property
    def arguments(self) -> list[str]:
        kinds = [job.kind for job in self.jobs]
        generates_mixed = self.workloads == ("mixed",)
        shapes = [f"{min(kind.m, 256)}" if generates_mixed else kind.shape for kind in kinds]
        return [*self.options, "--shapes=" + ",".join(shapes), *self.workloads]


def _edges(word: str, text: str, separator: str, most: int) -> list[int]:
    parts = [part.strip() for part in text.lower().split(separator)]
    if not all(part.isdecimal() and 1 <= int(part) <= most for part in parts):
        raise TuneError(f'"{word}" has a bad edge; use whole numbers from 1 to {most}')
    return list(map(int, parts))


def _shapes_in(word: str, max_edge: int) -> list[Sequence[int]]:
    if "x" not in word.lower():
        sizes = set(_edges(word, word, ",", max_edge))
        if len(sizes) ** 3 > MAX_JOBS:
            raise TuneError(f"{len(sizes)} block sizes make more than {MAX_JOBS} shapes")
        return list(itertools.product(sizes, repeat=3))
    shapes: list[Sequence[int]] = [_edges(word, text, "x", max_edge) for text in word.split(",")]
    if any(len(shape) != 3 for shape in shapes):
        raise TuneError(
            f'"{word}" is neither shapes, as in 5x13x13,23x23x23, nor sizes, as in 5,13'
        )
    return shapes


def _traced(program: Program, paths: Sequence[str], type_name: str | None) -> list[Job]:
    """Sums each kind's flops over the traces, and takes its stacks from the one with most."""
    flops: dict[Kind, float] = {}
    sampled: dict[Kind, tuple[int, str]] = {}
    for path in paths:
        for row in csv.DictReader(program.output("shapes", path).splitlines()):
            kind = Kind(row["type"], row["layout"], int(row["m"]), int(row["n"]), int(row["k"]))
            if type_name in (None, kind.type):
                flops[kind] = flops.get(kind, 0) + float(row["flops"])
                if int(row["stacks"]):
                    sampled[kind] = max(sampled.get(kind, (0, "")), (int(row["stacks"]), path))
    least = max(1, LEAST_FRACTION * sum(flops.values()))
    return [
        Job(kind, count, sampled.get(kind, (0, ""))[1])
        for kind, count in flops.items()
        if count >= least
    ]


def jobs_for(
    words: Sequence[str], type_name: str | None, layout: str, program: Program, facts: Facts
) -> list[Job]:
    """Returns the jobs, those with the most flops first."""
    traces, kinds = [], set()
    for word in words:
        # Path.is_file would fail on a list that is longer than a file's name can be.
        if os.path.isfile(word) or not re.fullmatch(r"[-\d,.xX ]+", word):
            traces.append(str(Path(word).absolute()))
        else:
            shapes = _shapes_in(word, facts.max_edge)
            kinds |= {Kind(type_name or "double", layout, *shape) for shape in shapes}
    jobs = _traced(program, traces, type_name)
    # Beside traces, a shape that is named counts as much as their average one.
    traced = sum(job.flops for job in jobs) / len(jobs) if jobs else 0
    kinds -= {job.kind for job in jobs}
    jobs += [Job(kind, traced or kind.m * kind.n * kind.k) for kind in kinds]
    if not jobs:
        raise TuneError(f"the traces hold no flops{f' of type {type_name}' if type_name else ''}")
    return sorted(jobs, key=lambda job: (-job.flops, job.kind))


def leaders_first(jobs: Sequence[Job], facts: Facts) -> list[Job]:
    """Moves to the end, with less effort, each job that can start from a similar one's plans."""
    leaders, followers, led = [], [], set()
    for job in jobs:
        if facts.kinship(job.kind) in led and not job.trace:
            followers.append(job._replace(effort=FOLLOWERS_EFFORT))
        else:
            leaders.append(job)
        led.add(facts.kinship(job.kind))
    return leaders + followers


def _setting(job: Job, workloads: Sequence[str], entries: int, facts: Facts) -> tuple[Group, int]:
    """Returns an empty group with the options that the job needs, and the job's rough memory."""
    kind = job.kind
    options: tuple[str, ...] = (f"--type={kind.type}", f"--layout={kind.layout}")
    if job.trace:
        return Group([], options, (job.trace,)), 2 * STACK_BYTES
    m, n, k = (min(kind.m, 256) // 2,) * 3 if kind.is_mixed else (kind.m, kind.n, kind.k)
    block_bytes = max(m * n, m * k, k * n) * facts.element_bytes[kind.type]
    while entries > 1 and entries * block_bytes > STACK_BYTES:
        entries //= 2
    # Enough stacks that together they overflow the caches.
    stacks = 8 if block_bytes < 1024 else 4 if block_bytes < 4096 else 2
    options += (f"--entries={entries}", f"--stacks={stacks}")
    names = ("mixed",) if kind.is_mixed else tuple(workloads)
    return Group([], options, names), len(names) * stacks * entries * block_bytes // 2


def groups_of(
    jobs: Sequence[Job], workloads: Sequence[str], entries: int, least: float, facts: Facts
) -> list[Group]:
    """Packs the jobs into about `least` groups, or into more if options or memory demand it."""
    most_weight = sum(job.weight for job in jobs) / least
    groups: list[Group] = []
    filling: dict[tuple[str, ...], tuple[Group, int]] = {}
    for job in jobs:
        empty, needed = _setting(job, workloads, entries, facts)
        setting = empty.options + empty.workloads
        group, used = filling.get(setting, (empty, 0))
        if group.jobs and (used + needed > GROUP_BYTES or group.weight + job.weight > most_weight):
            group, used = empty, 0
        if not group.jobs:
            groups.append(group)
        group.jobs.append(job)
        filling[setting] = group, used + needed
    return groups
