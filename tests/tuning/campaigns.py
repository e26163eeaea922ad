"""The search, its faults and its sharing of work, against a fake device."""

import itertools
import unittest

from harness import HERE, Case

FAKE = ("--program", str(HERE / "fake_c_acc.py"), "--workloads=product")
AMPLE = (*FAKE, "--budget=1h")


class Campaigns(Case):
    def timed(self):
        return [line.split(" ", 2) for line in (self.folder / "timed").read_text().splitlines()]

    def assert_found_the_best(self, *shapes):
        rows = self.rows()
        self.assertEqual(set(rows), set(shapes))
        for row in rows.values():
            self.assertLessEqual({"warps=16", "gather=1"}, set(row["plan"].split()))
            self.assertEqual(
                (row["language"], row["architecture"], row["speedup"]), ("cuda", "sm_90", "1.320")
            )
        self.assertEqual(list(self.table.parent.glob("*.journal")), [])

    def test_block_sizes_mean_all_their_triples(self):
        output = self.tune("9,13", "5x6x7", *FAKE)
        triples = ["x".join(edges) for edges in itertools.product(("9", "13"), repeat=3)]
        self.assert_found_the_best("5x6x7", *triples)
        self.assertRegex(output, r"\[9/9, \d+ of 18 s\] .*1.32x the heuristic")

    def test_a_list_may_be_longer_than_the_name_of_a_file(self):
        self.tune(",".join(["13x13x13"] * 40), *AMPLE)
        self.assert_found_the_best("13x13x13")

    def test_a_shape_first_tries_the_winner_of_its_kin(self):
        output = self.tune("16x16x16,13x13x13,9x9x9", *AMPLE)
        self.assertLess(output.index("9x9x9 double:"), output.index("13x13x13 double:"))

        def first_candidate(wanted):
            plans = (plan for _, shape, plan in self.timed() if shape == wanted)
            return next(set(plan.split()) for plan in plans if "gather=0" not in plan)

        self.assertLessEqual({"warps=16", "gather=1"}, first_candidate("13x13x13"))
        self.assertNotIn("warps=16", first_candidate("9x9x9"))

    def test_a_gain_that_does_not_repeat_is_not_kept(self):
        self.assertIn("the heuristic stays", self.tune("13", *AMPLE, FAULT="noise"))
        self.assertEqual(self.rows(), {})

    def test_a_gain_that_costs_one_workload_more_is_not_kept(self):
        self.assertIn("the heuristic stays", self.tune("13", *AMPLE, FAULT="lopsided"))
        self.assertEqual(self.rows(), {})

    def test_a_faulty_candidate_is_dropped_and_only_that(self):
        causes = {
            "crash": "died of signal 9",
            "hang": "no answer within",
            "wrong": "its result is wrong",
            "compiler": "the compiler gave up",
        }
        for fault, cause in causes.items():
            with self.subTest(fault):
                self.table.unlink(missing_ok=True)
                output = self.tune(
                    "13", *AMPLE, f"--timeout={0.3 if fault == 'hang' else 60}", FAULT=fault
                )
                dropped = [line for line in output.splitlines() if "dropped" in line]
                self.assertTrue(dropped)
                for line in dropped:
                    self.assertIn("warps=20", line)
                    self.assertIn(cause, line)
                self.assert_found_the_best("13x13x13")

    def test_an_interrupted_run_resumes_and_times_no_candidate_twice(self):
        command = ("16x16x16,9x9x9", *AMPLE)
        self.assertIn(
            "the same command resumes", self.tune(*command, status=130, FAULT="interrupt")
        )
        self.assertEqual(set(self.rows()), {"16x16x16"})
        before = {
            plan
            for _, shape, plan in self.timed()
            if shape == "9x9x9" and "rows=2 columns=2" not in plan
        }
        self.assertGreater(len(before), 2)
        (self.folder / "timed").unlink()

        self.assertIn("resuming: 1 shapes were finished", self.tune(*command))
        self.assert_found_the_best("16x16x16", "9x9x9")
        self.assertEqual({shape for _, shape, _ in self.timed()}, {"9x9x9"})
        winner = self.rows()["9x9x9"]["plan"]
        self.assertFalse(before & {plan for _, _, plan in self.timed()} - {winner})

    def test_a_short_budget_goes_to_the_most_flops(self):
        output = self.tune("5x5x5,32x32x32", *FAKE, "--budget=0.001")
        self.assertIn("1 shapes with the fewest flops are left", output)
        self.assertEqual({shape for _, shape, _ in self.timed()}, {"32x32x32"})

    def test_devices_share_the_shapes(self):
        self.tune("9x9x9,10x10x10,13x13x13,14x14x14", *AMPLE, "--devices=all")
        self.assert_found_the_best("9x9x9", "10x10x10", "13x13x13", "14x14x14")
        pairs = {(device, shape) for device, shape, _ in self.timed()}
        self.assertEqual((len(pairs), {device for device, _ in pairs}), (4, {"0", "1"}))

    def test_ranks_share_the_shapes_and_one_table(self):
        for rank_name, size_name in (
            ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
            ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
        ):
            self.table.unlink(missing_ok=True)
            ranks = [
                self.start(
                    "c_acc-tune",
                    "9x9x9,10x10x10,13x13x13",
                    *AMPLE,
                    **{rank_name: rank, size_name: "4"},
                )
                for rank in "0123"
            ]
            self.assertEqual(
                [self.finish(rank).count("x the heuristic") for rank in ranks], [1, 1, 1, 0]
            )
            self.assert_found_the_best("9x9x9", "10x10x10", "13x13x13")

    def test_the_users_table_is_tuned_even_if_c_smm_is_told_to_use_none(self):
        self.tune("13", *AMPLE, C_SMM_PARAMS="none")
        self.assert_found_the_best("13x13x13")

    def test_bad_words_are_named(self):
        for arguments, status, cause in (
            (("5,0",), 1, '"5,0" has a bad edge'),
            (("5x13",), 1, '"5x13" is neither shapes'),
            ((",".join(map(str, range(1, 60))),), 1, "more than 100000 shapes"),
            (("absent.stacks",), 1, "absent.stacks: No such file"),
            (("5", "--budget=soon"), 2, '"soon" is no time'),
            (("5", "--devices=0,"), 2, '"0," is neither all nor a list'),
            (("5", "--type=half"), 2, '--type is "half"; use one of double, float, complex-'),
            (("5", "--layout=lower"), 2, '--layout is "lower"; use one of normal, transposed'),
            (("5", "--backend=metal"), 1, 'C_ACC_BACKEND is "metal"'),
            (("5", "--program=absent"), 1, "cannot find the program absent"),
        ):
            self.assertIn(cause, self.tune(*arguments, status=status))


if __name__ == "__main__":
    unittest.main()
