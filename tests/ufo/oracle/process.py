"""Reads a process string, and draws momenta for it."""

import math
import operator
import re
from collections import Counter

import numpy as np

ORDER = re.compile(r"(\w+)(\^2)?(<=|==|=|>(?=\d))(\d+)")
COMPARE = {"<=": operator.le, "=": operator.le, "==": operator.eq, ">": operator.gt}


def permutations(codes):
    return math.prod(map(math.factorial, Counter(codes).values()))


class Process:
    """`a b > [s >] c d [/ x y] [ORDER<=N ORDER^2==N ...] [, c > e f]...`

    Each decay must name a particle that is made once, and takes its lowest order.
    """

    def __init__(self, model, text):
        production, *decays = text.split(",")
        self.bounds, self.square_bounds = [], []
        for name, square, sign, power in ORDER.findall(production):
            bounds = self.square_bounds if square else self.bounds
            bounds.append((name, COMPARE[sign], int(power)))
        steps, _, forbidden = ORDER.sub("", production).partition("/")

        def read(names):
            return [model.code(name) for name in names.split()]

        self.model, self.forbidden = model, set(map(abs, read(forbidden)))
        self.incoming, *required, made = map(read, steps.split(">"))
        (self.required,) = required[0] if required else [None]
        products = {read(a)[0]: read(b) for a, b in (d.split(">") for d in decays)}

        self.legs, self.resonances = list(self.incoming), {}
        self.symmetry = math.prod(map(permutations, [made, *products.values()]))
        for code in made:
            first = len(self.legs)
            self.legs += products.get(code, [code])
            if code in products:
                self.resonances[frozenset(range(first, len(self.legs)))] = code

    def draw(self, rng, energy):
        """Momenta [leg][4] in a moving frame, from a series of decays into two."""
        masses = [abs(self.model.mass(code)) for code in self.legs]
        first, rest = masses[: len(self.incoming)], masses[len(self.incoming) :]
        mass = first[0] if len(first) == 1 else rest[0] if len(rest) == 1 else energy
        motion = rng.normal(size=3) * mass / 3
        total = np.array([math.hypot(mass, *motion), *motion])
        momenta = [total] if len(first) == 1 else split(rng, total, mass, *first)
        while len(rest) > 1:
            leg = rest.pop(0)
            share = rng.uniform(0.6, 0.85) if len(rest) > 1 else 0
            remainder = sum(rest) + share * (mass - leg - sum(rest))
            momentum, total = split(rng, total, mass, leg, remainder)
            momenta.append(momentum)
            mass = remainder
        return np.array([*momenta, total])


def split(rng, total, mass, first, second):
    energy = (mass**2 + first**2 - second**2) / (2 * mass)
    direction = rng.normal(size=3)
    k = direction / np.linalg.norm(direction) * math.sqrt(energy**2 - first**2)
    boosted = (total[0] * energy + total[1:] @ k) / mass
    p = np.array([boosted, *(k + total[1:] * (energy + boosted) / (total[0] + mass))])
    return [p, total - p]
