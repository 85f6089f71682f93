"""Keeps wrong results out of the table, and apart the rows that would pass for repeats but are not."""

import numpy as np
import pandas as pd

from freshet_study.problem_identity import SOLVER
from freshet_study.timings.columns import CONFIGURATION, KNOBS, model_of

WRONG_HASH = "has the wrong state_hash"

_BUILD = ("backend", "compiler", "mpi", "flags")


def with_hashes_judged(rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The commonest hash of one problem, which includes its scheme, and of one version is taken as right."""
    solved = rows[(rows["kernel"] == SOLVER) & (rows["reason"] == "")]
    solved = solved.assign(commit=solved["commit"].str.removesuffix("-dirty"))
    reasons, doubts = rows["reason"].copy(), []
    for (problem, _), alike in solved.groupby(["problem", "version"]):
        for _, built in alike.groupby("commit"):
            votes = built["check"].value_counts()
            wrong = built[built["check"].map(votes) < votes.max()]
            verdict = f", where {votes.max()} of {len(built)} launches have {votes.idxmax()}"
            reasons[wrong.index] = f"{WRONG_HASH}: " + wrong["check"] + verdict
        if (left := alike[reasons[alike.index] == ""])["check"].nunique() > 1:
            cause = "a tie" if left.groupby("commit")["check"].nunique().max() > 1 else "different commits"
            sides = "; ".join(f"{check} on {_places(own)}" for check, own in left.groupby("check"))
            doubts.append(
                f"UNDECIDED: '{problem}' ends with different state_hash values, and no majority says which is right "
                f"({cause}): {sides}. These times are kept, but some may be of wrong results."
            )
    wrong = rows[reasons.str.startswith(WRONG_HASH)]
    alert = (
        f"WRONG RESULTS: {len(wrong)} launches are left out, as their state_hash is not that of the majority for their "
        f"problem: {_places(wrong)}. One is {''.join(wrong['run'][:1])}. If one rank is right and several are wrong, "
        "suspect GPU-aware MPI: run 'freshet-study qualify' there."
    )
    return rows.assign(reason=reasons), [alert] * (len(wrong) > 0) + doubts


def _places(rows: pd.DataFrame) -> str:
    by_platform = rows.groupby("platform")["ranks"]
    return ", ".join(f"{name} (ranks {' '.join(map(str, sorted(set(ranks))))})" for name, ranks in by_platform)


def with_distinct_platforms(rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Two clusters or builds under one name become two platforms, each with what tells it apart."""
    given, platform = rows["given_platform"], rows["platform"].replace("", np.nan)
    of_study = platform.groupby(rows["study"])
    platform = platform.fillna(of_study.transform("first").where(of_study.transform("nunique") == 1))
    is_one = platform.groupby(given).transform("nunique") == 1
    platform = platform.fillna("").mask(given != "", given.where(is_one, given + " " + platform).fillna(""))

    facts = rows[list(_BUILD)].where((rows["application"] == "freshet") & (rows["kernel"] != ""))
    facts.insert(0, "hosts", rows["host"].str.replace(r"\d+", "", regex=True).where(given == ""))
    facts.insert(0, "device", model_of(rows["device"]))
    facts = facts.replace("", np.nan).astype(object)
    # A cluster may name its nodes in several ways, and a launch that failed tells nothing of itself.
    usual = facts.groupby([rows["study"], platform]).transform("first")
    facts = facts.fillna(usual).assign(
        hosts=facts["hosts"].fillna("~").groupby([rows["study"], platform]).transform("min")
    )
    alerts = []
    for column, values in facts.replace("~", np.nan).items():
        for name, own in values.dropna().groupby(platform):
            if name and own.nunique() > 1:
                words = own if column != "flags" else "flags " + own.rank(method="dense").astype(int).astype(str)
                platform[own.index] = f"{name} (" + words + ")"
                alerts.append(
                    f"Results that share the platform '{name}' differ in their {column}, so they are kept apart: "
                    f"{'; '.join(platform[own.index].unique())}. To name one yourself, give its results as NAME=PATH."
                )
    return rows.assign(platform=platform).drop(columns="given_platform"), alerts


def with_distinct_settings(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds to `settings` whatever else differs among what would be repeats. A study has labelled its own knobs."""
    of_a_code = [rows[key] for key in ("platform", "application", "family")]
    repeats = [rows[key] for key in CONFIGURATION]
    settings, is_ours = rows["settings"], rows["kernel"] != ""
    traits = [(rows[key], of_a_code) for key in ("version", "commit")]
    traits += [(rows[key].mask(is_ours, ""), of_a_code) for key in _BUILD]
    traits += [(rows[key].where(rows["experiment"] == ""), repeats) for key in (*KNOBS, "launch_bounds")]
    for values, keys in [*traits, (rows["nodes"].mask(is_ours), repeats)]:
        known = values.replace("", np.nan)
        varies = (known.groupby([*keys, settings]).transform("nunique") > 1) & known.notna()
        words = f" {values.name}=" + known.astype(str).str.removesuffix(".0")
        settings = settings.mask(varies, (settings + words).str.strip())
    return rows.assign(settings=settings)
