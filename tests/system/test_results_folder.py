"""What a run writes besides its fields, at which times, and what it leaves alone."""

import json

import numpy as np
import pytest

from .all_physics import FORCINGS, all_physics
from .cases import MM_PER_HOUR, basin, dam_break
from .results import contents, exactly
from .workspace import assert_mentions

GAUGES = [{"name": "lake", "at": [1, 1]}]
ALWAYS_WRITTEN = {"budget.csv", "gauges.csv", "timers.csv", "summary.json"}


@pytest.fixture(scope="module")
def results(module_work):
    return module_work.run(all_physics(module_work), {"timers": "kernels"}, ranks=2)


def test_files_and_their_headers(results):
    files = contents(results.folder)
    fields = {"fields.h5", "fields.nc", "fields.xdmf"}
    assert files.keys() == ALWAYS_WRITTEN | fields | {"lines.csv", "boundaries.csv", "particles.h5"}
    of_tracers = b"stain_concentration,salt_concentration\n"
    assert files["gauges.csv"].startswith(b"time_s,gauge,depth_m,level_m,u_m_s,v_m_s," + of_tracers)
    assert files["lines.csv"].startswith(b"time_s,line,discharge_m3_s\n")
    assert files["timers.csv"].startswith(b"rank,name,calls,seconds,bytes,flops\n")
    assert files["budget.csv"].startswith(b"time_s,volume_m3,rain_m3,inflow_m3,outflow_m3,infiltration_m3,error_m3,")


def test_every_row_of_the_budget_adds_up(results):
    budget = results.table("budget")
    gained = budget.rain_m3 + budget.inflow_m3 - budget.outflow_m3 - budget.infiltration_m3
    assert budget.volume_m3.to_numpy() == exactly(results.totals["initial_m3"] + gained.to_numpy())
    assert (budget[["rain_m3", "inflow_m3", "outflow_m3", "infiltration_m3"]].diff()[1:] >= 0).all(axis=None)
    last = budget.iloc[-1].rename({"volume_m3": "final_m3"})
    for term in results.totals.keys() - {"initial_m3", "relative_error"}:
        assert last[term] == results.totals[term]


def test_summary(results):
    summary = results.summary
    assert (summary["status"], summary["ranks"], summary["end_time_s"]) == ("finished", 2, 12)
    assert (summary["cells"], summary["active_cells"]) == (37 * 29, np.isfinite(results.fields["bed"]).sum())
    assert summary["loop_steps"] == summary["steps"]
    updates = summary["active_cells"] * summary["loop_steps"]
    assert summary["cell_updates_per_second"] == exactly(updates / summary["loop_seconds"])
    assert np.prod(summary["knobs"]["rank_grid"]) == 2
    assert summary["knobs"]["halo"] in ("direct", "staged")
    assert summary["memory"]["peak_resident_bytes"] > summary["memory"]["estimated_bytes"] > 56 * summary["cells"]
    assert summary["provenance"].keys() >= {"version", "commit", "backend", "compiler", "flags", "mpi", "hdf5", "date"}
    assert [set(place) >= {"host", "cores", "threads", "device"} for place in summary["provenance"]["placements"]] == [
        True
    ] * 2


def test_summary_reports_the_knobs_that_were_asked_for(work):
    knobs = work.suited({"team_size": 2, "vector_length": 3, "tile": [7, 5], "launch_bounds": "tight"})
    changes = {"tuning.step": {"variant": "cell", **knobs}, "parallel": {"ranks": [1, 2], "halo": "staged"}}
    used = work.run(dam_break(), changes, ranks=2, threads=2).summary["knobs"]
    assert (used["variant"], used["rank_grid"], used["halo"]) == ("cell", [1, 2], "staged")
    assert used["kernels"]["step"] == knobs


@pytest.mark.parametrize("forcing", FORCINGS)
def test_the_resolved_case_reruns_from_anywhere(work, forcing):
    work.write("storm.csv", "0,1\n3.3333333333333335,0.1\n")
    changes = {"sources.0.discharge": "storm.csv", "initial.level": work.write_grid("level.asc", np.ones((29, 37)), 2)}
    first = work.run(all_physics(work, forcing), changes | {"scheme.flux": "roe", "time.cfl": 0.4})
    resolved = first.folder / "resolved.yaml"
    resolved.write_text(json.dumps(first.summary["case"]))
    second = work.run(resolved)
    second.assert_same_bits(first)
    assert second.summary["case"] == first.summary["case"]


def test_timers_have_a_row_for_each_rank_and_label(results):
    timers = results.table("timers")
    assert timers.groupby("name")["rank"].apply(list).tolist() == [[0, 1]] * timers.name.nunique()
    assert (timers[["calls", "seconds", "bytes", "flops"]] >= 0).all(axis=None)
    assert_mentions(" ".join(timers.name), "::pack", "::wait", "::unpack", "reduc", "::output::")
    step = timers[timers.name == "freshet::solver::step"]
    assert (step.calls >= results.summary["steps"]).all()
    assert (step.flops > 0).all()
    # At the least, a step reads four doubles of each cell and writes three.
    assert (
        timers[timers.name.str.contains("::step|::frame")].bytes.sum()
        >= 56 * results.summary["active_cells"] * results.summary["steps"]
    )


@pytest.mark.parametrize(
    ("time", "output", "rows", "frames"),
    [
        pytest.param({"end": 2}, {}, [0, 2], [0, 2], id="defaults"),
        pytest.param({"end": 2}, {"gauges": GAUGES}, np.linspace(0, 2, 101), [0, 2], id="gauges"),
        pytest.param({"end": 2}, {"series_every": 0.75, "fields_every": 1}, [0, 0.75, 1.5, 2], [0, 1, 2], id="uneven"),
        pytest.param({"end": 2}, {"series_every": 9, "fields_every": 9}, [0, 2], [0, 2], id="longer-than-the-run"),
        pytest.param(
            {"end": 0.9}, {"series_every": 0.3, "fields_every": 0.3}, *[[0, 0.3, 0.6, 0.9]] * 2, id="3x0.3<0.9"
        ),
        pytest.param(
            {"end": 0.3}, {"series_every": 0.1, "fields_every": 0.1}, *[[0, 0.1, 0.2, 0.3]] * 2, id="3x0.1>0.3"
        ),
        pytest.param({"end": 0}, {}, [0], [0], id="no-time"),
    ],
)
def test_times_of_rows_and_frames(work, time, output, rows, frames):
    results = work.run(dam_break(time=time, output=output))
    assert results.table("budget").time_s.to_numpy() == exactly(rows)
    assert results.fields["time"] == exactly(frames)


def test_a_stop_after_some_steps_gets_a_row_only_if_there_is_no_end(work):
    finished = work.run(dam_break(time={"steps": 5}, output={"series_every": 0.25}))
    paused = work.run(dam_break(time={"steps": 5, "end": 99}, output={"series_every": 0.25}))
    stop = finished.summary["end_time_s"]
    assert finished.table("budget").time_s.tolist() == [*np.arange(0, stop, 0.25), stop]
    assert paused.table("budget").time_s.tolist() == [*np.arange(0, stop, 0.25)]


def test_times_within_a_step_are_interpolated(work):
    output = {"fields_every": 1, "series_every": 1, "gauges": GAUGES}
    results = work.run(basin(cell_size=100, rain={"rate": 36}, time={"end": 10}, output=output))
    assert results.summary["steps"] == 1
    expected = 36 * MM_PER_HOUR * np.arange(11)
    assert results.fields["depth"][:, 0, 0] == exactly(expected)
    assert results.gauge("lake").depth_m.to_numpy() == exactly(expected)


def test_no_fields_file_when_it_is_turned_off(work):
    assert contents(work.run(dam_break(output={"fields_every": 0, "gauges": GAUGES})).folder).keys() == ALWAYS_WRITTEN


def test_the_default_folder_is_named_after_the_case(work):
    work.call("run", work.case_file(basin()).rename(work.folder / "valley.yaml"))
    assert (work.folder / "results/valley/summary.json").is_file()


@pytest.mark.parametrize("ranks", [1, 3])
def test_results_are_never_overwritten_unasked(work, ranks):
    out = work.run(basin()).folder
    assert_mentions(work.refusal(dam_break(), out=out, ranks=ranks), out.name, "--overwrite")


def test_even_the_remains_of_a_killed_run_are_kept(work):
    out = work.run(basin()).folder
    (out / "summary.json").unlink()
    assert_mentions(work.refusal(basin(), out=out), "--overwrite")


def test_overwrite_replaces_all_results_and_nothing_else(work):
    out = work.new_folder()
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    work.run(all_physics(work), {"output.checkpoint_every": 5}, out=out)
    case = dam_break(output={"fields_every": 0, "gauges": GAUGES})
    work.run(case, out=out, flags=["--overwrite"], ranks=2).assert_same_series(work.run(case))
    assert contents(out).keys() == ALWAYS_WRITTEN | {"notes.txt"}
    assert contents(out)["notes.txt"] == b"mine"


@pytest.mark.parametrize(
    "fault",
    [{"time.cfl": 9}, {"initial.depth": {"formula": "-x"}}, {"tuning.step.team_size": 99_999}],
    ids=["key", "field", "knob"],
)
def test_overwrite_keeps_the_old_results_if_the_new_case_is_bad(work, fault):
    out = work.run(basin()).folder
    assert_mentions(work.refusal(basin(), fault, out=out, flags=["--overwrite"]), next(iter(fault)).split(".")[0])


def test_a_gauge_file_in_the_results_folder_is_not_overwritten(work):
    gauges = work.write("gauges.csv", "name,x_m,y_m\nlake,1,1\n")
    message = work.refusal(basin(output={"gauges": gauges}), out=work.folder, flags=["--overwrite"])
    assert_mentions(message, "gauges.csv", "--out")
