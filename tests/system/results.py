"""Reads a results folder, and holds the checks that any run must pass."""

import json
from functools import cached_property

import h5py
import numpy as np
import pandas as pd
import pytest

SERIES_FILES = ("budget.csv", "gauges.csv", "lines.csv", "boundaries.csv", "structures.csv")
FRAMES = ("depth", "discharge_x", "discharge_y")
MAXIMA = ("max_depth", "max_speed", "arrival_time")

# What the project promises for the budget in double precision. It also bounds any other sum of rounding errors here.
ROUNDING = 1e-10


def exactly(expected):
    """Equal but for rounding."""
    return pytest.approx(expected, rel=ROUNDING, abs=1e-13, nan_ok=True)


def contents(folder):
    """Every file's bytes by name, or None if there is no such folder."""
    return {file.name: file.read_bytes() for file in folder.iterdir()} if folder.is_dir() else None


class Results:
    def __init__(self, folder, process):
        self.folder = folder
        self.log = process.stdout + process.stderr
        self.summary = json.loads((folder / "summary.json").read_text())

    @property
    def hash(self):
        return self.summary["state_hash"]

    @property
    def totals(self):
        return self.summary["budget"]

    @property
    def mean_step(self):
        return self.summary["end_time_s"] / self.summary["steps"]

    @cached_property
    def fields(self):
        with h5py.File(self.folder / "fields.h5") as file:
            return {name: file[name][...] for name in file if name != "crs"}

    @cached_property
    def particles(self):
        """`x`, `y` and `state` are indexed [frame, particle]. Empty if there are none."""
        if not (self.folder / "particles.h5").exists():
            return {}
        with h5py.File(self.folder / "particles.h5") as file:
            return {name: file[name][...] for name in ("time", "x", "y", "state")}

    @property
    def depth(self):
        """The last frame, indexed [row, column] from the south-west corner."""
        return self.fields["depth"][-1]

    @property
    def discharge(self):
        return np.stack([self.fields["discharge_x"][-1], self.fields["discharge_y"][-1]])

    @property
    def centres(self):
        return np.meshgrid(self.fields["x"], self.fields["y"])

    def table(self, name):
        return pd.read_csv(self.folder / f"{name}.csv", float_precision="round_trip")

    def gauge(self, name):
        return self.table("gauges").groupby("gauge").get_group(name).set_index("time_s")

    def line(self, name):
        return self.table("lines").groupby("line").get_group(name).set_index("time_s").discharge_m3_s

    def net(self, name):
        """What has come in, less what has gone out, through a named boundary or source."""
        return self.table("budget")[f"{name}_net_m3"].iloc[-1]

    def assert_sound(self):
        """No depth is negative and the budget closes, by our own sums rather than by the program's word."""
        totals = self.totals
        supplied = totals["initial_m3"] + totals["rain_m3"] + totals["inflow_m3"]
        if self.summary["case"]["scheme"]["precision"] == "double":
            accounted = totals["final_m3"] + totals["outflow_m3"] + totals["infiltration_m3"]
            assert accounted == exactly(supplied)
            assert totals["relative_error"] <= ROUNDING
            assert self.table("budget").error_m3.abs().max() <= ROUNDING * supplied
        if self.summary["status"] == "finished" and (self.folder / "fields.h5").exists() and "bed" in self.fields:
            active = ~np.isnan(self.fields["bed"])
            assert (self.fields["depth"][:, active] >= 0).all()
            with h5py.File(self.folder / "fields.h5") as file:
                cell_area = np.squeeze(file.attrs["cell_size"]) ** 2
            assert self.depth[active].sum(dtype=float) * cell_area == exactly(totals["final_m3"])

    def assert_same_series(self, other):
        assert (self.hash, self.summary["steps"]) == (other.hash, other.summary["steps"])
        assert self.totals == other.totals
        ours, theirs = contents(self.folder), contents(other.folder)
        for name in SERIES_FILES:
            assert ours.get(name, b"").splitlines(True) == theirs.get(name, b"").splitlines(True), name

    def assert_same_fields(self, other, names):
        for name in names:
            np.testing.assert_array_equal(self.fields[name], other.fields[name], err_msg=name)

    def assert_same_bits(self, other):
        self.assert_same_series(other)
        self.assert_same_fields(other, self.fields)
        np.testing.assert_equal(self.particles, other.particles)
