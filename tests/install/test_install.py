"""Each way to get bgme, and each way to build a program with it."""

from __future__ import annotations

import hashlib
import re
import shutil
from pathlib import Path

import pytest
from snapshot import snapshot
from support import (
    EXAMPLES,
    installed,
    last_number,
    needed,
    pkg_config,
    run,
    top_pair_me2,
)

QUICK = ["--buildtype=plain", "-Dcuda=disabled", "-Dsherpa=disabled", "-Dtests=false"]


def check_example(program: Path, *, shared: bool, **environment: str) -> None:
    assert ("libbgme.so.1" in needed(program)) == shared
    value = last_number(run(program, cwd=None, **environment))
    assert value == pytest.approx(top_pair_me2("g g", 0.8), rel=1e-12)


def install(source: Path, folder: Path, *options: str) -> None:
    run("meson", "setup", folder / "build", source, *QUICK, *options)
    run("meson", "install", "-C", folder / "build")


@pytest.fixture(scope="module")
def repository(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return snapshot(tmp_path_factory.mktemp("repository"))


@pytest.fixture(scope="module")
def tarball(repository: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    build = tmp_path_factory.mktemp("dist")
    run("meson", "setup", build, repository, *QUICK)
    run("meson", "dist", "-C", build, "--no-tests", "--formats=gztar")
    return next(build.glob("meson-dist/bgme-*.tar.gz"))


@pytest.fixture(scope="module", params=["checkout", "tarball", "git"])
def prefix(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Path:
    """An installed tree. Those made here differ in layout, and their sources are deleted."""
    if request.param == "checkout":
        return installed("prefix")
    work, prefix = (
        tmp_path_factory.mktemp("work"),
        tmp_path_factory.mktemp("prefix") / "with space",
    )
    if request.param == "tarball":
        run("tar", "-xf", request.getfixturevalue("tarball"), cwd=work)
        # With the clone's name, ccache compiles the kernels once for both.
        source = next(work.iterdir()).rename(work / "bgme")
        install(source, work, f"--prefix={prefix}", "-Dopenmp=disabled")
    else:
        run(
            "git",
            "clone",
            request.getfixturevalue("repository").as_uri(),
            work / "bgme",
        )
        install(
            work / "bgme",
            work,
            f"--prefix={prefix}",
            "--libdir=lib",
            "--includedir=api/c",
        )
    shutil.rmtree(work)
    return prefix


def test_pkg_config(prefix: Path, tmp_path: Path) -> None:
    search = str(next(prefix.rglob("bgme.pc")).parent)
    for name, link, query in [
        ("shared", [], []),
        ("static", ["-static"], ["--static"]),
    ]:
        flags = pkg_config("--cflags", "--libs", *query, PKG_CONFIG_PATH=search)
        run("cc", *link, EXAMPLES / "evaluate.c", "-o", tmp_path / name, *flags, "-lm")
    check_example(
        tmp_path / "shared", shared=True, LD_LIBRARY_PATH=str(Path(search).parent)
    )
    check_example(tmp_path / "static", shared=False)


def test_cmake_in_a_moved_tree(prefix: Path, tmp_path: Path) -> None:
    moved, build = (
        shutil.copytree(prefix, tmp_path / "moved", symlinks=True),
        tmp_path / "build",
    )
    run(
        "cmake",
        "-G",
        "Ninja",
        "-S",
        EXAMPLES / "cmake",
        "-B",
        build,
        CMAKE_PREFIX_PATH=str(moved),
    )
    assert str(prefix) not in (build / "build.ninja").read_text()
    run("cmake", "--build", build)
    check_example(build / "evaluate", shared=True)
    check_example(build / "evaluate_static", shared=False)
    assert "libbgme-generator.so.1" in needed(build / "cross_section")


def test_the_tool_finds_its_library(prefix: Path) -> None:
    assert "g g > t t~" in run(
        prefix / "bin" / "bgme", "info", "21 21 -> 6 -6", LD_LIBRARY_PATH=""
    )


def test_the_converter_finds_its_package(prefix: Path, tmp_path: Path) -> None:
    moved = shutil.copytree(prefix, tmp_path / "moved", symlinks=True)
    assert "UFO_DIR" in run(moved / "bin" / "bgme-ufo", "--help", PYTHONPATH="")


@pytest.mark.parametrize("version", ["0.9", "1.999", "2"])
def test_cmake_refuses_other_versions(version: str, tmp_path: Path) -> None:
    project = f"project(user NONE)\nfind_package(bgme {version} REQUIRED)\n"
    (tmp_path / "CMakeLists.txt").write_text(project)
    with pytest.raises(AssertionError, match="considered but not accepted"):
        run(
            "cmake",
            "-G",
            "Ninja",
            f"-Dbgme_DIR={installed('libdir')}/cmake/bgme",
            ".",
            cwd=tmp_path,
        )


@pytest.mark.parametrize("origin", ["installed", "tarball", "git"])
def test_meson(origin: str, request: pytest.FixtureRequest, tmp_path: Path) -> None:
    project, build = (
        shutil.copytree(EXAMPLES / "meson", tmp_path / "user"),
        tmp_path / "build",
    )
    shutil.copy(EXAMPLES / "evaluate.c", tmp_path)
    wrap = project / "subprojects" / "bgme.wrap"
    wrap.parent.mkdir()
    if origin == "tarball":
        archive = request.getfixturevalue("tarball")
        wrap.write_text(
            f"[wrap-file]\ndirectory = {archive.name.removesuffix('.tar.gz')}\n"
            f"source_url = {archive.as_uri()}\nsource_filename = {archive.name}\n"
            f"source_hash = {hashlib.sha256(archive.read_bytes()).hexdigest()}\n"
        )
    elif origin == "git":
        url = request.getfixturevalue("repository").as_uri()
        folder = f"bgme-{pkg_config('--modversion')[0]}"  # The tarball's, for ccache
        wrap.write_text(
            f"[wrap-git]\ndirectory = {folder}\nurl = {url}\nrevision = head\n"
        )
    mode = "nofallback" if origin == "installed" else "forcefallback"
    run("meson", "setup", build, project, "--buildtype=plain", f"--wrap-mode={mode}")
    run("ninja", "-C", build, "evaluate")
    assert any(build.rglob("libbgme.so.1")) == (origin != "installed")
    check_example(build / "evaluate", shared=True)


def test_the_man_page_is_valid_and_has_every_command_and_flag() -> None:
    page = installed("prefix") / "share" / "man" / "man1" / "bgme.1"
    run("mandoc", "-T", "lint", "-W", "warning", page)
    text, tool = (
        page.read_text().replace("\\-", "-"),
        installed("prefix") / "bin" / "bgme",
    )
    overview = run(tool, "--help")
    commands = re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE)
    assert set(commands) == set(re.findall(r"^\.SS (\w+)", text, re.MULTILINE))
    helps = overview + "".join(run(tool, command, "--help") for command in commands)
    flag = re.compile(r"--[a-z][a-z-]*")
    assert set(flag.findall(helps)) == set(flag.findall(text)) - {"--flag"}
