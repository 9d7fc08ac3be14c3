"""`bgme eval` on tables."""

import gzip
import math
import re
import unittest

from support import (
    BAD_EVENTS,
    FAILED,
    HAS_ZLIB,
    ToolTest,
    gg_gg,
    row,
    scattering,
    ud_ud,
    uu_tt,
    values,
)

COSINES = [0.3, -0.55, 0.81]
HEADER = "# process: g g > g g\n# set: aS=0.13\n"
ROWS = [row(scattering(cosine)) + "\n" for cosine in COSINES]
BODY = "".join(ROWS)
WANT = [gg_gg(cosine, 0.13) for cosine in COSINES]
TITLES = " ".join(f"{name}{leg}" for leg in "1234" for name in ("E", "px", "py", "pz"))


def each_number(change, separator=" "):
    return "".join(separator.join(map(change, r.split())) + "\n" for r in ROWS)


class Table(ToolTest):
    def test_file_dash_and_standard_input(self):
        table = HEADER + BODY
        self.assert_close(self.evaluate("", self.write("table.txt", table)), WANT)
        self.assert_close(self.evaluate(table, "-"), WANT)
        self.assert_close(self.evaluate(table), WANT)

    def test_values_have_all_their_digits(self):
        for line in self.bgme("eval", stdin=HEADER + BODY).stdout.splitlines():
            self.assertEqual(line, f"{float(line):.17g}")

    def test_the_command_line_wins(self):
        got = self.evaluate(HEADER + BODY, "--process", "u d > u d")
        self.assert_close(got, [ud_ud(cosine, 0.13) for cosine in COSINES])
        got = self.evaluate(HEADER + BODY, "--options", "aS=0.1")
        self.assert_close(got, [gg_gg(cosine, 0.1) for cosine in COSINES])

    def test_orders_replace_those_of_the_process(self):
        table = "# process: u d > u d QCD=0\n" + BODY
        got = self.evaluate(table, "--orders", "QED=0")
        self.assert_close(got, [ud_ud(cosine) for cosine in COSINES])

    def test_joined_tables_keep_their_own_headers(self):
        tops = f"# set: MT=150\n# process: u u~ > t t~\n{row(scattering(0.2, 150))}\n"
        got = self.evaluate(
            HEADER + BODY + tops + "# set: aS=0.1\n" + tops.split("\n")[2]
        )
        self.assert_close(got, [*WANT, uu_tt(0.2, 150), uu_tt(0.2, 150, 0.1)])

    def test_a_group_is_no_process_for_a_table(self) -> None:
        run = self.bgme("eval", "--process", "p p > j j", stdin=BODY, status=FAILED)
        self.assertIn("which subprocess", run.stderr)

    def test_each_set_line_changes_one_option_and_keeps_the_others(self) -> None:
        table, want, mass, alpha_s = "# process: u u~ > t t~\n", [], 173, 0.118
        for i in range(30):
            if i % 3:
                table += f"# set: {'aS' if i % 2 else 'AS'} = {(alpha_s := 0.1 + i / 1000)}\n"
            else:
                table += f'# set: MT=1, MT="{(mass := 150 + i)}"\n'
            table += row(scattering(0.3, mass)) + "\n"
            want.append(uu_tt(0.3, mass, alpha_s))
        self.assert_close(self.evaluate(table), want)

    def test_a_quoted_path_in_the_header(self):
        self.write("my card, v2.dat", "Block SMINPUTS\n 3 0.13\n")
        header = '# process: g g > g g\n# set: param_card="my card, v2.dat"\n'
        self.assert_close(self.evaluate(header + BODY), WANT)

    def test_as_people_save_them(self):
        table = HEADER + BODY
        german = BODY.replace(".", ",")
        forms = {
            "CRLF": table.replace("\n", "\r\n"),
            "CR": table.replace("\n", "\r"),
            "byte-order mark": "\ufeff" + table,
            "no final newline": table.rstrip(),
            "blank lines": "\n" + table.replace("\n", "\n \t\n,,,\n"),
            "comments": HEADER + BODY.replace("\n", " # a remark\n# another\n"),
            "value columns": HEADER + BODY.replace("\n", " 1.5 2.5 n/a\n"),
            "title rows": f"Run 3, May\n{HEADER}{TITLES}\n{BODY}",
            "tabs": table.replace(" ", "\t"),
            "commas": table.replace(" ", ","),
            "commas and blanks": HEADER + BODY.replace(" ", ", "),
            "commas within legs": HEADER
            + re.sub(r"(\S+) (\S+) (\S+) (\S+)", r"\1,\2,\3,\4", BODY),
            "semicolons": table.replace(" ", ";").replace("\n", ";;\n"),
            "quoted header": '"# process: g g > g g",,\n"# set: aS=0.13",,\n' + BODY,
            "quoted cells": HEADER + each_number(lambda x: f'"{x}"', ","),
            "decimal commas and semicolons": HEADER + german.replace(" ", ";"),
            "decimal commas and tabs": HEADER + german.replace(" ", "\t"),
            "quoted decimal commas": HEADER
            + each_number(lambda x: f'"{x}"'.replace(".", ","), ","),
            "D exponents": HEADER
            + each_number(lambda x: f"{float(x):+.16E}".replace("E", "D")),
            "bare exponents": HEADER + BODY.replace(" 0.0 ", " 0.1-100 "),
        }
        for name, form in forms.items():
            with self.subTest(name):
                self.assert_close(self.evaluate(form), WANT)

    def test_ambiguous_numbers_are_refused(self):
        grouped = (
            "1,500;0;0;1,500;1,500;0;0;-1,500;1,500;900;1,200;0;1,500;-900;-1,200;0"
        )
        run = self.bgme("eval", stdin=HEADER + grouped, status=FAILED)
        self.assertRegex(run.stderr, "line 3: .*thousands")
        mixed = HEADER + ROWS[0] + ROWS[1].replace(".", ",")
        run = self.bgme("eval", stdin=mixed, status=FAILED)
        self.assertRegex(run.stderr, "line 4: column 1, '500,0', is ambiguous")

    def test_a_bad_line_ends_the_run_after_the_lines_before_it(self):
        lines = {
            "15 numbers, but 4 legs need 16": ROWS[1].rsplit(" ", 1)[0],
            "column 2, 'O.0', is not a number": ROWS[1].replace(
                "0.0 0.0", "0.0 O.0", 1
            ),
            "column 2 is empty": ROWS[1].replace(" ", ",").replace(",", ",,", 1),
            "column 1, 'E1', is not a number": TITLES,
            "column 1, '#N/A', is not a number": "#N/A" + ROWS[1][5:],
            "column 1, '#DIV/0!', is not a number": "#DIV/0!" + ROWS[1][5:],
            "column 1 is empty": ROWS[1][5:].replace(" ", ","),
            "column 1, '1,500.0', is ambiguous": '"1,500.0"'
            + ROWS[1][5:].replace(" ", ","),
            "a NUL byte": ROWS[1][:-4] + "\0\0",
        }
        for cause, line in lines.items():
            with self.subTest(cause):
                table = f"{HEADER}{ROWS[0]}\n{line}\n{ROWS[2]}".replace("\n", "\r\n")
                run = self.bgme("eval", stdin=table, status=FAILED)
                self.assertIn(f"line 5: {cause}", run.stderr)
                self.assert_close(values(run), WANT[:1])

    def test_a_damaged_first_row_is_not_taken_for_a_title(self):
        run = self.bgme("eval", stdin=HEADER + "x" + BODY, status=FAILED)
        self.assertIn("line 3: column 1", run.stderr)

    def test_a_bad_event_spoils_only_itself(self):
        off_shell = row(scattering(0.1, mass=50))
        not_finite = ROWS[0].replace("500.0", "nan", 1)
        table = f"{HEADER}{ROWS[0]}{off_shell}\n{not_finite}{ROWS[2]}"
        run = self.bgme("eval", stdin=table, status=BAD_EVENTS)
        self.assert_close(values(run), [WANT[0], math.nan, math.nan, WANT[2]])
        self.assertRegex(run.stderr, "line 4: event 2: .*mass shell.*momenta=repair")
        self.assertRegex(run.stderr, "line 5: event 3: .*not finite")

    def test_many_bad_events_are_counted_not_listed(self):
        table = HEADER + (row(scattering(0.1, mass=50)) + "\n") * 300
        run = self.bgme("eval", stdin=table, status=BAD_EVENTS)
        self.assertEqual(run.stdout, "nan\n" * 300)
        self.assertEqual(run.stderr.count("mass shell"), 20)
        self.assertIn("300 of 300", run.stderr)

    def test_lines_are_counted_across_blocks_and_chunks(self):
        table = (HEADER + BODY * 7000 + "oops\n").replace("\n", "\r\n")
        run = self.bgme("eval", stdin=table, status=FAILED)
        self.assert_close(values(run), WANT * 7000)
        self.assertIn("line 21003:", run.stderr)

    def test_what_is_no_table(self):
        cases = {
            "--process": BODY,
            "is empty": "",
            "line 1: px heads column 3": f",{TITLES}\n0,{ROWS[0]}",
            "line 1: px heads column 1": "px py pz E " * 4 + "\n" + BODY,
            "line 3: no row of momenta follows": HEADER + "Dear colleague,\n",
            "UTF-16": (HEADER + BODY).encode("utf-16"),
            "'gluon'": "# process: g g > g gluon\n",
            "'mass'": HEADER + "# set: mass=1\n" + BODY,
        }
        for cause, content in cases.items():
            with self.subTest(cause):
                self.assertIn(
                    cause, self.bgme("eval", stdin=content, status=FAILED).stderr
                )

    def test_an_endless_line_is_refused(self):
        run = self.bgme("eval", stdin=HEADER + "1 " * (33 << 20), status=FAILED)
        self.assertIn("does not end within 64 MiB", run.stderr)

    @unittest.skipUnless(HAS_ZLIB, "built without zlib")
    def test_gzip(self):
        packed = gzip.compress((HEADER + BODY).encode())
        self.assert_close(self.evaluate(packed), WANT)
        self.assertIn(
            "cut short", self.bgme("eval", stdin=packed[:-20], status=FAILED).stderr
        )
        wrong_checksum = packed[:-8] + bytes(4) + packed[-4:]
        self.assertIn(
            "corrupt", self.bgme("eval", stdin=wrong_checksum, status=FAILED).stderr
        )

    @unittest.skipIf(HAS_ZLIB, "built with zlib")
    def test_gzip_without_zlib(self):
        run = self.bgme("eval", stdin=gzip.compress(BODY.encode()), status=FAILED)
        self.assertIn("without zlib", run.stderr)
