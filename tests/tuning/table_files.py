"""Merging, which reads tuning tables and rewrites the user's."""

import os
import stat
import unittest

from harness import HERE, Case

CLEAN = (HERE / "version-1.csv").read_text()
HEADER = "version,language,architecture,type,layout,m,n,k,plan"


def row(edge, plan="plain"):
    return f"1,hip,x,double,normal,{edge},{edge},{edge},{plan}"


class TableFiles(Case):
    def merge(self, *texts, status=0):
        names = [f"{index}.csv" for index in range(len(texts))]
        for name, text in zip(names, texts):
            (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return self.tune("merge", *names, status=status)

    def have_table(self, text):
        self.table.parent.mkdir(exist_ok=True)
        self.table.write_bytes(text.encode(errors="surrogateescape"))

    def assert_table(self, text):
        self.assertEqual(self.table.read_bytes().decode(errors="surrogateescape"), text)

    def test_a_table_that_was_saved_again_gives_the_same_rows(self):
        lines = CLEAN.splitlines()
        for text in (
            CLEAN,
            "\ufeff" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r").replace(",", "\t"),
            CLEAN.upper().replace(",", ";").replace(";5;", ";5,00;").replace("\n", ";;\n;;;\n"),
            "\n".join('"' + '", "'.join(reversed(line.split(","))) + '"' for line in lines),
            "\n".join([*lines[:3], lines[0], *lines[3:]]),
            "\n".join([lines[0], *reversed(lines[1:])]),
            "# by type, layout\n" + CLEAN.replace(",", ";"),
        ):
            self.table.unlink(missing_ok=True)
            self.merge(text)
            self.assert_table(CLEAN)

    def test_a_table_may_come_from_standard_input(self):
        with (HERE / "version-1.csv").open() as file:
            self.tune("merge", "-", stdin=file)
        self.assert_table(CLEAN)

    def test_only_the_merged_rows_change_in_the_users_table(self):
        for start, separator, end in (
            ("", ";", "\n"),
            ("\ufeff", ",", "\r\n"),
            ("sep=|\r", "|", "\r"),
            ("Pl\udce4ne, 2026\n\n", "\t", "\n"),
        ):

            def saved(*lines, start=start, separator=separator, end=end):
                cut = (line if "#" in line else line.replace(",", separator) for line in lines)
                return start + end.join(cut)

            with self.subTest(separator):
                top = ("# by type, layout", HEADER.title(), row(1).upper(), '# the "old" one')
                self.have_table(saved(*top, row(3), ",,", "#" + row(4), row(5)))
                self.merge("\n".join([HEADER, row(6), row(3, "heuristic"), row(2)]))
                merged = (row(3, "heuristic"), ",,", "#" + row(4), row(5), row(6), "")
                self.assert_table(saved(*top[:3], row(2), top[3], *merged))

    def test_the_later_row_counts_and_the_users_own_cells_stay(self):
        self.have_table(
            f"{HEADER},gflops,Note\n{row(1)},9,first\n{row(1)},9,Mine,unnamed\n{row(2)},9\n"
        )
        self.merge(
            f"{HEADER}\n{row(1, 'direct')}",
            f'who;{HEADER.replace(",", ";")}\n"A, ""B""";{row(1, "staged").replace(",", ";")}',
        )
        self.assert_table(
            f"{HEADER},gflops,Note,,who\n{row(1)},9,first\n"
            f'{row(1, "staged")},,Mine,unnamed,"A, ""B"""\n{row(2)},9\n'
        )
        self.c_acc("bench", "--shapes=2", "--entries=9", "--peer=none", C_ACC_BACKEND="host")

    def test_a_row_takes_the_columns_of_the_header_above_it(self):
        def backwards(line):
            return ",".join(reversed(line.split(","))) + "\n"

        self.have_table(f"{HEADER}\n{row(1)}\n{backwards(HEADER)}")
        self.merge(f"{HEADER}\n{row(1, 'direct')}\n{row(2)}")
        self.assert_table(f"{HEADER}\n{row(1, 'direct')}\n{backwards(HEADER)}{backwards(row(2))}")

    def test_a_table_of_remarks_alone_gets_a_header(self):
        self.have_table("# to do")
        self.merge(CLEAN)
        self.assert_table("# to do\n" + CLEAN)

    def test_the_mode_and_the_owner_are_kept(self):
        for mode in (0o600, 0o664):
            self.have_table(HEADER)
            self.table.chmod(mode)
            if os.geteuid() == 0:
                os.chown(self.table, 1234, 5678)
            before = self.table.stat()
            self.merge(CLEAN)
            after = self.table.stat()
            self.assertEqual(
                (stat.S_IMODE(after.st_mode), after.st_uid, after.st_gid),
                (mode, before.st_uid, before.st_gid),
            )

    def test_a_symbolic_link_is_followed_even_to_a_new_file(self):
        self.table.parent.mkdir()
        self.table.symlink_to("../shared.csv")
        self.merge(CLEAN)
        self.merge(CLEAN)
        self.assertTrue(self.table.is_symlink())
        self.assertEqual((self.folder / "shared.csv").read_text(), CLEAN)

    def test_a_reader_and_a_neighbouring_file_are_not_disturbed(self):
        self.have_table(HEADER)
        neighbour = self.table.with_suffix(".csv.new")
        neighbour.write_text(CLEAN)
        with self.table.open() as reader:
            self.tune("merge", str(neighbour))
            self.assertEqual(reader.read(), HEADER)
        self.assertEqual(
            sorted(os.listdir(self.table.parent)),
            ["params.csv", "params.csv.lock", "params.csv.new"],
        )
        self.assert_table(CLEAN)

    def test_merges_at_the_same_time_lose_no_row(self):
        # A long table keeps each merge busy until the next has started.
        self.have_table("\n".join([HEADER, *map(row, range(9, 10001))]))
        for edge in range(1, 9):
            (self.folder / f"{edge}.csv").write_text(f"{HEADER}\n{row(edge)}")
        for process in [self.start("c_acc", "merge", f"{edge}.csv") for edge in range(1, 9)]:
            self.finish(process)
        self.assertEqual(len(self.rows()), 10000)

    def test_a_row_that_would_become_a_remark_is_refused(self):
        self.have_table(f"note,{HEADER}\n")
        self.assertIn("starts with #", self.merge(f"{HEADER},note\n{row(1)},#1", status=1))
        self.assert_table(f"note,{HEADER}\n")

    def test_a_bad_table_is_named_and_changes_nothing(self):
        self.merge(CLEAN)
        for text, cause in (
            (f"{HEADER}\n\n1,hip,x,half", '1.csv:3: type is "half"'),
            (f"{HEADER}\n2,hip", "1.csv:2: version 2 is of a later release"),
            (f"{HEADER}\n1,hip,x,double,normal,1.000,5,5,plain", '1.csv:2: m is "1.000"'),
            (f"{HEADER}\n\n1,hip,x,double,normal,5,5,5,direct rows=0", 'rows is "0"; use 1 to 16'),
            (CLEAN.split("\n", 1)[1], "1.csv:1: a row comes before the header"),
            (CLEAN.encode("utf-16"), "1.csv is not ASCII or UTF-8 text"),
        ):
            self.assertIn(cause, self.merge(f"{HEADER}\n{row(1)}", text, status=1))
            self.assert_table(CLEAN)
        self.have_table("my thesis")
        self.assertIn("there is no header", self.merge(CLEAN, status=1))
        self.assert_table("my thesis")


if __name__ == "__main__":
    unittest.main()
