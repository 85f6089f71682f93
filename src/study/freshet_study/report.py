"""Merge results into one self-contained HTML page, with figures for a paper beside it."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from freshet_study import energy, roofline
from freshet_study.compare import command as compare
from freshet_study.errors import BadInput
from freshet_study.folders import prepare_folder
from freshet_study.page import render
from freshet_study.portability import command as portability
from freshet_study.predict import command as predict
from freshet_study.procure import command as procure
from freshet_study.qualify.merged import report_sections
from freshet_study.scale import findings as scaling
from freshet_study.section import Chart, Listing, Section, Table
from freshet_study.similarity import command as similarity
from freshet_study.timings import Timings
from freshet_study.timings.columns import PROVENANCE
from freshet_study.timings.selection import add_results_options, selected
from freshet_study.timings.vetting import WRONG_HASH
from freshet_study.variability import command as variability

MOST_FIGURES = 30  # Past this, a section keeps only its first few.
FIGURES_IN_A_SECTION = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_results_options(parser)
    place = "a folder for report.html, or the page's own name, ending in .html (default: %(default)s)"
    add("--out", metavar="PATH", type=Path, default=Path("results/report"), help=place)
    add("--title", default="Freshet study", help="the page's heading")
    add("--procure", metavar="FILE", type=Path, help="add what 'procure' finds for this file")
    add("--all-figures", action="store_true", help=f"draw them all, even if there are over {MOST_FIGURES}")
    scaling.add_arguments(parser)
    roofline.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    path = options.out if options.out.suffix == ".html" else options.out / "report.html"
    figures = path.with_name(f"{path.stem}_figures")
    folders = [folder for _, folder in options.results]
    _progress("reading the results")
    found = selected(options)
    purchases = [procure.report_section(options.procure)] if options.procure else []
    analyses: dict[str, Callable[[Timings], Section]] = {
        "Scaling": partial(scaling.report_section, axis=options.against),
        "Roofline": partial(roofline.report_section, counted=roofline.measured(found, options.counters)),
        "Portability": portability.report_section,
        "Energy": energy.report_section,
        "Comparison": compare.report_section,
        "Similarity": similarity.report_section,
        "Variability": variability.report_section,
        "Forecasts": predict.report_section,
    }
    findings = [_analysis(title, analyse, found) for title, analyse in analyses.items()]
    main, *details = _main_figures_first(findings, options.all_figures)
    sections = [_alerts(found), main, _provenance(found), *report_sections(folders), *details, *purchases]
    sections = [section for section in (*sections, _raw_data(found, folders)) if section.parts]
    prepare_folder(figures)
    path.write_text(render(options.title, sections, figures, _progress), encoding="utf-8", errors="replace")
    print(path, figures, sep="\n")


def _progress(message: str) -> None:
    print(f"freshet-study: {message}", file=sys.stderr, flush=True)


def _analysis(title: str, analyse: Callable[[Timings], Section], found: Timings) -> Section:
    _progress(f"analysing: {title}")
    try:
        return analyse(found)
    except BadInput as reason:
        _progress(f"{title} is left out: {reason}")
        return Section(title, [f"Left out: {reason}"])


def _main_figures_first(findings: Sequence[Section], draws_all: bool) -> list[Section]:
    charts = [part for section in findings for part in section.parts if isinstance(part, Chart)]
    sections = [Section("Main figures", [chart for chart in charts if chart.is_main])]
    for section in findings:
        others = [part.name for part in section.parts if isinstance(part, Chart) and not part.is_main]
        spared = [] if draws_all or len(charts) <= MOST_FIGURES else others[FIGURES_IN_A_SECTION:]
        parts = [
            part for part in section.parts if not (isinstance(part, Chart) and (part.is_main or part.name in spared))
        ]
        sections.append(
            Section(section.title, parts + [f"--all-figures draws {len(spared)} more here."] * bool(spared))
        )
    return sections


def _alerts(found: Timings) -> Section:
    wrong = found.failure_table()[found.failures["reason"].str.startswith(WRONG_HASH)]
    table = [Table("wrong_results", "Launches whose result is wrong", wrong)] if len(wrong) else []
    return Section("Read this first", [*found.alerts, *table])


def _provenance(found: Timings) -> Section:
    runs = found.runs
    dates = sorted(filter(None, runs["date"]))
    parts: list[str | Table] = [
        (f"Measured from {dates[0]} to {dates[-1]}. " if dates else "") + f"Launches: {runs['run'].nunique()}. "
        f"Problems: {runs['problem'].nunique()}. Platforms: {len(found.platforms)}."
    ]
    builds = runs.groupby("platform")[["description", "application", *(name for name in PROVENANCE if name != "date")]]
    facts = builds.agg(lambda values: ", ".join(filter(None, values.unique())))
    table = facts.T.rename_axis("platform").reset_index(allow_duplicates=True)
    parts.append(Table("platforms", "What each platform is", table))
    if len(found.failures):
        parts.append(Table("failures", "Launches that failed or did not finish", found.failure_table()))
    return Section("Provenance", parts)


def _raw_data(found: Timings, folders: Sequence[Path]) -> Section:
    studies = [path for folder in folders for path in sorted(folder.rglob("study.yaml"))]
    return Section(
        "Raw data",
        [
            *(Listing(str(path), path.read_text(encoding="utf-8", errors="replace")) for path in studies),
            Table("raw_runs", "Every solver run, and every repetition of a kernel", found.runs),
            Table("raw_timers", "The solver's timers, over all the ranks of each run", found.timers),
        ],
    )
