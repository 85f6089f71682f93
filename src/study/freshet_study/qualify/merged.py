"""Qualifications of several machines side by side, for the report."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from freshet_study.ceilings import GIGA
from freshet_study.qualify import findings, record
from freshet_study.qualify.record import Qualification
from freshet_study.scale.configuration import TUNING_FILE
from freshet_study.section import Section, Table
from freshet_study.timings.launches import QUALIFICATION_FILE


def report_sections(paths: Sequence[Path]) -> list[Section]:
    """None if the results hold no qualification."""
    files = [file for path in paths for file in (path, *sorted(path.rglob(QUALIFICATION_FILE)))]
    distinct = {file.resolve(): file for file in files if file.name == QUALIFICATION_FILE}
    machines = {file.parent: record.read(file) for file in distinct.values()}
    if not machines:
        return []
    caption = "Each machine's verdict, and its fastest variant on its largest grid in double precision"
    table = Table("qualifications", caption, pd.DataFrame(_row(*machine) for machine in machines.items()))
    return [Section("Qualification", [table])]


def _row(folder: Path, found: Qualification) -> dict[str, object]:
    row = {"platform": findings.platform_of(found), "verdict": found.verdict, "ranks": found.ranks}
    row |= {"unmet": ", ".join(found.unmet_checks()), "direct_halo": found.halo_result("direct")}
    if (best := findings.headline(found)) is not None:
        row |= {"size": best["size"], "G_cell_updates_s": best["rate"] / GIGA, "roofline_%": 100 * best["efficiency"]}
    return row | {"tuning": str(folder / TUNING_FILE) if findings.has_tuning(found) else ""}
