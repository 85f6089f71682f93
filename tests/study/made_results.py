"""Writes small results folders as docs/output.md describes them, so that drawing is tested without the solver."""

import json
from datetime import datetime, timedelta

import h5py
import numpy as np

CELL_SIZE = 2.0
ORIGIN = (1000.0, 5000.0)
TIMES = (0.0, 10.0, 20.0)


def valley(rows, columns):
    """A bed whose lowest row lies a quarter of the way up from the south."""
    return 0.2 * np.abs(np.arange(rows) - rows // 4)[:, np.newaxis] + np.zeros(columns)


def write_fields(folder, bed, level=1.0, times=TIMES):
    """The water rises evenly to `level`."""
    deepest = np.maximum(level - bed, 0)
    with h5py.File(folder / "fields.h5", "w") as file:
        file.attrs["cell_size"] = CELL_SIZE
        for name, origin, count in zip("xy", ORIGIN, reversed(bed.shape), strict=True):
            file[name] = origin + CELL_SIZE * (np.arange(count) + 0.5)
        file["time"] = np.array(times)
        file["bed"] = bed
        file["depth"] = np.multiply.outer(np.arange(1, len(times) + 1) / max(len(times), 1), deepest)
        file["max_depth"] = deepest
        file["max_speed"] = deepest / 2
        file["arrival_time"] = np.where(deepest > 0.01, 10 * bed, np.nan)


def change_fields(folder, **variables):
    """None removes a variable."""
    with h5py.File(folder / "fields.h5", "a") as file:
        for name, values in variables.items():
            file.pop(name, None)
            if values is not None:
                file[name] = values


def write_series(folder, gauges=(), lines=(), boundaries=(), structures=(), start=None):
    def dated(row):
        date = datetime.fromisoformat(start) + timedelta(seconds=float(row.partition(",")[0]))
        return f"{row},{date.isoformat()}"

    def write(name, header, rows):
        if start:
            header, rows = f"{header},date", map(dated, rows)
        (folder / name).write_text("".join(f"{row}\n" for row in (header, *rows)))

    budget = "time_s,volume_m3,rain_m3,inflow_m3,outflow_m3,infiltration_m3,error_m3,river_net_m3"
    write("budget.csv", budget, (f"{t},{t},0,{t},0,0,0,{t}" for t in TIMES))
    readings = (f"{t},{name},{t / 20},{5 + t / 20},0,0" for t in TIMES for name in gauges)
    write("gauges.csv", "time_s,gauge,depth_m,level_m,u_m_s,v_m_s", readings)
    if lines:
        write("lines.csv", "time_s,line,discharge_m3_s", (f"{t},{name},{t}" for t in TIMES for name in lines))
    if boundaries:
        flows = (f"{t},{name},{t},{t / 2}" for t in TIMES for name in boundaries)
        write("boundaries.csv", "time_s,boundary,inflow_m3_s,outflow_m3_s", flows)
    if structures:
        flows = (f"{t},{name},{-t},{3 + t},{4 + t}" for t in TIMES for name in structures)
        write("structures.csv", "time_s,structure,discharge_m3_s,level_from_m,level_to_m", flows)
    places = [{"name": name, "at": [ORIGIN[0] + 1, ORIGIN[1] + 1]} for name in gauges]
    case = {"time": {"start": start}, "output": {"gauges": places}}
    (folder / "summary.json").write_text(json.dumps({"status": "finished", "case": case}))
