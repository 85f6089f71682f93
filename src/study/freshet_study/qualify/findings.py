"""The page of one qualification: the verdict, what to use, and the evidence."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from freshet_study.ceilings import GIGA, placed, with_ceilings
from freshet_study.qualify.record import CHECKS, FAIL, LEFT_OUT, NOT_AVAILABLE, PASS, Qualification
from freshet_study.qualify.trials import counted_ranks
from freshet_study.scale.configuration import TUNING_FILE
from freshet_study.section import Listing, Section, Table
from freshet_study.timings.columns import PROVENANCE, tidy
from freshet_study.timings.launches import LOG_FILE

_MEANINGS = {
    "start": "The launcher starts one job with all its ranks",
    "verify": "freshet verify: known answers and hashes",
    "halo": "Staged halos, and direct ones if MPI offers them, give a lone rank's bits",
    "ceilings": "freshet bench: stream and flops",
    "speed": "The speed case ends with the same bits in every variant, on one rank and on all",
    "tune": "freshet tune: no knob changes a bit",
}
_HALO_ADVICE = {
    (PASS, PASS): "Both kinds of halo work.",
    (PASS, NOT_AVAILABLE): "Staged halos work. Direct ones are not available, as this MPI is not GPU-aware.",
    (PASS, FAIL): "Direct halos fail here: use staged ones, with --set parallel.halo=staged. The default, auto, is "
    "direct on this machine, and so freshet verify may fail on several ranks.",
    (FAIL, PASS): "Staged halos fail here: use direct ones, with --set parallel.halo=direct.",
}


def platform_of(found: Qualification) -> str:
    return found.platform or next((row["platform"] for each in found.outcomes for row in each.rows), "this machine")


def measured(found: Qualification) -> pd.DataFrame:
    """The launches that passed, with their rates and their places under the ceilings."""
    rows = [row for outcome in found.judged() if outcome.result == PASS for row in outcome.rows]
    table = placed(with_ceilings(tidy(rows)))
    return table.assign(rate=table["cells"] * table["steps"] / table["seconds"])


def headline(found: Qualification) -> "pd.Series | None":
    """The fastest variant in double precision, on the most ranks and then the largest grid."""
    rows = measured(found).query("experiment == 'speed' and precision == 'double'")
    return rows.sort_values(["ranks", "cells", "rate"]).iloc[-1] if len(rows) else None


def has_tuning(found: Qualification) -> bool:
    """Only once a whole run with the file has given the right bits."""
    return not found.of("tune", FAIL) and any(outcome.rows for outcome in found.of("tune", PASS))


def summary(found: Qualification, folder: Path) -> Section:
    parts: list[str | Table] = [_verdict(found), _speed(found), _tuning(found, folder), _halos(found)]
    parts += [f"Warning: {warning}" for warning in found.warnings]
    checks = [(check, found.result_of(check), _MEANINGS[check]) for check in CHECKS]
    parts.append(Table("checks", "The checks", pd.DataFrame(checks, columns=["check", "result", "meaning"])))
    if failures := [(each.name, each.detail) for each in found.judged() if each.result == FAIL]:
        caption = f"What failed. {LOG_FILE} has each command, and what those that broke off printed."
        parts.append(Table("failures", caption, pd.DataFrame(failures, columns=["launch", "reason"])))
    return Section("Verdict", parts)


def details(found: Qualification, folder: Path) -> Iterator[Section]:
    rows = measured(found)
    if len(solver := rows[rows["cells"].notna()]):
        yield Section("Speed", [_READING, _speed_table(solver), _ceiling_table(solver)])
    launches = pd.DataFrame(
        [(each.name, each.result, each.seconds, each.state_hash, each.detail) for each in found.judged()],
        columns=["launch", "result", "seconds", "state_hash", "detail"],
    )
    caption = f"Every launch. Those '{LEFT_OUT}' did not fit the time or the memory."
    yield Section("Launches", [Table("launches", caption, launches)])
    facts = {"launcher": found.launcher, "ranks": found.ranks, "threads": found.threads}
    facts |= {name: value for name in PROVENANCE for value in rows[name].replace("", None).dropna()[:1]}
    parts: list[Table | Listing] = [
        Table("build", "The build and the machine", pd.DataFrame(facts.items(), columns=["fact", "value"]))
    ]
    if has_tuning(found):
        parts.append(Listing(TUNING_FILE, (folder / TUNING_FILE).read_text(encoding="utf-8", errors="replace")))
    yield Section("Provenance", parts)


_READING = (
    "Each rate is of a single launch. The share of the roofline is the larger of the declared bytes over stream's "
    "bandwidth and the declared flops over the peak of multiply-adds, on the same ranks. A grid that fits in a cache "
    "can pass 100 %. split moves six times the bytes of march, so a higher share need not mean a higher rate."
)


def _verdict(found: Qualification) -> str:
    scope = f"{platform_of(found)}, on {counted_ranks(found.ranks)}, in {found.seconds:.0f} s"
    if found.verdict == PASS:
        return f"PASS: {scope}."
    reasons = [] if found.is_finished else ["It was interrupted."]
    for result, words in ((FAIL, "Failed"), (LEFT_OUT, "Not carried out on all the ranks")):
        if checks := [check for check in CHECKS if found.result_of(check) == result]:
            reasons.append(f"{words}: {', '.join(checks)}.")
    if found.is_finished and not any(outcome.result == FAIL for outcome in found.judged()):
        reasons.append("Time or memory ran short: give a larger --budget, or smaller --sizes.")
    return f"FAIL: {scope}. {' '.join(reasons)}"


def _speed(found: Qualification) -> str:
    best = headline(found)
    if best is None:
        return "No speed was measured."
    share = "an unknown share" if pd.isna(best["efficiency"]) else f"{100 * best['efficiency']:.0f} %"
    return (
        f"The speed case reaches {share} of the roofline: {best['rate'] / GIGA:.3g} G cell updates a second, with "
        f"{best['variant']} on {best['size']} cells in double precision, on {counted_ranks(best['ranks'])}."
    )


def _tuning(found: Qualification, folder: Path) -> str:
    if not has_tuning(found):
        return "Use no tuning file: none has been shown to be right."
    search = found.of("tune", PASS)[0]
    return f"The tuning file to use: --tuning {folder / TUNING_FILE} ({search.name}: {search.detail})."


def _halos(found: Qualification) -> str:
    staged, direct = map(found.halo_result, ("staged", "direct"))
    return _HALO_ADVICE.get((staged, direct), f"Staged halos: {staged}. Direct halos: {direct}.")


def _speed_table(rows: pd.DataFrame) -> Table:
    rows = rows.sort_values(["cells", "precision", "ranks"], kind="stable")
    table = rows[["size", "precision", "ranks", "variant", "settings"]].assign(
        sides=rows["experiment"].map({"halo": "periodic"}).fillna("walls"),
        G_cell_updates_s=rows["rate"] / GIGA,
        **{"roofline_%": 100 * rows["efficiency"]},
    )
    return Table("speed", "The speed case", table)


def _ceiling_table(rows: pd.DataFrame) -> Table:
    roofs = rows.groupby(["ranks", "precision"], as_index=False)[["bandwidth", "peak"]].first()
    table = roofs[["ranks", "precision"]].assign(GB_s=roofs["bandwidth"] / GIGA, GFLOP_s=roofs["peak"] / GIGA)
    return Table("ceilings", "The ceilings", table)
