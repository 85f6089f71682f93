"""What every Python test shares: the option --full, the data folder, and a way to run the program."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent

# Tests start more ranks than there are cores, often as root in a container, and always on one node.
CROWDED_NODE = {
    "OMP_WAIT_POLICY": "passive",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "MPIR_CVAR_ENABLE_HEAVY_YIELD": "1",
    # These shorten every start: no search for a network, no daemon for a lone rank, no grace after an error.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "^openib,ofi,uct,tcp",
    "OMPI_MCA_ess_singleton_isolated": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


class Program:
    """Runs a program, alone or under mpirun."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def start(
        self,
        *arguments: object,
        ranks: int = 1,
        threads: int | None = 1,
        environment: Mapping[str, str] | None = None,
        launcher: Sequence[object] = (),
        wrapper: Sequence[object] = (),
        **popen_options: Any,
    ) -> Iterator["subprocess.Popen[str]"]:
        """Yields the running process, and never leaves it behind. `threads=None` lets the program choose."""
        launcher = launcher or (["mpirun", "-np", ranks] if ranks > 1 else [])
        command = [str(word) for word in (*launcher, *wrapper, self.path, *arguments)]
        variables = {**CROWDED_NODE, **os.environ, **(environment or {})}
        if threads is not None:
            variables["OMP_NUM_THREADS"] = str(threads)
        options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=variables, text=True, errors="replace", **options | popen_options) as child:
            try:
                yield child
            finally:
                child.terminate()  # first, so that mpirun takes its ranks along
                try:
                    child.wait(5)
                except subprocess.TimeoutExpired:
                    child.kill()

    def __call__(
        self, *arguments: object, status: int | None = 0, timeout: float = 300, **options: Any
    ) -> "subprocess.CompletedProcess[str]":
        """Runs to the end, and fails on a hang or on an exit status other than `status` (None accepts any)."""
        __tracebackhide__ = True
        with self.start(*arguments, **options) as child:
            stdout, stderr = child.communicate(timeout=timeout)
        if status is not None and child.returncode != status:
            pytest.fail(f"exit status {child.returncode}, not {status}, from {child.args!r}\n{stdout}{stderr}")
        return subprocess.CompletedProcess(child.args, child.returncode, stdout, stderr)

    @cached_property
    def facts(self) -> dict[str, str]:
        """What `freshet info` says of the build."""
        return dict(line.split(maxsplit=1) for line in self("info").stdout.splitlines())

    @property
    def on_gpu(self) -> bool:
        """Also true of SYCL on a processor, which takes the same path."""
        return self.facts["backend"] not in ("OpenMP", "Serial", "Threads")

    def vector_length(self, wish: int) -> int:
        """A GPU takes only powers of two."""
        return 2 ** (wish.bit_length() - 1) if self.on_gpu else wish


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--full", action="store_true", help="also run the long tests, which are marked 'full'")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "full: a long test or a wide sweep, skipped without --full")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if config.getoption("--full"):
        return
    for item in items:
        if item.get_closest_marker("full"):
            item.add_marker(pytest.mark.skip(reason="long: add --full to run it"))


@pytest.fixture(scope="session", autouse=True)
def own_folder_for_mpi(tmp_path_factory: pytest.TempPathFactory) -> None:
    """Open MPI removes its folder when a job ends, even as another worker's job is starting in it."""
    folder = str(tmp_path_factory.mktemp("mpi"))
    os.environ.update(OMPI_MCA_orte_tmpdir_base=folder, PRTE_MCA_prte_tmpdir_base=folder)


@pytest.fixture(scope="session")
def data() -> Path:
    """The folder of terrain and measurements, which the repository does not hold."""
    folder = os.environ.get("FRESHET_DATA")
    if not folder:
        pytest.skip("needs the terrain and measurements: set FRESHET_DATA to their folder")
    if not Path(folder).is_dir():
        pytest.fail(f"FRESHET_DATA is {folder}, which is not a folder", pytrace=False)
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def freshet() -> Program:
    """The program: `freshet("run", case, "--out", folder, ranks=2, threads=1, status=0, timeout=300)`."""
    path = Path(os.environ.get("FRESHET_BIN") or REPOSITORY / "build/release/bin").resolve() / "freshet"
    if not path.is_file():
        pytest.fail(f"there is no {path}: build it, or set FRESHET_BIN to its folder", pytrace=False)
    return Program(path)
