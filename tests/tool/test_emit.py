"""bgme emit and bgme info --graph. Sources are compiled for the host and run against the library."""

import math
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import FAILED, USAGE, ToolTest, values

REFERENCE = Path(__file__).parents[1] / "reference"
FLAGS = "-std=c11 -O1 -march=native -ffp-contract=off -Wall -Wextra -Wpedantic -Werror"

# Reads events, and prints their values without and with an alpha_s of their own.
CALLER = r"""
#include <stdio.h>
int main(void)
{
    static double momenta[9999], alpha_s[99], me2[99];
    size_t count = 0;
    while (scanf("%lf", &momenta[count]) == 1) count++;
    const size_t n = count / (4 * LEGS);
    for (size_t e = 0; e < n; e++) alpha_s[e] = 0.25;
    for (int own = 0; own < 2; own++) {
        me2[n] = -1;
        printf("%zu\n", weigh(n, momenta, own ? alpha_s : NULL, me2));
        for (size_t e = 0; e <= n; e++) printf("%.17g\n", me2[e]);
    }
}
"""

C_SOURCE = '#include "source"\n'

# The kernel's threads, one after another, in blocks of four.
CUDA_SOURCE = r"""
#define __global__
static struct { unsigned x; } blockIdx, blockDim = {4}, threadIdx;
#include "source"
static size_t launch(size_t n, const double *momenta, const double *alpha_s, double *me2)
{
    size_t n_bad = 0;
    for (blockIdx.x = 0; blockIdx.x <= n / 4; blockIdx.x++)
        for (threadIdx.x = 0; threadIdx.x < 4; threadIdx.x++) weigh(n, momenta, alpha_s, me2);
    for (size_t e = 0; e < n; e++) n_bad += isnan(me2[e]) != 0;
    return n_bad;
}
#define weigh launch
"""


class Emit(ToolTest):
    def check(self, table, language, options=""):
        text = (REFERENCE / table).read_text()
        process = re.search(r"# process: (.*)", text).group(1)
        rows = [row.split()[:-1] for row in text.splitlines() if row[:1] not in "#"]
        rows.insert(1, ["nan", *rows[0][1:]])
        events = "".join(" ".join(row) + "\n" for row in rows)
        common = ["--process", process, "--options"]
        request = ["--language", language, "--name", "weigh", "-o", "source"]
        self.assertEqual(self.bgme("emit", *common, options, *request).stdout, "")

        self.write("main.c", (C_SOURCE if language == "c" else CUDA_SOURCE) + CALLER)
        command = f"{os.environ.get('CC', 'cc')} {FLAGS} -DLEGS={len(rows[0]) // 4}"
        command += " main.c -o main -lm"
        subprocess.run(command.split(), cwd=self.folder, check=True)
        got = subprocess.run(
            self.folder / "main",
            input=events,
            capture_output=True,
            text=True,
            check=True,
        )
        want = []
        for more in "", " aS=0.25":
            run = self.bgme("eval", *common, options + more, stdin=events, status=3)
            want += [1, *values(run), -1]
        self.assertEqual(sum(map(math.isnan, want)), 2)
        self.assert_close(values(got), want, 1e-12)

    def test_straight_line_c(self):
        self.check("gg_ttx.txt", "c", "WT=3 average=off")

    def test_c_with_shared_shapes_and_a_spread_leg(self):
        self.check("gg_ggggg.txt", "c", "momenta=repair")
        source = (self.folder / "source").read_text()
        self.assertTrue("\nSHAPE(" in source and "#define SPREAD 0" not in source)

    def test_cuda_on_the_host(self):
        self.check("gg_ttx.txt", "cuda", "colour=lc")

    def test_what_cannot_be_written_is_refused(self):
        cases = {
            "it needs helicity=summed": ["--options", "helicity=sampled", "g g > g g"],
            "colour=co-summed or lc": ["--options", "colour=cd", "g g > g g"],
            "too large to compile": ["d d~ > u u~ c c~ s s~ g"],
            "too large for one CUDA kernel": ["--language", "cuda", "g g > t t~ g g g"],
            "one of: c cuda dot": ["--language", "fortran", "g g > g g"],
            "name cannot be 'f(){}'": ["--name", "f(){}", "g g > g g"],
            "name cannot be '2g'": ["--name", "2g", "g g > g g"],
            "name cannot be 'f language=dot'": [
                "--name",
                "f language=dot",
                "g g > g g",
            ],
            "uses that name": ["--name", "square", "g g > g g"],
        }
        for name in (
            "exp",
            "printf",
            "main",
            "class",
            "isnormal",
            "M_PI",
            "int16_t",
            "dim3",
        ):
            cases[f"name cannot be '{name}'"] = ["--name", name, "g g > g g"]
        for words, arguments in cases.items():
            with self.subTest(words):
                run = self.bgme("emit", "-o", "source", *arguments, status=FAILED)
                self.assertIn(words, run.stderr)
                self.assertEqual(list(self.folder.iterdir()), [])
        self.bgme("emit", "--name", 'f" language="dot', "g g > g g", status=USAGE)

    def test_a_file_is_the_same_each_time(self):
        first, second = (self.bgme("emit", "u u~ > t t~ g").stdout for _ in range(2))
        self.assertTrue(first == second and "size_t matrix_element(" in first)


class Graph(ToolTest):
    def graph(self, process, options=""):
        return self.bgme("info", "--graph", "-", "--options", options, process).stdout

    def test_every_node_leads_from_the_inputs_to_the_value(self):
        strategies = "", "colour=cd helicity=continuous", "colour=lc helicity=sampled"
        for options in strategies:
            text = self.graph("u u~ > t t~ g", options)
            nodes = dict(re.findall(r"^    (\w+) (\[.*label.*)$", text, re.MULTILINE))
            tails, heads = map(set, zip(*re.findall(r"(\w+) -> (\w+)", text)))
            inputs = {name for name in nodes if "plaintext" in nodes[name]}
            self.assertEqual(set(nodes) - tails, {"me2"})
            self.assertEqual(set(nodes) - heads, inputs)
            self.assertEqual(tails | heads, set(nodes))
            self.assertEqual(text.count("momentum of"), 5)

    def test_a_file_comes_beside_the_description(self):
        run = self.bgme("info", "--graph", "plan.dot", "g g > g g")
        self.assertEqual(run.stdout, self.bgme("info", "g g > g g").stdout)
        self.assertEqual(
            (self.folder / "plan.dot").read_text(), self.graph("g g > g g")
        )
        run = self.bgme("info", "--graph", "no/plan.dot", "g g > g g", status=FAILED)
        self.assertIn("no/plan.dot", run.stderr)

    @unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
    def test_graphviz_draws_it(self):
        text = self.graph("u u~ > u u~ QED^2==2")
        run = subprocess.run(
            ["dot", "-Tsvg"], input=text, capture_output=True, text=True, check=True
        )
        self.assertEqual(run.stderr, "")
        self.assertIn("colour sum", run.stdout)
