"""Energy from a batch system's accounting, as joules for each cell update."""

import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.section import Section, Table
from freshet_study.timings import Timings
from freshet_study.timings.columns import CONFIGURATION


def per_configuration(runs: pd.DataFrame) -> pd.DataFrame:
    """Medians. The accounting covers more than the loop, which is charged the mean power of all that it covers."""
    runs = runs[(runs["joules"] > 0) & (runs["accounted_seconds"] > 0)]
    watts = runs["joules"] / runs["accounted_seconds"]
    figures = {
        "joules_per_cell_update": watts * runs["seconds"] / (runs["cells"] * runs["steps"]),
        "joules_in_loop": watts * runs["seconds"],
        "watts_per_node": watts / runs["nodes"],
        "loop_share": runs["seconds"] / runs["accounted_seconds"],
    }
    return runs[list(CONFIGURATION)].assign(**figures).groupby(list(CONFIGURATION), as_index=False).median()


def report_section(found: Timings) -> Section:
    table = per_configuration(found.runs)
    if table.empty:
        raise BadInput("no run has energy. On a machine whose batch system accounts for it, 'scale --collect' adds it.")
    caption = (
        "The energy of whole nodes. The loop is charged the mean power of the time that was accounted for, and "
        "loop_share is its part of that time: where this is small, the figure is mostly of set-up or of other launches."
    )
    return Section("Energy", [Table("energy", caption, table)])
