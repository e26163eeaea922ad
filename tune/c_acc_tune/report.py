"""Plots of `c_acc bench`: tuned against untuned and peers, and a roofline."""

from __future__ import annotations

import importlib.util
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from . import TuneError
from .figures import Point

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OURS = {"c_smm": ("c_smm, tuned", "#0b5394"), "heuristic": ("c_smm, untuned", "#7fb2e5")}
PEER_COLOURS = ("#e69f00", "#999999", "#009e73", "#cc79a7", "#d55e00")


def _styles(points: Sequence[Point]) -> dict[str, tuple[str, str]]:
    """Each contender's label and colour."""
    names = list(dict.fromkeys(name for point in points for name in point.rates))
    peers = [name for name in names if name not in OURS]
    ours = OURS if "heuristic" in names else {"c_smm": ("c_smm", OURS["c_smm"][1])}
    return {
        **{name: style for name, style in ours.items() if name in names},
        **{
            name: (
                name.removeprefix("lib").removesuffix(".so") if name.endswith(".so") else name,
                PEER_COLOURS[i % len(PEER_COLOURS)],
            )
            for i, name in enumerate(peers)
        },
    }


def _families(points: Sequence[Point]) -> dict[str, list[Point]]:
    return {
        family: [point for point in points if point.family == family]
        for family in dict.fromkeys(point.family for point in points)
    }


def _draw_speed(figure: Figure, points: Sequence[Point]) -> None:
    styles, families = _styles(points), _families(points)
    figure.set_size_inches(10, 0.4 + 2.6 * len(families))
    width = 0.85 / len(styles)
    for row, (family, members) in enumerate(families.items()):
        axes = figure.add_subplot(len(families), 1, row + 1, ylabel="GFLOP/s", axisbelow=True)
        for place, (name, (label, colour)) in enumerate(styles.items()):
            offset = (place - (len(styles) - 1) / 2) * width
            axes.bar(
                [i + offset for i in range(len(members))],
                [point.rates.get(name, 0) for point in members],
                width,
                label=label,
                color=colour,
            )
        axes.set_xticks(
            range(len(members)), [point.name for point in members], fontsize=8, rotation=25
        )
        axes.set_title(f"{family} stacks", loc="left", fontsize=10)
        axes.grid(axis="y", color="#e5e5e5")
        if row == 0:
            axes.legend(frameon=False, loc="upper left")


def _draw_roofline(figure: Figure, points: Sequence[Point]) -> None:
    from matplotlib.ticker import LogLocator

    figure.set_size_inches(10, 5)
    axes = figure.add_subplot(
        xscale="log",
        yscale="log",
        ylabel="GFLOP/s",
        xlabel="flops for each byte that must cross the memory bus",
    )
    peak = max(point.roof for point in points)
    bandwidth = max(point.roof / point.intensity for point in points)
    intensities = sorted([peak / bandwidth, *(point.intensity for point in points)])
    axes.plot(intensities, [min(peak, bandwidth * x) for x in intensities], "k", label="roof")
    for (family, members), marker in zip(_families(points).items(), "os^Dv"):
        xs = [point.intensity for point in members]
        axes.scatter(
            xs,
            [point.rates.get("c_smm", 0) for point in members],
            24,
            OURS["c_smm"][1],
            marker=marker,
            label=f"c_smm, {family}",
        )
        peers = [
            max((r for name, r in p.rates.items() if name not in OURS), default=0) for p in members
        ]
        if any(peers):
            axes.scatter(
                xs, peers, 24, PEER_COLOURS[0], marker=marker, label=f"best peer, {family}"
            )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter("")
    axes.set_axisbelow(True)
    axes.grid(color="#e5e5e5")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def check_matplotlib() -> None:
    if not importlib.util.find_spec("matplotlib"):
        raise TuneError(
            "a report needs matplotlib: install python3-matplotlib, or pip install matplotlib"
        )


def draw(points: Sequence[Point], folder: Path, title: str) -> list[Path]:
    import matplotlib
    from matplotlib.figure import Figure

    paths = []
    with matplotlib.rc_context(
        {
            "text.parse_math": False,
            "axes.spines.top": False,
            "axes.spines.right": False,
        }
    ):
        for name, fill in (("speed", _draw_speed), ("roofline", _draw_roofline)):
            figure = Figure(layout="constrained")
            fill(figure, points)
            figure.suptitle(title)
            paths.append(folder / f"{name}.png")
            figure.savefig(paths[-1], dpi=110)
    return paths
