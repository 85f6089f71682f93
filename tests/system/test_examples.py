"""plain_kokkos and the exercises, as projects of their own, on the Kokkos and compiler of the build under test."""

import filecmp
import os
import re
import shutil
from pathlib import Path

import pytest

from conftest import REPOSITORY, Program

EXAMPLES = REPOSITORY / "examples"
QUIET = {"OMP_PROC_BIND": "false"}

cmake = Program(Path("cmake"))
ctest = Program(Path("ctest"))


class Project:
    """A built copy of an example, which a test may edit as a student would."""

    def __init__(self, name, folder, options):
        self.original = EXAMPLES / name
        self.source = shutil.copytree(self.original, folder / name, ignore=shutil.ignore_patterns("build"))
        self.binaries = folder / "build"
        cmake("-S", self.source, "-B", self.binaries, *options)
        self.build("all")

    def build(self, target, status=0):
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", 2)
        return cmake("--build", self.binaries, "--target", target, "--parallel", jobs, status=status, timeout=3600)

    def spoil(self, file, right, wrong, into=None):
        text = (self.original / file).read_text()
        assert right in text
        (self.source / (into or file)).write_text(text.replace(right, wrong))

    def restore(self, file):
        if not filecmp.cmp(self.original / file, self.source / file, shallow=False):
            shutil.copy(self.original / file, self.source / file)

    def keep(self, name, folder):
        """The program as it is now, whatever is built later."""
        return Program(Path(shutil.copy(self.binaries / name, folder)))


@pytest.fixture(scope="module")
def settings(freshet):
    cache = freshet.path.parents[1] / "CMakeCache.txt"
    if not cache.exists():
        pytest.skip(f"needs a build folder, and {freshet.path} is not in one")
    return dict(re.findall(r"^(\w+):\w+=(.*)$", cache.read_text(), re.MULTILINE))


@pytest.fixture(scope="module")
def sycl_workaround(settings):
    """The optimiser of Intel's OpenCL for processors (2025.3) crashes on the code of Kokkos's bounds checks."""
    kokkos = Path(settings["Kokkos_DIR"], "KokkosConfigCommon.cmake")
    with pytest.MonkeyPatch.context() as patch:
        if kokkos.exists() and re.search(r"Kokkos_OPTIONS .*DEBUG_BOUNDS_CHECK", kokkos.read_text()):
            patch.setenv("SYCL_PROGRAM_COMPILE_OPTIONS", "-cl-opt-disable")
        yield


@pytest.fixture(scope="module")
def options(settings, sycl_workaround):
    of_type = settings.get(f"CMAKE_CXX_FLAGS_{settings['CMAKE_BUILD_TYPE'].upper()}", "")
    # The build's own flags bring its sanitizers, if any. More optimisation would cost more time than it saves.
    flags = " ".join([settings["CMAKE_CXX_FLAGS"], re.sub(r"-O\w+", "", of_type), "-O1 -Wall -Wextra -Werror"])
    tools = ("CMAKE_CXX_COMPILER", "Kokkos_DIR", "MPI_CXX_COMPILER", "MPIEXEC_EXECUTABLE")
    return [
        *(f"-D{name}={settings[name]}" for name in tools if name in settings),
        f"-G{settings['CMAKE_GENERATOR']}",
        f"-DCMAKE_CXX_FLAGS={flags}",
        "-DCMAKE_BUILD_TYPE=None",
    ]


@pytest.fixture(scope="module")
def plain_project(options, tmp_path_factory):
    return Project("plain_kokkos", tmp_path_factory.mktemp("plain"), options)


@pytest.fixture(scope="module")
def plain_kokkos(plain_project):
    return plain_project.keep("plain_kokkos", plain_project.source)


@pytest.fixture(scope="module")
def exercises(options, tmp_path_factory):
    return Project("exercises", tmp_path_factory.mktemp("exercises"), options)


def test_plain_kokkos_is_short_and_needs_only_kokkos():
    text = (EXAMPLES / "plain_kokkos/plain_kokkos.cpp").read_text()
    assert len(text.splitlines()) <= 200
    assert re.findall(r"#include .(.*\..*).", text) == ["Kokkos_Core.hpp"]


@pytest.mark.parametrize(
    ("arguments", "threads", "size"), [((), 1, "50 steps of 512 x 512"), ((37, 400), 2, "400 steps of 37 x 37")]
)
def test_plain_kokkos_finds_ritters_depths_and_gives_its_rate(freshet, plain_kokkos, arguments, threads, size):
    output = plain_kokkos(*arguments, threads=threads, environment=QUIET).stdout
    assert "Mean error against Ritter's solution" in output
    rate = re.search(rf"{size} wet cells on {freshet.facts['backend']}: (\S+) million cell updates a second", output)
    assert 0 < float(rate[1]) < float("inf")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["0"], "CELLS is '0': give a whole number from 1 to 32768"),
        (["64x"], "CELLS is '64x'"),
        (["9" * 30], "CELLS is '999"),
        (["64", "-1"], "STEPS is '-1'"),
        (["64", "1", "1"], "the usage is plain_kokkos [CELLS [STEPS]]"),
    ],
)
def test_plain_kokkos_refuses_bad_arguments(plain_kokkos, arguments, message):
    assert message in plain_kokkos(*arguments, status=1, environment=QUIET).stderr


@pytest.mark.full
@pytest.mark.usefixtures("plain_kokkos")
@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        pytest.param("h * h / 2;", "h * h / 2.2;", "not Ritter's", id="weak pressure"),
        pytest.param("mass * v_upwind", "0 * v_upwind", "not Ritter's", id="no tangential flux"),
        pytest.param("-water.hv(n, k)", "water.hv(n, k)", "volume of water has changed", id="leaking wall"),
        pytest.param("h > dry_depth ? discharge / h : 0", "discharge / h", "not a number", id="0 over 0"),
    ],
)
def test_plain_kokkos_notices_broken_physics(plain_project, tmp_path, right, wrong, message):
    plain_project.spoil("plain_kokkos.cpp", right, wrong)
    plain_project.build("plain_kokkos")
    result = plain_project.keep("plain_kokkos", tmp_path)(status=1, environment=QUIET)
    assert message in result.stderr
    assert "cell updates" not in result.stdout


WHAT_IS_MISSING = {
    "1_loop": "launch one Kokkos::parallel_for",
    "2_reduction": "launch one Kokkos::parallel_reduce",
    "3_memory": "scrambles a LayoutLeft View",
    "4_fusion": "4 kernels pass over the grid",
    "5_teams": "Solve each once, into scratch",
    "6_halo": "needs its west neighbour's last column",
}


def complaints_about(exercises, step):
    """From the command that the course gives."""
    result = exercises.build(f"check_{step}", status=None)
    assert result.returncode != 0
    assert "***Failed" in result.stdout, result.stdout  # ctest has other words for a crash and for a hang
    return "\n".join(re.findall(r"Not yet: .*", result.stdout))


def test_the_course_has_every_step():
    course = (EXAMPLES / "exercises/README.md").read_text()
    assert sorted(file.parent.name for file in EXAMPLES.glob("exercises/*/start.cpp")) == list(WHAT_IS_MISSING)
    assert sorted(set(re.findall(r"--target check_(\w+)", course))) == list(WHAT_IS_MISSING)


def test_the_course_points_to_files_of_freshet_that_exist():
    files = re.findall(r"`((?:src|include)/\S+)`", (EXAMPLES / "exercises/README.md").read_text())
    assert files
    assert [file for file in files if not (REPOSITORY / file).exists()] == []


@pytest.mark.parametrize("step", WHAT_IS_MISSING)
def test_a_starting_file_is_told_what_it_lacks(exercises, step):
    exercises.restore(f"{step}/start.cpp")
    assert WHAT_IS_MISSING[step] in complaints_about(exercises, step)


@pytest.mark.parametrize("step", WHAT_IS_MISSING)
def test_a_solution_passes(freshet, exercises, step):
    output = ctest("--test-dir", exercises.binaries, "-R", f"{step}_solution", "--verbose").stdout
    assert f"Passed on {freshet.facts['backend']}." in output


def test_the_halo_goes_round_a_ring_of_three(exercises):
    output = Program(exercises.binaries / "6_halo_solution")(ranks=3, environment=QUIET).stdout
    assert output.count("Passed") == 3


@pytest.mark.full
@pytest.mark.parametrize(
    ("step", "right", "wrong", "complaint"),
    [
        ("1_loop", "rows_of(water) + 1", "rows_of(water)", "row 23, column 1 holds"),
        ("2_reduction", "cells({1, 1}", "cells({0, 0}", "the time step is wrong"),
        ("3_memory", "Kokkos::deep_copy(depth, mirror);", "", "upload has no Kokkos::deep_copy"),
        ("4_fusion", "wave_speed(later)", "wave_speed(own)", "the fastest wave of the new water"),
        ("5_teams", "g(row + 1, column)", "g(row, column)", "row 1, column 1 holds"),
        ("6_halo", "shift(water, 1, west", "shift(water, 2, west", "row 1, column 25 holds"),
    ],
    ids=list(WHAT_IS_MISSING),
)
def test_a_near_miss_does_not_pass(exercises, step, right, wrong, complaint):
    exercises.spoil(f"{step}/solution.cpp", right, wrong, into=f"{step}/start.cpp")
    assert complaint in complaints_about(exercises, step)
