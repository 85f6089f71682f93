"""What a library would do is either done, or refused with the name of the CMake option that brings the library in."""

import re
import subprocess

import numpy as np
import pytest

from .binary_files import write_geotiff, write_netcdf_rain
from .cases import basin
from .workspace import assert_mentions


def test_a_geotiff_is_read_or_refused_with_both_cures(work):
    write_geotiff(work.folder / "bed.tif", np.full((2, 3), 7), (0, 1, 0, 2, 0, -1))
    case = {"domain": {"bed": "bed.tif"}, "time": {"steps": 1}}
    if re.search(r"^gdal +\d", work.call("info").stdout, re.MULTILINE | re.IGNORECASE):
        assert work.run(case).summary["cells"] == 6
    else:
        assert_mentions(work.refusal(case), "bed.tif", "-DFRESHET_WITH_GDAL=ON", "gdal_translate")


@pytest.mark.parametrize(
    ("library", "contents"),
    [("netcdf", {"form": "NETCDF3_CLASSIC", "units": "mm/h"}), ("udunits", {"units": "cm/10h"})],
)
def test_rain_is_read_or_refused_with_the_option(work, library, contents):
    write_netcdf_rain(work.folder / "rain.nc", np.full((1, 1, 1), 36.0), x=[0], y=[0], time=[0], **contents)
    case = basin(rain={"grid": "rain.nc", "resample": "nearest"}, time={"end": 100})
    if work.program.facts[library] == "on":
        assert work.run(case).depth == pytest.approx(0.001)
    else:
        assert_mentions(work.refusal(case), "rain.nc", f"-DFRESHET_WITH_{library.upper()}=ON")


def test_the_cure_for_classic_netcdf_gives_the_same_rain(work):
    if work.program.facts["netcdf"] == "on":
        pytest.skip("this build needs no cure")
    rain = {"x": [0], "y": [0], "time": [0], "form": "NETCDF3_CLASSIC", "units": "mm/h"}
    write_netcdf_rain(work.folder / "my rain.nc", np.full((1, 1, 1), 36.0), **rain)
    case = basin(rain={"grid": "my rain.nc", "resample": "nearest"}, time={"end": 100})
    command, result = re.search(r"(nccopy .* (\w+\.nc))", work.refusal(case)).groups()
    subprocess.run(command, shell=True, cwd=work.folder, check=True)
    assert work.run(case, {"rain.grid": result}).depth == pytest.approx(0.001)


@pytest.mark.parametrize(
    ("variant", "option"),
    [("square_kokkos_kernels", "FRESHET_WITH_KOKKOS_KERNELS"), ("square_blas", "FRESHET_WITH_BLAS")],
)
def test_a_comparison_runs_or_names_its_option(work, variant, option):
    if variant == "square_blas" and work.program.on_gpu:
        pytest.skip("a host's BLAS is no peer for a GPU")
    arguments = ("bench", "gemm", "--variant", variant, "--quick", "--out", work.new_folder())
    if re.search(rf"^ +{variant} +needs ", work.call("bench", "--list").stdout, re.MULTILINE):
        assert_mentions(work.error(*arguments), option)
    else:
        assert_mentions(work.call(*arguments).stdout, variant)
