"""`bgme reweight`."""

import gzip
import math
import os
import re
import resource
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from support import (
    BAD_EVENTS,
    FAILED,
    HAS_ZLIB,
    TOOL,
    USAGE,
    ToolTest,
    card_header,
    event,
    event_of,
    gluon_event,
    lhe,
    particle,
    scattering,
    top_event,
    uu_tt,
    weights,
)

# Doubling alpha_s multiplies every 2 > 2 QCD weight by four.
DOUBLE = ["reweight", "--set", "aS=0.236"]
EVENTS = [gluon_event(0.3, weight=2.0), top_event(0.5, weight=-0.5)]
WANT = [8.0, -2.0]
DECLARED = "<header>\n<initrwgt>\n<weight id='old'>x</weight>\n</initrwgt>\n</header>\n"
OLD_WEIGHT = "<rwgt>\n<wgt id='old'> 7 </wgt>\n</rwgt>\n"
DECLARATION = '<weightgroup name="bgme_1">\n<weight id="bgme_1">aS=0.236</weight>\n</weightgroup>\n'
NEW_WEIGHT = '<wgt id="bgme_1"> W </wgt>\n'


def fixed_beams(events: list[str]) -> str:
    return lhe(events).replace("2212 2212 6500 6500", "2 -2 500 500")


def without_new_numbers(file):
    return re.sub(r"[+-]\d\.\d{16}e[+-]\d+", "W", file)


class Weights(ToolTest):
    def test_a_coupling_changes_and_each_events_alpha_s_stays(self):
        file = lhe(
            [
                event([-11, 11, -13, 13], scattering(0.2), weight=3.0),
                gluon_event(0.3, alpha_s=0.1),
            ],
            card_header("Block SMINPUTS\n 1 100\n"),
        )
        flags = ["reweight", "--options", "model=sm MW=80"]
        run = self.bgme(*flags, "--set", "aEWM1=200", stdin=file)
        self.assert_close(weights(run.stdout), [0.75, 1.0])

        self.write("card.dat", "Block SMINPUTS\n 1 50\n 3 0.2\n")
        run = self.bgme(*flags, "--card", "card.dat", stdin=file)
        self.assert_close(weights(run.stdout), [12.0, 1.0])
        run = self.bgme(*flags, "--set", "aEWM1=200", "--card", "card.dat", stdin=file)
        self.assert_close(weights(run.stdout), [0.75, 1.0])

    def test_weights_stay_with_their_events_across_chunks(self):
        events = [
            (gluon_event, top_event)[i % 2](0.3, weight=i + 1.0) for i in range(700)
        ]
        run = self.bgme(*DOUBLE, stdin=lhe(events))
        self.assert_close(weights(run.stdout), [4.0 * (i + 1) for i in range(700)])

    def test_an_external_mass_needs_repair(self):
        file = fixed_beams([top_event(0.5), top_event(0.5, energy=174.0)])
        run = self.bgme("reweight", "--set", "MT=175", stdin=file, status=FAILED)
        self.assertRegex(run.stderr, "173 to 175.*momenta=repair")
        run = self.bgme("reweight", "--set", "MT=175 momenta=repair", stdin=file)
        phase_space = math.sqrt((500**2 - 175**2) / (500**2 - 173**2))
        want = phase_space * uu_tt(0.5, 175) / uu_tt(0.5)
        self.assert_close(weights(run.stdout), [want, 0.0])
        self.assertIn("rule out 1 of 2", run.stderr)

    def test_only_a_last_repair_lets_a_mass_change(self):
        for options, changes, status in [
            ("momenta=trust", "MT=170", FAILED),
            ("momenta=repair", "MT=170 momenta=trust", FAILED),
            ("momenta=trust", 'Momenta = "REPAIR",MT=170', 0),
        ]:
            with self.subTest(changes):
                flags = ["--options", options, "--set", changes]
                file = fixed_beams([top_event(0.5)])
                run = self.bgme("reweight", *flags, stdin=file, status=status)
                self.assertEqual("173 to 170" in run.stderr, status == FAILED)

    def test_a_new_mass_of_a_decaying_particle(self) -> None:
        """The width of h > b b~ goes as MH beta^3."""
        momenta = [[125.0, 0.0, 0.0, 0.0], *scattering(0.3, 4.7, 62.5)[2:]]
        file = lhe([event_of(list(map(particle, [25, 5, -5], [-1, 1, 1], momenta)))])
        run = self.bgme("reweight", "--set", "MH=20 momenta=repair", stdin=file)
        new, old = (mass * (1 - (9.4 / mass) ** 2) ** 1.5 for mass in (20, 125))
        self.assert_close(weights(run.stdout), [new / old])

    def test_one_pass_adds_many_weights(self) -> None:
        flags = [f"--set=aS={0.118 * (1 + i / 100)}" for i in range(100)]
        file = self.bgme("reweight", *flags, stdin=lhe(EVENTS)).stdout
        for i in range(100):
            want = [w * (1 + i / 100) ** 2 for w in (2.0, -0.5)]
            self.assert_close(weights(file, f"bgme_{i + 1}"), want)

    def test_cards_settings_and_ids_pair_up(self) -> None:
        file = lhe([event([-11, 11, -13, 13], scattering(0.2))])
        flags = ["reweight", "--options", "model=qed aEWM1=100"]
        for value in 200, 400:
            flags += [
                "--card",
                self.write(f"{value}.dat", f"Block SMINPUTS\n 1 {value}\n"),
            ]
        run = self.bgme(*flags, "--set", "WZ=1", "--id", "a", "--id", "b", stdin=file)
        self.assert_close(
            weights(run.stdout, "a") + weights(run.stdout, "b"), [1 / 4, 1 / 16]
        )
        for more in ["--id", "a"], ["--set", "WZ=1"] * 3:
            self.bgme(*flags, *more, stdin=file, status=USAGE)
        self.bgme(*flags, "--id", "a", "--id", "a", stdin=file, status=FAILED)

    def test_a_subprocess_that_vanishes_gets_zero(self):
        file = lhe([event([2, -3, -11, 12], scattering(0.2))])
        run = self.bgme(
            "reweight", "--options", "Vus=0.2", "--set", "Vus=0", stdin=file
        )
        self.assertEqual(weights(run.stdout), [0.0])

    def test_bad_events(self):
        file = lhe([EVENTS[0], top_event(0.5, mass=100, weight=5.0)])
        run = self.bgme(*DOUBLE, stdin=file, status=FAILED)
        self.assertRegex(run.stderr, "line 13: event 2: .*mass shell.*--bad-events")
        for policy, weight in {"zero": 0.0, "keep": 5.0}.items():
            run = self.bgme(
                *DOUBLE, "--bad-events", policy, stdin=file, status=BAD_EVENTS
            )
            self.assert_close(weights(run.stdout), [8.0, weight])


class Markup(ToolTest):
    def assert_becomes(self, file, want):
        for newline in ("\n", "\r\n"):
            run = self.bgme(*DOUBLE, stdin=file.replace("\n", newline))
            self.assertEqual(
                without_new_numbers(run.stdout), want.replace("\n", newline)
            )

    def test_existing_blocks_are_extended(self):
        def file(declaration, weight):
            extra = (
                "#pdf 1\n"
                + OLD_WEIGHT.replace("</rwgt>", weight + "  </rwgt>")
                + "<b/>\n"
            )
            header = DECLARED.replace("</initrwgt>", declaration + "</initrwgt>")
            events = [gluon_event(0.3, extra=extra), "<!-- \u00e9 </event> -->\n"] * 2
            return "\ufeff" + lhe(events, header) + "# no final newline"

        self.assert_becomes(file("", ""), file(DECLARATION, NEW_WEIGHT))

    def test_missing_blocks_are_made(self):
        header = f"<header>\n<initrwgt>\n{DECLARATION}</initrwgt>\n</header>\n"
        want = lhe([gluon_event(0.3, extra=f"<rwgt>\n{NEW_WEIGHT}</rwgt>\n")], header)
        for header, extra in [
            ("", ""),
            ("<header>\n</header>\n", ""),
            ("<header></header>\n", "<rwgt></rwgt>\n"),
            ("<header/>\n", "<rwgt/>\n"),
            ("<header>\n<initrwgt/>\n</header>\n", ""),
        ]:
            with self.subTest(header):
                self.assert_becomes(lhe([gluon_event(0.3, extra=extra)], header), want)

    def test_a_new_header_follows_the_opening_comment(self):
        run = self.bgme(*DOUBLE, stdin=lhe(EVENTS, "<!-- A run card -->\n"))
        self.assertIn("-->\n<header>", run.stdout)

    def test_a_compact_list_of_weights_is_extended(self):
        file = lhe([gluon_event(0.3, extra="<weights>\n7\n</weights>\n")], DECLARED)
        want = file.replace("</weights>", "W\n</weights>")
        self.assert_becomes(
            file, want.replace("</initrwgt>", DECLARATION + "</initrwgt>")
        )

    def test_the_version_is_one_that_has_weights(self) -> None:
        for old, new in {
            ' version="1.0"': ' version="3.0"',
            " version = '3.0' a='b'": " version=\"3.0\" a='b'",
            "": ' version="3.0"',
            ' version="2.0"': ' version="2.0"',
        }.items():
            run = self.bgme(*DOUBLE, stdin=lhe(EVENTS).replace(' version="3.0"', old))
            self.assertEqual(run.stdout.splitlines()[0], f"<LesHouchesEvents{new}>")

    def test_a_second_run_picks_the_next_id(self):
        once = self.bgme(*DOUBLE, stdin=lhe(EVENTS)).stdout
        twice = self.bgme("reweight", "--set", "aS=0.059", stdin=once).stdout
        self.assert_close(weights(twice), WANT)
        self.assert_close(weights(twice, "bgme_2"), [0.5, -0.125])

    def test_the_users_text_is_escaped(self):
        name = "a<b & \"c\" 'd'>"
        file = self.bgme(*DOUBLE, "--id", name, stdin=lhe(EVENTS)).stdout
        self.assert_close(weights(file, name), WANT)
        self.assertEqual(ElementTree.fromstring(file).find(".//weight").get("id"), name)
        self.assertIn(
            "already",
            self.bgme(*DOUBLE, "--id", name, stdin=file, status=FAILED).stderr,
        )

    def test_bytes_that_are_no_utf8_are_replaced(self) -> None:
        for name in (
            b"\xe9t\xc3\xa9",
            b"\xed\xa0\x80",
            b"\xc0\xaf\xef\xbf\xbf",
            b"\xf8\x90\x80\x80\xe2",
        ):
            file = self.bgme(
                *DOUBLE, "--id", os.fsdecode(name), stdin=lhe(EVENTS)
            ).stdout
            self.assertIn(
                "\ufffd", ElementTree.fromstring(file).find(".//weight").get("id")
            )
            self.assertEqual("t\u00e9" in file, b"t" in name)

    def test_a_taken_id_is_refused(self):
        for file in (lhe(EVENTS, DECLARED), lhe([gluon_event(0.3, extra=OLD_WEIGHT)])):
            run = self.bgme(*DOUBLE, "--id", "old", stdin=file, status=FAILED)
            self.assertIn("weight 'old' already", run.stderr)


class Files(ToolTest):
    def contents(self):
        return {path.name: path.read_text() for path in self.folder.iterdir()}

    def test_in_place_through_a_link_keeps_link_and_mode(self):
        path = self.folder / self.write("events.lhe", lhe(EVENTS))
        path.chmod(0o640)
        (self.folder / "link").symlink_to(path)
        self.bgme(*DOUBLE, "link", "--output", "link")
        self.assert_close(weights(path.read_text()), WANT)
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assertEqual(sorted(self.contents()), ["events.lhe", "link"])

    def test_a_new_file_follows_the_umask(self):
        self.bgme(*DOUBLE, "-o", "out.lhe", stdin=lhe(EVENTS), umask=0o027)
        self.assertEqual((self.folder / "out.lhe").stat().st_mode & 0o777, 0o640)

    def test_a_standard_stream_is_appended_to_under_any_name(self):
        events = lhe(EVENTS, card_header("Block MASS\n 6 173\n"))
        want = "earlier\n" + self.bgme(*DOUBLE, stdin=events).stdout
        for stream in ["stdout", "stderr"]:
            path = self.folder / self.write("all.txt", "earlier\n")
            with self.subTest(stream), path.open("ab") as file:
                flags = ["-o", f"/dev/{stream}"]
                self.bgme(*DOUBLE, *flags, stdin=events, **{stream: file})
                self.assertEqual(path.read_text(), want)

    def test_a_named_pipe_is_written_not_replaced(self):
        os.mkfifo(self.folder / "pipe")
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.bgme(*DOUBLE, "-o", "pipe", stdin=lhe(EVENTS))
        self.assert_close(weights(os.read(reader, 1 << 16)), WANT)

    @unittest.skipUnless(HAS_ZLIB, "built without zlib")
    def test_gzip(self):
        name = self.write("events.lhe.gz", gzip.compress(lhe(EVENTS).encode()))
        self.bgme(*DOUBLE, name, "-o", name)
        self.assert_close(
            weights(gzip.decompress((self.folder / name).read_bytes())), WANT
        )

    @unittest.skipIf(HAS_ZLIB, "built with zlib")
    def test_gzip_without_zlib(self):
        run = self.bgme(*DOUBLE, "-o", "out.gz", stdin=lhe(EVENTS), status=FAILED)
        self.assertIn("without zlib", run.stderr)
        self.assertEqual(self.contents(), {})

    def test_a_cut_input_leaves_the_old_output(self):
        self.write("out.lhe", "precious")
        run = self.bgme(
            *DOUBLE, "-o", "out.lhe", stdin=lhe(EVENTS * 100)[:-50], status=FAILED
        )
        self.assertIn("event 200", run.stderr)
        self.assertEqual(self.contents(), {"out.lhe": "precious"})

    def test_a_failed_write_leaves_the_old_output(self):
        def limit_file_size():
            # LLVM's OpenMP runtime cannot start with less.
            resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

        for name in ["out.lhe", "out.lhe.gz"][: 1 + HAS_ZLIB]:
            self.write(name, "precious")
            before = self.contents()
            run = self.bgme(
                *DOUBLE,
                "-o",
                name,
                stdin=lhe(EVENTS * 500),
                status=FAILED,
                preexec_fn=limit_file_size,
            )
            self.assertIn(f"cannot write {name}: File too large", run.stderr)
            self.assertEqual(self.contents(), before)

    def test_a_missing_folder(self):
        run = self.bgme(
            *DOUBLE, "-o", "absent/out.lhe", stdin=lhe(EVENTS), status=FAILED
        )
        self.assertIn("absent/out.lhe: No such file", run.stderr)

    def test_a_signal_leaves_the_old_output(self):
        self.write("out.lhe", "precious")
        command = [TOOL, *DOUBLE, "-o", "out.lhe"]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=self.folder
        ) as tool:
            # More than a pipe holds, so the tool is at work when this returns.
            tool.stdin.write(lhe(EVENTS * 2000)[:-50].encode())
            tool.stdin.flush()
            self.assertEqual(len(self.contents()), 2)
            tool.terminate()
            self.assertEqual(tool.wait(), -signal.SIGTERM)
        self.assertEqual(self.contents(), {"out.lhe": "precious"})
