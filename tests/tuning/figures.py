"""The reading of c_acc bench's CSV for a report."""

import sys
import unittest

from harness import HERE, Case

sys.path.insert(0, str(HERE.parents[1] / "tune"))
from c_acc_tune import TuneError
from c_acc_tune.figures import read_points

HEADER = "workload,c_smm,roof,%_of_roof,blas,speedup,flops/byte\n"
CLEAN = HEADER + "product 4x4x4,9.5,19.0,50.0,1.9,5.00,0.602\nwater,17.5,35.0,50.0,,,1.294\n"


class Figures(Case):
    def read(self, text):
        (self.folder / "f.csv").write_bytes(text.encode())
        return read_points(self.folder / "f.csv")

    def test_figures_that_were_saved_again_give_the_same_points(self):
        for text in (
            CLEAN,
            "\ufeff" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace(",", "\t").replace("\n", "\r"),
            CLEAN.replace(",", ";").replace(".", ",").replace("\n", ";;\n;;;\n \n"),
            "Workload, by shape\n\n" + CLEAN.replace(",", ", "),
            CLEAN.replace("workload,c_smm", '"Workload",C_SMM').replace("\nw", f"\n{HEADER}w"),
        ):
            self.assertEqual(
                self.read(text),
                [
                    ("product", "4", 0.602, 19, {"c_smm": 9.5, "blas": 1.9}),
                    ("recorded", "water", 1.294, 35, {"c_smm": 17.5}),
                ],
            )

    def test_a_bad_file_is_refused_with_the_cause(self):
        for text, cause in (
            (CLEAN.replace("17.5", "#N/A"), 'f.csv:3: c_smm is "#N/A"'),
            (CLEAN.replace("0.602", "0"), 'f.csv:2: flops/byte is "0"'),
            (CLEAN.replace(".", ","), "f.csv:2: the row has more cells than the header"),
            (CLEAN.replace(",roof", ""), 'f.csv:1: the header has no column "roof"'),
            (HEADER, "f.csv holds no figures"),
        ):
            with self.assertRaisesRegex(TuneError, cause):
                self.read(text)


if __name__ == "__main__":
    unittest.main()
