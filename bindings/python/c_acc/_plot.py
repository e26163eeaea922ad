"""Draws the norms of a matrix's blocks."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._blocking import Axis
from ._library import optional_module

MOST_CELLS = 512  # along an axis; more would be lost between the pixels
MOST_DECADES = 16


def _cells(axis: Axis) -> tuple[int, NDArray[np.int64]]:
    """How many blocks share a cell, and the edges of the cells."""
    starts = axis.starts()
    blocks = max(-(-len(axis.sizes) // MOST_CELLS), 1)
    return blocks, np.append(starts[:-1:blocks], starts[-1])


def draw(
    rows: Axis, columns: Axis, block_norms: tuple[Any, Any, Any], is_mirrored: bool, axes: Any
) -> Any:
    colors = optional_module("matplotlib.colors")
    if axes is None:
        axes = optional_module("matplotlib.pyplot").subplots(layout="constrained")[1]
    i, j, norms = block_norms
    (rows_per_cell, y), (columns_per_cell, x) = _cells(rows), _cells(columns)
    cells = np.full((len(y) - 1, len(x) - 1), -1.0)
    norms = np.where(np.isnan(norms), np.inf, norms)
    np.maximum.at(cells, (i // rows_per_cell, j // columns_per_cell), norms)
    if is_mirrored:
        cells = np.maximum(cells, cells.T)

    ordinary = cells[(cells > 0) & np.isfinite(cells)]
    top = ordinary.max() if ordinary.size else 1.0
    bottom = max(ordinary.min(initial=top / 10), top / 10**MOST_DECADES)
    shown = np.where(np.isinf(cells), 10 * top, np.maximum(cells, bottom))
    palette = optional_module("matplotlib").colormaps["viridis_r"].with_extremes(over="red")
    mesh = axes.pcolormesh(
        x,
        y,
        np.ma.masked_where(cells < 0, shown),
        norm=colors.LogNorm(bottom, top),
        cmap=palette,
        rasterized=True,
    )
    axes.set(xlim=(0, max(x[-1], 1)), ylim=(max(y[-1], 1), 0), xlabel="column", ylabel="row")
    axes.set_box_aspect(np.clip(max(y[-1], 1) / max(x[-1], 1), 0.25, 4))
    is_merged = max(rows_per_cell, columns_per_cell) > 1
    label = f"largest norm of {rows_per_cell} x {columns_per_cell} blocks"
    axes.figure.colorbar(mesh, ax=axes, label=label if is_merged else "norm of the block")
    return axes
