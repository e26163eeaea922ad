"""Draws products.png and density.png from their tables in performance.md."""

from itertools import takewhile
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

DOCS = Path(__file__).parent
PRODUCTS = "| workload | resident | host to host | DBM | DBCSR |"
DENSITIES = "| rows | c_bsm, s | cuSOLVER, s |"
# In the order of the table's columns.
BARS = [
    ("c_bsm, resident", "#0b5394"),
    ("c_bsm, host to host", "#6fa8dc"),
    ("DBM, host to host", "#b45f06"),
    ("DBCSR, host to host", "#f6b26b"),
]
CURVES = [("c_bsm, TRS4", "#0b5394"), ("cuSOLVER, dense eigensolver", "#b45f06")]


def read_table(header: str) -> list[list[str]]:
    """Gives the cells of each row, in the columns that the header names."""
    text = (DOCS / "performance.md").read_text()
    lines = takewhile(bool, text[text.index(header) :].splitlines()[2:])
    return [[cell.strip() for cell in line.split("|")[1 : header.count("|")]] for line in lines]


def number(cell: str) -> float:
    return float(cell.replace(",", ""))


def new_plot(width: float, label: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.set_ylabel(f"{label}; lower is better")
    axes.set_axisbelow(True)
    axes.grid(axis="y", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def draw_products() -> None:
    rows = [row for row in read_table(PRODUCTS) if row[1]]  # the row of means has no times
    figure, axes = new_plot(11, "milliseconds for one product")
    width = 1 / (len(BARS) + 1)
    for index, (label, colour) in enumerate(BARS):
        places = [at + (index - (len(BARS) - 1) / 2) * width for at in range(len(rows))]
        axes.bar(places, [number(row[1 + index]) for row in rows], width, label=label, color=colour)
    axes.set_xticks(range(len(rows)), [row[0] for row in rows], rotation=25, ha="right")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(BARS), frameon=False)
    figure.savefig(DOCS / "products.png", dpi=110)


def draw_densities() -> None:
    figure, axes = new_plot(7, "seconds on an H100")
    for column, (label, colour) in enumerate(CURVES, start=1):
        rows = [row for row in read_table(DENSITIES) if row[column]]
        sizes, times = [number(row[0]) for row in rows], [number(row[column]) for row in rows]
        axes.plot(sizes, times, "o-", label=label, color=colour)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.set_xlabel("rows of the Hamiltonian")
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(DOCS / "density.png", dpi=110)


if __name__ == "__main__":
    draw_products()
    draw_densities()
