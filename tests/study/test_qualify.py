"""`freshet-study qualify`. The real program runs once; a stand-in launcher then replays it, with faults."""

import json
import os
import shlex
import shutil

import pytest
import yaml
from analysis_tools import printed, records, table_of

from conftest import CROWDED_NODE, REPOSITORY
from freshet_study import timings
from freshet_study.cli import main
from freshet_study.qualify import record
from freshet_study.qualify.merged import report_sections
from freshet_study.timings import load

# Each launch has a folder of its own, named after it. FAULTS holds arms of a `case` over those names.
LAUNCHER = r"""#!/usr/bin/env bash
ranks=$1 && shift
name=${PWD##*/}
kept=$RECORDING/$(sed -E 's/(stream|flops)_[0-9]+/\1/' <<<"$name")
kept=${kept/verify_on_2_ranks/verify_on_1_rank}  # the slowest launch, which only the full suite makes
if [[ -n $IS_REAL && ! -d $kept ]]; then
  mpirun -np "$ranks" "$@" && cp -r . "$kept"
  exit
fi
refuse() { echo "freshet: error: $*"; exit 2; }
spoil() { sed -i -E 's/("state_hash": *")[0-9a-f]{4}/\1bad0/' summary.json; }
find "$kept" -type f ! -name run.sh ! -name log.txt -exec cp -t . {} +
eval "case $name in $FAULTS esac"
cat "$kept/log.txt"
"""
MARKUP = "=<script>alert('x')</script>; \"é\""


class Node:
    def __init__(self, folder, program):
        self.recording, self.launcher, self.program = folder / "recording", folder / "launch", program
        self.real = folder / "real results"
        self.recording.mkdir()
        self.launcher.write_text(LAUNCHER)
        self.launcher.chmod(0o755)

    def qualify(self, out, *options, ranks=2, **variables):
        launcher = shlex.quote(str(self.launcher)) + " {{ranks}}"
        usual = [
            "--launcher",
            launcher,
            "--ranks",
            ranks,
            "--sizes",
            32,
            "--tuning-budget",
            0.5,
            "--program",
            self.program,
        ]
        with pytest.MonkeyPatch.context() as patch:
            for name, value in (CROWDED_NODE | variables | {"RECORDING": str(self.recording)}).items():
                patch.setenv(name, value)
            return main([str(word) for word in ("qualify", "--out", out, *usual, *options)])


@pytest.fixture(scope="module")
def node(freshet, tmp_path_factory):
    node = Node(tmp_path_factory.mktemp("node"), freshet.path)
    assert node.qualify(node.real, "--platform", "real", "--budget", 3000, "--timeout", 600, IS_REAL="1") == 0
    return node


def found_in(folder):
    return record.read(folder / "qualification.json")


def failures_in(folder):
    return {outcome.name: outcome.detail for outcome in found_in(folder).judged() if outcome.result == "fail"}


def page_in(folder):
    return (folder / "qualification.html").read_text()


def test_a_sound_machine_passes(node):
    page, runs = page_in(node.real), timings.load([node.real]).runs
    assert "PASS: real, on 2 ranks" in page
    assert "% of the roofline" in page
    assert f"--tuning {node.real}/tuning.yaml" in page
    assert "Both kinds of halo work" in page
    speeds = runs[runs["experiment"] == "speed"]
    assert len(speeds.drop_duplicates(["variant", "precision", "ranks"])) == 3 * 2 * 2
    assert runs[runs["kernel"] == "solver"].groupby("problem")["check"].nunique().tolist() == [1, 1, 1]
    assert [outcome.ranks for outcome in found_in(node.real).of("verify", "pass")] == [1, 2]


def test_it_leaves_one_small_folder(node):
    files = list(node.real.iterdir())
    assert all(file.is_file() for file in files)
    assert sum(file.stat().st_size for file in files) < 200_000


def test_the_packaged_case_is_the_speed_case(node):
    packaged, original = (
        yaml.safe_load((each / "speed.yaml").read_text()) for each in (node.real, REPOSITORY / "inputs")
    )
    assert packaged == original


@pytest.mark.parametrize(
    ("fault", "reason"), [("spoil", "its hash is bad0"), ("kill -SEGV $$", "exit status 139"), ("sleep 600", "it hung")]
)
def test_a_broken_direct_halo_fails_and_the_rest_goes_on_with_staged_ones(node, tmp_path, fault, reason):
    assert node.qualify(tmp_path, "--timeout", 2, FAULTS=f"halo*direct*) {fault};;") == 1
    ((launch, detail),) = failures_in(tmp_path).items()
    assert launch == "halo 32x32 direct on 2 ranks"
    assert reason in detail
    assert found_in(tmp_path).unmet_checks() == ["halo"]
    assert all(words in page_in(tmp_path) for words in ("FAIL: ", "use staged ones", "% of the roofline", "--tuning "))
    after = (tmp_path / "log.txt").read_text().partition("== verify on 2 ranks")[2]
    assert all("parallel.halo=staged" in line for line in after.splitlines() if " 2 " in line and "speed.yaml" in line)


@pytest.fixture(scope="module")
def other(node, tmp_path_factory):
    """A machine whose MPI is not GPU-aware, and whose single precision is consistently different."""
    out = tmp_path_factory.mktemp("other")
    refusal = "speed.yaml: parallel.halo: this MPI does not say that it can reach the device's memory."
    faults = f'halo*direct*) refuse "{refusal}";; speed*single*) spoil;;'
    assert node.qualify(out, "--platform", MARKUP, FAULTS=faults) == 0
    return out


def test_an_mpi_that_is_not_gpu_aware_is_no_failure(other):
    assert "Direct ones are not available" in page_in(other)
    assert "<script>" not in page_in(other)


def test_portability_merges_machines(node, other, capsys):
    scores = [score for score in records(capsys, "portability", node.real, other) if "solver" in score["problem"]]
    assert {score["application"] for score in scores} == {"freshet march", "freshet cell", "freshet split"}
    assert all(score["platforms"] == ["real", MARKUP] and score["arch_harmonic"] > 0 for score in scores)


def test_bits_are_compared_between_machines(node, other, tmp_path):
    (section,) = report_sections([node.real, other])
    assert table_of(section, "qualifications")["direct_halo"].tolist() == ["pass", "not available"]
    assert ["single" in alert for alert in load([node.real, other]).alerts if "state_hash" in alert] == [True]
    shutil.copytree(node.real, tmp_path / "twin")
    assert not load([node.real, tmp_path]).alerts


@pytest.mark.full
def test_the_report_merges_machines(node, other, tmp_path):
    assert main(["report", str(node.real), str(other), "--out", str(tmp_path)]) == 0
    assert "state_hash" in (tmp_path / "report.html").read_text()
    assert {"roofline_1.pdf", "cascade.pdf"} <= {path.name for path in (tmp_path / "report_figures").iterdir()}


def test_every_fault_is_named_and_none_hides_another(node, tmp_path):
    faults = """
        verify_on_2*) refuse 2 trials failed;;
        speed*double_march_on_1*) spoil;;
        speed*single_cell_on_1*) rm summary.json;;
        ceilings_flops*on_2*) sed -i s/,true,/,false,/ bench.csv;;
        tune*tuned*) spoil;;
    """
    assert node.qualify(tmp_path, FAULTS=faults) == 1
    assert found_in(tmp_path).unmet_checks() == ["verify", "ceilings", "speed", "tune"]
    failures = failures_in(tmp_path)
    assert len(failures) == 5
    assert "2 trials failed" in failures["verify on 2 ranks"]
    assert "its hash is bad0" in failures["speed 32x32 double march on 1 rank"]
    assert all(words in page_in(tmp_path) for words in ("an unknown share", "Use no tuning file"))
    merged = timings.load([tmp_path])
    assert len(merged.failures) == 5
    assert not merged.runs["check"].str.startswith("bad0").any()


def test_a_launcher_that_starts_lone_ranks_is_found_out(node, tmp_path):
    faults = 'start_on_2*) cat "$RECORDING"/start_on_1_rank/log.txt{,}; exit;; tune*) refuse no;;'
    assert node.qualify(tmp_path, FAULTS=faults) == 1
    assert "they call themselves [0, 0]" in failures_in(tmp_path)["start on 2 ranks"]
    assert found_in(tmp_path).of("speed", "pass")


def test_an_interruption_keeps_what_was_found(node, tmp_path):
    assert node.qualify(tmp_path, FAULTS=f"speed*cell*) kill -TERM {os.getpid()}; exec sleep 600;;") == 1
    assert "It was interrupted" in page_in(tmp_path)
    assert len(timings.load([tmp_path]).runs) == 2


@pytest.fixture
def without_launcher(freshet, tmp_path, capsys):
    def qualify(*options, status):
        usual = ("--program", freshet.path, "--out", tmp_path, "--launcher", "no-such-launcher -n {{ranks}}")
        return printed(capsys, "qualify", *usual, *options, status=status)

    return qualify


def test_only_an_earlier_qualification_is_overwritten(without_launcher, tmp_path):
    assert "no-such-launcher" in without_launcher(status=1)
    assert json.loads((tmp_path / "qualification.json").read_text())["verdict"] == "fail"
    assert "add --overwrite" in without_launcher(status=2)
    without_launcher("--overwrite", "--platform", "second", status=1)
    (tmp_path / "notes.txt").write_text("mine")
    assert "something other than a qualification" in without_launcher("--overwrite", status=2)
    assert found_in(tmp_path).platform == "second"


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--launcher", "srun -n 4"], "--launcher: it does not use {{ranks}}"),
        (["--machine", "frontier"], "outside a job"),
        (["--program", "nowhere"], "there is no program 'nowhere'"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(
    without_launcher, tmp_path, monkeypatch, options, complaint
):
    monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    assert complaint in without_launcher(*options, status=2)
    assert not list(tmp_path.iterdir())


def test_a_machine_file_gives_the_ranks_and_the_name(without_launcher, tmp_path, monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    without_launcher("--machine", "slurm", status=1)
    assert (found_in(tmp_path).platform, found_in(tmp_path).ranks) == ("slurm", 4)


@pytest.mark.full
@pytest.mark.parametrize("ranks", ["1", "3"])
def test_the_default_launcher_on_two_sizes(freshet, tmp_path, monkeypatch, ranks):
    for name, value in CROWDED_NODE.items():
        monkeypatch.setenv(name, value)
    options = ["--program", str(freshet.path), "--sizes", "32", "64", "--tuning-budget", "1", "--ranks", ranks]
    assert main(["qualify", "--out", str(tmp_path), *options]) == 0
    assert len(found_in(tmp_path).of("halo", "pass")) == 2 * 3
