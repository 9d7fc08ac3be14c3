"""`bgme eval` on Les Houches event files."""

import gzip
import math
import os
import pty
import unittest

from support import (
    BAD_EVENTS,
    FAILED,
    HAS_ZLIB,
    ToolTest,
    card_header,
    event,
    event_of,
    gg_gg,
    gluon_event,
    lhe,
    particle,
    row,
    scattering,
    top_event,
    ud_ud,
    uu_tt,
    values,
)

EVENTS = [gluon_event(0.3), top_event(0.5), gluon_event(-0.6)]
WANT = [gg_gg(0.3), uu_tt(0.5), gg_gg(-0.6)]


class Events(ToolTest):
    def test_mixed_subprocesses_come_out_in_file_order(self):
        events, want = [], []
        for i in range(900):
            cosine, alpha_s = 0.9 * math.sin(i), 0.09 + i / 30000
            pdgs, value = [
                ([21, 21, 21, 21], gg_gg(cosine, alpha_s)),
                ([2, 1, 2, 1], ud_ud(cosine, alpha_s)),
                ([2, 1, 1, 2], ud_ud(-cosine, alpha_s)),
            ][(i + i // 7) % 3]
            events.append(event(pdgs, scattering(cosine), alpha_s=alpha_s))
            want.append(value)
        self.assert_close(self.evaluate(lhe(events)), want)

    def test_only_incoming_and_outgoing_lines_count_wherever_they_stand(self):
        p, other = scattering(0.4), [1000.0, 0.0, 0.0, 0.0]
        lines = [(2212, -9, other), (1, 1, p[3]), (2, -1, p[0]), (23, 2, other)]
        lines += [(2, 1, p[2]), (21, -2, other), (1, -1, p[1]), (6, 3, other)]
        file = lhe([event_of([particle(*line) for line in lines])])
        self.assert_close(self.evaluate(file), [ud_ud(0.4)])

    def test_a_decay(self):
        p = [[91.188, 0.0, 0.0, 0.0], *scattering(0.4, energy=91.188 / 2)[2:]]
        file = lhe([event_of(list(map(particle, [23, -11, 11], [-1, 1, 1], p)))])
        want = self.evaluate(row(p), "--process", "z > e+ e-")
        self.assert_close(self.evaluate(file), want)

    def test_the_card_and_what_overrides_it(self):
        header = card_header("Block MASS\n 6 150 # mt\nBlock SMINPUTS\n 3 0.2\n")
        file = lhe([top_event(0.5, 150, alpha_s=a) for a in (0.1, -1.0, 0.0)], header)
        self.assert_close(
            self.evaluate(file), [uu_tt(0.5, 150, a) for a in (0.1, 0.2, 0.2)]
        )
        got = self.evaluate(file, "--fixed-alpha-s", "--options", "aS=0.3")
        self.assert_close(got, [uu_tt(0.5, 150, 0.3)] * 3)

        run = self.bgme("eval", "--options", "aS=0.3", stdin=file)
        self.assert_close(values(run), [uu_tt(0.5, 150, a) for a in (0.1, 0.3, 0.3)])
        self.assertIn("--fixed-alpha-s", run.stderr)

    def test_a_card_in_cdata(self):
        header = card_header("<![CDATA[Block MASS\n 6 150]]>\n")
        self.assert_close(
            self.evaluate(lhe([top_event(0.5, 150)], header)), [uu_tt(0.5, 150)]
        )

    def test_a_bad_card_names_the_files_line_and_can_be_replaced(self):
        file = lhe(
            [top_event(0.5, 160)], card_header("Block MASS\n 6 150\nDECAY 6 wide\n")
        )
        self.assertRegex(
            self.bgme("eval", stdin=file, status=FAILED).stderr, "line 6.*wide"
        )
        self.write("card.dat", "Block MASS\n 6 160\n")
        got = self.evaluate(file, "--options", "Param_Card=card.dat")
        self.assert_close(got, [uu_tt(0.5, 160)])

    def test_orders_apply_to_every_subprocess(self):
        p = scattering(0.4)
        file = lhe([event([2, 1, 2, 1], p), event([2, -2, 1, -1], p)])
        want = [
            self.evaluate(row(p), "--process", f"{process} QCD=0")[0]
            for process in ("u d > u d", "u u~ > d d~")
        ]
        self.assert_close(self.evaluate(file, "--orders", "QCD=0"), want)

    def test_a_refused_subprocess_gets_nan_and_one_warning(self):
        p = scattering(0.4)
        refused = {
            "21 21 -> 22 22": event([21, 21, 22, 22], p),
            "unknown particle": event([21, 21, 1000021, 1000021], p),
            "20 legs": event([21] * 20, p * 5),
            "without incoming": event_of([particle(21, 1, p[2])]),
        }
        for cause, bad in refused.items():
            with self.subTest(cause):
                file = lhe([EVENTS[0], *[bad] * 100, EVENTS[1]])
                run = self.bgme("eval", stdin=file, status=BAD_EVENTS)
                self.assert_close(values(run), [WANT[0], *[math.nan] * 100, WANT[1]])
                self.assertRegex(run.stderr, f"line 13: event 2: .*{cause}")
                self.assertEqual(run.stderr.count(": event "), 1)

    def test_wrong_flags_stop_the_run(self):
        for cause, flags in {
            "QED=two": ["--orders", "QED=two"],
            "'mass'": ["--options", "mass=1"],
            "leave out --process": ["--process", "g g > g g"],
        }.items():
            with self.subTest(cause):
                run = self.bgme("eval", *flags, stdin=lhe(EVENTS), status=FAILED)
                self.assertIn(cause, run.stderr)
                self.assertEqual(run.stdout, "")

    def test_shower_masses_need_repair(self):
        file = lhe([event([2, 1, 2, 1], scattering(0.4, mass=4.8)), EVENTS[0]])
        run = self.bgme("eval", stdin=file, status=BAD_EVENTS)
        self.assert_close(values(run), [math.nan, WANT[0]])
        self.assertRegex(run.stderr, "line 6: event 1: .*momenta=repair")
        got = values(self.bgme("eval", "--options", "momenta=repair", stdin=file))
        self.assert_close(got, [ud_ud(0.4), WANT[0]], 1e-3)

    def test_as_generators_and_people_save_them(self):
        file = lhe(EVENTS)
        hidden = f"<!-- {EVENTS[1]} --><![CDATA[ </init> {EVENTS[1]} ]]>"
        forms = {
            "CRLF": file.replace("\n", "\r\n"),
            "CR": file.replace("\n", "\r"),
            "byte-order mark": '\ufeff<?xml version="1.0"?>\n' + file,
            "no final newline": file.rstrip(),
            "blank lines": "\n" + file.replace("\n", "\n\n"),
            "tabs": file.replace(" ", "\t"),
            "D exponents": file.replace("e+0", "D+0"),
            "attributes": file.replace("<event>", "<event npLO=' -1 ' note=\"a>b\">"),
            "tags beside numbers": file.replace(">\n", ">").replace("\n<", "<"),
            "comments in the header": lhe(EVENTS, hidden),
            "comments in events": file.replace(
                "<event>\n", "<event>\n# a\n<!-- b -->\n"
            ),
            "bare brackets": lhe(
                EVENTS, "<header> pt < 10, don't cut if m<5\n</header>\n"
            ),
            "empty card": lhe(EVENTS, card_header("")),
            "groups": lhe(["<eventgroup>\n", *EVENTS, "</eventgroup>\n"]),
            "extra lines": file.replace(
                "</event>", "#pdf 1 2 0.1\n<scales muf='1'/>\n</event>"
            ),
            "remarks at the end": file
            + "#Random number generator exit values: 1 2 3\n",
        }
        if HAS_ZLIB:
            forms["gzip"] = gzip.compress(file.encode())
        for name, form in forms.items():
            with self.subTest(name):
                self.assert_close(self.evaluate(form), WANT)


class Faults(ToolTest):
    def test_a_malformed_event_is_named_and_earlier_values_are_kept(self):
        good = EVENTS[1]
        cases = {
            "line 14: event 2: the first line needs 6": good.replace(" 91.2", ""),
            "line 15: event 2: column 7, '*****'": good.replace(
                "0.000000000000000e+00", "*****", 1
            ),
            "line 15: event 2: a particle line needs 13": good.replace(" 9.", "", 1),
            "line 17: event 2: '6 7' is not": good.replace(" 6 1 ", " 6 7 "),
            "line 14: event 2: 4.5 is not a number of": good.replace(" 4 1", " 4.5 1"),
            "line 19: event 2 has only 4 of its 5": good.replace(" 4 1", " 5 1"),
            "line 18: event 2 has more than its 3": good.replace(" 4 1", " 3 1"),
            "line 19: event 2 has no closing": good.replace("</event>\n", ""),
            "line 18: event 2 has no opening": good.replace("<event>\n", ""),
            "line 13: the file ends before the closing '-->'": "<!-- " + good,
        }
        for message, bad in cases.items():
            with self.subTest(message):
                run = self.bgme(
                    "eval", stdin=lhe([EVENTS[0], bad, EVENTS[2]]), status=FAILED
                )
                self.assertIn(message, run.stderr)
                self.assert_close(values(run), WANT[:1])

    def test_a_cut_anywhere_is_noticed(self):
        file = lhe(EVENTS)
        for length in range(1, len(file) - 1, 29):
            with self.subTest(length):
                part = file[:length]
                run = self.bgme("eval", stdin=part, status=FAILED)
                self.assert_close(values(run), WANT[: part.count("</event>")])
                self.assertIn(f"line {len(part.splitlines())}:", run.stderr)
                if part.count("<event>") > part.count("</event>"):
                    self.assertIn(f"in event {part.count('<event>')}", run.stderr)

    @unittest.skipUnless(HAS_ZLIB, "built without zlib")
    def test_a_cut_gzip_file(self):
        cosines = [0.9 * math.sin(i) for i in range(400)]
        packed = gzip.compress(lhe(map(gluon_event, cosines)).encode())
        run = self.bgme("eval", stdin=packed[: len(packed) // 2], status=FAILED)
        count = len(values(run))
        self.assertGreater(count, 100)
        self.assert_close(values(run), [gg_gg(cosine) for cosine in cosines[:count]])
        self.assertRegex(run.stderr, rf"line \d+: .*cut short.*after event {count}\b")

    def test_joined_files_are_not_half_read(self):
        run = self.bgme("eval", stdin=lhe(EVENTS) * 2, status=FAILED)
        self.assertIn("line 28: the file goes on", run.stderr)

    def test_other_markup(self):
        run = self.bgme("eval", stdin="<html>Not found</html>", status=FAILED)
        self.assertIn("<LesHouchesEvents>", run.stderr)


class Progress(ToolTest):
    def test_a_terminal_sees_progress_which_is_then_erased(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        run = self.bgme("eval", self.write("events.lhe", lhe(EVENTS)), stderr=terminal)
        os.write(terminal, b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(screen, 4096)
        os.close(terminal)
        self.assertRegex(shown.decode(), r"3 events, 100%\r +\r\$")
        self.assert_close(values(run), WANT)
