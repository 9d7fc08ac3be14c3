"""Build and run every example, and the README's code, against the installed copy."""

import math
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import (
    EXAMPLES,
    SOURCE,
    build,
    installed,
    last_number,
    needed,
    run,
    top_pair_me2,
)


@pytest.mark.parametrize("name", ["evaluate.c", "evaluate.f90"])
def test_one_event(name: str, tmp_path: Path) -> None:
    output = run(build(EXAMPLES / name, tmp_path))
    assert output.startswith("g g > t t~: ")
    assert last_number(output) == pytest.approx(top_pair_me2("g g", 0.8), rel=1e-12)


def test_cross_section(tmp_path: Path) -> None:
    flags = shlex.split(run("pkg-config", "--libs", "bgme-generator"))
    program = build(EXAMPLES / "cross_section.c", tmp_path, *flags)
    value, _, error, _ = run(program, tmp_path / "events.lhe").split()
    assert abs(float(value) - 32.628) < 3 * math.hypot(float(error), 0.08)  # Comix
    assert (tmp_path / "events.lhe").read_text().count("</event>") == 100


def test_python_example() -> None:
    values = map(
        last_number, run(sys.executable, EXAMPLES / "evaluate.py").splitlines()
    )
    expected = [top_pair_me2("g g", cos_theta) for cos_theta in (0, 0.2, 0.4, 0.6, 0.8)]
    assert list(values) == pytest.approx(expected, rel=1e-12)


def test_threaded_analysis(tmp_path: Path) -> None:
    lines = run(build(EXAMPLES / "asymmetry.cpp", tmp_path, "-pthread")).splitlines()[
        1:
    ]
    assert len(lines) == 7
    mz, width, sin2, alpha = 91.188, 2.441404, 0.2222464857857777, 1 / 132.507
    for sqrt_s, picobarns, asymmetry in (map(float, line.split()) for line in lines):
        s = sqrt_s**2
        z_over_photon = s / complex(s - mz**2, mz * width) / (sin2 * (1 - sin2))
        left, right = sin2 - 0.5, sin2
        same = sum(abs(1 + g * g * z_over_photon) ** 2 for g in (left, right))
        opposite = 2 * abs(1 + left * right * z_over_photon) ** 2
        total = math.pi * alpha**2 / (3 * s) * (same + opposite) * 0.3893793721e9
        assert picobarns == pytest.approx(total, rel=1e-6)
        assert asymmetry == pytest.approx(
            0.75 * (same - opposite) / (same + opposite), abs=2e-6
        )


def test_dipoles_approach_the_real_emission(tmp_path: Path) -> None:
    lines = run(build(EXAMPLES / "dipoles.cpp", tmp_path)).splitlines()[2:]
    assert len(lines) == 5
    for distance, *differences in (map(float, line.split()) for line in lines):
        assert len(differences) == 4
        assert max(map(abs, differences)) < distance


def test_madspace_example() -> None:
    folder = EXAMPLES / "umami"
    output = run(
        sys.executable,
        "integrate.py",
        installed("umami_adapter"),
        "card.txt",
        cwd=folder,
    )
    results = re.findall(r"(\S+) \+- (\S+) pb", output)
    to_picobarns = (
        math.sqrt(1 - (172.5 / 500) ** 2) / (16 * math.pi * 1000**2) * 0.3893793721e9
    )
    for initial, (value, error) in zip(["q q~", "g g"], results, strict=True):
        mean = sum(top_pair_me2(initial, (i + 0.5) / 1000) for i in range(1000)) / 1000
        assert (
            abs(float(value) - mean * to_picobarns)
            < 4 * float(error)
            < 0.04 * float(value)
        )


def test_dlopen_a_thousand_times_without_a_leak(tmp_path: Path) -> None:
    program = build(
        EXAMPLES / "dlopen.c", tmp_path, "-fsanitize=address", "-ldl", link=False
    )
    assert not any("bgme" in name for name in needed(program))

    def live_blocks(rounds: int) -> int:
        """The sanitizer fails the run for unreachable blocks; this counts reachable ones too."""
        command = [str(program), str(installed("libdir") / "libbgme.so.1"), str(rounds)]
        options = {"ASAN_OPTIONS": "print_stats=1:atexit=1:quarantine_size_mb=0"}
        done = subprocess.run(
            command, env=options, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        t, u = -0.1, -0.9
        expected = (
            (4 * math.pi * 0.118) ** 2 * 9 / 4 * (3 - t * u - u / t**2 - t / u**2)
        )
        assert last_number(done.stdout) == pytest.approx(expected, rel=1e-12)
        calls = dict(
            re.findall(r"Stats: \d+M (malloced|freed) .*by (\d+) calls", done.stderr)
        )
        return int(calls["malloced"]) - int(calls["freed"])

    assert live_blocks(1000) == live_blocks(2)


def test_dlopen_refuses_another_abi(tmp_path: Path) -> None:
    (tmp_path / "other.c").write_text("int bgme_abi_version(void) { return 2; }\n")
    run("cc", "-shared", "-fPIC", "other.c", "-o", "other.so", cwd=tmp_path)
    program = build(EXAMPLES / "dlopen.c", tmp_path, "-ldl", link=False)
    with pytest.raises(AssertionError, match="another ABI version"):
        run(program, tmp_path / "other.so")


def test_readme_code(tmp_path: Path) -> None:
    readme = (SOURCE / "README.md").read_text()
    code = dict(
        re.findall(r"^```(c|python)\n(.*?)^```", readme, re.DOTALL | re.MULTILINE)
    )
    (tmp_path / "readme.c").write_text(
        "#include <bgme/bgme.h>\n#include <stdio.h>\n"
        f'int main(void) {{\n{code["c"]}printf("%.17g", me2);\n}}\n'
    )
    value = last_number(run(build(tmp_path / "readme.c", tmp_path)))
    assert 0 < value < math.inf
    assert last_number(run(sys.executable, "-c", code["python"])) == value
