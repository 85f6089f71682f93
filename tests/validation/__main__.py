"""Reruns the validation studies with every scheme, and rewrites their tables and plots in docs/validation.md."""

import argparse
import hashlib
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from validation import report
from validation.runner import REPOSITORY, SCHEMES, Runner
from validation.studies import STUDIES

PROGRAM = Path(os.environ.get("FRESHET_BIN") or REPOSITORY / "build/release/bin").resolve() / "freshet"


def freshet(*arguments: object) -> None:
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{subprocess.list2cmdline(done.args)}\n{done.stderr}")


def main() -> int:
    studies = {study.name: study for study in STUDIES}
    parser = argparse.ArgumentParser(prog="ci/validate", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="STUDY", help=f"some of {', '.join(studies)} (default: all)")
    parser.add_argument("--order", type=int, choices=(1, 2), help="only the schemes of this order")
    options = parser.parse_args()
    names = options.names or list(studies)
    if unknown := set(names) - set(studies):
        parser.error(f"there is no study {', '.join(unknown)}; choose from {', '.join(studies)}")
    if not PROGRAM.is_file():
        parser.error(f"there is no {PROGRAM}: build it, or set FRESHET_BIN to its folder")
    data = Path(os.environ["FRESHET_DATA"]) if os.environ.get("FRESHET_DATA") else None
    if data and not data.is_dir():
        parser.error(f"FRESHET_DATA is {data}, which is not a folder")

    folder = REPOSITORY / "build/validation" / hashlib.sha256(PROGRAM.read_bytes()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    runner = partial(Runner, freshet, folder=folder, data=data)
    faulty = []
    for name in names:
        study = studies[name]
        print(f"\n{name}", flush=True)
        if study.needs_data and not data:
            print("Skipped: set FRESHET_DATA to the folder of terrain and measurements.")
            continue
        schemes = [scheme for scheme in study.schemes if options.order in (None, scheme.order)]
        if not schemes:
            continue
        try:
            outcomes = {scheme: study.outcome(runner(scheme)) for scheme in schemes}
        except RuntimeError as error:
            print(f"A run failed, so the page keeps its old table: {error}", file=sys.stderr)
            faulty.append(name)
            continue
        print(report.table(outcomes))
        report.publish(name, outcomes)
        if name == "big_tujunga":
            report.publish_map(name, runner(SCHEMES[0]).run(name))
        if any(measure.misses(scheme) for scheme, outcome in outcomes.items() for measure in outcome.measures):
            faulty.append(name)

    print(f"\nThe runs are in {folder}")
    if faulty:
        print(f"Failed or missed a target: {', '.join(faulty)}", file=sys.stderr)
    return 1 if faulty else 0


raise SystemExit(main())
