"""The plans that c_acc moves proposes."""

import subprocess
import unittest

from harness import BIN, Case


class Moves(Case):
    def ask(self, question, edge, plan, language="cuda", status=0):
        line = f"{question}\tdouble\ttransposed\t{edge}\t{edge}\t{edge}\t{plan}\n"
        result = subprocess.run(
            [BIN / "c_acc", "moves", language], input=line, text=True, capture_output=True
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr if status else result.stdout.split("\t")[:-1]

    def assert_has(self, plan, words):
        self.assertLessEqual(set(words.split()), set(plan.split()))

    def test_loads_fill_the_registers_that_the_warps_leave(self):
        # The sums and the spare registers take 80, and each of the 6 steps takes 12.
        more, fewer, *_ = self.ask("neighbours", 23, "direct tile=mma rows=3 columns=3 warps=12")
        self.assert_has(more, "warps=16 depth=3 batch=1")  # 128 registers hold 4 steps
        self.assert_has(fewer, "warps=8 depth=6 batch=2")  # 255 hold 14

    def test_a_staged_start_wastes_nothing_and_has_bulk_copies_only_with_cuda(self):
        for language, copy in (("cuda", "bulk"), ("opencl", "threads")):
            first = self.ask("starts", 96, "direct tile=mma", language)[0]
            self.assert_has(first, f"staged rows=6 columns=6 copy={copy}")

    def test_the_host_tries_each_of_its_families(self):
        families = ["libxsmm", "avx512", "avx2", "loops"]
        self.assertEqual(self.ask("starts", 5, "loops", "host"), families)
        self.assertEqual(self.ask("neighbours", 5, "loops", "host"), [])

    def test_bad_words_are_named(self):
        self.assertIn('language is "metal"', self.ask("starts", 5, "plain", "metal", 1))
        self.assertIn('question is "ends"', self.ask("ends", 5, "plain", status=1))
        self.assertIn('m is "0"', self.ask("starts", 0, "plain", status=1))


if __name__ == "__main__":
    unittest.main()
