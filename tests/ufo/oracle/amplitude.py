"""The recursion of Berends and Giele, Nucl. Phys. B 306 (1988) 759, over sets of legs.

All particles and momenta are outgoing. The current of a set of legs stands for the wave
function of one particle. It is a sum of terms, each a colour tensor times a Lorentz tensor,
with open indices for the colours and spins of those legs.

Every fermion is an anticommuting column spinor w: v(p) if it is outgoing, and u(p) if it is
incoming. Its row spinor is w^T C. So a line G of a vertex is w_row^T C G w_column whichever
way fermion number flows, and Dirac and Majorana fermions need no separate rules.
"""

import itertools
import math
from collections import Counter, defaultdict, namedtuple

import numpy as np

from . import tensors
from .tensors import CONJUGATION, GAMMA, ONE, POINT, SIGNATURE, Tensor, dot, slash

Term = namedtuple("Term", "orders colour lorentz")
OWN = 0  # The label of a current's own indices; a vertex has 1, 2, ...
KIND = {1: "none", 2: "s", 3: "mu"}  # of the Lorentz index, by 2s + 1
REQUIRED = "required s-channel"  # counted like a coupling order


def spinors(p, mass):
    """Two columns w with sum w wbar = pslash + mass: any basis serves a sum over spins."""
    values, vectors = np.linalg.eigh((slash(p) + mass * ONE) @ GAMMA[0])
    return (vectors[..., 2:] * np.sqrt(values[:, None, 2:])).transpose(0, 2, 1)


def polarisations(p, mass):
    """Two real vectors without a time component, and the longitudinal one."""
    size = np.linalg.norm(p[:, 1:], axis=1, keepdims=True)
    along = p[:, 1:] / size
    first = np.cross(along, [0.3, 0.5, 0.7])
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    vectors = [np.hstack([0 * size, e]) for e in (first, np.cross(along, first))]
    if mass:
        vectors.append(np.hstack([size, p[:, :1] * along]) / mass)
    return np.stack(vectors, axis=1)


def partitions(legs):
    if not legs:
        yield []
        return
    first, *rest = legs
    for blocks in partitions(rest):
        yield [frozenset([first]), *blocks]
        for block in blocks:
            yield [b | {first} if b == block else b for b in blocks]


def merged(terms):
    """Adds up the terms that have equal orders and proportional colour tensors."""
    found = {}
    for orders, colour, lorentz in terms:
        indices = sorted(colour.indices)
        array = colour.ordered(indices)
        scale = array.flat[np.argmax(abs(array) > 1e-9)]
        if abs(scale) > 1e-9:
            array, lorentz = array / scale, lorentz * scale
            key = frozenset(orders.items()), (array.round(12) + 0.0).tobytes()
            if key in found:
                lorentz = lorentz + found[key].lorentz
            found[key] = Term(orders, Tensor(array, *indices), lorentz)
    return list(found.values())


class Amplitude:
    """The amplitudes of a process at some points, `momenta` [point][leg][4].

    `longitudinal` is a leg that gets p / E as its polarisation, for the Ward identity.
    """

    def __init__(self, process, momenta, correlated=False, longitudinal=None):
        self.process, self.model = process, process.model
        self.correlated, self.longitudinal = correlated, longitudinal
        self.codes, self.momenta = list(process.legs), np.array(momenta).swapaxes(0, 1)
        self.divisor = process.symmetry
        self.currents = {}
        for leg in range(len(self.codes)):
            self.add_leg(leg)

        # Orders only add up, unless a coupling has a negative power.
        self.may_fall = {
            name
            for vertices in self.model.vertices.values()
            for *_, pieces in vertices
            for *_, orders in pieces
            for name in orders
            if orders[name] < 0
        }
        self.bounds = [
            (name, int.__le__, order.expansion_order)
            for name, order in self.model.orders.items()
            if order.expansion_order < 99
            and not any(name == bound[0] for bound in process.bounds)
        ] + process.bounds

        others = frozenset(range(1, len(self.codes)))
        terms = merged(term for _, term in self.join(others, closing=True))
        terms = [t for t in terms if self.is_wanted(t.orders)]
        bounded = process.bounds or process.square_bounds
        self.terms = terms if bounded else self.lowest(terms)

    def add_leg(self, leg):
        incoming = leg < len(self.process.incoming)
        code, p = self.codes[leg], self.momenta[leg].copy()
        particle, mass = self.model.particles[code], self.model.mass(code)
        if particle.spin == 1:
            waves = np.ones((len(p), 1))
        elif particle.spin == 2:
            waves = spinors(p, mass if incoming else -mass)
        elif leg == self.longitudinal:
            waves = (p / p[:, :1])[:, None]
        else:
            waves = polarisations(p, mass)
        indices = [POINT, ("spin", leg), (KIND[particle.spin], OWN)]
        lorentz = Tensor(waves, *indices[: waves.ndim])

        size = abs(particle.color)
        states = np.eye(size)
        if leg == 0 and not self.correlated:
            # Each colour of one leg gives the same square, by Schur's lemma.
            states = states[:1] * math.sqrt(size)
        colour = Tensor(states, ("colour", leg), ("c", OWN)) if size > 1 else Tensor(1)

        if incoming:
            self.divisor *= size * waves.shape[1]
            self.codes[leg], self.momenta[leg] = self.model.anti(code), -p
        term = Term(Counter(), colour, lorentz)
        self.currents[frozenset([leg])] = {self.codes[leg]: [term]}

    def is_wanted(self, orders):
        if self.process.required and not orders[REQUIRED]:
            return False
        return all(compare(orders[name], power) for name, compare, power in self.bounds)

    def is_beyond(self, orders):
        return any(
            orders[name] > power and name not in self.may_fall
            for name, _, power in self.bounds
        )

    def lowest(self, terms):
        known = self.model.orders
        weights = [sum(t.orders[n] * known[n].hierarchy for n in known) for t in terms]
        return [t for t, weight in zip(terms, weights) if weight == min(weights)]

    def momentum(self, legs):
        return self.momenta[list(legs)].sum(axis=0)

    def fermions(self, legs):
        return [i for i in sorted(legs) if self.spin(self.codes[i]) == 2]

    def spin(self, code):
        return self.model.particles[code].spin

    def current(self, legs):
        """Maps each particle that can turn into these legs to its terms."""
        if legs not in self.currents:
            found, resonances = defaultdict(list), self.process.resonances
            if all(legs <= r or r <= legs or not r & legs for r in resonances):
                for code, term in self.join(legs):
                    if resonances.get(legs, code) == code:
                        found[code].append(term)
            self.currents[legs] = {
                code: self.propagate(legs, code, merged(terms))
                for code, terms in found.items()
                if abs(code) not in self.process.forbidden
            }
        return self.currents[legs]

    def join(self, legs, closing=False):
        """Yields (particle, term) for each vertex that joins currents to these legs.

        The vertex's free leg stays open, or with `closing` it takes the first leg.
        """
        for blocks in partitions(sorted(legs)):
            if not 2 <= len(blocks) <= 5:
                continue
            for species in itertools.product(*map(self.current, blocks)):
                joined, parts = zip(*sorted(zip(species, blocks), key=lambda x: x[0]))
                for codes, free, slots, pieces in self.model.vertices.get(joined, ()):
                    if closing and codes[free - 1] != self.codes[0]:
                        continue
                    attached = {free: frozenset([0])} if closing else {}
                    attached |= zip(slots, parts)
                    momenta = {slot: self.momentum(p) for slot, p in zip(slots, parts)}
                    momenta[free] = -self.momentum(legs)
                    for piece in pieces:
                        for term in self.vertex(codes, free, attached, momenta, piece):
                            yield self.model.anti(codes[free - 1]), term

    def vertex(self, codes, free, attached, momenta, piece):
        """One piece of a vertex; `attached` maps its slots to the legs behind them."""
        colour_text, lorentz_text, coupling, own_orders = piece
        currents = (self.current(legs)[codes[s - 1]] for s, legs in attached.items())
        structure = None
        for terms in itertools.product(*currents):
            orders = Counter(own_orders)
            for term in terms:
                orders.update(term.orders)
            in_decay = any(
                all(legs <= r for legs in attached.values())
                for r in self.process.resonances
            )
            if self.is_beyond(orders) and not in_decay:
                continue
            structure = structure or self.structure(lorentz_text, attached, momenta)
            colours = tuple(self.model.particles[code].color for code in codes)
            colour = tensors.colour_tensor(colour_text, colours)
            lorentz = structure * coupling
            for slot, term in zip(attached, terms):
                kind = KIND[self.spin(codes[slot - 1])]
                colour = colour * term.colour.renamed(("c", OWN), ("c", slot))
                lorentz = lorentz * term.lorentz.renamed((kind, OWN), (kind, slot))
            kind = KIND[self.spin(codes[free - 1])]
            colour = colour.renamed(("c", free), ("c", OWN))
            yield Term(orders, colour, lorentz.renamed((kind, free), (kind, OWN)))

    def structure(self, text, attached, momenta):
        """Has C on each row, and the sign that sorts the spinors, an open one first."""
        tensor, order = tensors.lorentz_tensor(text, momenta), []
        for row, column in tensor.lines.items():
            conjugation = Tensor(CONJUGATION, ("s", "new"), ("s", row))
            tensor = (conjugation * tensor).renamed(("s", "new"), ("s", row))
            for slot in (row, column):
                order += self.fermions(attached[slot]) if slot in attached else [-1]
        for legs in attached.values():  # Bosons hold pairs, which commute with all.
            order += [leg for leg in self.fermions(legs) if leg not in order]
        return tensor * tensors.parity(order)

    def propagate(self, legs, code, terms):
        p, mass, spin = self.momentum(legs), self.model.mass(code), self.spin(code)
        stable = abs(code) in map(abs, self.codes)
        width = 0 if stable else self.model.width(code)
        factor = Tensor(1j / (dot(p, p) - mass**2 + 1j * abs(mass) * width), POINT)
        kind = KIND[spin]
        indices = POINT, (kind, "new"), (kind, OWN)
        if spin == 2:  # The open spinor is a row, so the line runs against p.
            factor *= Tensor((mass * ONE - slash(p)) @ -CONJUGATION, *indices)
        elif spin == 3:
            pp = np.einsum("pm,pn->pmn", p, p) * (mass**-2 if mass else 0)
            factor *= Tensor(pp - np.diag(SIGNATURE), *indices)

        if legs in self.process.resonances:
            terms = [term._replace(orders=Counter()) for term in self.lowest(terms)]
        s_channel = min(legs) >= len(self.process.incoming)
        required = Counter([REQUIRED] * (s_channel and code == self.process.required))
        for orders, *_ in terms:
            orders.update(required)
        return [
            t._replace(lorentz=(factor * t.lorentz).renamed((kind, "new"), (kind, OWN)))
            for t in terms
        ]

    def square(self, operator=lambda colour: colour):
        """<M| operator |M> at each point, with the average and the symmetry factor."""
        if not self.terms:
            raise ValueError("the process has no diagram")
        colour_indices = self.terms[0].colour.indices
        spin_indices = [POINT, *(("spin", leg) for leg in range(len(self.codes)))]
        bra = np.array([t.colour.ordered(colour_indices).ravel() for t in self.terms])
        ket = [operator(t.colour).ordered(colour_indices).ravel() for t in self.terms]
        wanted = [
            [
                all(
                    compare(a.orders[name] + b.orders[name], power)
                    for name, compare, power in self.process.square_bounds
                )
                for b in self.terms
            ]
            for a in self.terms
        ]
        matrix = bra.conj() @ np.transpose(ket) * wanted
        spins = np.array([t.lorentz.ordered(spin_indices) for t in self.terms])
        spins = spins.reshape(*spins.shape[:2], -1)
        total = np.einsum("aph,ab,bph->p", spins.conj(), matrix, spins, optimize=True)
        return total.real / self.divisor

    def correlations(self):
        """<T_i.T_j> for the coloured legs i < j, with i changing slowest."""
        assert self.correlated
        colours = [self.model.particles[code].color for code in self.codes]

        def charge(leg, tensor):
            old, new = ("colour", leg), ("c", "new")
            matrix = Tensor(tensors.CHARGE[colours[leg]], ("c", "gluon"), new, old)
            return (matrix * tensor).renamed(new, old)

        coloured = [leg for leg, colour in enumerate(colours) if colour != 1]
        return [
            self.square(lambda tensor, i=i, j=j: charge(i, charge(j, tensor)))
            for i, j in itertools.combinations(coloured, 2)
        ]
