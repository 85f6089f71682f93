"""The table of times of other codes, and which of Freshet's problems each of its rows stands beside."""

import math
import re
from pathlib import Path

import numpy as np
import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.tables import read_table, require_columns
from freshet_study.timings.columns import Row

UNSUPPORTED = "is not supported"

_NAMES = ["problem", "application", "platform"]
_WORDS = ["size", "precision", "variant", "scaling", "settings", "version", "commit", "compiler", "backend", "flags"]
_PLACES = ["cluster", "machine", "device"]
_COUNTS = ["ranks", "threads", "nodes", "gpus"]
_AMOUNTS = ["bytes", "flops", "joules", "arch_efficiency", "peak_memory_bytes", "source_lines"]
_OF_A_REPEAT = re.compile(r"(rep|run|trial|sample|job|id$|date|time|host|note|comment|remark|coverage|column \d).*")
_NO_VALUE = ("", "-", "na", "n/a", "#n/a", "nan", "none", "null", "unsupported")
_INHERITED = ["identity", "case", "size", "precision", "steps", "cells"]


def is_table_of_times(path: Path) -> bool:
    if path.suffix == ".json":
        return False
    columns = set(read_table(path).columns.str.lower())
    return "fom" in columns or not {"seconds", "kernel"} <= columns


def read(path: Path) -> list[Row]:
    """These rows have no `kernel`."""
    table = _checked(read_table(path).rename(columns=str.lower), path)
    rows = table.reindex(columns=[*_NAMES, *_WORDS], fill_value="")
    rows["size"] = rows["size"].str.lower().str.replace(r" *[x×] *", "x", regex=True).str.removesuffix(".0")
    rows[["precision", "scaling"]] = rows[["precision", "scaling"]].apply(lambda column: column.str.lower())
    _refuse(table, ~rows["scaling"].isin(["", "strong", "weak"]), "scaling", path, "Give strong or weak.")
    for column in table.columns.intersection(["fom", *_COUNTS, *_AMOUNTS]):
        rows[column] = _numbers(table, column, path)
    if rows["fom"].isna().all():
        raise BadInput(f"{path} has no time in the column 'fom'. Fill it in.")
    if "nodes" in rows and not {"ranks", "gpus"} & set(rows):
        raise BadInput(f"{path} has nodes but no column 'ranks'. Add it, as times meet on equal ranks.")
    rows["ranks"] = rows.reindex(columns=["ranks", "gpus"]).bfill(axis=1)["ranks"].fillna(1)
    for column in table.columns.intersection(_PLACES):
        is_shared = table[column].replace("", np.nan).groupby(rows["platform"]).transform("nunique") > 1
        rows["platform"] = rows["platform"].mask(is_shared, rows["platform"] + " (" + table[column] + ")")
    repeats = rows.reindex(columns=[*_NAMES, *_WORDS, *_COUNTS]).astype(str).agg("\n".join, axis=1)
    for column in table.columns.difference([*rows, *_PLACES]):
        differs = table[column] != table[column].groupby(repeats).transform("first")
        cure = (
            "An earlier row differs only in this, so they may or may not be repeats. Name the column ranks, threads, "
            "size, variant or settings if it matters, and else note."
        )
        _refuse(table, differs & (not _OF_A_REPEAT.match(column)), column, path, cure)
    rows = rows.assign(run=[f"{path} row {n + 1}" for n in rows.index], study=str(path), seconds=rows["fom"])
    return list(rows.assign(reason=np.where(rows["fom"].isna(), UNSUPPORTED, "")).to_dict("records"))


def _checked(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    header = "Its first line must name the columns problem, application, platform and fom."
    if table.empty:
        raise BadInput(f"{path} is an empty table. {header} A row for each time follows.")
    table = table if "fom" in table else table.rename(columns={"seconds": "fom"})
    require_columns(table, [*_NAMES, "fom"], path, header)
    if table.columns.has_duplicates:
        raise BadInput(f"{path} does not have one name for each column. Letter case does not tell them apart.")
    table = table.apply(lambda column: column.str.strip())
    for column in _NAMES:
        if (blank := table[column] == "").any():
            raise BadInput(f"{path}, row {blank.idxmax() + 1} of the data: the {column} is empty. Fill it in.")
        first = table[column].groupby(table[column].str.casefold()).transform("first")
        _refuse(table, table[column] != first, column, path, "An earlier row has other capitals. Spell it one way.")
    return table


def _numbers(table: pd.DataFrame, column: str, path: Path) -> pd.Series:
    numbers = pd.to_numeric(table[column], errors="coerce").astype(float)
    is_valid, wanted = numbers.between(0, math.inf, "neither"), "a number above 0"
    if column == "fom":
        wanted = "a time above 0, or nothing for an unsupported platform"
    elif column == "arch_efficiency":
        is_valid, wanted = is_valid & (numbers <= 1), "a fraction up to 1"
    elif column in _COUNTS:
        is_valid, wanted = (is_valid | (numbers == 0) & (column == "gpus")) & (numbers % 1 == 0), "a whole number"
    cure = f"Give {wanted}. Write numbers as 1234.5, without a unit."
    _refuse(table, ~is_valid & ~table[column].str.lower().isin(_NO_VALUE), column, path, cure)
    return numbers.where(numbers > 0)


def _refuse(table: pd.DataFrame, wrong: pd.Series, column: str, path: Path, cure: str) -> None:
    if wrong.any():
        row = table[wrong].iloc[0]
        place = f"{path}, row {row.name + 1} of the data ({', '.join(row[_NAMES])})"
        raise BadInput(f"{place}: {column} is '{row[column]}'. {cure}")


def joined(rows: pd.DataFrame) -> pd.DataFrame:
    """Gives other codes' rows the `identity` of the problem that they name, and that problem their `name`."""
    is_ours = rows["kernel"] != ""
    is_theirs = ~is_ours & (rows["problem"] != "")
    rows = rows.assign(identity=rows["problem"].where(is_ours, ""), name=rows["name"].mask(is_theirs, rows["problem"]))
    ours = rows[is_ours].sort_values("scaling", ascending=False, kind="stable")
    for (name, size, precision, ranks), theirs in rows[is_theirs].groupby(["problem", "size", "precision", "ranks"]):
        named = ours[(ours[["problem", "name", "experiment", "operation"]] == name).any(axis=1)]
        rows.loc[named.index[named["name"] == ""], "name"] = name
        fits = named[named["precision"] == precision] if precision else named
        if size:
            fits = fits[fits["size"].isin([size, f"{size}x{size}"])]
        else:
            fits = fits[(fits["scaling"] != "weak") | (fits["ranks"] == ranks)]
        if len(problems := fits["problem"].unique()) > 1:
            raise BadInput(
                f"{theirs['run'].iloc[0]}: '{name}' may be '{problems[0]}' or '{problems[1]}'. Add the columns size "
                "and precision, or give the problem one of those names."
            )
        for first in (fits if len(fits) else named).head(1).to_dict("records"):
            for column in ["experiment", "scaling", *(_INHERITED if len(fits) else ["precision"])]:
                is_open = (theirs[column] == "") | (column in _INHERITED and len(fits) > 0)
                rows.loc[theirs.index[is_open], column] = first[column]
    return _with_resources(rows, is_ours, is_theirs)


def _with_resources(rows: pd.DataFrame, is_ours: pd.Series, is_theirs: pd.Series) -> pd.DataFrame:
    """What a table leaves out is as in Freshet's runs on the same platform and ranks, where those agree."""
    rows["threads"] = rows["threads"].replace(0, np.nan)
    rows["gpus"] = rows["gpus"].fillna(rows["ranks"].where(rows["backend"].str.contains("cuda|hip|sycl", case=False)))
    for column, keys in (("threads", ["platform"]), ("nodes", ["platform", "ranks"]), ("gpus", ["platform", "ranks"])):
        ours = rows[column].where(is_ours).groupby([rows[key] for key in keys])
        rows[column] = rows[column].fillna(ours.transform("max").where(ours.transform("nunique") == 1))
    rows["threads"] = rows["threads"].fillna(1).astype(int)
    rows["accounted_seconds"] = rows["accounted_seconds"].mask(is_theirs, rows["seconds"])
    by_code = rows.groupby(["name", "application", "platform", "size"])
    scales = is_theirs & (by_code["ranks"].transform("nunique") * by_code["threads"].transform("nunique") > 1)
    rows["scaling"] = rows["scaling"].mask(scales & (rows["scaling"] == ""), "strong")
    return rows.assign(experiment=rows["experiment"].mask(is_theirs & (rows["experiment"] == ""), rows["name"]))
