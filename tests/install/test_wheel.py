"""What pip installs works with nothing else installed or exported."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from snapshot import snapshot
from support import EXAMPLES, SOURCE, last_number, pkg_config, run, top_pair_me2

TOOLS = [
    "auditwheel==6.8.2",
    "build==1.6.1",
    "meson-python==0.22.1",
    "patchelf==0.19.3.0",
]
UNOPTIMISED = "--config-setting=setup-args=-Dbuildtype=plain"
NO_CUDA = "--config-setting=setup-args=-Dcuda=disabled"
PROTONS = [
    "integrate",
    "g g > t t~",
    "--sqrt-s",
    "2000",
    "--rel-error",
    "0.05",
    "--json",
]
EXPECTED = pytest.approx(top_pair_me2("g g", 0.8), rel=1e-12)


def by_hand(route: str) -> object:
    return pytest.param(route, marks=pytest.mark.by_hand)


def make_venv(folder: Path, *arguments: str | Path) -> Path:
    """The bin of a new environment, after `pip install` of the arguments."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    run("pip", "--python", folder / "bin/python", "install", "--no-compile", *arguments)
    return folder / "bin"


def alone(*command: str | Path) -> str:
    """Run a command with no environment, other than the NAME=VALUE that come first."""
    return run("env", "--ignore-environment", "PATH=/usr/bin:/bin", *command)


@pytest.fixture(scope="module")
def tools(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return make_venv(tmp_path_factory.mktemp("tools"), *TOOLS)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return snapshot(tmp_path_factory.mktemp("checkout"))


def build(tools: Path, source: Path, folder: Path, *options: str) -> Path:
    """With the Meson of test_install.py, whose objects ccache has."""
    run(
        tools / "pyproject-build",
        "--no-isolation",
        f"--outdir={folder}",
        source,
        *options,
        MESON=str(shutil.which("meson")),
        PATH=f"{tools}:{os.environ['PATH']}",
    )
    (made,) = folder.iterdir()
    return made


@pytest.fixture(scope="module")
def sdist(
    tools: Path, checkout: Path, tmp_path_factory: pytest.TempPathFactory
) -> Path:
    return build(tools, checkout, tmp_path_factory.mktemp("sdist"), "--sdist", NO_CUDA)


def repaired_wheel(tools: Path, sdist: Path, work: Path, *options: str) -> Path:
    """The folders have the names that they have in test_install.py, for ccache."""
    run("tar", "-xf", sdist, cwd=work)
    source = next(work.iterdir()).rename(work / "bgme")
    place = f"--config-setting=build-dir={work}/build"
    wheel = build(tools, source, work / "dist", "--wheel", place, UNOPTIMISED, *options)
    run("auditwheel", "repair", wheel, cwd=work, PATH=f"{tools}:{os.environ['PATH']}")
    shutil.rmtree(source)
    shutil.rmtree(work / "build")
    return next(work.glob("wheelhouse/bgme-*-py3-none-manylinux*.whl"))


@pytest.fixture(
    scope="module", params=["wheel", *map(by_hand, ["checkout", "git", "sdist"])]
)
def commands(
    request: pytest.FixtureRequest,
    tools: Path,
    checkout: Path,
    sdist: Path,
    tmp_path_factory: pytest.TempPathFactory,
) -> Path:
    folder = tmp_path_factory.mktemp("with space")
    if request.param == "wheel":
        work = tmp_path_factory.mktemp("work")
        return make_venv(folder, repaired_wheel(tools, sdist, work, NO_CUDA))
    sources: dict[str, str | Path] = {
        "checkout": checkout,
        "git": f"git+{checkout.as_uri()}",
        "sdist": sdist,
    }
    return make_venv(
        folder, "--no-cache-dir", UNOPTIMISED, NO_CUDA, sources[request.param]
    )


@pytest.fixture(scope="module")
def lhapdf(tmp_path_factory: pytest.TempPathFactory) -> list[str]:
    """The variables that lead to conda-forge's LHAPDF, and to a set that has the number 987650."""
    if not shutil.which("micromamba") and "CI" not in os.environ:
        pytest.skip("micromamba is needed to get LHAPDF")
    prefix, data = (
        tmp_path_factory.mktemp("conda") / "env",
        tmp_path_factory.mktemp("sets"),
    )
    run(
        "micromamba", "create", "--yes", "-p", prefix, "-c", "conda-forge", "lhapdf=6.5"
    )
    write = "import pathlib, sys, toy_proton; toy_proton.write_set(pathlib.Path(sys.argv[1]))"
    run(sys.executable, "-c", write, data, cwd=SOURCE / "tests" / "generator")
    (data / "pdfsets.index").write_text("987650 toy 1\n987660 absent 1\n")
    return [f"PATH={prefix}/bin:/usr/bin:/bin", f"LHAPDF_DATA_PATH={data}"]


def test_the_module(commands: Path) -> None:
    assert last_number(alone(commands / "python", EXAMPLES / "evaluate.py")) == EXPECTED


def test_the_commands(commands: Path, tmp_path: Path) -> None:
    ufo, model = tmp_path / "ufo", tmp_path / "model.bgme"
    write = "import flatten, pathlib, sys; flatten.flatten(*map(pathlib.Path, sys.argv[1:]))"
    run(sys.executable, "-c", write, "models/effective", ufo, cwd=SOURCE / "tests/ufo")
    alone(commands / "bgme-ufo", "-o", model, ufo)
    assert model.read_text().startswith("bgme-model")
    assert "g g > t t~" in alone(commands / "bgme", "info", "21 21 -> 6 -6")


def test_the_tool_ends_quietly_when_its_reader_has_gone(commands: Path) -> None:
    reader, writer = os.pipe()
    os.close(reader)
    status = subprocess.call([commands / "bgme", "--help"], stdout=writer)
    os.close(writer)
    assert status == -signal.SIGPIPE


def test_c_programs(commands: Path, tmp_path: Path) -> None:
    ask = "import bgme; print(bgme.get_include(), bgme.get_library_dir(), sep='\\n')"
    include, lib = alone(commands / "python", "-c", ask).splitlines()
    flags = [
        f"-I{include}",
        f"-L{lib}",
        f"-Wl,-rpath,{lib}",
        "-lbgme-generator",
        "-lbgme",
        "-lm",
    ]
    for name in ["evaluate", "cross_section"]:
        alone("cc", EXAMPLES / f"{name}.c", "-o", tmp_path / name, *flags)
    assert last_number(alone(tmp_path / "evaluate")) == EXPECTED


def test_the_package_alone_names_the_installed_folders() -> None:
    ask = "import bgme; print(bgme.get_include(), bgme.get_library_dir(), sep='\\n')"
    assert run(sys.executable, "-c", ask).splitlines() == [
        pkg_config(f"--variable={name}")[0] for name in ["includedir", "libdir"]
    ]


def test_protons(commands: Path, lhapdf: list[str]) -> None:
    def cross_section(pdf: str) -> float:
        output = alone(*lhapdf, commands / "bgme", *PROTONS, "--pdf", pdf)
        return float(json.loads(output)["cross_section_pb"])

    # That member has a tenth more gluons.
    assert cross_section("987651") / cross_section("toy") == pytest.approx(
        1.21, rel=1e-3
    )
    for pdf, hint in [
        ("absent", "`lhapdf install absent`"),
        ("987661", "`lhapdf install absent`"),
        ("1", "`lhapdf update`"),
        ("toy/7", "LHAPDF cannot load 'toy/7'"),
    ]:
        with pytest.raises(AssertionError, match=hint):
            cross_section(pdf)


def test_a_missing_lhapdf_is_named(commands: Path) -> None:
    with pytest.raises(AssertionError, match="`conda install -c conda-forge lhapdf`"):
        alone(commands / "bgme", *PROTONS, "--pdf", "toy")


@pytest.mark.by_hand
def test_a_wheel_with_cuda_needs_no_gpu(
    tools: Path, sdist: Path, tmp_path: Path
) -> None:
    wheel = repaired_wheel(
        tools, sdist, tmp_path, NO_CUDA.replace("disabled", "enabled")
    )
    commands = make_venv(tmp_path / "venv", wheel)
    no_gpu = "CUDA_VISIBLE_DEVICES="
    assert (
        last_number(alone(no_gpu, commands / "python", EXAMPLES / "evaluate.py"))
        == EXPECTED
    )
    # Only the module asks for the driver.
    with pytest.raises(AssertionError, match="libcuda|cuInit"):
        alone(
            no_gpu, commands / "bgme", "info", "g g > g g", "--options", "backend=cuda"
        )


def test_the_conda_recipe_has_this_version() -> None:
    recipe = (SOURCE / "pkgconfig" / "conda" / "recipe.yaml").read_text()
    assert re.findall(r"^  version: (.*)", recipe, re.MULTILINE) == pkg_config(
        "--modversion"
    )
