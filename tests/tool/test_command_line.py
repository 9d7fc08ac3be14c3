"""Help, usage errors, write errors and `bgme info`."""

import json
import os
import re
import unittest
from pathlib import Path

from support import FAILED, USAGE, ToolTest

MANUAL = Path(__file__).parents[2] / "docs" / "tool.md"


class CommandLine(ToolTest):
    def test_version(self):
        self.assertRegex(self.bgme("--version").stdout, r"^bgme \d+\.\d+\.\d+\n$")

    def test_each_command_has_help_and_each_flag_is_in_the_manual(self):
        commands = re.findall(r"^  (\w+)  ", self.bgme("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"eval", "reweight", "info", "bench"}, set(commands))
        sections = MANUAL.read_text(encoding="utf-8").split("\n## ")
        for command in commands:
            text = self.bgme(command, "--help").stdout
            self.assertIn(f"Usage: bgme {command} ", text)
            self.assertLessEqual(max(map(len, text.splitlines())), 80)
            if command in ("integrate", "generate"):
                section = MANUAL.with_name("generator.md").read_text(encoding="utf-8")
            else:
                (section,) = [s for s in sections if s.startswith(f"bgme {command}\n")]
            for flag in set(re.findall(r"--[a-z-]+", text)) - {"--help"}:
                self.assertIn(f"`{flag}", section)

    def test_usage_errors_name_the_cause(self):
        cases = {
            "Usage": [],
            "unknown command 'evl'": ["evl"],
            "unknown flag '--proc'": ["eval", "--proc", "g g > g g"],
            "--options needs a value": ["eval", "--options"],
            "--json takes no value": ["info", "--json=yes", "g g > g g"],
            "--orders is given twice": ["eval", "--orders=QED=0", "--orders", "QED=2"],
            "needs quotes": ["info", "g", "g"],
            "name a process": ["bench"],
            "after --process": ["info", "--process", "g g > g g", "g"],
            "--batch needs a whole number": ["bench", "g g > g g", "--batch", "0"],
            "--seed needs a whole number": ["bench", "g g > g g", "--seed", "-1"],
            "--sqrt-s needs a number": ["bench", "g g > g g", "--sqrt-s", "1TeV"],
            "--set or --card": ["reweight", "events.lhe"],
            "with --card": ["reweight", "--set", "param_card=new.dat"],
            "stop, zero or keep": ["reweight", "--set", "MT=1", "--bad-events", "skip"],
        }
        for cause, arguments in cases.items():
            with self.subTest(cause):
                run = self.bgme(*arguments, status=USAGE)
                self.assertIn(cause, run.stderr)
                self.assertEqual(run.stdout, "")

    def test_unreadable_files(self):
        self.assertIn(
            "absent.txt", self.bgme("eval", "absent.txt", status=FAILED).stderr
        )
        self.assertIn("directory", self.bgme("eval", ".", status=FAILED).stderr)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_is_an_error(self):
        table = "# process: g g > g g\n5 0 0 5 5 0 0 -5 5 3 4 0 5 -3 -4 0\n"
        for arguments in (["--help"], ["info", "g g > g g"], ["eval"]):
            with self.subTest(arguments), open("/dev/full", "wb") as full:
                run = self.bgme(*arguments, stdin=table, stdout=full, status=FAILED)
                self.assertEqual(run.stderr.count("No space left"), 1)


class Json(ToolTest):
    def test_bytes_that_are_no_utf8_are_replaced(self) -> None:
        card = self.write(os.fsdecode(b"\xe9\xc3\xa9.dat"), "Block MASS\n 6 170\n")
        flags = ["--seconds", 0.01, "--json", "--options", f"param_card={card}"]
        (variant,) = json.loads(self.bgme("bench", "g g > g g", *flags).stdout)[
            "variants"
        ]
        self.assertEqual(variant["options"], "param_card=\ufffd\u00e9.dat")


class Info(ToolTest):
    def test_json(self):
        run = self.bgme("info", "--json", "--options", "MT=172.5", "21 21 -> 6 -6 21")
        info = json.loads(run.stdout)
        self.assertEqual(info["process"], "g g > t t~ g")
        self.assertEqual(info["legs"][1], {"pdg": 21, "mass": 0, "incoming": True})
        self.assertEqual(info["legs"][3], {"pdg": -6, "mass": 172.5, "incoming": False})
        self.assertEqual(info["alpha_s_powers"], {"lowest": 3, "highest": 3})
        self.assertEqual(info["backend"], "cpu")
        self.assertIn(int, map(type, info["facts"].values()))

    def test_text_has_every_fact(self):
        process = "u u~ > u u~ QED=2"
        text = self.bgme("info", "--process", process).stdout
        self.assertRegex(text, r"alpha_s_powers +0 to 2\n")
        facts = json.loads(self.bgme("info", "--json", process).stdout)["facts"]
        self.assertTrue(facts)
        for name, value in facts.items():
            self.assertRegex(text, rf"\n{name} +{re.escape(str(value))}\n")

    def test_a_group_lists_its_subprocesses(self) -> None:
        info = json.loads(self.bgme("info", "--json", "p p > t t~").stdout)
        listed = {s["process"]: s for s in info["subprocesses"]}
        self.assertEqual(len(listed), 9)
        self.assertEqual(
            listed["c c~ > t t~"]["equal_to"], listed["d d~ > t t~"]["equal_to"]
        )
        self.assertEqual(listed["g g > t t~"]["legs"][2]["mass"], 173)
        text = self.bgme("info", "p p > t t~").stdout
        self.assertRegex(text, r"subprocesses +9\n")
        for name in listed:
            self.assertIn(f"  {name}\n", text)

    def test_target_is_the_librarys_option(self) -> None:
        by_flag = self.bgme("info", "g g > g g", "--target", "sm_90")
        by_option = self.bgme("info", "g g > g g", "--options", "target=sm_90")
        self.assertEqual(by_flag.stdout, by_option.stdout)
        run = self.bgme("info", "g g > g g", "--target", "sm_90 MT=1", status=FAILED)
        self.assertIn("target cannot be 'sm_90 MT=1'", run.stderr)

    def test_a_process_may_start_with_a_minus_sign(self):
        self.assertIn("e+ e- > mu- mu+", self.bgme("info", "-11 11 -> 13 -13").stdout)

    def test_the_librarys_message_is_passed_on(self):
        self.assertIn("'top'", self.bgme("info", "g g > top t~", status=FAILED).stderr)
