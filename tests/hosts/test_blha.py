"""The BLHA2 library, called as Herwig calls a provider."""

from __future__ import annotations

import ctypes
import math
import shutil
from ctypes import byref, c_double, c_int
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from support import SOURCE, installed

CORRELATED = SOURCE / "tests" / "reference" / "correlated"
METRIC = np.array([1, -1, -1, -1])
ORDER = """\
# An order
InterfaceVersion  BLHA2
Model             SM
CorrectionType    QCD
AlphasPower 3
AlphaPower 0
AmplitudeType Tree
21 21 -> 6 -6 21
amplitudetype cctree  # in any case
21 21 -> 6 -6 21
AmplitudeType scTree
21 21 -> 6 -6 21
"""
Array = NDArray[np.float64]


class Provider:
    """A copy of the library, since the accord's state is global."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        ctypes.CDLL(str(installed("libdir") / "libbgme.so.1"))
        self.library = ctypes.CDLL(str(shutil.copy(installed("blha_library"), folder)))

    def sign(self, order: str) -> tuple[int, str]:
        paths = [self.folder / name for name in ("order.lh", "contract.lh")]
        paths[0].write_bytes(order.encode())
        status = c_int(-1)
        self.library.OLP_Order(*map(bytes, paths), byref(status))
        return status.value, paths[1].read_text()

    def start(self, name: str = "contract.lh") -> int:
        status = c_int(-1)
        self.library.OLP_Start(bytes(self.folder / name), byref(status))
        return status.value

    def set(self, name: str, value: complex) -> int:
        status, parts = c_int(-1), [c_double(value.real), c_double(value.imag)]
        self.library.OLP_SetParameter(name.encode(), *map(byref, parts), byref(status))
        return status.value

    def evaluate(self, label: int, momenta: Array, count: int = 1) -> Array:
        given = np.zeros((len(momenta), 5))
        given[:, :4] = momenta
        results, accuracy = np.full(count + 1, 7.0), c_double()
        self.library.OLP_EvalSubProcess2(
            byref(c_int(label)),
            given.ctypes,
            byref(c_double(91)),
            results.ctypes,
            byref(accuracy),
        )
        assert results[-1] == 7
        assert accuracy.value == (math.inf if np.isnan(results[0]) else 0)
        return results[:-1]

    def polarisation(self, p: Array, q: Array) -> NDArray[np.complex128]:
        eps = np.zeros(4, complex)
        self.library.OLP_Polvec(p.copy().ctypes, q.copy().ctypes, eps.ctypes)
        return eps


@pytest.fixture
def provider(tmp_path: Path) -> Provider:
    made = Provider(tmp_path)
    assert made.sign(ORDER)[0] == made.start() == 1
    return made


ROWS = np.loadtxt(CORRELATED / "gg_ttxg.txt")
MOMENTA = ROWS[:, :20].reshape(-1, 5, 4)


def test_trees_and_colour_correlations(provider: Provider) -> None:
    places = [i + j * (j - 1) // 2 for i in range(5) for j in range(i + 1, 5)]
    for momenta, row in zip(MOMENTA, ROWS):
        assert provider.evaluate(1, momenta) == pytest.approx(row[20], rel=1e-10)
        got = provider.evaluate(2, momenta, 10)[places]
        assert got == pytest.approx(row[21:], abs=1e-9 * row[20])


def test_spin_correlations_with_herwigs_formula(provider: Provider) -> None:
    for row in np.loadtxt(CORRELATED / "gg_ttxg_spin.txt"):
        momenta, i = MOMENTA[int(row[0]) - 1], int(row[1]) - 1
        pairs = provider.evaluate(2, momenta, 10)
        spins = provider.evaluate(3, momenta, 50).view(complex)
        k = 0.6 * row[2:6] + 0.8 * row[6:10] + 0.01 * momenta[i]
        others = [j for j in range(5) if j != i]
        for j, (s11, s22, s12, _) in zip(others, row[14:].reshape(4, 4)):
            eps = provider.polarisation(momenta[i], momenta[j])
            assert abs(eps @ (METRIC * momenta[j])) < 1e-9 * momenta[j][0]
            f = (eps.conj() if i < 2 else eps) @ (METRIC * k)
            got = pairs[min(i, j) + max(i, j) * (max(i, j) - 1) // 2] * abs(f) ** 2
            got += 2 * (spins[i + 5 * j] * f**2).real
            want = 0.36 * s11 + 0.64 * s22 + 0.96 * s12
            assert got == pytest.approx(want, abs=1e-9 * (row[10] + row[11]))


def test_parameters(provider: Provider) -> None:
    assert provider.set("alphas", 0.236) == 1
    assert provider.evaluate(1, MOMENTA[0]) == pytest.approx(8 * ROWS[0, 20])
    assert provider.set("mass(6)", 170) == 1
    assert np.isnan(provider.evaluate(2, MOMENTA[0], 10)).all()
    provider.library.OLP_PrintParameter(bytes(provider.folder / "card"))
    assert "1.7" in (provider.folder / "card").read_text()
    assert provider.set("mass(6)", 173) == provider.set("VV12", 0.2 + 0.1j) == 1
    assert provider.evaluate(1, MOMENTA[0]) == pytest.approx(8 * ROWS[0, 20])
    assert provider.set("sw2", 0.2) == provider.set("mass(32)", 1) == 2
    assert provider.set("mass(21)", 1) == provider.set("width(6)", -1) == 0
    assert np.isnan(provider.evaluate(4, MOMENTA[0]))


def test_a_contract_answers_each_line(provider: Provider) -> None:
    more = "AmplitudeType Loop\n21 21 -> 6 -6 21\nAmplitudeType Tree\n21 21 -> 6 6 21\n"
    status, contract = provider.sign(ORDER + more + "Model MSSM\nColour 4\n")
    answers = [line.partition(" | ")[2] for line in contract.splitlines()]
    assert answers[:12] == ["", *["OK"] * 6, "1 1", "OK", "1 2", "OK", "1 3"]
    causes = ["has Tree", "no loops", "OK", "conserve", "Unsupported", "Unknown"]
    assert len(answers) == 18
    assert all(cause in answer for cause, answer in zip(causes, answers[12:]))
    assert status == provider.start() == provider.start("missing") == 0


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_an_order_may_be_started_as_it_is(provider: Provider, ending: str) -> None:
    answer = provider.folder / "the answer"
    extras = f"extra answerfile {answer}\nExtra ColAvgInitial no\nExtra Other 1\n"
    order = "\ufeff" + (extras + ORDER.rstrip()).replace("\n", ending)
    (provider.folder / "order.lh").write_bytes(order.encode())
    assert provider.start("order.lh") == 1
    assert "21 21 -> 6 -6 21 | 1 3" in answer.read_text()
    assert provider.evaluate(1, MOMENTA[0]) == pytest.approx(64 * ROWS[0, 20])


def test_a_contracts_own_labels_hold(provider: Provider) -> None:
    contract = provider.folder / "contract.lh"
    contract.write_text(contract.read_text().replace("| 1 1", "| 1 17"))
    assert provider.start() == 1
    assert provider.evaluate(17, MOMENTA[0]) == pytest.approx(ROWS[0, 20])
