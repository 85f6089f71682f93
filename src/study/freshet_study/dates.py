"""Dates, which results count as seconds from the case's start. The rules are those of docs/files.md."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from freshet_study.errors import BadInput
from freshet_study.tables import NUMBER

ANY_DATE = re.compile(r"\d+[-/.]\w+[-/. ]\d+")


def looks_like_date(text: str) -> bool:
    return bool(ANY_DATE.match(text.strip())) and not NUMBER.fullmatch(text.strip())


def parse_date(text: str, place: object) -> datetime:
    # Python 3.10 knows no Z, and takes only three or six decimals.
    plain = re.sub(r"\.\d+", lambda found: found[0].ljust(7, "0")[:7], re.sub(r" ?(UTC|Z)$", "+00:00", text.strip()))
    with suppress(ValueError):
        if looks_like_date(plain):
            return datetime.fromisoformat(plain)
    raise BadInput(f"{place}: '{text}' is not an ISO date. Write it like 2024-02-01T10:30.")


def seconds_after(start: datetime | None, text: str, place: object) -> float:
    """A date with no zone is on the clock of the start."""
    date = parse_date(text, place)
    if start is None:
        raise BadInput(f"{place}: '{text}' is a date, but the case has no start. Give seconds, or set time.start.")
    if date.tzinfo and not start.tzinfo:
        raise BadInput(f"{place}: '{text}' has a zone, but time.start has none. Give both a zone, or neither.")
    return (date.replace(tzinfo=date.tzinfo or start.tzinfo) - start).total_seconds()


def date_at(start: datetime, seconds: float) -> datetime:
    return start + timedelta(seconds=float(seconds))


def zone_of(date: datetime) -> str:
    """Such as UTC+10:00, or empty."""
    return re.sub(r"([-+]\d\d)(\d\d)", r"UTC\1:\2", f"{date:%z}").removesuffix("+00:00")


def in_words(date: datetime) -> str:
    clock = date.replace(tzinfo=None).isoformat(" ", "milliseconds").removesuffix(".000")
    return f"{clock} {zone_of(date)}".strip()
