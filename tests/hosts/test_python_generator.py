"""The Python binding's generator, RAMBO and LHE files."""

from __future__ import annotations

import gzip
import math
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bgme

MUON_PAIRS_PB = 4 * math.pi / (3 * 132.507**2 * 50**2) * 0.3893793721e9
FILE = """<LesHouchesEvents version="3.0">
<header> 1 < 2 & so this is no XML
<event>
</header>
<init>
11 -11 50 50 0 0 0 0 -4 1
1 0 1 7
</init>
<event npLO=" -1 ">
# a comment
5 7 2.5D0 91 0.0078 0.12
11 -1 0 0 0 0 0 0 50 50 0 0 -1
-11 -1 0 0 0 0 0 0 -50 50 0 0 1
23 2 1 2 0 0 0 0 0 100 100 0 9
2 1 3 3 501 0 30 0 40 50 0 0 9
-2 1 3 3 0 501 -30 0 -40 50 0 0 9
</event>
<event>
3 8 -1 91 0.0078 0.13
11 -1 0 0 0 0 0 0 50 50 0 0 -1
-11 -1 0 0 0 0 0 0 -50 50 0 0 1
23 1 1 2 0 0 0 0 0 100 100 0 0
<rwgt><wgt id='a b'> 3 </wgt><wgt id="2">4e0</wgt></rwgt></event>
</LesHouchesEvents>
"""


def muon_pairs(**keywords: Any) -> bgme.Generator:
    options = {"model": "qed"}
    return bgme.Generator("e+ e- > mu+ mu-", options=options, sqrt_s=50, **keywords)


def test_cross_section_with_progress(capsys: pytest.CaptureFixture[str]) -> None:
    results = muon_pairs().integrate(progress=True)
    assert abs(results["cross_section_pb"] - MUON_PAIRS_PB) < 4 * results["error_pb"]
    assert f"{results['cross_section_pb']:.6g} +- " in capsys.readouterr().err
    stopped = muon_pairs().integrate(lambda results: results["points"] > 0)
    assert stopped["stopped"] and stopped["points"] < results["points"]
    assert len(muon_pairs().generate(10, lambda _: True)) == 0


def test_events_files_and_states(tmp_path: Path) -> None:
    trained = muon_pairs()
    trained.integrate()
    trained.save(tmp_path / "state")
    first, second = muon_pairs(seed=5), muon_pairs(seed=5)
    first.load(tmp_path / "state")
    second.load(tmp_path / "state")
    events = first.generate(50)
    assert second.write(tmp_path / "events.lhe.gz", 50)["events"] == len(events) == 50
    assert (
        gzip.decompress((tmp_path / "events.lhe.gz").read_bytes()).count(b"</event>")
        == 50
    )
    assert_array_equal(
        bgme.read_lhe(tmp_path / "events.lhe.gz").momenta, events.momenta
    )
    assert events.weight.mean() == pytest.approx(MUON_PAIRS_PB, rel=0.05)
    process = first.process
    del first
    assert (process.evaluate(events.momenta, helicities=events.helicities) > 0).all()
    with pytest.raises(ValueError, match="cannot make -1 events"):
        second.generate(-1)


def test_own_cut_and_scales() -> None:
    generator = muon_pairs(
        block=256,
        cut=lambda pdg, p: p[pdg == 13][0, 3] > 0,
        scales=lambda pdg, p: (7, p[0, 0]),
    )
    events = generator.generate(20)
    assert (events.momenta[events.pdg == 13][:, 3] > 0).all()
    assert_allclose(events.scale, 25)
    pb = generator.results()["cross_section_pb"]
    assert pb == pytest.approx(MUON_PAIRS_PB / 2, rel=0.04)


def test_a_failing_cut_is_raised_and_spoils_the_generator() -> None:
    generator = muon_pairs(cut=lambda pdg, p: p[9])
    with pytest.raises(IndexError):
        generator.integrate()
    with pytest.raises(RuntimeError, match="`cut` has failed"):
        generator.integrate()


def test_ctrl_c_keeps_the_old_file_and_the_generator(tmp_path: Path) -> None:
    def interrupt(results: dict[str, float]) -> None:
        if results["events"]:
            signal.raise_signal(signal.SIGINT)

    generator, file = muon_pairs(), tmp_path / "events.lhe"
    file.write_text("old")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        generator.write(file, 10**5, interrupt)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "old"
    assert len(generator.generate(3)) == 3


def test_two_ranks_give_the_events_of_one() -> None:
    barrier, parts = threading.Barrier(2, timeout=60), [b"", b""]

    def run(rank: int) -> bgme.Events:
        def allgather(mine: bytes) -> list[bytes]:
            barrier.wait()
            parts[rank] = mine
            barrier.wait()
            return list(parts)

        comm = SimpleNamespace(rank=rank, size=2, allgather=allgather)
        return muon_pairs(comm=comm).generate(20)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(run, range(2))
    assert_array_equal(first.momenta, muon_pairs().generate(20).momenta)
    assert len(second) == 0


def test_errors_of_the_library() -> None:
    with pytest.raises(bgme.Error, match="pt_mim"):
        muon_pairs(pt_mim=3)
    with pytest.raises(bgme.Error, match="LHAPDF|no_such_set"):
        bgme.Pdf("no_such_set")


def test_rambo() -> None:
    momenta, weights = bgme.rambo([0, 0, 0], 100, 4, seed=2)
    assert_allclose(momenta.sum(axis=1), [[100, 0, 0, 0]] * 4, atol=1e-11)
    assert_allclose(weights, 100**2 / (256 * math.pi**3))
    assert len(np.unique(momenta[:, 0, 0])) == 4
    for name, sqrt_s in ("g t > h t", 600), ("t > b w+", 173):
        process = bgme.Process(name)
        assert (process.evaluate(bgme.rambo(process, sqrt_s, 3)[0]) > 0).all()
    with pytest.raises(bgme.Error, match="less than sqrt_s"):
        bgme.rambo([60, 60], 100, 1)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_reading(tmp_path: Path, line_end: str) -> None:
    (tmp_path / "a").write_bytes(FILE.replace("\n", line_end).encode())
    events = bgme.read_lhe(tmp_path / "a")
    assert events.pdg.tolist() == [[11, -11, 2, -2], [11, -11, 23, 0]]
    assert events.momenta[:, 2].tolist() == [[50, 30, 0, 40], [100, 0, 0, 0]]
    assert events.colour_tags[0, 2:].tolist() == [[501, 0], [0, 501]]
    assert events.helicities[0].tolist() == [-1, 1, 9, 9]
    assert (events.weight.tolist(), events.alpha_s.tolist()) == (
        [2.5, -1],
        [0.12, 0.13],
    )
    assert events.process_id.tolist() == [7, 8] and events.header.endswith("</init>\n")
    assert list(events.weights) == ["a b", "2"]
    assert_array_equal(events.weights["2"], [np.nan, 4])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 3", "no LHE file"),
        (FILE[:-60], "after 1 events: the file is cut off"),
        (FILE + FILE, "another file begins"),
        (FILE.replace("5 7 2.5", "6 7 2.5"), "its 6 particles"),
        (FILE.replace("100 100 0 0", "100"), "expected 13 numbers"),
    ],
)
def test_damaged_files(tmp_path: Path, text: str, message: str) -> None:
    (tmp_path / "a").write_text(text)
    with pytest.raises(ValueError, match=message):
        bgme.read_lhe(tmp_path / "a")
