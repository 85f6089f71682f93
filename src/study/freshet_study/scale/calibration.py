"""Scores each configuration of the experiments that name measurements, and ranks them."""

import json
from pathlib import Path

import pandas as pd

from freshet_study import scores
from freshet_study.comparison import compare
from freshet_study.marks import holds_marks, marks_from
from freshet_study.measurements import read_measured_table
from freshet_study.results import Results
from freshet_study.scale.study_file import Study
from freshet_study.section import Section, Table
from freshet_study.timings.launches import read_json

MEASURED_FILE = "measured.json"
TABLE = "calibration"
LABELS = ("platform", "ranks", "threads", "size", "variant", "precision")


def check_tables(study: Study) -> None:
    """As far as that can be done before anything has run."""
    for experiment in study.experiments:
        if experiment.measured and holds_marks(table := read_measured_table(experiment.measured)):
            marks_from(table, experiment.measured, experiment.measured_as)


def record(study: Study, out: Path) -> None:
    """Apart from the launches' labels, so that other measurements need no new runs."""
    tables = {each.name: [str(each.measured), each.measured_as] for each in study.experiments if each.measured}
    (out / f"{TABLE}.csv").unlink(missing_ok=True)
    (out / MEASURED_FILE).unlink(missing_ok=True)
    if tables:
        (out / MEASURED_FILE).write_text(json.dumps(tables, indent=2) + "\n", encoding="utf-8")


def section_of(runs: pd.DataFrame, out: Path) -> Section | None:
    tables = read_json(out / MEASURED_FILE) if (out / MEASURED_FILE).exists() else {}
    runs = runs[runs["experiment"].isin(tables) & (runs["application"] == "freshet")]
    if runs.empty:
        return None
    runs = runs.groupby(runs["run"].map(lambda run: str(Path(run).parent))).head(1)  # Repeats have the same bits.
    labels = ["experiment", "settings", *(label for label in LABELS if runs[label].nunique() > 1)]
    rows = []
    for run in runs.to_dict("records"):
        path, quantity = tables[run["experiment"]]
        comparison = compare(Results(Path(run["run"])), Path(path), quantity)
        # None may win by leaving the hardest marks dry, or by ending early.
        fair = scores.overall_with_dry(comparison)
        ranking = {"contest": list(tables.values()).index([path, quantity]), "uncounted": fair["left_out"]}
        found = {"rmse_with_dry_m": fair["rmse_m"]} | scores.overall(comparison)
        rows.append({label: run[label] for label in labels} | found | {"run": run["run"]} | ranking)
    table = pd.DataFrame(rows).sort_values([*ranking, "rmse_with_dry_m"]).drop(columns=list(ranking))
    caption = "The best is first, by rmse_with_dry_m, in which a mark that stayed dry counts at the ground's level."
    return Section("Calibration", [Table(TABLE, caption, table, digits=5)])
