"""Plots each scheme's error against its seconds on one core, for docs/performance.md. Needs FRESHET_DATA.

Usage: PYTHONPATH=tests:src/study python3 tests/benchmarks/accuracy.py
"""

import os
import subprocess
import tempfile
from pathlib import Path

from osgeo import gdal

from freshet_study import style
from validation.report import IMAGES, save_small
from validation.runner import REPOSITORY, SCHEMES, Runner
from validation.studies.benchmarks import peak_levels_at
from validation.studies.smooth import run_vortex, vortex_error
from validation.study import mean_error

RASTERS = {"domain.bed": "bed_with_buildings.asc", "friction.coefficient": "manning.asc"}


def freshet(*arguments):
    command = [REPOSITORY / "build/release/bin/freshet", *arguments, "--progress=none", "--kokkos-num-threads=1"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def vortices(runner):
    for cells in (96, 192, 384, 768):
        run = run_vortex(runner, cells, {})
        yield run.summary()["loop_seconds"], vortex_error(run)


def street_floods(runner):
    survey = runner.table("merewether/peak_levels.csv")
    for metres in (4, 2, 1):
        run = runner.run("merewether", {key: averaged(runner, name, metres) for key, name in RASTERS.items()})
        yield run.summary()["loop_seconds"], mean_error(peak_levels_at(survey, run), survey.observed_level_m)


def averaged(runner, name, factor):
    source = gdal.Open(str(runner.data / "merewether" / name))
    columns, rows = source.RasterXSize // factor, source.RasterYSize // factor
    path = str(runner.folder / f"{factor}-{name}.tif")
    window = [0, 0, columns * factor, rows * factor]
    gdal.Translate(path, source, srcWin=window, width=columns, height=rows, resampleAlg="average")
    return path


def main():
    gdal.UseExceptions()
    studies = {"Vortex, 96² to 768² cells": vortices, "Merewether, cells of 4, 2 and 1 m": street_floods}
    with tempfile.TemporaryDirectory() as folder, style.applied():
        figure, charts = style.panels(len(studies))
        for axes, (title, study) in zip(charts, studies.items(), strict=True):
            for scheme in SCHEMES:
                points = list(study(Runner(freshet, scheme, Path(folder), Path(os.environ["FRESHET_DATA"]))))
                print(f"{title}; {scheme}:", ", ".join(f"{error:.3g} m in {time:.3g} s" for time, error in points))
                axes.plot(*zip(*points, strict=True), marker="o", markersize=4, label=str(scheme))
            axes.set(title=title, xlabel="seconds", ylabel="mean error of the level (m)", xscale="log")
            axes.xaxis.set_major_formatter("{x:g}")
        charts[0].set(yscale="log")
        charts[0].yaxis.set_major_formatter("{x:.0e}")
        charts[0].legend()
        charts[1].set(ylim=(0, None))
        save_small(figure, IMAGES / "accuracy.png", dpi=90, colours=64)


if __name__ == "__main__":
    main()
