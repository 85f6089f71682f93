"""Reads what one launch left in its folder, and says whether that is a pass."""

import re
from pathlib import Path

from freshet_study import timings
from freshet_study.errors import BadInput
from freshet_study.qualify.record import FAIL, LEFT_OUT, NOT_AVAILABLE, PASS
from freshet_study.qualify.trials import Trial, counted_ranks
from freshet_study.scale.configuration import TUNING_FILE
from freshet_study.tables import read_table, require_columns
from freshet_study.timings.columns import Row

TUNING_TRIALS_FILE = "tuning.csv"

_NO_MEMORY = re.compile(r"need .* of memory")
_LONGEST_REASON = 400


def of_refusal(trial: Trial, status: str, log: str) -> tuple[str, str]:
    """The result and its reason. The message decides, as launchers differ in the status that they pass on."""
    errors = re.findall(r"freshet: error: (.*)", log)
    reason = (errors or [line for line in log.splitlines() if re.search(r"\w", line)][:1] or ["it printed nothing"])[0]
    if trial.halo == "direct" and errors and "parallel.halo: " in reason:
        return NOT_AVAILABLE, reason.partition("parallel.halo: ")[2]
    if errors and _NO_MEMORY.search(reason):
        return LEFT_OUT, reason
    return FAIL, f"exit status {status or 'unknown'}: {reason[:_LONGEST_REASON]}"


def of_success(trial: Trial, folder: Path, log: str) -> tuple[str, str, list[Row]]:
    """The result, its reason, and the timings. A status of 0 alone proves nothing: a launcher may swallow another."""
    try:
        match trial.arguments[0]:
            case "info":
                return (*_of_info(trial, log), [])
            case "verify":
                return (*_of_verify(log), [])
            case "tune":
                return (*_of_tuning(folder), [])
        found = timings.load([folder])
    except (BadInput, OSError) as error:
        return FAIL, f"it left no usable result: {error}", []
    if len(found.failures):
        return FAIL, found.failures["reason"].iloc[0], []
    rows = found.runs.drop(columns=["run", "study", "family", "extent", "identity", "bandwidth", "peak"]).to_dict(
        "records"
    )
    return PASS, "", [{key: value for key, value in row.items() if value == value and value != ""} for row in rows]


def warnings_in(log: str) -> list[str]:
    """The --budget of freshet tune has another name here."""
    return [text.replace("--budget", "--tuning-budget") for text in re.findall(r"freshet: warning: (.*)", log)]


def _of_info(trial: Trial, log: str) -> tuple[str, str]:
    numbers = [int(number) for number in re.findall(r"\brank (\d+) +host ", log)]
    if numbers == list(range(trial.ranks)):
        return PASS, ""
    return FAIL, (
        f"the launcher did not start one job of {counted_ranks(trial.ranks)}: they call themselves {numbers}. "
        "Use the launcher of the MPI that freshet was built with."
    )


def _of_verify(log: str) -> tuple[str, str]:
    return (PASS, "") if "every trial passed" in log else (FAIL, "it did not say that every trial passed")


def _of_tuning(folder: Path) -> tuple[str, str]:
    trials = read_table(folder / TUNING_TRIALS_FILE)
    require_columns(trials, ["verdict"], folder / TUNING_TRIALS_FILE)
    if wrong := (trials["verdict"] == "wrong_bits").sum():
        return FAIL, f"{wrong} of its trials gave other bits; {TUNING_TRIALS_FILE} has their knobs"
    heading = (folder / TUNING_FILE).read_text(encoding="utf-8", errors="replace").partition("\n")[0]
    return PASS, heading.partition(": ")[2].removesuffix(".")
