"""From an application's trace to a table and a report, on real backends."""

import csv
import importlib.util
import subprocess
import unittest

from harness import BIN, HERE, Case

SMALL = ("--entries=200", "--stacks=2")


class OnDevices(Case):
    def test_a_trace_of_version_1_opens(self):
        trace = str(HERE / "version-1.stacks")
        self.assertEqual(
            self.c_acc("shapes", trace).splitlines()[1:],
            [
                "double,transposed,9,9,9,145800,0",
                "double,transposed,2,3,4,4800,1",
                "complex-float,normal,8,8,0,960,1",
            ],
        )
        self.variables["C_ACC_BACKEND"] = "host"
        self.assertIn(
            "the 1 of 2 stacks that are --type double", self.c_acc("bench", trace, "--peer=none")
        )
        output = self.tune(trace, "--budget=1h", "--entries=50")
        for kind in ("9x9x9 double", "2x3x4 double", "mixed to 8 complex-float normal"):
            self.assertIn(f"] {kind}: ", output)

    def test_a_trace_of_a_later_version_is_refused(self):
        (self.folder / "later").write_text("version 2\nstack uniform 1\n1 1 1 0 0 0\n")
        self.assertIn(
            "later:1: version 2 is of a later release", self.c_acc("bench", "later", status=1)
        )

    def test_a_trial_takes_all_of_a_batch_that_overflows_the_pipes(self):
        trial = self.start(
            "c_acc", "trial", "--shapes=1", *SMALL, stdin=subprocess.PIPE, C_ACC_BACKEND="host"
        )
        trial.stdin.write("0\tnonsense\n" * 20000)
        self.assertEqual(self.finish(trial).count("\nrefused\t"), 20000)

    def test_an_applications_stacks_are_replayed_and_tuned_on_opencl(self):
        self.variables["C_ACC_BACKEND"] = "opencl"
        probe = self.start(BIN.parent / "tests/probe_backend", "opencl")
        reason = probe.communicate()[0]
        if probe.returncode == 77:
            self.skipTest(reason)
        self.assertEqual(probe.returncode, 0, reason)
        self.finish(self.start("block_sparse", "6", "12", "60", C_SMM_TRACE="trace"))
        self.assertRegex(self.c_acc("shapes", "trace"), r"\ndouble,\w+,6,6,6,[1-9]\d+,[1-4]\n$")

        # With an old row, there is a new one whichever plan wins.
        layout = self.c_acc("shapes", "trace").splitlines()[1].split(",")[1]
        _, language, architecture, *_ = self.c_acc("trial", "--shapes=1", "--entries=1").split("\t")
        self.table.parent.mkdir()
        self.table.write_text(
            "version,language,architecture,type,layout,m,n,k,plan\n"
            f'1,{language},"{architecture}",double,{layout},6,6,6,plain share=3\n'
        )
        self.assertRegex(
            self.tune("trace", "--budget=3", "--timeout=5m"),
            r"6x6x6 double.* \(([3-9]|\d\d+) plans timed\)",
        )
        plan = self.rows()["6x6x6"]["plan"]
        self.assertGreater(float(self.rows()["6x6x6"]["gflops"]), 0)
        statistics = self.finish(self.start("block_sparse", "6", "12", "60", C_ACC_VERBOSE="1"))
        self.assertRegex(
            statistics, "6x6x6 .* " + ("heuristic" if plan == "heuristic" else f"tuned +{plan}")
        )

    @unittest.skipUnless(importlib.util.find_spec("matplotlib"), "it needs matplotlib")
    def test_a_report_has_figures_and_plots(self):
        self.tune(
            "report",
            "product",
            "random",
            "--shapes",
            "4,5x6x7",
            *SMALL,
            "--backend=host",
            "--title",
            "$ and $_",
        )
        report = self.folder / "c_acc-report"
        with (report / "figures.csv").open() as file:
            rows = list(csv.DictReader(file))
        self.assertEqual(
            [row["workload"] for row in rows],
            ["product 4x4x4", "product 5x6x7", "random 4x4x4", "random 5x6x7"],
        )
        self.assertTrue(
            all(float(row["c_smm"]) > 0 and float(row["heuristic"]) > 0 for row in rows)
        )
        for name in ("speed.png", "roofline.png"):
            self.assertTrue((report / name).read_bytes().startswith(b"\x89PNG"))
        self.assertIn(
            "version-1.csv holds no figures below a header with workload",
            self.tune("report", "--figures", str(HERE / "version-1.csv"), status=1),
        )


if __name__ == "__main__":
    unittest.main()
