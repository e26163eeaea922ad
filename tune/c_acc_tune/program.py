"""Runs the c_acc program, which does all that needs a device or knows a file format."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import TuneError


@dataclass(frozen=True)
class Program:
    path: str
    variables: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def find(named: str | None) -> Program:
        here = Path(sys.argv[0]).resolve().parent
        folders = [str(here), str(here.parent / "build/bin"), *os.get_exec_path()]
        path = shutil.which(named or "c_acc", path=os.pathsep.join(folders))
        if not path:
            raise TuneError(f"cannot find the program {named or 'c_acc'}; name it with --program")
        # These settings would slow the stacks down, or write to the user's trace.
        return Program(path, {"C_SMM_TRACE": "", "C_SMM_VERIFY": ""})

    def with_variables(self, **variables: str) -> Program:
        return replace(self, variables={**self.variables, **variables})

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.variables}

    def output(self, *arguments: str, given: str | None = None) -> str:
        """Runs a command on `given`, or else on our own input. Its messages go to the user."""
        result = subprocess.run(
            [self.path, *arguments],
            env=self.environment,
            check=False,
            input=given,
            stdout=subprocess.PIPE,
            text=True,
            errors="surrogateescape",
        )
        if result.returncode:
            raise TuneError(f"c_acc {arguments[0]} failed")
        return result.stdout
