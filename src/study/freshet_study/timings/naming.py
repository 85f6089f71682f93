"""Names for problems, and for the families of those that differ only in size."""

import math

import numpy as np
import pandas as pd

from freshet_study.problem_identity import SOLVER, digest


def with_plain_names(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds `family`, and `extent`, the size as a number. A `name` gains only what tells its problems apart."""
    known = rows["identity"].replace("", np.nan)
    plain = known.map(rows[rows["name"] != ""].groupby("identity")["name"].first()).fillna(rows["name"])
    plain = plain.where(rows["problem"] != "", "")
    family = _told_apart(plain.where(plain != "", known.map(_families(rows)).fillna("")), rows["precision"])
    family = _told_apart(family, "#" + rows["case"].replace("", np.nan).astype(object))
    problem = _told_apart(family, rows["size"])
    problem = _told_apart(problem, known.map(lambda name: f"#{digest(name)}", na_action="ignore"))
    extent = rows["size"].map(_extent).astype(float)
    rows = rows.assign(name=plain, family=family, extent=extent, problem=problem.where(plain != "", rows["problem"]))
    # Another code's weak series: its smallest size on each number of ranks, its next, and so on.
    place = extent.groupby([rows[key] for key in ("family", "application", "platform", "ranks")]).rank("dense")
    is_their_weak = (rows["kernel"] == "") & (rows["scaling"] == "weak")
    return rows.assign(series=rows["series"].mask(is_their_weak, place.fillna(1).astype(str)))


def _told_apart(names: pd.Series, suffixes: pd.Series) -> pd.Series:
    varies = (suffixes.groupby(names).transform("nunique") > 1) & (names != "")
    return names.mask(varies, (names + " " + suffixes.fillna("")).str.strip())


def _families(rows: pd.DataFrame) -> dict[str, str]:
    families = {}
    for problem, own in rows[rows["kernel"] != ""].groupby("identity"):
        words = list(own[["operation", "precision"]].iloc[0])
        if words[0] == SOLVER:  # Only the study tells which cases are one case at several sizes.
            experiment = own["experiment"].mode()[0]
            settings = [set(text.split()) for text in own.loc[own["experiment"] == experiment, "settings"]]
            words += [experiment, *sorted(set.intersection(*settings))]
        families[problem] = " ".join(filter(None, words))
    return families


def _extent(size: str) -> float:
    """A size such as 512x256 counts as its product."""
    try:
        extent = math.prod(float(side) for side in size.split("x"))
    except ValueError:
        return math.nan
    return extent if extent > 0 else math.nan
