"""The UMAMI adapter: in MadSpace, and called directly for what MadSpace 0.2 does not reach."""

from __future__ import annotations

import ctypes
import shutil
from collections.abc import Iterator
from ctypes import byref, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import madspace as ms
import numpy as np
import pytest
from events import top_pairs
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from support import EXAMPLES, installed, top_pair_me2

import bgme

CARD = EXAMPLES / "umami" / "card.txt"
COS_THETA = np.linspace(-0.95, 0.95, 3001)
MOMENTA = top_pairs(COS_THETA)
BY_FLAVOUR = np.array(
    [[top_pair_me2(name, c) for c in COS_THETA] for name in ("q q~", "g g")]
)


@pytest.fixture
def adapter(tmp_path: Path) -> str:
    """A copy for each test, because a loaded file is tied to one number of legs."""
    bgme.version()  # Loads libbgme, which the copy can no longer find beside itself.
    return str(shutil.copy(installed("umami_adapter"), tmp_path))


def in_madspace(
    adapter: str, card: Path, *choices: str, **inputs: NDArray[Any]
) -> NDArray[np.float64]:
    context = ms.Context(3)
    api = context.load_matrix_element(adapter, str(card))
    keys = [getattr(ms.MatrixElement, f"{name}_in") for name in inputs]
    outputs = [
        getattr(ms.MatrixElement, f"{name}_out")
        for name in ("matrix_element", *choices)
    ]
    function = ms.MatrixElement(
        api.index(), api.particle_count(), keys, outputs, 0
    ).function()
    return np.array(ms.FunctionRuntime(function, context)(*inputs.values()))


def test_first_flavour_is_the_default(adapter: str) -> None:
    assert_allclose(
        in_madspace(adapter, CARD, momenta=MOMENTA), BY_FLAVOUR[0], rtol=1e-12
    )


def test_mixed_flavours_with_their_own_alpha_s(adapter: str) -> None:
    random = np.random.default_rng(7)
    flavour = random.integers(2, size=len(MOMENTA), dtype=np.int32)
    alpha_s = random.uniform(0.1, 0.2, len(MOMENTA))
    me2 = in_madspace(adapter, CARD, momenta=MOMENTA, alpha_s=alpha_s, flavor=flavour)
    assert_allclose(
        me2, np.choose(flavour, BY_FLAVOUR) * (alpha_s / 0.118) ** 2, rtol=1e-12
    )


def test_chosen_helicities_and_colours(adapter: str) -> None:
    generator = np.random.default_rng(5)
    flavour = generator.integers(2, size=len(MOMENTA), dtype=np.int32)
    random = generator.random((2, len(MOMENTA)))
    me2, helicity, colour = in_madspace(
        adapter,
        CARD,
        "helicity_index",
        "color_index",
        momenta=MOMENTA,
        flavor=flavour,
        random_helicity=random[0],
        random_color=random[1],
    )
    assert_allclose(me2, np.choose(flavour, BY_FLAVOUR), rtol=1e-12)
    for i, name in enumerate(["u u~ > t t~", "g g > t t~"]):
        process, own = bgme.Process(name, "MT=172.5"), flavour == i
        choice = process.choose(MOMENTA[own], random=random.T[own])
        assert_array_equal(
            [process.helicities(int(h)) for h in helicity[own]], choice.helicities
        )
        assert_array_equal(
            [process.flow(int(c)) for c in colour[own]], choice.colour_tags
        )


@pytest.mark.parametrize("strategy", ["helicity=sampled", "colour=cd"])
def test_sampling_follows_the_random_input(
    adapter: str, tmp_path: Path, strategy: str
) -> None:
    card = tmp_path / "card"
    card.write_text(f"options MT=172.5 {strategy}\nprocess g g > t t~\n")
    random = np.random.default_rng(5).random(len(MOMENTA))
    me2 = in_madspace(adapter, card, momenta=MOMENTA, random_helicity=random)
    ratios = me2 / BY_FLAVOUR[1]
    assert abs(ratios.mean() - 1) < 4 * ratios.std() / np.sqrt(len(ratios)) < 0.3
    backwards = in_madspace(
        adapter, card, momenta=MOMENTA[::-1].copy(), random_helicity=random[::-1].copy()
    )
    assert_array_equal(backwards, me2[::-1])


def test_five_legs_from_madspace_phase_space(adapter: str, tmp_path: Path) -> None:
    (tmp_path / "card").write_text(
        "\ufeff# Gluons\roptions aS=0.118 # at MZ\r\nprocess g g > g g g", "utf-8"
    )
    mapping = ms.PhaseSpaceMapping([0.0] * 5, 1000.0, leptonic=True)
    random = np.random.default_rng(3).random((500, mapping.random_dim()))
    momenta = mapping.map_forward([random]).momenta
    me2 = in_madspace(adapter, tmp_path / "card", momenta=momenta)
    assert_allclose(me2, bgme.Process("g g > g g g").evaluate(momenta), rtol=1e-12)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "cannot open the card"),
        ("# empty\n", "names no process"),
        ("p\0r\0o\0", "UTF-16"),
        pytest.param("#" * 2**20 + "\n", "limit of 1 MiB", id="large"),
        ("\r\n\rtitle\r", "card:3: a line must start with"),
        ("BLOCK MASS\n", "card:1: a line must start with"),
        ("\nprocess g g > squark g\n", "card:2: "),
        ("process g g > g g\noptions aS=0.1\n", "card:2: options must come before"),
        (
            "process g g > g g\nprocess g g > g g g\n",
            "card:2: the processes of one card",
        ),
        ("process u u~ > t t~\nprocess b b~ > t t~\n", "the same masses"),
    ],
)
def test_bad_cards_are_explained(
    adapter: str,
    tmp_path: Path,
    capfd: pytest.CaptureFixture[str],
    text: str | None,
    message: str,
) -> None:
    if text is not None:
        (tmp_path / "card").write_text(text)
    handle = c_void_p(1)
    assert (
        ctypes.CDLL(adapter).umami_initialize(byref(handle), bytes(tmp_path / "card"))
        == 1
    )
    assert handle.value is None
    assert message in capfd.readouterr().err


class Umami:
    """A handle on the example's card, with the interface's numbers written out."""

    def __init__(self, adapter: str) -> None:
        self.library, self.handle = ctypes.CDLL(adapter), c_void_p()
        assert self.library.umami_initialize(byref(self.handle), bytes(CARD)) == 0

    def call(
        self, inputs: dict[int, NDArray[Any]], outputs: dict[int, NDArray[Any]]
    ) -> int:
        """Evaluate the events 10 to 1009."""
        arguments: list[Any] = [
            self.handle,
            c_size_t(1000),
            c_size_t(len(MOMENTA)),
            c_size_t(10),
        ]
        for arrays in (inputs, outputs):
            count, addresses = (
                len(arrays),
                [array.ctypes.data for array in arrays.values()],
            )
            arguments += (
                c_size_t(count),
                (c_int * count)(*arrays),
                (c_void_p * count)(*addresses),
            )
        return int(self.library.umami_matrix_element(*arguments))

    def set(self, name: bytes, value: complex) -> int:
        setter = self.library.umami_set_parameter
        return int(
            setter(self.handle, name, c_double(value.real), c_double(value.imag))
        )


@pytest.fixture
def umami(adapter: str) -> Iterator[Umami]:
    opened = Umami(adapter)
    yield opened
    assert opened.library.umami_free(opened.handle) == 0


@pytest.mark.parametrize("with_flavours", [False, True])
def test_only_the_slice_is_written_and_a_bad_event_is_nan(
    umami: Umami, with_flavours: bool
) -> None:
    momenta, me2 = MOMENTA.T.copy(), np.full(len(MOMENTA), -1.0)
    momenta[0, 0, 20] = np.inf
    flavour = np.arange(len(MOMENTA), dtype=np.int32) % 2 * np.int32(with_flavours)
    expected = me2.copy()
    expected[10:1010] = np.choose(flavour, BY_FLAVOUR)[10:1010]
    expected[20] = np.nan
    assert (
        umami.call(
            {0: momenta, 2: flavour} if with_flavours else {0: momenta}, {0: me2}
        )
        == 0
    )
    assert_allclose(me2, expected, rtol=1e-12)


def test_indices_stay_within_the_counts_even_for_a_bad_event(umami: Umami) -> None:
    helicities, colours = c_int(), c_int()
    assert umami.library.umami_get_meta(3, byref(helicities)) == 0
    assert umami.library.umami_get_meta(4, byref(colours)) == 0
    assert (helicities.value, colours.value) == (16, 2)
    momenta, flavour = MOMENTA.T.copy(), np.ones(len(MOMENTA), np.int32)
    momenta[0, 0, 20] = np.inf
    colour, helicity = np.full((2, len(MOMENTA)), -1, np.int32)
    assert umami.call({0: momenta, 2: flavour}, {2: colour, 3: helicity}) == 0
    assert set(colour[10:1010]) == {0, 1} and {0, 15} <= set(helicity[10:1010]) <= set(
        range(16)
    )
    assert {*colour[:10], *colour[1010:], *helicity[:10], *helicity[1010:]} == {-1}


def test_refused_calls(umami: Umami) -> None:
    momenta, me2 = MOMENTA.T.copy(), np.zeros(len(MOMENTA))
    assert (
        umami.call({0: momenta, 2: np.full(len(MOMENTA), 2, np.int32)}, {0: me2}) == 1
    )
    assert umami.call({0: momenta, 19: me2}, {0: me2}) == 3
    assert umami.call({0: momenta}, {0: me2, 1: me2}) == 4
    assert umami.call({}, {0: me2}) == 7


def test_parameters_reach_every_flavour_and_the_masses(umami: Umami) -> None:
    assert (
        umami.set(b"bwcutoff", 15),
        umami.set(b"Mstop", 1),
        umami.set(b"MT", -1),
    ) == (0, 8, 1)
    assert umami.set(b"aS", 0.236 + 5j) == 0  # The imaginary part is ignored.
    me2, flavour = np.zeros(len(MOMENTA)), np.ones(len(MOMENTA), np.int32)
    assert umami.call({0: MOMENTA.T.copy(), 2: flavour}, {0: me2}) == 0
    assert_allclose(me2[10:1010], 4 * BY_FLAVOUR[1, 10:1010], rtol=1e-12)
    masses = (c_double * 4)()
    assert umami.set(b"MT", 180) == umami.library.umami_get_meta(5, masses) == 0
    assert list(masses) == [0, 0, 180, 180]


def test_a_file_serves_one_number_of_legs_at_a_time(
    adapter: str, tmp_path: Path
) -> None:
    (tmp_path / "card").write_text("process g g > g g g\n")
    first, second, legs = Umami(adapter), c_void_p(), c_int()
    library = first.library
    assert library.umami_initialize(byref(second), bytes(tmp_path / "card")) == 1
    assert (library.umami_get_meta(1, byref(legs)), legs.value) == (0, 4)
    library.umami_free(first.handle)
    assert library.umami_get_meta(1, byref(legs)) == 5
    assert library.umami_initialize(byref(second), bytes(tmp_path / "card")) == 0
    assert (library.umami_get_meta(1, byref(legs)), legs.value) == (0, 5)
    library.umami_free(second)
