"""A `c_acc trial` process, which is started anew when a candidate crashes or hangs it."""

from __future__ import annotations

import contextlib
import os
import select
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from . import TuneError
from .program import Program

START_SECONDS = 600  # to read the traces and fill the arrays

# Once it is set, the trials of all threads end with KeyboardInterrupt.
interrupted = threading.Event()


class Device(NamedTuple):
    language: str
    architecture: str
    name: str
    is_gpu: bool
    siblings: int  # the backend's devices, this one included


class Question(NamedTuple):
    workload: int
    plan: str


class Answer(NamedTuple):
    verdict: str  # ok, refused, wrong or failed
    text: str  # the plan in full, or the reason
    gflops: float = 0
    gflops_apart: float = 0


class _Failure(Exception):
    pass


class Trial:
    def __init__(self, program: Program, arguments: Sequence[str], patience: float) -> None:
        self._command = [program.path, "trial", *arguments]
        self._environment = program.environment
        self._patience = patience
        self._process: subprocess.Popen[bytes] | None = None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._unread = b""

    def start(self) -> Device:
        self._stop()
        self._errors.seek(0)
        self._errors.truncate()
        # In a session of its own, Ctrl-C does not reach it and look like a candidate's crash.
        self._process = subprocess.Popen(
            self._command,
            env=self._environment,
            start_new_session=True,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
        )
        try:
            _, language, architecture, name, kind, count = self._read_line(START_SECONDS)
        except _Failure as failure:
            raise TuneError(str(failure).removeprefix("c_acc: ")) from None
        return Device(language, architecture, name, kind == "gpu", int(count))

    def close(self) -> None:
        self._stop()
        self._errors.close()

    def ask(self, questions: Sequence[Question]) -> Iterator[Answer]:
        answered = 0
        try:
            self._send(questions)
            for _ in questions:
                # The first answer takes longer, since it waits for all the plans to be compiled.
                batches = 1 if answered else 1 + len(questions) // (os.cpu_count() or 1) / 8
                verdict, text, *rate = self._read_line(self._patience * batches)
                answered += 1
                yield Answer(verdict, text, *map(float, rate))
        except _Failure as failure:
            self._stop()
            rest = questions[answered:]
            if len(rest) == 1 and not answered:
                yield Answer("failed", str(failure))
                return
            # The first unanswered plan is the likely cause, but any of them may have crashed the
            # compiler. So the first is asked alone, and the others in two halves.
            half = (len(rest) + 1) // 2
            for part in (rest[:1], rest[1:half], rest[max(half, 1) :]):
                if part:
                    yield from self.ask(part)

    def _stop(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
        self._process, self._unread = None, b""

    def _send(self, questions: Sequence[Question]) -> None:
        if not self._process:
            self.start()
        assert self._process and self._process.stdin
        text = "".join(f"{workload}\t{plan}\n" for workload, plan in questions) + "\n"
        with contextlib.suppress(BrokenPipeError):  # reading will tell why
            self._process.stdin.write(text.encode())

    def _read_line(self, seconds: float) -> list[str]:
        assert self._process and self._process.stdout
        deadline = time.monotonic() + seconds
        while b"\n" not in self._unread:
            is_ending = interrupted.is_set()
            is_readable = select.select([self._process.stdout], [], [], 0 if is_ending else 0.1)[0]
            if is_ending and not is_readable:
                raise KeyboardInterrupt
            if not is_readable and time.monotonic() > deadline:
                raise _Failure(f"no answer within {seconds:g} s")
            if is_readable:
                more = self._process.stdout.read(1 << 16)
                if not more:
                    raise _Failure(self._last_words(self._process.wait()))
                self._unread += more
        line, self._unread = self._unread.split(b"\n", 1)
        return line.decode(errors="replace").split("\t")

    def _last_words(self, status: int) -> str:
        if status < 0:
            return f"c_acc trial died of signal {-status}"
        self._errors.seek(0)
        words = self._errors.read().decode(errors="replace").strip()
        return words or f"c_acc trial ended with status {status}"


def probe(program: Program) -> Device:
    with contextlib.closing(Trial(program, ["--shapes=1", "--entries=1"], 0)) as trial:
        return trial.start()
