"""Measures local time steps beside global ones, for docs/performance.md. Needs FRESHET_DATA.

Usage: PYTHONPATH=tests:src/study python3 tests/benchmarks/local_steps.py    the runs stay in build/local_steps
"""

import argparse
import subprocess

import numpy as np

from validation.runner import INPUTS, REPOSITORY, Run

CASES = {"big_tujunga": [], "merewether": [], "speed_valley": ["time.steps=640"], "speed": ["time.steps=128"]}


def flood(program, case, stepping, ranks=1):
    out = REPOSITORY / "build/local_steps" / f"{case}-{stepping}-{ranks}"
    launcher = ["mpirun", "-np", str(ranks)] if ranks > 1 else []
    settings = [f"--set={change}" for change in (f"time.stepping={stepping}", *CASES[case])]
    options = ["--out", out, "--overwrite", "--progress=none", "--kokkos-num-threads=1", *settings]
    subprocess.run(
        [*launcher, program, "run", INPUTS / f"{case}.yaml", *options], check=True, stdout=subprocess.DEVNULL
    )
    return Run(out)


def gain(run, beside, cost="loop_seconds"):
    """For a second of the flood, as equal numbers of steps reach different times."""
    ours, theirs = (summary[cost] / summary["end_time_s"] for summary in (run.summary(), beside.summary()))
    return theirs / ours


def differences(run, beside):
    depths = np.nansum(abs(run.field("max_depth") - beside.field("max_depth"))) / np.nansum(beside.field("max_depth"))
    peak = run.outflow()[1].max() / beside.outflow()[1].max() - 1
    return f"(greatest depths {depths:.3%} in L1, peak outflow {peak:+.3%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, help=f"some of {', '.join(CASES)}")
    parser.add_argument("--program", default=REPOSITORY / "build/release/bin/freshet")
    options = parser.parse_args()
    for case in options.cases:
        plain = flood(options.program, case, "global")
        local, shared = (flood(options.program, case, "local", ranks) for ranks in (1, 2))
        print(
            f"{case}: global {plain.summary()['loop_seconds']:.1f} s, local {gain(local, plain):.2f} times as fast",
            f"with {gain(local, plain, 'computed_cell_updates'):.2f} times fewer updates,",
            f"two ranks {gain(shared, local):.2f} times one",
            "" if CASES[case] else differences(local, plain),  # Only whole floods can be compared.
            flush=True,
        )


if __name__ == "__main__":
    main()
