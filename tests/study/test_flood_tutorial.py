"""Runs the commands of docs/flood-study.md as they are printed, and checks what it says of their results."""

import json
import os
import re
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import rasterio

from conftest import REPOSITORY, Program


@pytest.fixture(scope="module")
def results(freshet, data, tmp_path_factory):
    if freshet.facts["gdal"] == "off":
        pytest.skip("needs GDAL")
    root = tmp_path_factory.mktemp("flood_study")
    (root / "inputs").symlink_to(REPOSITORY / "inputs")
    page = (REPOSITORY / "docs/flood-study.md").read_text()
    script = "".join(re.findall(r"^```sh\n(.*?)^```", page, flags=re.MULTILINE | re.DOTALL))
    variables = {"PATH": f"{freshet.path.parent}{os.pathsep}{os.environ['PATH']}", "FRESHET_DATA": str(data)}
    Program(Path("bash"))("-euo", "pipefail", "-c", script, cwd=root, environment=variables, timeout=900)
    return root / "results"


def last_discharges(folder):
    return pd.read_csv(folder / "structures.csv").groupby("structure").discharge_m3_s.last()


def test_outlines_give_the_published_houses(freshet, data, results):
    settings = ["--set=domain.cell_size=null", "--set=time.steps=0", "--out", results / "fine"]
    freshet("run", REPOSITORY / "inputs/tutorial/town.yaml", *settings, environment={"FRESHET_DATA": str(data)})
    with (
        h5py.File(results / "fine/fields.h5") as file,
        rasterio.open(data / "merewether/bed_with_buildings.asc") as bed,
    ):
        assert np.nanmax(abs(file["bed"][...][::-1] - bed.read(1))) < 0.001


def test_the_town_meets_its_marks(results):
    overall = pd.read_csv(results / "town/plots/scores.csv").iloc[-1]
    assert overall.scored == 5
    assert overall.rmse_m < 0.155


def test_the_works_do_what_the_page_says(results):
    assert last_discharges(results / "works").to_dict() == pytest.approx({"culvert": 16, "levee": 0}, abs=0.5)
    change = pd.read_csv(results / "works/difference/difference.csv").set_index("quantity").value
    assert change["greatest change"] == pytest.approx(1.4, abs=0.06)
    assert change["newly dry"] == pytest.approx(2700, rel=0.05)
    with rasterio.open(results / "works/geotiff/max_hazard.tif") as hazard:
        assert hazard.crs.to_epsg() == 32756
    assert last_discharges(results / "blocked").culvert < 16 / 5


def test_the_storm_leaves_the_runoff_of_its_curve_number(results):
    budget = json.loads((results / "storm/summary.json").read_text())["budget"]
    retention = 25400 / 80 - 254
    runoff = (84 - 0.2 * retention) ** 2 / (84 + 0.8 * retention)
    assert 1 - budget["infiltration_m3"] / budget["rain_m3"] == pytest.approx(runoff / 84, rel=1e-6)


def test_coarse_cells_dam_the_valley(results):
    fine, coarse = (pd.read_csv(results / run / "boundaries.csv") for run in ("storm", "coarse"))
    assert (fine.outflow_m3_s.max(), coarse.outflow_m3_s.max()) == pytest.approx((336, 102), rel=0.02)
    assert "07:40" in fine.date[fine.outflow_m3_s.idxmax()]
