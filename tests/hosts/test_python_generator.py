"""The Python binding's generator, RAMBO and LHE files."""

from __future__ import annotations

import copy
import gzip
import math
import os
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
    with pytest.raises(ValueError, match="n_events must be from 0"):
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


def test_the_exception_of_any_signal_handler_is_raised() -> None:
    def time_out(*_: object) -> None:
        raise TimeoutError

    generator = muon_pairs()
    before = signal.signal(signal.SIGVTALRM, time_out)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    with pytest.raises(TimeoutError):
        generator.write(os.devnull, 10**6)
    assert signal.signal(signal.SIGVTALRM, before) is time_out


def test_a_running_generator_refuses_other_calls() -> None:
    generator = muon_pairs()
    with pytest.raises(RuntimeError, match="only results"):
        generator.integrate(lambda _: generator.generate(1))
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(RuntimeError, match="another thread"):
            generator.integrate(lambda _: pool.submit(generator.integrate).result())
        assert len(pool.submit(generator.generate, 3).result()) == 3


def test_only_true_stops_a_run() -> None:
    assert len(muon_pairs().generate(3, lambda _: 80)) == 3
    assert muon_pairs().integrate(lambda _: np.True_)["stopped"]


def test_a_copy_of_its_process_has_the_same_options() -> None:
    process = muon_pairs(seed=9).process
    assert copy.copy(process).options() == process.options()
    assert copy.copy(process.subprocesses()[0]).options()["seed"] == "9"


def test_ordinary_mistakes(tmp_path: Path) -> None:
    with pytest.raises(bgme.Error, match="go into `options`"):
        muon_pairs(MT=170)
    with pytest.raises(TypeError, match="`cut` must return"):
        muon_pairs(cut=lambda pdg, p: None).integrate()
    with pytest.raises(TypeError, match="`scales` must return"):
        muon_pairs(scales=lambda pdg, p: 91).integrate()
    with pytest.raises(FileNotFoundError, match="a.lhe"):
        muon_pairs().write(tmp_path / "none" / "a.lhe", 1)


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
    process = bgme.Process("g t > h t")
    given: Any = np.int32(10**5), 1e1
    assert_array_equal(bgme.rambo(process, *given)[0], bgme.rambo(process, 1e5, 10)[0])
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
    ("old", "new"),
    [
        ("</event>\n<event>\n", "</event><event>"),
        ("</init>\n", "</init>"),
        ("<header>", "<header kind='a'>"),
        ("</init>", "</init><!--\n<event>\n</event>\n-->"),
        ("# a comment", "<!-- a\ncomment -->"),
        ("</event>\n<event>", "</event>\n<eventgroup><event>"),
    ],
)
def test_tags_may_stand_anywhere(tmp_path: Path, old: str, new: str) -> None:
    (tmp_path / "a").write_text(FILE.replace(old, new))
    assert bgme.read_lhe(tmp_path / "a").weight.tolist() == [2.5, -1]


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ('<weight name="x&amp;y">5</weight>', {"x&y": 5}),
        ("<rwgt><wgt id=12>5</wgt></rwgt>", {"12": 5}),
        ("<weights>5\n6</weights>", {"up": 5, "down": 6}),
        ("<weights>5</weights>", {"weights[0]": 5}),
    ],
)
def test_further_weights(tmp_path: Path, text: str, weights: dict[str, int]) -> None:
    file = FILE[: FILE.index("<rwgt>")] + f"{text}</event></LesHouchesEvents>"
    names = "<weightgroup name='g'><weight id='up'/><weight MUR='2' id='down'/>"
    (tmp_path / "a").write_text(file.replace("</header>", f"{names}</header>"))
    found = bgme.read_lhe(tmp_path / "a").weights
    assert {name: values[1] for name, values in found.items()} == weights


def test_reading_a_pipe() -> None:
    source, sink = os.pipe()
    os.write(sink, gzip.compress(FILE.encode()))
    os.close(sink)
    assert len(bgme.read_lhe(f"/dev/fd/{source}")) == 2
    os.close(source)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 3", "no LHE file"),
        (FILE[:-60], "after 1 events: the file is cut off"),
        (FILE.replace("</event>\n<event>", "<event>"), "no closing </event>"),
        (FILE.replace("</event>\n<event>", "</event>"), "no opening <event>"),
        (FILE + FILE, "another file begins"),
        (FILE.replace("5 7 2.5", "6 7 2.5"), "its 6 particles"),
        (FILE.replace("100 100 0 0", "100"), "expected 13 numbers"),
    ],
)
def test_damaged_files(tmp_path: Path, text: str, message: str) -> None:
    (tmp_path / "a").write_text(text)
    with pytest.raises(ValueError, match=message):
        bgme.read_lhe(tmp_path / "a")
