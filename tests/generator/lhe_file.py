"""Reads an LHE file with an XML parser, and checks what must hold for any event."""

import math
import xml.etree.ElementTree as ET
from collections import Counter, namedtuple

from support import ToolTest

CUTS = ["--sqrt-s", 1000, "--pt-min", 20, "--eta-max", 2.5, "--dr-min", 0.4]

Particle = namedtuple(
    "Particle", "pdg status mother last_mother colour anti px py pz e mass life spin"
)
Event = namedtuple("Event", "weight scale alpha alpha_s particles")


def numbers(text):
    return [list(map(float, line.split())) for line in text.strip().splitlines()]


class LheFile:
    def __init__(self, content):
        self.root = ET.fromstring(content)
        self.beams, *self.processes = numbers(self.root.find("init").text)
        self.pb, self.error, self.unit, _ = self.processes[0]
        self.events = []
        for element in self.root.iter("event"):
            (count, _, *facts), *lines = numbers(element.text)
            assert count == len(lines)
            self.events.append(Event(*facts, [Particle(*line) for line in lines]))

    def mean(self, observable):
        """The weighted mean over the events, and its error."""
        pairs = [(event.weight, observable(event.particles)) for event in self.events]
        total = sum(weight for weight, _ in pairs)
        mean = sum(weight * value for weight, value in pairs) / total
        return mean, math.hypot(*(w * (value - mean) for w, value in pairs)) / total


def total(particles):
    return [sum(p[index] for p in particles) for index in range(6, 10)]


def pt(p):
    return math.hypot(p.px, p.py)


def eta(p):
    return math.asinh(p.pz / pt(p))


def distance(a, b):
    turn = math.atan2(a.py, a.px) - math.atan2(b.py, b.px)
    return math.hypot(eta(a) - eta(b), math.remainder(turn, math.tau))


class GeneratorTest(ToolTest):
    def generate(self, process, count, *flags):
        """The events of a run, each of which has been checked."""
        self.bgme("generate", process, "-n", count, "-o", "events.lhe", *flags)
        file = LheFile((self.folder / "events.lhe").read_bytes())
        self.assertEqual(len(file.events), count)
        for event in file.events:
            self.check_momenta(event.particles)
            self.check_colours(event.particles)
        return file

    def assert_agrees(self, measured, want):
        value, error = measured
        self.assertLess(abs(value - want), 3 * error, f"{value} +- {error}, not {want}")

    def check_momenta(self, particles):
        self.assertGreater(particles[0].pz, 0)
        self.assertLess(particles[1].pz, 0)
        for line, p in enumerate(particles, 1):
            length = math.hypot(p.px, p.py, p.pz, p.mass)
            self.assertAlmostEqual(length / p.e, 1, delta=1e-9)
            if line == 1 or p.status == 2:
                parents = particles[:2] if line == 1 else [p]
                daughters = [d for d in particles if d.mother == line]
                self.assertLess(math.dist(total(parents), total(daughters)), 1e-8)

    def check_colours(self, particles):
        opened, closed = Counter(), Counter()
        for p in particles:
            self.assertEqual(p.colour > 0, p.pdg == 21 or 0 < p.pdg <= 6)
            self.assertEqual(p.anti > 0, p.pdg == 21 or 0 < -p.pdg <= 6)
            self.assertTrue(p.colour != p.anti or p.colour == 0)
            if p.status != 2:
                opened[p.colour if p.status == 1 else p.anti] += 1
                closed[p.anti if p.status == 1 else p.colour] += 1
        del opened[0], closed[0]
        self.assertEqual(opened, closed)
        self.assertLessEqual(set(opened.values()), {1})
