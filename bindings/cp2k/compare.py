#!/usr/bin/env python3
"""Runs CP2K on an input twice, stock and on c_acc, and compares the energies and the times.

Each run has a copy of the files in the input's folder, so that neither restarts from the other.
The status is 0 only if the energies agree, c_bsm has taken a product, and no check has failed.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# From this program's folder, in an installation and in the build tree. CMake fills in the first.
LIBRARY_FOLDERS = ("@bin_to_lib@", "../lib")
BINDINGS = {"DBCSR": "libc_acc_dbcsr_preload.so", "DBM": "libc_acc_dbm.so"}
TIMERS = {"DBCSR": "dbcsr_multiply_generic", "DBM": "dbm_multiply"}
FOLDER_PREFIX = "c_acc-compare-"


class Failure(Exception):
    """The comparison cannot be made."""


@dataclass
class Run:
    seconds: float
    output: str  # CP2K's output file
    log: str  # its stdout and stderr

    @property
    def energies(self) -> list[float]:
        found = re.findall(r"^ *ENERGY\| Total FORCE_EVAL.* (\S+) *$", self.output, re.MULTILINE)
        return [float("nan" if "*" in text else text) for text in found]

    def timer(self, name: str) -> float | None:
        """A routine's total time on the mean rank. CP2K leaves out those that took little."""
        found = re.search(rf"^ *{name} +\d+(?: +[\d.]+){{3}} +([\d.]+)", self.output, re.MULTILINE)
        return float(found[1]) if found else None


@dataclass
class Side:
    """What one side took of a library's products, on the mean rank."""

    products: float
    flops: float
    seconds: float


def side_of(run: Run, library: str, name: str) -> Side | None:
    line = rf"c_acc: {library}: {name} took (\d+) products, (\d+) flops \(\S+\), (\S+) s"
    ranks = re.findall(line, run.log)
    if not ranks:
        return None
    return Side(*(sum(map(float, column)) / len(ranks) for column in zip(*ranks, strict=True)))


def find_bindings() -> list[Path]:
    here = Path(__file__).resolve().parent
    for folder in LIBRARY_FOLDERS:
        paths = [(here / folder).resolve() / name for name in BINDINGS.values()]
        found = [path for path in paths if path.exists()]
        if any(re.search(r"[\s:]", str(path)) for path in found):
            raise Failure(f"LD_PRELOAD cannot name {found[0]}, whose path has a blank or a colon")
        if found:
            return found
    raise Failure("this c_acc has no libc_acc_dbm.so; it needs shared libraries and OpenMP")


def copy_inputs(source: Path, folder: Path) -> None:
    folder.mkdir()
    for path in source.iterdir():
        if path.is_file():
            shutil.copyfile(path, folder / path.name)
        elif path.is_dir() and not path.name.startswith(FOLDER_PREFIX):
            (folder / path.name).symlink_to(path)


def run_cp2k(options: argparse.Namespace, folder: Path, variables: dict[str, str]) -> Run:
    """The variables reach CP2K on every node, but not the launcher."""
    copy_inputs(options.input.parent, folder)
    output, log = folder.with_suffix(".out"), folder.with_suffix(".log")
    settings = [f"{name}={value}" for name, value in variables.items()]
    command = [*options.launcher, "env", *settings, *options.cp2k]
    command += ["-i", f"./{options.input.name}", "-o", f"../{output.name}"]
    start = time.monotonic()
    with log.open("w") as file:
        status = subprocess.run(command, cwd=folder, stdout=file, stderr=file).returncode
    seconds = time.monotonic() - start
    texts = [path.read_text(errors="replace") if path.exists() else "" for path in (output, log)]
    run = Run(seconds, *texts)
    if status != 0:
        last_lines = "\n".join(run.log.splitlines()[-10:])
        raise Failure(f"{shlex.join(command)} ended with status {status}; see {log}\n{last_lines}")
    if not run.energies:
        raise Failure(f"CP2K has printed no total energy; see {output}")
    return run


def print_times(name: str, stock: float | None, ours: float) -> None:
    if stock is None:
        print(f"{name:<22}{'not timed':>20}{ours:>20.2f}")
    else:
        print(f"{name:<22}{stock:>20.2f}{ours:>20.2f}{stock / max(ours, 1e-3):>9.2f}")


def report_products(stock: Run, ours: Run) -> list[str]:
    """Returns the faults, as report_energies does."""
    shares = []
    served_products = 0.0
    for library, timer in TIMERS.items():
        served, kept = side_of(ours, library, "c_bsm"), side_of(ours, library, library)
        if served and kept:
            print_times(f"{library} products, s", stock.timer(timer), served.seconds + kept.seconds)
            served_products += served.products
            shares.append(
                f"c_bsm took {served.products:.0f} of {library}'s "
                f"{served.products + kept.products:.0f} products, with "
                f"{100 * served.flops / max(served.flops + kept.flops, 1):.1f}% of their flops."
            )
    notes = re.findall(r"c_acc: .*(?:by itself|fails|because|checked).*", ours.log)
    print(*shares, *dict.fromkeys(notes), sep="\n")
    if not shares:
        return ["no product has reached c_acc; preloading needs a CP2K of shared libraries"]
    if any(" fails: " in note for note in notes):
        return ["a product differs from the library's own"]
    return [] if served_products else ["c_bsm has taken no product"]


def report_energies(stock: Run, ours: Run, tolerance: float) -> list[str]:
    if len(stock.energies) != len(ours.energies):
        return [f"the runs have {len(stock.energies)} and {len(ours.energies)} energies"]
    print(f"{'last energy, hartree':<22}{stock.energies[-1]:>20.12f}{ours.energies[-1]:>20.12f}")
    differences = [abs(a - b) for a, b in zip(stock.energies, ours.energies, strict=True)]
    print(f"{'largest difference':<42}{max(differences):>20.1e}")
    if all(difference <= tolerance for difference in differences):
        return []
    return [f"the energies differ by more than {tolerance:g} hartree"]


def command_line(text: str) -> list[str]:
    """A relative path of the program must still hold in the run's own folder."""
    words = shlex.split(text)
    return [os.path.abspath(words[0]), *words[1:]] if words and "/" in words[0] else words


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="c_acc-compare-cp2k", description=__doc__)
    add = parser.add_argument
    add("input", type=lambda text: Path(text).absolute(), help="CP2K's input file")
    add("--cp2k", type=command_line, default="cp2k.psmp", help="the command (cp2k.psmp)")
    add("--launcher", type=command_line, default="", help="such as 'mpiexec -n 4'")
    add("--tolerance", type=float, default=1e-9, help="of the energies, in hartree (1e-9)")
    return parser.parse_args()


def compare(options: argparse.Namespace) -> list[str]:
    if not options.input.is_file():
        raise Failure(f"there is no file {options.input}")
    for command in (options.launcher or ["env"], options.cp2k or [""]):
        if not shutil.which(command[0]):
            raise Failure(f"there is no program {command[0]!r}")
    preload = " ".join([*map(str, find_bindings()), os.environ.get("LD_PRELOAD", "")]).strip()
    folder = Path(tempfile.mkdtemp(prefix=FOLDER_PREFIX, dir=Path.cwd()))
    print(f"The runs are in {folder}", flush=True)
    stock = run_cp2k(options, folder / "stock", {})
    ours = run_cp2k(options, folder / "c_acc", {"LD_PRELOAD": preload, "C_ACC_STATISTICS": "1"})
    print(f"{'stock':>42}{'c_acc':>20}{'speedup':>9}")
    faults = report_energies(stock, ours, options.tolerance)
    print_times("whole run, s", stock.seconds, ours.seconds)
    return faults + report_products(stock, ours)


def main() -> int:
    try:
        faults = compare(parse_options())
    except (Failure, OSError) as error:
        faults = [str(error)]
    sys.stdout.flush()
    for fault in faults:
        print(f"c_acc-compare-cp2k: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
