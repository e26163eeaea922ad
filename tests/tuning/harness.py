"""What the tuner's tests share. CTest sets BUILD_DIR."""

import csv
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BIN = Path(os.environ["BUILD_DIR"]) / "bin"


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.table = self.folder / "c_acc/params.csv"
        self.variables = {"XDG_DATA_HOME": folder.name, "MPLCONFIGDIR": folder.name}

    def start(self, program, *arguments, stdin=subprocess.DEVNULL, **variables):
        interpreter = [sys.executable] if program == "c_acc-tune" else []
        return subprocess.Popen(
            [*interpreter, BIN / program, *arguments],
            cwd=self.folder,
            text=True,
            env={**os.environ, **self.variables, **variables},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def finish(self, process, status=0):
        output = process.communicate()[0]
        self.assertEqual(process.returncode, status, output)
        self.assertNotIn("Traceback", output)
        return output

    def tune(self, *arguments, status=0, **variables):
        return self.finish(self.start("c_acc-tune", *arguments, **variables), status)

    def c_acc(self, *arguments, status=0, **variables):
        return self.finish(self.start("c_acc", *arguments, **variables), status)

    def rows(self):
        with self.table.open(newline="") as file:
            lines = (line for line in file if not line.startswith("#"))
            return {"{m}x{n}x{k}".format(**row): row for row in csv.DictReader(lines)}
