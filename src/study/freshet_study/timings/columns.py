"""The columns of the table of runs, and what counts as a repeat."""

from typing import Any

import pandas as pd

from freshet_study.errors import BadInput

PHASES = ("compute_s", "halo_s", "reduction_s", "output_s")
PROVENANCE = ("device", "host", "backend", "version", "commit", "compiler", "flags", "kokkos", "mpi", "date")
KNOBS = ("team_size", "vector_length", "tile_columns", "tile_rows")
FAILURE = ("run", "reason", "platform", "experiment")

# Rows that agree in these columns are repeats of one measurement.
CONFIGURATION = ("problem", "platform", "application", "variant", "ranks", "threads", "settings")

TEXT: tuple[str, ...] = ("run", "experiment", "scaling", "series", "platform", "description", "application", "problem")
TEXT += ("kernel", "operation", "case", "variant", "size", "precision", "settings", "launch_bounds", "check")
TEXT += (*PROVENANCE, "name", "identity", "tuning", "knobs_of", "batch_job", "study", "given_platform", "reason")
NUMBERS: tuple[str, ...] = ("ranks", "threads", "repeat", "repetition", "seconds", "steps", "cells", "rank_columns")
NUMBERS += ("rank_rows", "order", "bytes", "flops", *PHASES, "peak_memory_bytes", "device_memory_bytes")
NUMBERS += ("source_lines", *KNOBS, "nodes", "gpus", "joules", "accounted_seconds", "arch_efficiency")

_COUNTS = {"ranks": 0, "threads": 0, "repeat": 1, "repetition": 1}  # 0 is unknown.

Row = dict[str, Any]


def tidy(records: list[Row]) -> pd.DataFrame:
    rows = pd.DataFrame(records).reindex(columns=[*TEXT, *NUMBERS]).fillna(dict.fromkeys(TEXT, "") | _COUNTS)
    rows = rows.astype(dict.fromkeys(TEXT, object) | dict.fromkeys(NUMBERS, float) | dict.fromkeys(_COUNTS, int))
    device = model_of(rows["device"]).mask((rows["device"] == "") & (rows["reason"] == ""), "unknown")
    return rows.assign(platform=rows["platform"].where(rows["platform"] != "", device))


def model_of(devices: pd.Series) -> pd.Series:
    """A GPU's name ends with its address in the node."""
    return devices.str.replace(r" at .*", "", regex=True)


def as_contenders(rows: pd.DataFrame) -> pd.DataFrame:
    """A peer has one way to solve a problem: its `variant` only repeats which problem that is."""
    return rows.assign(variant=rows["variant"].where((rows["application"] == "freshet") | (rows["kernel"] == ""), ""))


def samples(rows: pd.DataFrame, column: str = "seconds") -> pd.Series:
    """The independent values of one configuration: a median for each launch, or the repetitions of a lone launch."""
    problems = sorted(set(rows["problem"]))
    if len(problems) > 1:
        raise BadInput(
            f"these results are of different problems or precisions, and cannot be merged: '{problems[0]}' and "
            f"'{problems[1]}'. Choose results with the same case or kernel, size and precision."
        )
    is_repeated_within = 1 < len(set(rows["run"])) < len(rows)
    return rows.groupby("run")[column].median() if is_repeated_within else rows[column]
