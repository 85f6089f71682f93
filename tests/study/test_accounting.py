"""Energy, from stand-ins that answer as Slurm's sacct and PBS's qstat are documented to."""

import json
import os

import pandas as pd
import pytest
from analysis_tools import printed
from made_launches import summary, write_run

from conftest import REPOSITORY

PBS = json.dumps({"Jobs": {"41.server": {"resources_used": {"energy": 0.5, "walltime": "01:00:00"}}}})


def collected(tmp_path, monkeypatch, capsys, job, program, answer):
    contents = summary(2.0)
    contents["provenance"]["batch_job"] = job
    write_run(tmp_path / "out/runs/e/a/1", contents, experiment="e")
    (tmp_path / program).write_text(f"#!/bin/sh\necho \"$@\" >{tmp_path}/asked\ncat <<'END'\n{answer}\nEND\n")
    (tmp_path / program).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    printed(capsys, "scale", "study.yaml", "--out", tmp_path / "out", "--collect")
    return tmp_path / "out"


@pytest.mark.parametrize(
    ("job", "program", "answer"),
    [("slurm 41.1", "sacct", "41|9000|99\n41.batch|9|99\n41.0|7|1\n41.1|2500|5"), ("pbs 41.server", "qstat", PBS)],
)
def test_the_loop_is_charged_its_share(tmp_path, monkeypatch, capsys, job, program, answer):
    out = collected(tmp_path, monkeypatch, capsys, job, program, answer)
    printed(capsys, "energy", out, "--out", tmp_path)
    row = pd.read_csv(tmp_path / "energy.csv").iloc[0]
    assert [row["watts_per_node"], row["joules_per_cell_update"]] == pytest.approx([500, 1000 / (10 * 64 * 64)])
    assert " 41" in (tmp_path / "asked").read_text()


@pytest.mark.parametrize("answer", ["41.1|0|5", "41.1||5", "41.1|18446744073709551614|5", "41.1|7|0", "disabled"])
def test_no_accounting_is_no_energy_and_no_failure(tmp_path, monkeypatch, capsys, answer):
    out = collected(tmp_path, monkeypatch, capsys, "slurm 41.1", "sacct", answer)
    assert "no run has energy" in printed(capsys, "energy", out, status=2)


def test_a_run_records_its_step(freshet, tmp_path):
    small = ["--set=domain.cells=[8, 8]", "--set=time.steps=1", "--out", tmp_path]
    freshet("run", REPOSITORY / "inputs/speed.yaml", *small, environment={"PBS_JOBID": "41.server"})
    assert json.loads((tmp_path / "summary.json").read_text())["provenance"]["batch_job"] == "pbs 41.server"
