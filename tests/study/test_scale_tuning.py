"""Tuned against untuned, and beside the plain Kokkos example, with the real programs."""

import json

import pytest
from analysis_tools import printed, records

from conftest import REPOSITORY
from freshet_study.timings import load

STUDY = """
repeats: 1
platforms: {PLATFORM}
experiments:
  e: {case: CASE, problem: dam, size: 48, tune: 1, rival: plain_kokkos, set: {time.steps: 5}}
"""
FOREIGN = "device: Another\nthreads: 9\ntuning: {step: {variant: cell, tile: [16, 3], team_size: %d}}"


@pytest.fixture
def scale(freshet, tmp_path, capsys):
    (rival := tmp_path / "rival").write_text(
        '#!/bin/sh\necho "$2 steps of $1 x $1 wet cells on Serial: 0.01152 million cell updates a second"'
    )
    rival.chmod(0o755)
    (tmp_path / "bare.yaml").write_text("launcher: env RANKS={{ranks}}")

    def run(name, more="", *options, status=0):
        text = STUDY.replace("PLATFORM", f"{name}: {{plain_kokkos: rival, {more}}}")
        (tmp_path / "study.yaml").write_text(text.replace("CASE", str(REPOSITORY / "inputs/plain_dam_break.yaml")))
        places = ["--out", tmp_path / name, "--program", freshet.path, "--machine", tmp_path / "bare.yaml"]
        return printed(capsys, "scale", tmp_path / "study.yaml", *places, *options, status=status)

    return run


def test_knobs_are_searched_for_or_given_and_then_carried(scale, tmp_path, capsys):
    (tmp_path / "given.yaml").write_text(FOREIGN % 1)
    scale("given", "tuning: given.yaml")
    scale("searched", "", "--carry", tmp_path / "given")
    assert "of which 4 are done" in scale("given", "tuning: given.yaml", "--carry", tmp_path / "searched")

    runs = load([tmp_path / "given", tmp_path / "searched"]).runs
    assert runs[runs["knobs_of"] == "given"][["variant", "tile_rows"]].to_numpy().tolist() == [["cell", 3]] * 2
    assert runs[runs["application"] == "plain_kokkos"]["seconds"].tolist() == pytest.approx([1, 1])
    scores = records(capsys, "portability", tmp_path / "given", tmp_path / "searched")
    carried = [f"freshet with the knobs of {name}" for name in ("given", "searched")]
    assert {row["application"] for row in scores} == {"freshet default", "freshet tuned", "plain_kokkos", *carried}
    assert all(row["problem"] == "dam" and row["harmonic"] > 0 for row in scores)

    (tmp_path / "given.yaml").write_text(FOREIGN % 2)
    assert "tuning_file has changed" in scale("given", "tuning: given.yaml", status=2)
    assert "has the platform 'searched' too" in scale("searched", "", "--carry", tmp_path / "searched", status=2)
    assert "no finished tuning" in scale("searched", "", "--carry", tmp_path, status=2)


def test_knobs_that_a_platform_refuses_are_a_finding_and_no_failure(scale, tmp_path, capsys):
    (tmp_path / "given.yaml").write_text(FOREIGN % 2)
    scale("wide", "tuning: given.yaml, threads: 2")
    assert "could not take these knobs" in scale("narrow", "", "--carry", tmp_path / "wide")
    scores = {row["application"]: row for row in records(capsys, "portability", tmp_path / "wide", tmp_path / "narrow")}
    assert scores["freshet with the knobs of wide"]["supported"] == ["wide"]
    assert json.loads(next(tmp_path.glob("narrow/tuning/*/*/1/run.json")).read_text())["kernel"] == "tune"
