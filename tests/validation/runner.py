"""Runs the cases of inputs/ with one scheme, and opens their results."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
import pandas as pd

from freshet_study.results import Results

REPOSITORY = Path(__file__).resolve().parents[2]
INPUTS = REPOSITORY / "inputs"


class Scheme(NamedTuple):
    flux: str
    order: int

    def __str__(self) -> str:
        return f"{self.flux}, order {self.order}"


SCHEMES = (Scheme("hllc", 1), Scheme("roe", 1), Scheme("hllc", 2), Scheme("roe", 2))
DEFAULT_ONLY = SCHEMES[:1]


class Run(Results):
    def field(self, name: str) -> np.ndarray:
        with h5py.File(self.fields_path) as file:
            return file[name][:]

    def arrays(self) -> dict[str, np.ndarray]:
        with h5py.File(self.fields_path) as file:
            return {name: file[name][:] for name in file if name != "crs"}

    def outflow(self) -> tuple[np.ndarray, np.ndarray]:
        """The ends of the budget's intervals, and the mean discharge that left during each."""
        budget = self.budget()
        return budget.time_s.to_numpy()[1:], np.diff(budget.outflow_m3) / np.diff(budget.time_s)

    def centres(self) -> list[np.ndarray]:
        return np.meshgrid(self.field("x"), self.field("y"))

    def last_depth(self) -> np.ndarray:
        return self.field("depth")[-1]


@dataclass
class Runner:
    """A finished run in `folder` is used again, so each build of the program needs a folder of its own."""

    freshet: Callable[..., object]  # Takes the program's arguments, and raises if it fails.
    scheme: Scheme
    folder: Path
    data: Path | None
    budget_errors: list[float] = field(default_factory=list)

    def run(self, case: str, overrides: Mapping[str, Any] | None = None) -> Run:
        path = INPUTS / f"{case}.yaml"
        settings = {"scheme": self.scheme._asdict(), **(overrides or {})}
        options = [word for key, value in settings.items() for word in ("--set", f"{key}={json.dumps(value)}")]
        digest = hashlib.sha256(repr((path.read_text(), options)).encode()).hexdigest()[:8]
        out = self.folder / f"{case}-{self.scheme.flux}{self.scheme.order}-{digest}"
        if not (out / "summary.json").exists() or Run(out).summary()["status"] != "finished":
            self.freshet("run", path, "--out", out, "--overwrite", *options)
        run = Run(out)
        if run.summary()["case"]["scheme"]["precision"] == "double":
            self.budget_errors.append(run.summary()["budget"]["relative_error"])
        return run

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.data / name)
