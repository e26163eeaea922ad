"""The command line."""

from __future__ import annotations

import argparse
import math
import re
import signal
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Callable

from . import TuneError, report
from .campaign import SECONDS_A_SHAPE, Campaign, Request
from .facts import Facts
from .figures import read_points
from .jobs import jobs_for
from .program import Program
from .trial import probe

WORKLOADS = ("product", "random", "sparse")


def _seconds(text: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?([smh]?)", text)
    seconds = float(match[1]) * {"m": 60, "h": 3600}.get(match[2], 1) if match else 0
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError(f'"{text}" is no time; use the like of 90, 90s, 5m or 1h')
    return seconds


def _whole(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f'"{text}" is no whole number from {least}')
        return int(text)

    return whole_number


def _workloads(text: str) -> list[str]:
    names = list(dict.fromkeys(text.split(",")))
    if not set(names) <= set(WORKLOADS):
        raise argparse.ArgumentTypeError(f'"{text}" is not a list of {", ".join(WORKLOADS)}')
    return names


def _devices(text: str) -> str:
    if not re.fullmatch(r"all|\d+(, ?\d+)*", text):
        raise argparse.ArgumentTypeError(f'"{text}" is neither all nor a list such as 0,1')
    return text.replace(" ", "")


def _parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=command, description=description, allow_abbrev=False)
    parser.add_argument(
        "--table",
        type=Path,
        metavar="FILE",
        help="default: the one that c_smm reads, which c_acc describe shows",
    )
    parser.add_argument("--program", metavar="PATH", help="of c_acc, if it is not found")
    return parser


def _program(options: argparse.Namespace) -> Program:
    program = Program.find(options.program)
    return program.with_variables(C_ACC_BACKEND=options.backend) if options.backend else program


def _check_choice(
    parser: argparse.ArgumentParser, option: str, value: str | None, choices: Collection[str]
) -> None:
    if value is not None and value not in choices:
        parser.error(f'{option} is "{value}"; use one of {", ".join(choices)}')


def _tune(arguments: Sequence[str]) -> None:
    parser = _parser("c_acc-tune", "Finds the fastest kernels, and adds them to a tuning table.")
    parser.epilog = "See also c_acc-tune merge --help and c_acc-tune report --help."
    add = parser.add_argument
    add(
        "what",
        nargs="+",
        metavar="WHAT",
        help="a trace; shapes, as in 5x13x13,23x23x23; "
        "or block sizes, as in 5,13,23, for all their triples "
        "(c_acc bench --shapes takes such a list for cubes alone)",
    )
    add("--type", type=str.lower, help="as for c_acc bench (default: double; of a trace, all)")
    add(
        "--layout",
        type=str.lower,
        default="transposed",
        help="of B, for shapes and sizes: normal or transposed (default)",
    )
    add(
        "--budget",
        type=_seconds,
        metavar="TIME",
        help=f"such as 90s or 5m (default: up to {SECONDS_A_SHAPE:g} s a shape)",
    )
    add("--backend", metavar="NAME", help="as C_ACC_BACKEND")
    add(
        "--devices",
        type=_devices,
        metavar="LIST",
        help="such as 0,1 or all (default: the selected one)",
    )
    add(
        "--workloads",
        type=_workloads,
        default=list(WORKLOADS),
        metavar="LIST",
        help=f"the generated stacks to tune on (default: {','.join(WORKLOADS)})",
    )
    add(
        "--entries",
        type=_whole(1),
        metavar="N",
        help="in a generated stack (default: 30000 on a GPU, else 2000)",
    )
    add(
        "--seed", type=_whole(0), default=2, metavar="N", help="default: 2, while c_acc bench has 1"
    )
    add(
        "--timeout",
        type=_seconds,
        default=30,
        metavar="TIME",
        help="after which a candidate counts as hanging (default: 30s)",
    )
    options = parser.parse_intermixed_args(arguments)
    program = _program(options)
    facts = Facts.of(program)
    _check_choice(parser, "--type", options.type, facts.element_bytes)
    _check_choice(parser, "--layout", options.layout, facts.layouts)
    jobs = jobs_for(options.what, options.type, options.layout, program, facts)
    Campaign(
        program,
        facts,
        Request(
            jobs,
            options.workloads,
            options.entries,
            options.seed,
            options.table or facts.default_table(),
            options.devices,
            options.budget,
            options.timeout,
        ),
    ).run()


def _merge(arguments: Sequence[str]) -> None:
    parser = _parser(
        "c_acc-tune merge", "Adds tables to one. Of two rows for one shape, the later counts."
    )
    parser.add_argument("tables", nargs="+", type=Path, metavar="TABLE")
    options = parser.parse_intermixed_args(arguments)
    target = [f"--table={options.table}"] if options.table else []
    sources = map(str, options.tables)
    print(Program.find(options.program).output("merge", *target, "--", *sources), end="")


def _report(arguments: Sequence[str]) -> None:
    parser = _parser(
        "c_acc-tune report",
        "Runs c_acc bench, tuned and untuned, and writes its figures and their plots.",
    )
    parser.epilog = (
        "All other arguments, such as workloads, --shapes and --peer, go to c_acc bench."
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("c_acc-report"),
        metavar="FOLDER",
        help="default: %(default)s",
    )
    parser.add_argument(
        "--figures", type=Path, metavar="FILE", help="plot this output of c_acc bench --csv instead"
    )
    parser.add_argument("--backend", metavar="NAME", help="as C_ACC_BACKEND")
    parser.add_argument("--title", help="default: the device's name")
    options, for_bench = parser.parse_known_args(arguments)
    report.check_matplotlib()
    options.output.mkdir(parents=True, exist_ok=True)
    figures, title = options.figures, options.title or ""
    if not figures:
        program = _program(options)
        if options.table and str(options.table) != Facts.of(program).table:
            program = program.with_variables(C_SMM_PARAMS=str(options.table))
        title = title or probe(program).name
        figures = options.output / "figures.csv"
        figures.write_text(program.output("bench", "--csv", "--untuned", *for_bench), "utf-8")
    elif for_bench:
        parser.error(f"--figures runs nothing, so {for_bench[0]} has no use")
    print("wrote", *report.draw(read_points(figures), options.output, title))


def main(arguments: Sequence[str]) -> int:
    commands = {"merge": _merge, "report": _report}
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as when a batch job's time is up
    try:
        if arguments and arguments[0] in commands:
            commands[arguments[0]](arguments[1:])
        else:
            _tune(arguments)
    except (TuneError, OSError) as error:
        print(f"c_acc-tune: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nc_acc-tune: interrupted; the same command resumes", file=sys.stderr)
        return 130
    return 0
