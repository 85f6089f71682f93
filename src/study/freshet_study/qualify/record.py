"""What a qualification found, and the one file that holds it."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from freshet_study.errors import BadInput
from freshet_study.timings.columns import Row
from freshet_study.timings.launches import QUALIFICATION_FILE, read_json

PASS = "pass"
FAIL = "fail"
NOT_AVAILABLE = "not available"
LEFT_OUT = "left out"

CHECKS = ("start", "verify", "halo", "ceilings", "speed", "tune")

_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Outcome:
    name: str
    check: str
    ranks: int
    result: str
    detail: str = ""
    problem: str = ""  # Launches that share one must end with the same hash.
    halo: str = ""
    is_optional: bool = False  # Its check may pass although it was left out.
    seconds: float = 0  # Of the whole launch.
    rows: list[Row] = field(default_factory=list)  # As in the table of runs.

    @property
    def state_hash(self) -> str:
        return str(self.rows[0]["check"]) if self.problem and self.rows else ""


@dataclass
class Qualification:
    platform: str  # If empty, the device names it.
    description: str
    launcher: str
    ranks: int
    threads: int
    is_finished: bool = False
    seconds: float = 0
    warnings: list[str] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)

    def judged(self) -> list[Outcome]:
        """With every launch failed whose hash is not its problem's commonest. Among equals the first counts."""
        return [self._by_its_hash(outcome) if outcome.state_hash else outcome for outcome in self.outcomes]

    def of(self, check: str, result: str) -> list[Outcome]:
        return [outcome for outcome in self.judged() if (outcome.check, outcome.result) == (check, result)]

    def halo_result(self, route: str) -> str:
        results = {outcome.result for outcome in self.judged() if (outcome.check, outcome.halo) == ("halo", route)}
        return next((result for result in (FAIL, PASS, NOT_AVAILABLE) if result in results), LEFT_OUT)

    def result_of(self, check: str) -> str:
        """It passes only if it did on all the ranks."""
        if self.of(check, FAIL):
            return FAIL
        if not all(outcome.is_optional for outcome in self.of(check, LEFT_OUT)):
            return LEFT_OUT
        return PASS if any(outcome.ranks == self.ranks for outcome in self.of(check, PASS)) else LEFT_OUT

    def unmet_checks(self) -> list[str]:
        return [check for check in CHECKS if self.result_of(check) != PASS]

    @property
    def verdict(self) -> str:
        return PASS if self.is_finished and not self.unmet_checks() else FAIL

    def _by_its_hash(self, outcome: Outcome) -> Outcome:
        peers = [other for other in self.outcomes if other.problem == outcome.problem and other.state_hash]
        ((usual, _),) = Counter(peer.state_hash for peer in peers).most_common(1)
        if outcome.state_hash == usual:
            return outcome
        witness = next(peer.name for peer in peers if peer.state_hash == usual)
        return replace(outcome, result=FAIL, detail=f"its hash is {outcome.state_hash}, but '{witness}' gave {usual}")


def save(found: Qualification, folder: Path) -> None:
    """Values that all timings share, such as the compiler's flags, are written once."""
    outcomes = found.judged()
    rows = [row for outcome in outcomes for row in outcome.rows]
    shared = {key: value for row in rows[:1] for key, value in row.items() if all(r.get(key) == value for r in rows)}
    outcomes = [
        replace(outcome, rows=[{key: row[key] for key in row if key not in shared} for row in outcome.rows])
        for outcome in outcomes
    ]
    contents = {"format_version": _FORMAT_VERSION, "verdict": found.verdict, "shared": shared}
    contents |= asdict(replace(found, outcomes=outcomes))
    aside = folder / f"{QUALIFICATION_FILE}.part"  # A kill must not leave half a file.
    aside.write_text(json.dumps(contents, indent=0) + "\n", encoding="utf-8")
    aside.replace(folder / QUALIFICATION_FILE)


def read(path: Path) -> Qualification:
    contents = read_json(path)
    try:
        if contents.pop("format_version") != _FORMAT_VERSION:
            raise BadInput(f"{path} is of another version. Read it with the freshet-study that wrote it.")
        del contents["verdict"]
        shared = contents.pop("shared")
        outcomes = [Outcome(**each | {"rows": [shared | row for row in each["rows"]]}) for each in contents["outcomes"]]
        return replace(Qualification(**contents), outcomes=outcomes)
    except (LookupError, TypeError) as error:
        raise BadInput(f"{path} is damaged ({error}). Name a folder that 'freshet-study qualify' wrote.") from error
