"""Draws products.png from the table of whole products in performance.md."""

from itertools import takewhile
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parent
HEADER = "| workload | resident | host to host | DBM | DBCSR |"
# In the order of the table's columns.
BARS = [
    ("c_bsm, resident", "#0b5394"),
    ("c_bsm, host to host", "#6fa8dc"),
    ("DBM, host to host", "#b45f06"),
    ("DBCSR, host to host", "#f6b26b"),
]


def read_times() -> dict[str, list[float]]:
    """Gives each workload's milliseconds. The row of means has none."""
    text = (DOCS / "performance.md").read_text()
    lines = takewhile(bool, text[text.index(HEADER) :].splitlines()[2:])
    rows = [[cell.strip() for cell in line.split("|")[1 : 2 + len(BARS)]] for line in lines]
    return {row[0]: [float(cell.replace(",", "")) for cell in row[1:]] for row in rows if row[1]}


def main() -> None:
    times = read_times()
    figure = Figure(figsize=(11, 4.4), layout="constrained")
    axes = figure.subplots()
    width = 1 / (len(BARS) + 1)
    for index, (label, colour) in enumerate(BARS):
        places = [at + (index - (len(BARS) - 1) / 2) * width for at in range(len(times))]
        axes.bar(places, [row[index] for row in times.values()], width, label=label, color=colour)
    axes.set_xticks(range(len(times)), list(times), rotation=25, ha="right")
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.set_ylabel("milliseconds for one product; lower is better")
    axes.set_axisbelow(True)
    axes.grid(axis="y", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(BARS), frameon=False)
    figure.savefig(DOCS / "products.png", dpi=110)


if __name__ == "__main__":
    main()
