"""`freshet-study roofline`, on made-up rates under 10 GB/s and 100 GFLOP/s, and on a real run."""

from pathlib import Path

import pandas as pd
import pytest
from made_rates import CEILINGS, write_bench

from freshet_study.ceilings import placed
from freshet_study.cli import main
from freshet_study.roofline import report_section
from freshet_study.section import Chart, Table
from freshet_study.timings import load

KERNEL = {"kernel": "gemm", "bytes": 1e9, "flops": 60e9}


def parts(kind, *folders):
    return [part for part in report_section(load(folders)).parts if isinstance(part, kind)]


@pytest.mark.parametrize(
    ("bytes_", "flops", "efficiency", "bound"),
    [
        (8e9, 4e9, 0.8, "memory"),
        (1e9, 60e9, 0.6, "arithmetic"),
        (2e9, 10e9, 0.2, "neither"),
        (30e9, 3e9, 3.0, "memory or cache"),
        (0, 90e9, 0.9, "arithmetic"),
        (7e9, 0, 0.7, "memory"),
    ],
)
def test_the_nearer_ceiling_gives_the_efficiency_and_the_bound(tmp_path, bytes_, flops, efficiency, bound):
    folder = write_bench(tmp_path / "a", [*CEILINGS, KERNEL | {"bytes": bytes_, "flops": flops}])
    assert placed(load([folder]).runs)["efficiency"].iloc[-1] == pytest.approx(efficiency)
    assert list(parts(Table, folder)[0].rows["bound_by"]) == [bound]
    assert len(parts(Chart, folder)[0].draw().axes[0].lines) == 1 + (flops > 0)


def test_ceilings_are_the_best_repetition_and_kernels_the_median(tmp_path):
    folder = write_bench(tmp_path / "a", [*CEILINGS, KERNEL], seconds=(1, 2, 6))
    roof, point = parts(Chart, folder)[0].draw().axes[0].lines
    assert roof.get_xydata()[1] == pytest.approx([10, 100])
    assert point.get_xydata()[0] == pytest.approx([60, 30])


def test_a_stream_that_fits_in_the_cache_is_no_ceiling(tmp_path):
    small = CEILINGS[0] | {"size": 1, "bytes": 1e5, "seconds": 1e-6}
    assert "10 GB/s" in parts(Table, write_bench(tmp_path / "a", [*CEILINGS, small, KERNEL]))[0].caption


@pytest.mark.parametrize("other", [{"device": "another"}, {"threads": 2}, {"ranks": 2}, {"precision": "single"}])
def test_ceilings_are_not_borrowed(tmp_path, capsys, other):
    write_bench(tmp_path / "ceilings", CEILINGS)
    write_bench(tmp_path / "kernel", [KERNEL], **other)
    assert main(["roofline", str(tmp_path)]) == 2
    assert "ceilings: true" in capsys.readouterr().err

    write_bench(tmp_path / "matching", [KERNEL])
    assert main(["roofline", str(tmp_path)]) == 0
    assert "Left out, for want of ceilings" in capsys.readouterr().out


def test_ceilings_alone_are_refused(tmp_path, capsys):
    assert main(["roofline", str(write_bench(tmp_path / "a", CEILINGS))]) == 2
    assert "no kernel" in capsys.readouterr().err


def test_the_passes_of_a_real_run_are_placed(freshet, tmp_path):
    case = Path(__file__).parents[2] / "inputs/speed.yaml"
    settings = ("domain.cells=[256, 256]", "time.steps=5", "tuning.step.variant=split")
    freshet("run", case, "--out", tmp_path / "run", *(f"--set={setting}" for setting in settings))
    freshet("bench", "stream", "flops", "--quick", "--out", tmp_path / "ceilings")
    assert main(["roofline", str(tmp_path), "--out", str(tmp_path / "out")]) == 0

    table = pd.read_csv(tmp_path / "out/roofline.csv", keep_default_na=False).set_index("part")
    timers = pd.read_csv(tmp_path / "run/timers.csv").set_index("name")
    assert "" in table.index and len(table) > 1
    for part, row in table.drop("").iterrows():
        timer = timers.loc[f"freshet::solver::{part}"]
        assert row["GB_s"] == pytest.approx(timer["bytes"] / timer["seconds"] / 1e9)
        assert row["flops_per_byte"] == pytest.approx(timer["flops"] / timer["bytes"])
    assert (tmp_path / "out/roofline.pdf").read_bytes().startswith(b"%PDF")
