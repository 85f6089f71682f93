"""Rows from what Freshet writes: studies, qualifications, the folders of `freshet run`, and bench.csv files."""

import json
import math
import re
from pathlib import Path
from typing import Any

import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.problem_identity import SOLVER, case_at_any_size, kernel_problem, operation_of, solver_problem
from freshet_study.tables import as_numbers, read_table, require_columns
from freshet_study.timings.columns import NUMBERS, Row

LABELS_FILE = "run.json"
STATUS_FILE = "exit_status"
LOG_FILE = "log.txt"
ENERGY_FILE = "energy.json"
QUALIFICATION_FILE = "qualification.json"
SEARCH, RIVAL = "tune", "plain_kokkos"  # The `kernel` of the launches that are neither the solver's nor the suite's.
REFUSED = "could not take these knobs"

_LABELS: tuple[str, ...] = ("experiment", "scaling", "series", "platform", "description", "settings", "repeat")
_LABELS += ("name", "tuning", "knobs_of")
_UNLESS_MEASURED = ("ranks", "threads", "nodes")


def sources_in(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise BadInput(f"{path} does not exist. Name a results folder, a bench.csv or a table of times.")
    files = sorted(path.rglob("*"))
    labelled = {file.parent for file in files if file.name == LABELS_FILE}
    names = ("summary.json", "bench.csv", QUALIFICATION_FILE)
    found = [file for file in files if file.name in ((LABELS_FILE,) if file.parent in labelled else names)]
    if not found:
        raise BadInput(f"{path} holds no summary.json or bench.csv. Name a folder that a study or a run wrote.")
    return found


def read(source: Path, is_asked_for: bool = False) -> tuple[list[Row], list[Row]]:
    """Its rows and timers. A file that was only found, and is damaged, counts as a launch that failed."""
    folder = source.parent
    run = str(folder if source.name in (LABELS_FILE, "summary.json", "bench.csv") else source)
    labels: Row = {}
    timers: list[Row] = []
    try:
        labels = read_json(folder / LABELS_FILE) if (folder / LABELS_FILE).exists() else {}
        rows = _rows(source, labels)
        if rows and rows[0].get("kernel") == SOLVER and (folder / "timers.csv").exists():
            timers = [row | {"run": run} for row in _timer_rows(folder / "timers.csv")]
    except BadInput as error:
        if is_asked_for:
            raise
        cure = "Give the study's command again to repeat it." if labels else "Run it again, or remove its folder."
        rows = [{"reason": f"is damaged: {str(error).partition('. ')[0]}. {cure}"}]
    study = next((above.parent for above in folder.parents if labels and above.name in ("runs", "tuning")), run)
    known = {"run": run, "study": str(study), "ranks": 0 if labels else 1} | _chosen(labels, _UNLESS_MEASURED)
    return [known | row | _chosen(labels, _LABELS) for row in rows], timers


def exit_status(folder: Path) -> str:
    """Of one run of a study. Empty until it has ended."""
    path = folder / STATUS_FILE
    return path.read_text(encoding="utf-8", errors="replace").strip() if path.exists() else ""


def why_unfinished(folder: Path) -> str:
    """Of one run of a study. Empty if it succeeded."""
    status = exit_status(folder)
    if not status:
        return "has not run to its end"
    return "" if status == "0" else f"failed with status {status}; see {folder / LOG_FILE}"


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, TypeError, ValueError) as error:
        raise BadInput(f"cannot read {path} ({error}). Remove its folder, or run it again.") from error


def _chosen(labels: Row, names: tuple[str, ...]) -> Row:
    return {name: labels[name] for name in names if name in labels}


def _rows(source: Path, labels: Row) -> list[Row]:
    folder, kernel = source.parent, labels.get("kernel")
    if labels and (reason := why_unfinished(folder)):
        refusal = labels.get("tuning") == "carried" and re.search(r"freshet: error: .*: (tuning\..*)", _log(folder))
        return [{"reason": f"{REFUSED}: {refusal[1]}" if refusal else reason}]
    if kernel in (SEARCH, RIVAL):
        return [] if kernel == SEARCH else [_rival_row(folder, labels)]
    if source.name == LABELS_FILE:
        source = folder / ("summary.json" if kernel == SOLVER else "bench.csv")
    if source.suffix != ".json":
        return _bench_rows(source)
    contents = read_json(source)
    try:
        return _qualification_rows(contents, folder) if source.name == QUALIFICATION_FILE else [_row(contents, folder)]
    except (AttributeError, LookupError, TypeError) as error:
        raise BadInput(f"{source} lacks {error}. Name a file that Freshet wrote.") from error


def _log(folder: Path) -> str:
    path = folder / LOG_FILE
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


def _row(summary: dict[str, Any], folder: Path) -> Row:
    provenance = summary.get("provenance", {})
    places = provenance.get("placements", [{}])
    if summary.get("status") == "failed":
        return {**provenance, **places[0], "ranks": summary.get("ranks"), "reason": f"failed: {summary.get('error')}"}
    if summary["loop_steps"] == 0:
        return {"reason": "took no step"}
    case, knobs = summary["case"], summary["knobs"]
    size = "x".join(map(str, case["domain"].get("cells") or [summary["cells"]]))
    step = knobs["kernels"].get("step") or knobs["kernels"]["flux_x"]
    is_placed = len(places) == summary["ranks"]
    return {
        **provenance,
        **places[0],
        **step,
        **summary.get("loop_phases", {}),
        **dict(zip(("tile_columns", "tile_rows"), step["tile"], strict=False)),
        **dict(zip(("rank_columns", "rank_rows"), knobs["rank_grid"], strict=False)),
        **({"nodes": len({place["host"] for place in places})} if is_placed else {}),
        **(read_json(folder / ENERGY_FILE) if (folder / ENERGY_FILE).exists() else {}),
        "application": "freshet",
        "problem": solver_problem(summary, size),
        "kernel": SOLVER,
        "operation": SOLVER,
        "case": case_at_any_size(case),
        "order": case["scheme"]["order"],
        "variant": knobs["variant"],
        "tuning": "default" if case.get("tuning") == {} else "",
        "size": size,
        "precision": case["scheme"]["precision"],
        "ranks": summary["ranks"],
        "repetition": 1,
        "seconds": summary["loop_seconds"],
        "steps": summary["loop_steps"],
        "cells": summary["active_cells"],
        "check": summary["state_hash"],
        "peak_memory_bytes": summary["memory"]["peak_resident_bytes"] / summary["ranks"],
        "device_memory_bytes": summary["memory"]["estimated_bytes"] / summary["ranks"],
    }


def _rival_row(folder: Path, labels: Row) -> Row:
    """As a row of a table of times, which names its problem by the experiment."""
    found = re.search(r"(\d+) steps of (\d+) x .*: (\S+) million cell updates", _log(folder))
    if not found:
        raise BadInput(f"{folder / LOG_FILE} has no rate. Name the program of examples/plain_kokkos.")
    seconds = int(found[1]) * int(found[2]) ** 2 / (1e6 * float(found[3]))
    names = {"application": RIVAL, "problem": labels["experiment"], "size": found[2], "precision": "double"}
    return names | {"seconds": seconds}


def _bench_rows(path: Path) -> list[Row]:
    table = read_table(path).rename(columns=str.lower)
    if table.empty:
        raise BadInput(f"{path} is an empty table. Run the measurement again.")
    require_columns(table, ("application", "kernel", "variant", "size", "precision", "seconds"), path)
    if (table[["kernel", "variant", "precision"]] == "").any(axis=None):
        raise BadInput(f"{path} has a row with no kernel, variant or precision, such as a total. Remove that row.")
    table["size"] = table["size"].str.removesuffix(".0")
    numbers = [column for column in NUMBERS if column in table]
    table[numbers] = as_numbers(table[numbers], path)
    if ((table["seconds"] <= 0) | (table["seconds"] == math.inf)).any():
        raise BadInput(f"{path} has a time that is not positive and finite in the column 'seconds'. Remove that row.")
    names = list(zip(table["kernel"], table["variant"], table["size"], table["precision"], strict=True))
    table["problem"] = [kernel_problem(*name) for name in names]
    table["operation"] = [operation_of(*name[:2]) for name in names]
    wrong = table["seconds"].isna() | (table.get("verified", "true") == "false")
    table["reason"] = ("failed its check in " + table["problem"]).where(wrong, "")
    return list(table[~(wrong & table.duplicated(["problem", "application", "variant", "reason"]))].to_dict("records"))


def _qualification_rows(record: dict[str, Any], folder: Path) -> list[Row]:
    rows: list[Row] = []
    for outcome in record["outcomes"]:
        failure = {"reason": f"failed: {outcome['detail']}", "platform": record["platform"], "ranks": outcome["ranks"]}
        own = [failure] if outcome["result"] == "fail" else [record["shared"] | row for row in outcome["rows"]]
        rows += [row | {"run": str(folder / outcome["name"]), "study": str(folder)} for row in own]
    return rows


def _timer_rows(path: Path) -> list[Row]:
    """Over all the ranks. A kernel that was not fenced has no time."""
    numbers = ["calls", "seconds", "bytes", "flops"]
    try:
        by_name = pd.read_csv(path, usecols=["name", *numbers], dtype=dict.fromkeys(numbers, float)).groupby("name")
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot read {path} ({error}). Run the measurement again.") from error
    totals = by_name.sum().assign(seconds=by_name["seconds"].mean(), slowest_seconds=by_name["seconds"].max())
    return [row | {"name": name.removeprefix("freshet::")} for name, row in totals.to_dict("index").items()]
