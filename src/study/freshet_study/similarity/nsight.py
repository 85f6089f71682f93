"""Reads what Nsight Compute writes with `ncu --csv`, from its details page or its raw page."""

import csv
import re
from pathlib import Path

import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.similarity.profile import Profile, per_clock

CYCLES = ("gpc__cycles_elapsed.max", "sm__cycles_elapsed.avg", "sm__cycles_elapsed.max", "Elapsed Cycles")
DURATION = ("gpu__time_duration.sum", "Duration")
COLUMNS = ["ID", "Kernel Name", "Metric Name", "Metric Unit", "Metric Value"]

# ncu picks a prefix for each value by its size.
PREFIXES = {"n": 1e-9, "u": 1e-6, "m": 1e-3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
SCALES = {prefix + unit: size for prefix, size in PREFIXES.items() for unit in ("byte", "second", "s")} | {"%": 0.01}


def metrics_in(text: str, path: Path) -> pd.DataFrame | None:
    """A row for each launch and metric, if the text holds a table of ncu's. Other output is passed over."""
    lines = list(csv.reader(line for line in text.splitlines() if re.match(r'("\d*"|\d*|"?ID"?),', line)))
    start = next((place for place, line in enumerate(lines) if line[0] == "ID" and "Kernel Name" in line), None)
    return (
        None if start is None else _long_form(lines[start], [line for line in lines[start:] if line[0] != "ID"], path)
    )


def values(rows: pd.DataFrame, path: Path) -> pd.Series:
    """In bytes, seconds and fractions."""
    return _numbers(rows["Metric Value"], path) * rows["Metric Unit"].map(SCALES).fillna(1)


def read_nsight(text: str, path: Path, name: str, *, by_kernel: bool) -> list[Profile]:
    if (rows := metrics_in(text, path)) is None:
        return []
    is_count = rows["Metric Name"].str.fullmatch(r"(?!.*(?:cycles_elapsed|__time_)).*\.sum")
    # Counts and percentages have no common scale, so a vector holds only one of the two.
    use_counts = rows.loc[is_count, "Metric Name"].nunique() > 1
    wanted = is_count if use_counts else rows["Metric Unit"] == "%"
    features = list(rows.loc[wanted, "Metric Name"].unique())
    if not features:
        raise BadInput(f"{path} has neither counts nor percentages. Give ncu --metrics with names that end in .sum.")
    rows = rows[wanted | rows["Metric Name"].isin(CYCLES + DURATION)]
    rows = rows.assign(value=values(rows, path))
    launches = rows.groupby(["Kernel Name", "ID", "Metric Name"], sort=False)["value"].mean().unstack()
    groups = launches.groupby(level="Kernel Name", sort=False) if by_kernel else [(name, launches)]
    return [_profile(label, group, features, use_counts) for label, group in groups]


def _long_form(header: list[str], lines: list[list[str]], path: Path) -> pd.DataFrame:
    # Rows of metrics stop short of the columns that rows of advice fill.
    table = pd.DataFrame([dict(zip(header, line, strict=False)) for line in lines], columns=header)
    # A kernel's label is its innermost NVTX range, which ncu lists in a column, or puts before a slash in its name.
    ranges = table.filter(like="Push/Pop_Range").fillna("").sum(axis=1).astype(str)
    label = ranges.str.extract(r"(?s).*<default domain>:(.*?)(?::none){6}")[0]
    table["label"] = label.fillna(table["Kernel Name"].str.partition("/")[0]) if len(table) else ""
    keys = [*COLUMNS[:2], "label"]
    if "Metric Name" in header:
        if missing := [column for column in COLUMNS if column not in header]:
            raise BadInput(f"{path} has no column '{missing[0]}'. Run ncu --csv without --print-summary.")
        return table[[*COLUMNS, "label"]].dropna()
    is_units = table["ID"] == ""
    units = table.where(is_units).ffill().fillna("")
    rows = table.melt(keys, var_name="Metric Name", value_name="Metric Value")
    rows["Metric Unit"] = units.melt(keys, value_name="unit")["unit"]
    return rows[rows["ID"] != ""].dropna()


def _numbers(cells: pd.Series, path: Path) -> pd.Series:
    cells = cells[~cells.str.lower().isin(["", "n/a", "nan", "no data"])]
    # ncu groups digits by the locale, and prints two decimals: so 1.234 can only be a grouped 1234.
    wrong = cells[~cells.str.fullmatch(r"(\d{1,3}(,\d{3})+|\d+)(\.(\d{1,2}|\d{4,}))?")]
    if not wrong.empty:
        raise BadInput(f"{path}: cannot be sure of the number '{wrong.iloc[0]}'. Run ncu with LC_ALL=C.")
    return cells.str.replace(",", "").astype(float)


def _profile(name: str, launches: pd.DataFrame, features: list[str], are_counts: bool) -> Profile:
    cycles, seconds = (
        next((launches[each] for each in names if each in launches), None) for names in (CYCLES, DURATION)
    )
    if are_counts:
        clocks = (0.0 if clock is None else clock.sum() for clock in (cycles, seconds))
        return per_clock(name, "hardware counters (Nsight Compute)", launches[features].sum(min_count=1), *clocks)
    weights = next(each for each in (cycles, seconds, pd.Series(1.0, launches.index)) if each is not None)
    shares = launches[features].mul(weights, axis=0).sum() / launches[features].notna().mul(weights, axis=0).sum()
    return Profile(name, "hardware counters (Nsight Compute) as shares of their peaks", shares)
