"""Runs the built tool, makes small event files, and knows a few closed forms."""

import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

TOOL = os.environ["BGME_TOOL"]
HAS_ZLIB = os.environ.get("BGME_TOOL_HAS_ZLIB", "1") == "1"
FAILED, USAGE, BAD_EVENTS = 1, 2, 3


class ToolTest(unittest.TestCase):
    """Each test runs the tool in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        (self.folder / name).write_bytes(as_bytes(content))
        return name

    def bgme(self, *arguments, stdin=b"", status=0, **popen):
        popen = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen}
        run = subprocess.run(
            [TOOL, *map(str, arguments)],
            input=as_bytes(stdin),
            cwd=self.folder,
            check=False,
            **popen,
        )
        run.stdout = (run.stdout or b"").decode()
        run.stderr = (run.stderr or b"").decode()
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def evaluate(self, content, *arguments):
        """The values of a run that complains of nothing but, at most, a missing card."""
        run = self.bgme("eval", *arguments, stdin=content)
        self.assertEqual(re.sub(r".* has no card.*\n", "", run.stderr), "")
        return values(run)

    def assert_close(self, got, want, tolerance=1e-9):
        self.assertEqual(len(got), len(want))
        for index, (a, b) in enumerate(zip(got, want)):
            both_nan = math.isnan(a) and math.isnan(b)
            if not (both_nan or abs(a - b) <= tolerance * abs(b)):
                self.fail(f"value {index}: got {a!r}, want {b!r}")


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def values(run):
    return [float(line) for line in run.stdout.splitlines()]


def weights(file: str | bytes, name: str = "bgme_1") -> list[float]:
    found = ElementTree.fromstring(file).findall("event/rwgt/wgt")
    return [float(w.text or "") for w in found if w.get("id") == name]


def scattering(cosine, mass=0.0, energy=500.0):
    """The momenta of a 2 > 2 event with massless beams."""
    p = math.sqrt(energy**2 - mass**2)
    pt = p * math.sqrt(1 - cosine**2)
    out = [0.6 * pt, 0.8 * pt, p * cosine]
    return [
        [energy, 0.0, 0.0, energy],
        [energy, 0.0, 0.0, -energy],
        [energy, *out],
        [energy, *(-x for x in out)],
    ]


# Ellis, Stirling and Webber, QCD and Collider Physics, tables 7.1 and 10.2


def gg_gg(cosine, alpha_s=0.118):
    t, u = -(1 - cosine) / 2, -(1 + cosine) / 2
    identical = 2
    return (
        (4 * math.pi * alpha_s) ** 2
        * 4.5
        * (3 - t * u - u / t**2 - t / u**2)
        / identical
    )


def ud_ud(cosine, alpha_s=0.118):
    t, u = -(1 - cosine) / 2, -(1 + cosine) / 2
    return (4 * math.pi * alpha_s) ** 2 * 4 / 9 * (1 + u**2) / t**2


def uu_tt(cosine, mass=173.0, alpha_s=0.118, energy=500.0):
    rho = (mass / energy) ** 2
    shape = (1 + (1 - rho) * cosine**2) / 2 + rho / 2
    return (4 * math.pi * alpha_s) ** 2 * 4 / 9 * shape


def row(momenta):
    return " ".join(repr(x) for leg in momenta for x in leg)


def particle(
    pdg: int, status: int, momentum: list[float], mother: int = 0, spin: float = 9.0
) -> str:
    energy, px, py, pz = momentum
    return f" {pdg} {status} {mother} 0 0 0 {px:.15e} {py:.15e} {pz:.15e} {energy:.15e} 0.0 0. {spin:#.0f}\n"


def event_of(particles, alpha_s=0.118, weight=1.0, extra=""):
    first_line = f" {len(particles)} 1 {weight!r} 91.2 0.0078 {alpha_s!r}\n"
    return f"<event>\n{first_line}{''.join(particles)}{extra}</event>\n"


def event(pdgs, momenta, **details):
    """A 2 > n event; with n = 2 and no extra text it takes seven lines."""
    statuses = [-1, -1] + [1] * (len(pdgs) - 2)
    return event_of(list(map(particle, pdgs, statuses, momenta)), **details)


def gluon_event(cosine, **details):
    return event([21, 21, 21, 21], scattering(cosine), **details)


def top_event(cosine, mass=173.0, energy=500.0, **details):
    return event([2, -2, 6, -6], scattering(cosine, mass, energy), **details)


def lhe(events, header=""):
    """Without a header, the first event starts on line 6."""
    return (
        f'<LesHouchesEvents version="3.0">\n{header}'
        "<init>\n 2212 2212 6500 6500 0 0 0 0 3 1\n 1.0 0.1 1.0 1\n</init>\n"
        f"{''.join(events)}</LesHouchesEvents>\n"
    )


def card_header(card):
    return f"<header>\n<slha>\n{card}</slha>\n</header>\n"


def madgraph_header(commands: str, run_card: str = "") -> str:
    return (
        f"<header>\n<MG5ProcCard>\n<![CDATA[\n{commands}\n]]>\n</MG5ProcCard>\n"
        f"<MGRunCard>\n{run_card}</MGRunCard>\n<slha>\nBlock MASS\n 6 173\n</slha>\n</header>\n"
    )
