"""Write fields and maxima as compressed GeoTIFF files, with the CRS of the bed."""

import argparse
import sys
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np

from freshet_study import dates
from freshet_study.derived import DERIVED
from freshet_study.errors import BadInput
from freshet_study.fields import Fields
from freshet_study.folders import prepare_folder
from freshet_study.option_types import add_wet_depth_option
from freshet_study.results import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", metavar="RUN", type=Path, help="a folder written by 'freshet run'")
    parser.add_argument("names", metavar="VARIABLE", nargs="*", help="such as max_depth or level (default: all stored)")
    parser.add_argument("--out", metavar="DIR", type=Path, help="where the files go (default: RUN/geotiff)")
    when = parser.add_mutually_exclusive_group()
    when.add_argument("--frame", metavar="N", default="last", help="a number from 0, 'all', or 'last' (the default)")
    when.add_argument("--time", metavar="TIME", help="the frame at this time, in seconds or as an ISO date")
    add_wet_depth_option(parser)


def run(options: argparse.Namespace) -> None:
    from freshet_study.geotiff import Layer, write_geotiff  # Here, so that the other commands need not load GDAL.

    results = Results(options.results)
    folder = options.out or results.folder / "geotiff"
    with results.fields() as fields:
        names = [_variable_called(name, fields) for name in options.names] or fields.names
        in_time = [name for name in names if name not in fields or fields.has_frames(name)]
        frames = _chosen_frames(fields, options, results) if in_time else []
        prepare_folder(folder)
        if fields.crs_wkt is None:
            print("freshet-study: the bed had no CRS, so these files have coordinates but no CRS", file=sys.stderr)
        for name in names:
            files: dict[str, int | None] = {name: None}
            if name in in_time:
                files = {f"{name}_{frame:04}": frame for frame in frames}
            for stem, frame in files.items():
                tags = {} if frame is None else _time_tags(fields.times[frame], results.start)
                if name in fields:
                    rows = partial(fields.rows, name, frame=frame)
                    layer = Layer(name, fields.units(name), fields.dtype(name), rows, tags)
                else:
                    wet_depth = results.wet_depth if options.wet_depth is None else options.wet_depth
                    rows = partial(DERIVED[name].rows, fields, frame=frame, wet_depth=wet_depth)
                    layer = Layer(name, DERIVED[name].units, fields.dtype("depth"), rows, tags)
                path = folder / f"{stem}.tif"
                write_geotiff(path, fields, layer)
                print(path)


def _time_tags(seconds: float, start: datetime | None) -> dict[str, str]:
    return {"time_s": str(seconds)} | ({"date": dates.date_at(start, seconds).isoformat()} if start else {})


def _variable_called(wanted: str, fields: Fields) -> str:
    lacking = {name: [source for source in each.sources if source not in fields] for name, each in DERIVED.items()}
    names = [*fields.names, *(name for name in DERIVED if not lacking[name])]
    for name in names:
        if name.lower() == wanted.lower():
            return name
    sources = lacking.get(wanted.lower())
    cure = f"Add {' and '.join(sources)} to output.variables, or choose" if sources else "Choose"
    raise BadInput(f"the run has no variable '{wanted}'. {cure} from: {', '.join(names)}.")


def _frame_at(time: str, fields: Fields, start: datetime | None) -> int:
    try:
        seconds = float(time)
    except ValueError:
        seconds = dates.seconds_after(start, time, "--time")
    nearest = int(np.abs(fields.times - seconds).argmin())
    if not np.isclose(found := fields.times[nearest], seconds, rtol=1e-9):
        date = f", which is {dates.date_at(start, found).isoformat()}" if start else ""
        raise BadInput(f"no frame is at {seconds:g} s. The nearest is at {found:.12g} s{date}.")
    return nearest


def _chosen_frames(fields: Fields, options: argparse.Namespace, results: Results) -> list[int]:
    frames = list(range(len(fields.times)))
    if not frames:
        raise BadInput("the run stopped before its first frame. Name only variables that have none, such as bed.")
    if options.time is not None:
        return [_frame_at(options.time, fields, results.start)]
    choices = {"all": frames, "last": frames[-1:]} | {str(frame): [frame] for frame in frames}
    if options.frame not in choices:
        raise BadInput(f"there is no frame '{options.frame}'. Give a number from 0 to {frames[-1]}, all or last.")
    return choices[options.frame]
