"""`cmake --install` gives programs and a CMake package that work from wherever the prefix is moved to."""

import io
import os
from pathlib import Path

import numpy as np
import pytest

from conftest import REPOSITORY, Program
from validation.exact import ritter

cmake = Program(Path("cmake"))


@pytest.fixture(scope="module")
def prefix(build_folder, tmp_path_factory):
    first = tmp_path_factory.mktemp("install") / "first"
    cmake("--install", build_folder, "--prefix", first)
    return first.rename(first.with_name("moved"))


def build_against(prefix, source, folder):
    cmake("-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    cmake("--build", folder, "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", 2), timeout=1200)


@pytest.fixture(
    scope="module",
    params=["share/freshet/examples/dam_break", REPOSITORY / "tests/compatibility/release_0_1/dam_break"],
    ids=["installed", "release_0_1"],
)
def dam_break(prefix, tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("dam_break")
    build_against(prefix, prefix / request.param, folder)
    return Program(folder / "dam_break")


def test_an_outside_program_finds_ritters_depths(dam_break):
    x, depth = np.loadtxt(io.StringIO(dam_break().stdout), unpack=True)
    assert len(x) == 400
    # A first-order front is smeared over a few cells.
    assert np.abs(depth - ritter(x - 20, time=2, upstream=1)).mean() < 0.005


def test_the_docs_show_that_program():
    page = (REPOSITORY / "docs/installing.md").read_text()
    for name in ("CMakeLists.txt", "dam_break.cpp"):
        assert (REPOSITORY / "examples/dam_break" / name).read_text() in page


def test_the_installed_programs_flood_the_installed_valley(prefix, tmp_path):
    valley = prefix / "share/freshet/inputs/valley.yaml"
    Program(prefix / "bin/freshet")("run", valley, "--set", "time.end=20", "--out", tmp_path / "valley")
    Program(prefix / "bin/freshet-study")("plot", tmp_path / "valley", cwd=tmp_path, environment={"PYTHONPATH": ""})
    assert (tmp_path / "valley/plots/depth.png").stat().st_size > 0


def test_nothing_leads_back_to_the_checkout(prefix):
    for file in [prefix / "bin/freshet-study", *prefix.glob("lib*/**/cmake/freshet/*")]:
        assert f"{REPOSITORY}/" not in file.read_text(), file


@pytest.mark.parametrize(
    ("name", "place"), [("include", "."), ("docs", "share/doc/freshet"), ("inputs", "share/freshet")]
)
def test_a_folder_is_installed_whole(prefix, name, place):
    for file in (REPOSITORY / name).rglob("*"):
        assert (prefix / place / file.relative_to(REPOSITORY)).exists()


def test_a_missing_dependency_is_named_with_its_cure(prefix, tmp_path):
    example = prefix / "share/freshet/examples/dam_break"
    options = (f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON")
    message = cmake("-S", example, "-B", tmp_path, *options, status=1).stderr
    assert "Kokkos was not found. Set Kokkos_ROOT" in " ".join(message.split())


@pytest.mark.full
def test_each_header_compiles_alone(prefix, tmp_path):
    build_against(prefix, Path(__file__).with_name("headers"), tmp_path)
    assert len(list(tmp_path.rglob("*.hpp.cpp.o"))) == len(list((REPOSITORY / "include").rglob("*.hpp")))
