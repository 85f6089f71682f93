"""What release 0.1 wrote still opens, whole. tests/compatibility/README.md says how the files were made."""

import json
import shutil

import h5py
import numpy as np
import pytest
import yaml

from conftest import REPOSITORY

from .results import FRAMES, MAXIMA
from .workspace import warnings_in

RELEASE = REPOSITORY / "tests/compatibility/release_0_1"
CASE = RELEASE / "case.yaml"
SCHEMES = {"double": {}, "single": {"scheme.precision": "single", "scheme.order": 2}}

each_run = pytest.mark.parametrize("name", SCHEMES)


def datasets(path):
    with h5py.File(path) as file:
        return {name: item[...] for name, item in file.items() if isinstance(item, h5py.Dataset)}


def continued(work, name, changes, **options):
    out = shutil.copytree(RELEASE / name, work.new_folder())
    results = work.restart(CASE, SCHEMES[name] | changes, out=out, **options)
    of_tracers, of_hydrographs = warnings_in(results.log)
    assert "kept no budget of its tracers" in of_tracers
    assert "boundaries.csv has nothing from before" in of_hydrographs
    return results


@each_run
def test_a_checkpoint_is_read_to_the_last_bit(work, name):
    results = continued(work, name, {}, ranks=2)
    assert results.summary["loop_steps"] == 0
    released = datasets(RELEASE / name / "checkpoint.h5")
    assert {"depth", "infiltrated_depth", "tracer_salt", "max_depth"} <= set(released)
    written = datasets(results.folder / "checkpoint.h5")
    record = json.loads(released.pop("record").tobytes())
    record["case"]["time"]["stepping"] = "global"  # The release had no such key.
    record["flows"] += 12 * [0]  # Nor the tracer's, in and out at boundaries and at sources.
    assert json.loads(written["record"].tobytes()).items() >= record.items()
    np.testing.assert_equal({key: written[key] for key in released}, released)


@each_run
def test_a_run_goes_on_and_keeps_its_earlier_results(work, name):
    results = continued(work, name, {"time.end": 20})
    fields, particles = (datasets(RELEASE / name / f"{file}.h5") for file in ("fields", "particles"))
    assert results.fields["time"].tolist() == results.particles["time"].tolist() == [0, 5, 10, 15, 20]
    for variable in (*FRAMES, "salt"):
        np.testing.assert_array_equal(results.fields[variable][:3], fields[variable])
    for variable in MAXIMA:
        assert (results.fields[variable] >= fields[variable]).all()
    for variable in ("x", "y", "state"):
        np.testing.assert_array_equal(results.particles[variable][:3], particles[variable])
    for file in ("budget.csv", "gauges.csv", "lines.csv"):
        before, after = (np.loadtxt(folder / file, str, delimiter=",") for folder in (RELEASE / name, results.folder))
        np.testing.assert_array_equal(after[: len(before), : before.shape[1]], before)
    assert results.net("river") == pytest.approx(2 * 20)
    assert results.table("budget").salt_inflow.tolist()[-1] == pytest.approx(2 * 10)


@each_run
def test_fields_are_exported_as_they_were_written(work, freshet, name):
    gdal = pytest.importorskip("osgeo.gdal")
    pytest.importorskip("rasterio")
    folder = shutil.copytree(RELEASE / name, work.new_folder())
    type(freshet)(freshet.path.with_name("freshet-study"))("export", folder, "max_depth")
    (picture,) = folder.rglob("*.tif")
    np.testing.assert_array_equal(
        gdal.Open(str(picture)).ReadAsArray()[::-1], datasets(folder / "fields.h5")["max_depth"]
    )


def test_a_formula_that_now_rounds_otherwise_is_still_the_same_case(work):
    case = RELEASE / "formula/case.yaml"
    results = work.restart(case, {"time.end": 2}, out=shutil.copytree(case.parent, work.new_folder()))
    assert results.totals["final_m3"] == pytest.approx(8 * 2 * 0.125)
    assert results.summary["loop_steps"] > 0


def test_a_tuning_file_sets_its_knobs(work):
    # Knobs are used only on the device that they were found on.
    work.call("tune", CASE, "--budget", 1, "--out", "here.yaml", threads=2)
    text = (RELEASE / "tuning.yaml").read_text()
    here = yaml.safe_load((work.folder / "here.yaml").read_text())
    if not here["device"].startswith("OpenMP"):
        pytest.skip("these knobs are for a CPU's threads")
    tuning = work.write("tuning.yaml", text.replace(yaml.safe_load(text)["device"], here["device"]))
    results = work.run(CASE, {"domain.cells": [64, 64]}, flags=["--tuning", tuning], threads=2)
    kernels = results.summary["knobs"]["kernels"]
    assert (kernels["step"]["tile"], kernels["boundary"]["tile"]) == ([48, 37], [64, 1])


def test_every_header_is_still_there():
    for header in (RELEASE / "headers.txt").read_text().split():
        assert (REPOSITORY / "include" / header).is_file()
