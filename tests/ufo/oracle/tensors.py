"""Arrays with named indices, and the symbols of UFO structures as such arrays."""

import functools
import itertools

import numpy as np

POINT = ("point", 0)
SIGNATURE = np.array([1.0, -1.0, -1.0, -1.0])


def parity(sequence):
    return (-1) ** sum(a > b for a, b in itertools.combinations(sequence, 2))


class Tensor:
    """An index is (kind, label). A product sums over the shared ones, except POINT.

    All Lorentz indices, of the kind "mu", are upper ones, so their sum has the metric.
    `lines` maps the row index of each product of Dirac matrices to its column index.
    """

    def __init__(self, array, *indices, lines=None):
        self.array, self.indices, self.lines = np.asarray(array), indices, lines or {}
        assert self.array.ndim == len(set(indices)), indices

    def ordered(self, indices):
        return self.array.transpose([self.indices.index(i) for i in indices])

    def renamed(self, old, new):
        return Tensor(self.array, *(new if i == old else i for i in self.indices))

    def __mul__(self, other):
        if not isinstance(other, Tensor):
            return Tensor(self.array * other, *self.indices, lines=self.lines)
        names = list(dict.fromkeys(self.indices + other.indices))
        summed = set(self.indices) & set(other.indices) - {POINT}
        kept = [i for i in names if i not in summed]
        lowered = self.array
        for axis, index in enumerate(reversed(self.indices)):
            if index in summed and index[0] == "mu":
                lowered = lowered * SIGNATURE.reshape(4, *[1] * axis)
        left, right, out = (
            [names.index(i) for i in indices]
            for indices in (self.indices, other.indices, kept)
        )
        large = lowered.size * other.array.size > 200_000
        array = np.einsum(lowered, left, other.array, right, out, optimize=large)
        lines = self.lines | other.lines
        for row in list(lines):
            while lines.get(row) in lines:
                lines[row] = lines.pop(lines[row])
        return Tensor(array, *kept, lines=lines)

    def __add__(self, other):
        if not isinstance(other, Tensor):
            other = Tensor(other)
        if POINT in other.indices and POINT not in self.indices:
            return other + self
        if POINT in self.indices and POINT not in other.indices:
            other = other * Tensor([1], POINT)
        assert self.lines == other.lines
        array = self.array + other.ordered(self.indices)
        return Tensor(array, *self.indices, lines=self.lines)

    __rmul__, __radd__ = __mul__, __add__

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __truediv__(self, number):
        return self * (1 / number)

    def __pow__(self, exponent):
        assert exponent == 2
        return self * self


# The chiral basis, with the left-handed half first.
PAULI = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])
ONE = np.eye(4)
GAMMA = np.array(
    [np.kron(PAULI[0], np.eye(2)), *(np.kron(1j * PAULI[1], s) for s in PAULI)]
)
GAMMA5 = 1j * GAMMA[0] @ GAMMA[1] @ GAMMA[2] @ GAMMA[3]
CONJUGATION = 1j * GAMMA[2] @ GAMMA[0]  # C gamma^T C^-1 = -gamma, and C^-1 = C^T = -C

# MadGraph's Sigma is (i/4) [gamma^mu, gamma^nu], half of the usual sigma^munu.
SIGMA = np.array([[0.25j * (a @ b - b @ a) for b in GAMMA] for a in GAMMA])

EPSILON = np.zeros((4, 4, 4, 4))
for permutation in itertools.permutations(range(4)):
    EPSILON[permutation] = -parity(permutation)

GELL_MANN = np.zeros((8, 3, 3), complex)
GELL_MANN[0:3, :2, :2] = PAULI
GELL_MANN[3:5, ::2, ::2] = PAULI[:2]
GELL_MANN[5:7, 1:, 1:] = PAULI[:2]
GELL_MANN[7] = np.diag([1, 1, -2]) / np.sqrt(3)
T = GELL_MANN / 2
TRACE = np.einsum("aij,bjk,cki->abc", T, T, T)  # (d^abc + i f^abc) / 4
D, F = 4 * TRACE.real, 4 * TRACE.imag

# The colour charge of an outgoing leg, by its representation
CHARGE = {3: T, -3: -T.conj(), 8: -1j * F}


def slash(p):
    return np.einsum("pm,mij->pij", p * SIGNATURE, GAMMA)


def dot(p, q):
    return (p * q) @ SIGNATURE


def symbol(array, kind):
    return lambda *labels: Tensor(array, *((kind, label) for label in labels))


def dirac_symbol(array):
    def make(*labels):
        *vectors, row, column = labels
        indices = [("mu", label) for label in vectors] + [("s", row), ("s", column)]
        return Tensor(array, *indices, lines={row: column})

    return make


LORENTZ_SYMBOLS = {
    "Metric": symbol(np.diag(SIGNATURE), "mu"),
    "Epsilon": symbol(EPSILON, "mu"),
    "Identity": dirac_symbol(ONE),
    "Gamma": dirac_symbol(GAMMA),
    "Gamma5": dirac_symbol(GAMMA5),
    "Sigma": dirac_symbol(SIGMA),
    "ProjM": dirac_symbol((ONE - GAMMA5) / 2),
    "ProjP": dirac_symbol((ONE + GAMMA5) / 2),
}


@functools.cache
def compiled(text):
    return compile(text, text, "eval")


def lorentz_tensor(text, momenta):
    """`momenta` maps each leg of the vertex to its outgoing momentum, [point][4]."""
    symbols = {"P": lambda mu, leg: Tensor(momenta[leg], POINT, ("mu", mu))}
    return Tensor(1) * eval(compiled(text), LORENTZ_SYMBOLS | symbols)


@functools.cache
def colour_tensor(text, colours):
    symbols = {"T": symbol(T, "c"), "f": symbol(F, "c"), "d": symbol(D, "c")}
    symbols["Identity"] = lambda i, j: symbol(np.eye(abs(colours[i - 1])), "c")(i, j)
    return Tensor(1) * eval(text, symbols)
