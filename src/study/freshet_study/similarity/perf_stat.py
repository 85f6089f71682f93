"""Reads what `perf stat -x` writes."""

import re
from pathlib import Path

import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.similarity.profile import Profile, per_clock

SOURCE = "hardware counters (perf stat)"
CYCLES = r"(?:\w+/)?(?:cpu[-_])?cycles(?:[:/].*)?"
# What the operating system counts, and its tracepoints. They say nothing of how a program uses the processor.
SOFTWARE = r"(?:[\w-]*(?:faults|switches|migrations|clock|_time)|cs|dummy|bpf-output)(?::\w+)?|\w+:\w*_\w+"
SECONDS_IN = {"msec": 1e-3, "ns": 1e-9}


def read_perf_stat(text: str, path: Path, name: str) -> Profile | None:
    """None if the text holds no counter. Other lines, such as the program's own output, are passed over."""
    rows = max((_counters(text, separator) for separator in ",;\t|"), key=len)
    if rows.empty:
        return None
    if re.search(r"(?m)(^|,)\d+,\d\d,(msec|Joules|MiB),", text):
        raise BadInput(f"{path} has commas both between fields and in numbers. Run perf with LC_ALL=C, or with -x';'.")
    rows["value"] = pd.to_numeric(rows["value"].str.replace(",", "."), errors="coerce")
    rows = rows.dropna()
    if rows.empty:
        raise BadInput(
            f"{path}: perf counted no event. Virtual machines often hide the counters; 'perf list' shows those there."
        )
    # Without privileges perf adds :u to every name, which must not keep them from matching another file's.
    if rows["event"].str.endswith(":u").all():
        rows["event"] = rows["event"].str.removesuffix(":u")
    # An event comes twice for one place if it is in two groups, or if runs were appended.
    totals = rows.groupby(["event", "unit", "place"], sort=False)["value"].mean().groupby(level=[0, 1]).sum()
    totals = totals.reset_index("unit")
    is_time, is_cycles = totals["unit"].isin(SECONDS_IN), totals.index.str.fullmatch(CYCLES)
    times = totals.loc[is_time, "value"] * totals.loc[is_time, "unit"].map(SECONDS_IN)
    seconds = times.get("task-clock", times.max())
    return per_clock(
        name, SOURCE, totals.loc[~is_time & ~is_cycles, "value"], totals["value"][is_cycles].sum(), seconds
    )


def _counters(text: str, separator: str) -> pd.DataFrame:
    """`place` is whatever comes before the value: an interval's time, a CPU, a socket or a thread."""
    gap = re.escape(separator)
    number = r"\d+(?:\.\d+)?" if separator == "," else r"\d+(?:[.,]\d+)?"
    event = r"[A-Za-z][\w.:=-]*(?:/[^/\n]*/\w*)?"  # Commas between slashes belong to a raw event's name.
    line = rf"(?m)^(?! *summary)(.*?{gap})?? *({number}|<not \w+>){gap}([A-Za-z]*){gap}({event})(?:{gap}|$)"
    return pd.DataFrame(re.findall(line, text), columns=["place", "value", "unit", "event"])
