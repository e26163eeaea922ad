"""Hill climbing. The next candidates follow from the scores alone, so it can resume anywhere."""

from __future__ import annotations

import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from .moves import Moves
from .plan import Plan

LEAST_GAIN = 0.02
HARMLESS_LOSS = 0.05
RIVALS_FRACTION = 0.8  # of the best score that a plan needs for its neighbours to be tried
RIVALS = 3
HINTS = 3


def hints(scores_of_kin: Sequence[Mapping[str, float]]) -> list[Plan]:
    """The plans that came closest to the best, on average over similar shapes that tried them."""
    shares: dict[str, list[float]] = defaultdict(list)
    for scores in scores_of_kin:
        best = max(scores.values())
        for plan, score in scores.items():
            shares[plan].append(score / best if score else 0)
    ranked = sorted(shares, key=lambda plan: statistics.fmean(shares[plan]), reverse=True)
    return [Plan.parse(plan) for plan in ranked[:HINTS]]


def _combined(base: Plan, moves: Moves, scores: Mapping[Plan, float]) -> Plan:
    """Applies all the changes to `base` that gained. Where two conflict, the larger gain wins."""
    gainers = [plan for plan in moves.neighbours(base) if scores.get(plan, 0) > scores[base]]
    combined = base
    for plan in sorted(gainers, key=scores.__getitem__):
        combined = combined.but(**dict(set(plan.settings) - set(base.settings)))
    return combined


def _candidates(moves: Moves, heuristic: Plan, scores: Mapping[Plan, float]) -> Iterator[Plan]:
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    good = [plan for plan in ranked if scores[plan] > RIVALS_FRACTION * scores[ranked[0]]]
    for base in good:
        if ranked[0] in moves.neighbours(base):
            yield _combined(base, moves, scores)

    # The search also climbs from the best plan of each other family and tile size, since such a
    # rival may trail only because its remaining parameters are not tuned yet.
    rivals: dict[object, Plan] = {}
    for plan in good:
        rivals.setdefault((plan.family, plan.number("rows"), plan.number("columns")), plan)
    climbs = [moves.neighbours(plan) for plan in list(rivals.values())[:RIVALS]]
    for pair in itertools.zip_longest(*climbs[:1], moves.starts(heuristic)):
        yield from filter(None, pair)
    yield from itertools.chain(*climbs[1:])


def propose(
    moves: Moves, heuristic: Plan, scores: Mapping[Plan, float], hinted: Sequence[Plan]
) -> list[Plan]:
    """Returns the untried plans, the likeliest first, or none once the search has settled."""
    plans = itertools.chain(hinted, _candidates(moves, heuristic, scores))
    return list(dict.fromkeys(plan for plan in plans if plan not in scores))


def lasting_speedup(rematches: Sequence[Sequence[float]]) -> float | None:
    """Returns the mean speedup if it is trustworthy. Each rematch has a speedup for each workload.

    The gain must be well above its standard error. It must also not come with a larger loss on any
    one workload, since that workload may be the user's.
    """
    speedups = [statistics.geometric_mean(rematch) for rematch in rematches]
    gain = statistics.mean(speedups) - 1
    error = statistics.stdev(speedups) / math.sqrt(len(speedups))
    loss = 1 - min(map(statistics.median, zip(*rematches)))
    is_lasting = gain > max(LEAST_GAIN, 3 * error) and loss <= max(HARMLESS_LOSS, gain)
    return 1 + gain if is_lasting else None
