import pytest

pytest.register_assert_rewrite(f"{__package__}.results", f"{__package__}.workspace")

from .workspace import Workspace  # noqa: E402 (its asserts explain themselves only if it is imported after the above)


@pytest.fixture
def work(freshet, tmp_path):
    """An empty folder to write cases in and to run them from."""
    return Workspace(freshet, tmp_path)


@pytest.fixture(scope="module")
def module_work(freshet, tmp_path_factory):
    """The same, for runs that several tests of a file read."""
    return Workspace(freshet, tmp_path_factory.mktemp("module"))


@pytest.fixture
def all_readers(work):
    if "off" in (work.program.facts[library] for library in ("gdal", "netcdf", "udunits")):
        pytest.skip("needs GDAL, netCDF and UDUNITS-2")
