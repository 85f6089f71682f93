"""Running, failing and resuming, here and in batch. Stand-ins play the schedulers and, mostly, freshet."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from conftest import CROWDED_NODE, REPOSITORY
from freshet_study.cli import main
from freshet_study.scale import command
from freshet_study.scale.machine import shipped_machines

STUDY = "repeats: 2\nexperiments: {e: {kernel: cg, scaling: strong, ranks: [1, 2, 24]}}"
CLUSTERS = [name for name in shipped_machines() if name != "local"]

LAUNCHER = """
echo "$*" >>"$MOCKS/launches"
[[ $* =~ (--ntasks=|-n\\ |-np\\ )([0-9]+) ]] && export RANKS=${BASH_REMATCH[2]}
until [[ $1 == */freshet ]]; do shift; done
exec "$@"
"""
SUBMITTER = """
[[ -z $REFUSE ]] || { echo "$REFUSE" >&2; exit 1; }
echo "${!#}" >>"$MOCKS/submitted"
number=$(wc -l <"$MOCKS/submitted")
echo "$number%s" | tee -a "$MOCKS/queue"
"""
MOCKS = {
    "freshet": """
[[ $2 == --list ]] && { printf 'cg   gradients\\n  fused  1\\n'; exit; }
[[ $1 == bench && -z $RANKS ]] && { RANKS=1; echo "directly $*" >>"$MOCKS/launches"; }
[[ $RANKS == "$FAIL_ON" ]] && { echo 'out of memory' >&2; exit 3; }
[[ $RANKS == "$HANG_ON" ]] && exec sleep 60
[[ $RANKS == "$INTERRUPT_ON" ]] && { kill -TERM "$STUDY_PID"; exec sleep 60; }
printf 'application,kernel,variant,size,precision,ranks,seconds\\nfreshet,cg,fused,9,double,%s,%s\\n' \\
  "$RANKS" $((24 / RANKS + 1)) >bench.csv
""",
    "mpirun": LAUNCHER,
    "mpiexec": LAUNCHER,
    "srun": LAUNCHER,
    "sbatch": SUBMITTER % ";cluster",
    "qsub": SUBMITTER % ".server",
    "squeue": 'cut -d";" -f1 "$MOCKS/queue"',
    "qselect": 'cat "$MOCKS/queue"',
    "module": "",
}


class Site:
    def __init__(self, folder):
        self.mocks, self.out, self.study = folder / "mocks", folder / "my results", folder / "study.yaml"
        self.study.write_text(STUDY)
        self.mocks.mkdir()
        for name, text in MOCKS.items():
            (self.mocks / name).write_text(f"#!/usr/bin/env bash\n{text}\n")
            (self.mocks / name).chmod(0o755)

    def scale(self, *options):
        return main(["scale", str(self.study), "--out", str(self.out), "--program", f"{self.mocks}/freshet", *options])

    def lines(self, name):
        return (self.mocks / name).read_text().splitlines() if (self.mocks / name).exists() else []

    def run_queue(self):
        for script in self.lines("submitted")[-len(self.lines("queue")) :]:
            # Without the environment's functions, among which a cluster has its real `module`.
            variables = {name: value for name, value in os.environ.items() if not name.startswith("BASH_")}
            subprocess.run(["bash", script], check=True, env=variables)
        (self.mocks / "queue").write_text("")

    def speed_ups(self):
        return pd.read_csv(self.out / "scaling.csv").set_index("ranks")["speed_up"].to_dict()


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = Site(tmp_path)
    monkeypatch.setenv("MOCKS", str(site.mocks))
    monkeypatch.setenv("PATH", f"{site.mocks}:{os.environ['PATH']}")
    monkeypatch.setattr(command, "save", lambda *_: None)  # Pictures are slow, and the real run below draws them.
    return site


def test_a_failed_run_is_recorded_and_alone_is_tried_again(site, monkeypatch, capsys):
    monkeypatch.setenv("FAIL_ON", "2")
    assert site.scale() == 1
    assert site.speed_ups() == pytest.approx({1: 1, 24: 12.5})
    assert "failed with status 3" in capsys.readouterr().out
    assert [log.read_text() for log in site.out.glob("runs/e/local-2-*/*/log.txt")] == ["out of memory\n"] * 2
    monkeypatch.delenv("FAIL_ON")
    assert site.scale() == 0
    assert len(site.lines("launches")) == 6 + 2
    assert site.speed_ups() == pytest.approx({1: 1, 2: 25 / 13, 24: 12.5})


def test_only_the_local_machine_starts_one_rank_without_its_launcher(site, tmp_path):
    site.study.write_text("repeats: 1\nexperiments: {e: {kernel: cg, ranks: [1, 2]}}")
    assert site.scale() == 0
    assert sorted(line.split()[:2] for line in site.lines("launches")) == [["-np", "2"], ["directly", "bench"]]
    (tmp_path / "mine.yaml").write_text("launcher: srun -n {{ranks}}")
    site.out = tmp_path / "other"
    assert site.scale("--machine", str(tmp_path / "mine.yaml")) == 0
    assert sorted(line.split()[:2] for line in site.lines("launches")[2:]) == [["-n", "1"], ["-n", "2"]]


def test_an_interrupted_study_goes_on_where_it_stopped(site, monkeypatch, capsys):
    monkeypatch.setenv("STUDY_PID", str(os.getpid()))
    monkeypatch.setenv("INTERRUPT_ON", "1")
    assert site.scale() == 1
    assert "same command again" in capsys.readouterr().err
    assert [path.read_text() for path in site.out.rglob("exit_status")] == ["0\n"] * (len(site.lines("launches")) - 1)
    monkeypatch.delenv("INTERRUPT_ON")
    assert site.scale() == 0
    assert len(site.lines("launches")) == 6 + 1


def test_a_run_that_hangs_is_ended(site, monkeypatch, capsys):
    site.study.write_text("repeats: 1\ntimeout: 1\nexperiments: {e: {kernel: cg, ranks: 2}}")
    monkeypatch.setenv("HANG_ON", "2")
    assert site.scale() == 1
    assert "status 124" in capsys.readouterr().err


def test_a_study_may_grow_but_not_change_its_program(site, capsys):
    assert site.scale("--most-ranks", "2") == 0
    assert site.scale() == 0
    assert len(site.lines("launches")) == 6
    with (site.mocks / "freshet").open("a") as program:
        program.write("# rebuilt")
    assert site.scale() == 2
    assert "the program has changed" in capsys.readouterr().err
    assert site.scale("--collect") == 0


def test_a_folder_of_other_things_is_left_alone(site, capsys):
    site.out.mkdir()
    (site.out / "study.yaml").write_text("mine")
    assert site.scale() == site.scale("--collect") == 2
    assert [path.read_text() for path in site.out.iterdir()] == ["mine"]
    assert "--out" in capsys.readouterr().err


@pytest.mark.parametrize("machine", CLUSTERS)
def test_jobs_are_submitted_once_and_collected_later(site, machine):
    options = ("--machine", machine, "--account", "wet", "--walltime", "0:10:00")
    assert site.scale(*options) == site.scale(*options) == 0
    assert not site.lines("launches")
    small, large = (Path(script).read_text() for script in site.lines("submitted"))
    nodes = {"frontier": 3, "aurora": 2}.get(machine, 6)
    assert f"#PBS -l select={nodes}\n" in large if machine == "aurora" else f"#SBATCH --nodes={nodes}\n" in large
    assert all(word in small for word in ("wet\n", "=0:10:00\n"))
    site.run_queue()
    assert any(f"-ppn {24 // nodes} " in line or f"per-node={24 // nodes} " in line for line in site.lines("launches"))
    assert machine == "aurora" or all("--kill-on-bad-exit" in line for line in site.lines("launches"))
    assert site.scale("--collect") == 0
    assert site.speed_ups() == pytest.approx({1: 1, 2: 25 / 13, 24: 12.5})


def on_aurora(site, nodes, *options):
    site.study.write_text(f"repeats: 1\nexperiments: {{e: {{kernel: cg, ranks: {[12 * count for count in nodes]}}}}}")
    return site.scale("--machine", "aurora", *options)


def queues_of(site):
    return [re.search("#PBS -q (.*)", Path(script).read_text())[1] for script in site.lines("submitted")]


def test_each_job_goes_to_the_queue_for_its_size(site):
    assert on_aurora(site, [1, 16, 17, 256, 2000]) == 0
    assert queues_of(site) == ["capacity", "capacity", "debug-scaling", "prod", "prod"]


@pytest.mark.parametrize(
    ("nodes", "options"),
    [(17, ["--walltime", "1:00:01"]), (1024, ["--walltime", "13:00:00"]), (11000, []), (3, ["--queue", "debug"])],
)
def test_a_job_that_no_queue_takes_is_refused_before_any_is_submitted(site, capsys, nodes, options):
    assert on_aurora(site, [1, nodes], *options) == 2
    assert f"no queue takes a job of {nodes} nodes" in capsys.readouterr().err
    assert not site.lines("submitted")


def test_a_queue_that_the_file_does_not_know_takes_any_job(site):
    assert on_aurora(site, [1, 17], "--queue", "R123", "--walltime", "30:00:00") == 0
    assert queues_of(site) == ["R123"] * 2


def test_jobs_wait_for_room_in_their_queue(site, capsys):
    assert on_aurora(site, [1, 32, 64]) == on_aurora(site, [1, 32, 64]) == 0
    assert queues_of(site) == ["capacity", "debug-scaling"]
    assert "64 nodes is held back" in capsys.readouterr().out
    site.run_queue()
    assert on_aurora(site, [1, 32, 64]) == 0
    assert Path(site.lines("submitted")[2]).name == "nodes-64.sh"


@pytest.mark.parametrize(
    ("queue", "complaint"),
    [
        ("{name: a, most_walltime: 1h}", "queue.most_walltime: '1h' is not H:MM:SS"),
        ("[{name: a, fewest_nodes: 3, most_nodes: 2}]", "queue: fewest_nodes is above most_nodes"),
        ("[{most_nodes: 2}]", "queue: 'name' is missing"),
    ],
)
def test_a_faulty_queue_is_refused(site, tmp_path, capsys, queue, complaint):
    (tmp_path / "mine.yaml").write_text("launcher: srun -n {{ranks}}\nqueue: " + queue)
    assert site.scale("--machine", str(tmp_path / "mine.yaml")) == 2
    assert f"mine.yaml:2: {complaint}" in capsys.readouterr().err


def test_only_what_failed_in_a_job_is_submitted_again(site, monkeypatch):
    monkeypatch.setenv("FAIL_ON", "2")
    site.scale("--machine", "slurm")
    site.run_queue()
    assert site.scale("--collect") == 1
    monkeypatch.delenv("FAIL_ON")
    site.scale("--machine", "slurm")
    site.run_queue()
    assert (len(site.lines("submitted")), len(site.lines("launches"))) == (2 + 1, 6 + 2)
    assert site.scale("--machine", "slurm") == 0
    assert list(site.speed_ups()) == [1, 2, 24]


def test_a_refusal_by_the_scheduler_is_passed_on(site, monkeypatch, capsys):
    monkeypatch.setenv("REFUSE", "Invalid account")
    assert site.scale("--machine", "aurora") == 1
    assert "Invalid account" in capsys.readouterr().err


def test_one_file_adds_a_machine(site, tmp_path, capsys):
    machine = tmp_path / "mine.yaml"
    job = "job: |\n  #!/bin/bash\n  #SBATCH -N {{nodes}}\n  #SBATCH -A {{account}}\n"
    machine.write_text("scheduler: slurm\nranks_per_node: 24\nlauncher: srun -n {{rank}}\n" + job)
    assert site.scale("--machine", str(machine)) == 2
    assert "mine.yaml:3: launcher: {{rank}} is not known" in capsys.readouterr().err
    machine.write_text(machine.read_text().replace("{{rank}}", "{{ranks}}"))
    assert site.scale("--machine", str(machine)) == 0
    assert "#SBATCH -A" not in (site.out / "jobs/nodes-1.sh").read_text()
    site.run_queue()
    assert site.scale("--collect") == 0
    assert set(pd.read_csv(site.out / "runs.csv")["platform"]) == {"mine"}


def test_the_full_study_makes_sound_jobs_for_2048_gpus(site):
    site.study = REPOSITORY / "inputs/studies/full.yaml"
    assert site.scale("--machine", "frontier", "--dry-run") == 0
    assert not site.lines("submitted")
    job = site.out / "jobs/nodes-256.sh"
    script = site.out / job.read_text().split()[-1]
    assert "--nodes=256 --ntasks=2048 --ntasks-per-node=8 --cpus-per-task=7 --gpus-per-task=1" in script.read_text()
    assert "domain.cells=[262144, 524288]" in script.read_text()
    checker = ["shellcheck"] if shutil.which("shellcheck") else ["bash", "-n"]
    assert subprocess.run([*checker, job, script]).returncode == 0


def test_every_cluster_has_a_preset():
    presets = json.loads((REPOSITORY / "CMakePresets.json").read_text())
    assert set(CLUSTERS) <= {preset["name"] for preset in presets["buildPresets"]}


@pytest.fixture
def real_scale(freshet, tmp_path, monkeypatch):
    for name, value in CROWDED_NODE.items():
        monkeypatch.setenv(name, value)

    def scale(study):
        if isinstance(study, str):
            (tmp_path / "study.yaml").write_text(study.replace("CASE", str(REPOSITORY / "inputs/speed.yaml")))
            study = tmp_path / "study.yaml"
        return main(["scale", str(study), "--out", str(tmp_path / "out"), "--program", str(freshet.path)])

    return scale


def test_the_real_program_under_mpirun(real_scale, tmp_path):
    study = """
    repeats: 1
    experiments:
      flood: {case: CASE, scaling: weak, ranks: [1, 2], size: 32, variant: split, tile: 16x4, set: {time.steps: 3}}
      heat: {kernel: stencil, ranks: 2, variant: heat2d, size: 40, precision: single, tile: 8x2, repetitions: 1}
    """
    assert real_scale(study) == 0
    runs = pd.read_csv(tmp_path / "out/runs.csv")
    assert runs[["variant", "size", "precision", "ranks", "tile_rows"]].to_numpy().tolist() == [
        ["split", "32x32", "double", 1, 4],
        ["split", "32x64", "double", 2, 4],
        ["heat2d", "40", "single", 2, 2],
    ]
    assert {"compute", "halo", "reduction", "output"} <= set(pd.read_csv(tmp_path / "out/kernels.csv")["part"])
    assert (tmp_path / "out/figures/scale_1_parts.png").exists()


@pytest.mark.parametrize(
    ("experiment", "cure"),
    [("case: CASE, set: {time.step: 3}", "steps"), ("kernel: stencil, variant: heat2", "Did you mean 'heat2d'")],
)
def test_what_freshet_would_refuse_is_found_before_anything_runs(real_scale, tmp_path, capsys, experiment, cure):
    assert real_scale(f"experiments: {{e: {{{experiment}}}}}") == 2
    assert cure in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.full
def test_the_laptop_study_feeds_a_forecast(real_scale, tmp_path):
    assert real_scale(REPOSITORY / "inputs/studies/laptop.yaml") == 0
    assert main(["predict", str(tmp_path / "out")]) == 0


@pytest.mark.parametrize("option", ["--account", "--queue", "--walltime", "--out", "--program"])
def test_no_option_becomes_a_line_of_a_job_script(tmp_path, freshet, option):
    (tmp_path / "study.yaml").write_text(STUDY)
    arguments = ["scale", "study.yaml", "--machine", "slurm", "--dry-run", option, "1:00:00\necho surprise"]
    ended = subprocess.run([freshet.path.with_name("freshet-study"), *arguments], cwd=tmp_path, capture_output=True)
    assert ended.returncode == 2
    assert option.encode() in ended.stderr
    assert not list(tmp_path.rglob("*.sh"))


def walltimes(site):
    scripts = sorted(site.out.glob("jobs/*.sh"))
    return {script.stem: re.search(r"time=(\S+)", script.read_text())[1] for script in scripts}


def test_each_job_asks_for_the_time_of_its_own_work(site, capsys):
    (site.study.parent / "case.yaml").write_text("domain: {cells: [4000, 4000]}\ntime: {steps: 75000}")
    site.study.write_text("repeats: 2\nexperiments: {e: {case: case.yaml, ranks: [1, 16]}}")
    assert site.scale("--machine", "frontier", "--dry-run") == 0
    one, sixteen = (2 * (15 + (8 + 1200) / ranks) for ranks in (1, 16))  # To start, to set up and to step.
    assert walltimes(site) == {"nodes-1": "1:07:00", "nodes-2": "0:10:00"}
    assert f"{(one + 2 * sixteen) / 3600:.2f} node-hours are expected, and 1.45 are asked" in capsys.readouterr().out


def test_finished_runs_correct_the_times_and_a_queue_caps_them(site, capsys):
    site.study.write_text("repeats: 1\nexperiments: {e: {kernel: cg, ranks: [12, 240], seconds: 7200}}")
    assert site.scale("--machine", "aurora", "--most-ranks", "12") == 0
    assert site.scale("--machine", "aurora", "--dry-run") == 0
    assert walltimes(site) == {"nodes-1": "3:06:00", "nodes-20": "1:00:00"}
    assert "may run out of time" in capsys.readouterr().out
    site.run_queue()
    assert site.scale("--machine", "aurora", "--dry-run") == 0
    assert walltimes(site)["nodes-20"] == "0:06:00"
