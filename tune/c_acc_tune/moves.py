"""The plans that are worth trying: fresh starts, and neighbours of a good one.

The likeliest gains come first. A plan that does not fit is refused at no cost, so few are left out
for that reason.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .kind import Kind
from .plan import FRAGMENTS, Plan

HOST_FAMILIES = ("libxsmm", "avx512", "loops")
WARPS = (1, 2, 4, 8, 12, 16, 20, 24, 32)
GROUPS = (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32)
SHARES = (2, 4, 8, 16, 32, 64, 1024)
REACHES = (0, 3, 7)
BATCHES = (1, 2, 3, 4, 6, 8)
REGISTERS = 65536 // 32  # of a compute unit, for each lane
SHARED_BYTES = 224 << 10


class Extent(NamedTuple):
    """A shape, in fragments."""

    rows: int
    columns: int
    steps: int


def _divide_up(total: int, part: int) -> int:
    return -(-total // part)


def _extent(kind: Kind, tile: str) -> Extent:
    edges = (min(kind.m, 64), min(kind.n, 64), 32) if kind.is_mixed else (kind.m, kind.n, kind.k)
    return Extent(*map(_divide_up, edges, FRAGMENTS[tile]))


def _even_parts(total: int, most: int) -> list[int]:
    """The sizes that cut `total` into equal parts with the least left over."""
    return sorted({_divide_up(total, _divide_up(total, size)) for size in range(1, most + 1)})


def _beside(value: int, values: Sequence[int]) -> list[int]:
    return [v for v in values if v > value][:1] + [v for v in values if v < value][-1:]


def _vary(plan: Plan, name: str, values: Sequence[int]) -> Iterator[Plan]:
    return (plan.but(**{name: value}) for value in _beside(plan.number(name), values))


def _registers(plan: Plan, kind: Kind, steps: int) -> int:
    """About what a thread needs for its sums and for `steps` of loads."""
    rows, columns = plan.number("rows"), plan.number("columns")
    sums = {"fma": 1, "mma": 2, "mfma": 4}[plan.word("tile")] * rows * columns
    return 2 * kind.parts * (sums + steps * (rows + columns)) + 40


def _loaded(plan: Plan, kind: Kind, warps: int) -> Plan:
    """A direct plan whose loads fill the registers that so many warps leave."""
    steps = _extent(kind, plan.word("tile")).steps
    room = min(255, REGISTERS // (warps * plan.number("groups")))
    fitting = max([1, *(n for n in range(1, 33) if _registers(plan, kind, n) <= room)])
    depth = _even_parts(steps, fitting)[-1]
    return plan.but(warps=warps, depth=depth, batch=min(4, max(1, fitting // steps)))


def _filled(plan: Plan, kind: Kind, groups: int = 0) -> Plan:
    """A staged plan whose stages fill the memory; by default, of two groups and eight warps."""
    m, n, k = FRAGMENTS[plan.word("tile")]
    warps_m, warps_n = plan.number("warps_m"), plan.number("warps_n")
    fitting = REGISTERS // _registers(plan, kind, 1) // 4 * 4 // (warps_m * warps_n)
    groups = groups or max(1, min(fitting, max(2, _divide_up(8, warps_m * warps_n))))
    edges = warps_m * plan.number("rows") * m + warps_n * plan.number("columns") * n
    stage_bytes = SHARED_BYTES // groups // plan.number("stages") - 1024
    most = max(1, min(32, stage_bytes // (edges * k * kind.element_bytes)))
    return plan.but(
        groups=groups, depth=_even_parts(_extent(kind, plan.word("tile")).steps, most)[-1]
    )


def _direct_starts(kind: Kind, tile: str) -> Iterator[Plan]:
    extent = _extent(kind, tile)
    base = Plan("direct").but(tile=tile, groups=1, share=1024, gather=int(tile == "mma"), overlap=1)
    for most_rows, most_columns in ((5, 5), (4, 2), (2, 4), (2, 2)):
        plan = base.but(
            rows=_even_parts(extent.rows, most_rows)[-1],
            columns=_even_parts(extent.columns, most_columns * (2 if tile == "fma" else 1))[-1],
        )
        warps = max(w for w in WARPS if w <= 8 or w * _registers(plan, kind, 3) <= REGISTERS)
        yield _loaded(plan, kind, warps)


def _staged_starts(kind: Kind, tile: str, copy: str) -> Iterator[Plan]:
    """Those that compute the least beyond the block's edges come first."""
    extent = _extent(kind, tile)
    rated = []
    for warps_m, warps_n in ((m, n) for m in range(1, 5) for n in range(1, 5)):
        rows = _even_parts(_divide_up(extent.rows, warps_m), 8)[-1]
        columns = _even_parts(_divide_up(extent.columns, warps_n), 8)[-1]
        plan = Plan("staged").but(
            tile=tile,
            rows=rows,
            columns=columns,
            warps_m=warps_m,
            warps_n=warps_n,
            stages=2,
            share=16,
        )
        tiles = _divide_up(extent.rows, warps_m * rows) * _divide_up(
            extent.columns, warps_n * columns
        )
        is_bulk = kind.layout == "transposed" and tile == "mma"
        if _registers(plan, kind, 1) <= min(255, REGISTERS // (warps_m * warps_n)):
            cost = tiles * warps_m * warps_n * (rows * columns + 0.3 * (rows + columns))
            rated.append((cost, _filled(plan.but(copy=copy if is_bulk else "threads"), kind)))
    return (plan for _, plan in sorted(rated)[:4])


def starts(kind: Kind, heuristic: Plan, language: str) -> Iterator[Plan]:
    if heuristic.family in HOST_FAMILIES:
        yield from map(Plan, HOST_FAMILIES)
    elif heuristic.family in ("direct", "staged"):
        tile = heuristic.word("tile")
        copy = "bulk" if language == "cuda" else "threads"
        extent = _extent(kind, tile)
        staged = _staged_starts(kind, tile, copy) if extent.rows * extent.columns > 4 else ()
        for plan in (*staged, *_direct_starts(kind, tile)):
            yield plan.but(reach=heuristic.number("reach"), prefetch=heuristic.number("prefetch"))
        if tile == "fma":  # on a CPU, the simplest may win
            yield Plan("plain").but(teams=1, groups=16, share=64)
        if tile != "fma" and kind.type.endswith("float"):
            yield from _direct_starts(kind, "fma")


def _direct_neighbours(plan: Plan, kind: Kind) -> Iterator[Plan]:
    extent = _extent(kind, plan.word("tile"))
    for warps in _beside(plan.number("warps"), WARPS):
        yield _loaded(plan, kind, warps)
    yield from _vary(plan, "overlap", (1, 2, 3, 4))
    yield from _vary(plan, "prefetch", (0, 1))
    yield from _vary(plan, "ahead", (0, 1))
    yield from _vary(plan, "reach", REACHES)
    if plan.word("tile") == "mma":
        yield from (plan.but(gather=g) for g in (0, 1, plan.number("columns")))
    yield from _vary(plan, "warps", WARPS)
    if plan.number("depth") >= extent.steps:
        yield from _vary(plan, "batch", BATCHES)
    yield from _vary(plan.but(batch=1), "depth", _even_parts(extent.steps, 32))
    if plan.number("warps") % 2 == 0:
        yield plan.but(warps=plan.number("warps") // 2, groups=2 * plan.number("groups"))
    yield from _vary(plan, "groups", GROUPS)
    yield from _vary(plan, "share", SHARES)
    yield from (plan.but(share=share, reach=3) for share in (4, 12))  # for short runs
    yield from _vary(plan, "rows", _even_parts(extent.rows, 16))
    yield from _vary(plan, "columns", _even_parts(extent.columns, 16))


def _staged_neighbours(plan: Plan, kind: Kind) -> Iterator[Plan]:
    yield from _vary(plan, "prefetch", (0, 1))
    yield from _vary(plan, "share", SHARES)
    for groups in _beside(plan.number("groups"), GROUPS):
        yield _filled(plan, kind, groups)
    for stages in _beside(plan.number("stages"), (2, 3, 4)):
        yield _filled(plan.but(stages=stages), kind, plan.number("groups"))
    steps = _extent(kind, plan.word("tile")).steps
    yield from _vary(plan, "depth", _even_parts(steps, 32))
    if kind.m % 2 or kind.n % 2:  # an odd depth then makes the slices meet in shared memory's banks
        yield from _vary(plan, "depth", range(2, min(32, steps) + 1, 2))
    yield from _vary(plan, "reach", REACHES)
    yield plan.but(copy="threads" if plan.word("copy") == "bulk" else "bulk")
    yield from _vary(plan, "groups", GROUPS)


def _mixed_neighbours(plan: Plan, _kind: Kind) -> Iterator[Plan]:
    yield from _vary(plan, "groups", GROUPS)
    yield from _vary(plan, "warps", WARPS)
    yield from _vary(plan, "depth", (1, 2, 3, 4, 6, 8))
    yield from _vary(plan, "share", SHARES)
    yield from _vary(plan, "teams", (1, 2, 4, 8, 16))
    for name in ("rows", "columns", "gather"):
        yield from _vary(plan, name, range(name != "gather", 9))


def neighbours(plan: Plan, kind: Kind) -> Iterator[Plan]:
    finders = {
        "direct": _direct_neighbours,
        "staged": _staged_neighbours,
        "mixed": _mixed_neighbours,
    }
    return finders[plan.family](plan, kind) if plan.family in finders else iter(())
