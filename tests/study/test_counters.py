"""Rooflines from profilers' counters: invented values, in the layouts that NVIDIA and AMD document."""

import csv

import pandas as pd
import pytest
from analysis_tools import printed, write_times
from made_launches import summary, write_run
from made_rates import CEILINGS, write_bench

STEP = "freshet::solver::step"
LAUNCHER = "void Kokkos::Impl::cuda_parallel_launch_local_memory<freshet::detail::TileLaunch<March>>(T1)"
RANGES = "thread Domain:Push/Pop_Range:PL_Type:PL_Value:CLR_Type:Color:Msg_Type:Msg"

# Each says that a launch moves 2048 bytes, and does 6400 flops in a millisecond.
NVIDIA = {"dram__bytes_read.sum": ("Kbyte", "1.50"), "dram__bytes_write.sum": ("byte", "548")}
NVIDIA |= {"gpu__time_duration.sum": ("usecond", "1,000")}
NVIDIA |= {
    f"sm__sass_thread_inst_executed_op_{name}_pred_on.sum": ("inst", count)
    for name, count in {"dadd": "1,000", "dmul": "1,400", "dfma": "2,000", "ffma": "77"}.items()
}
FLOPS = {f"SQ_INSTS_VALU_{name}_F64": count for name, count in {"ADD": 20, "MUL": 15, "FMA": 30, "TRANS": 5}.items()}
REQUESTS = {"TCC_EA_RDREQ_sum": 20, "TCC_EA_RDREQ_32B_sum": 8, "TCC_EA_WRREQ_sum": 22, "TCC_EA_WRREQ_64B_sum": 10}


def nsight_details(label=STEP):
    rows = [(n, f"{label}/{LAUNCHER}", "", name, *value) for n in range(3) for name, value in NVIDIA.items()]
    return [[("ID", "Kernel Name", "Section Name", "Metric Name", "Metric Unit", "Metric Value"), *rows]]


def nsight_raw():
    ranges = "7 " + "".join(f' "<default domain>:{name}{":none" * 6}" ' for name in ("freshet::run::loop", STEP))
    units, values = zip(*NVIDIA.values(), strict=True)
    rows = [(0, ranges, LAUNCHER, *values), (1, "", LAUNCHER, *["9"] * len(values))]
    return [[("ID", RANGES, "Kernel Name", *NVIDIA), ("", "", "", *units), *rows]]


def rocprof_3():
    header = ("Correlation_Id", "Dispatch_Id", "Kernel_Name", "Counter_Name", "Counter_Value")
    return [
        [(*header, "Start_Timestamp", "End_Timestamp")]
        + [(n, n, STEP, name, f"{count:.6f}", 5, 1000005) for n in range(2) for name, count in one_pass.items()]
        for one_pass in (FLOPS, REQUESTS)
    ]


def rocprof_1():
    header = ("Index", "KernelName", *FLOPS, "FETCH_SIZE", "WRITE_SIZE", "BeginNs", "EndNs")
    return [[header, (0, STEP, *FLOPS.values(), 1.5, 0.5, 5, 1000005)]]


def written(folder, tables):
    for n, rows in enumerate(tables):
        with (folder / f"pass{n}.csv").open("w", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)
    return sorted(folder.glob("pass*.csv"))


@pytest.fixture
def results(tmp_path):
    """Ten launches of the step took 2 s, and declared 100 bytes and 200 flops in all."""
    write_bench(tmp_path / "in/ceilings", CEILINGS, device="Chip")
    write_run(tmp_path / "in/run", summary(4.0), {"solver::step": 2.0})
    return tmp_path / "in"


def measured(capsys, tmp_path, *arguments):
    printed(capsys, "roofline", *arguments, "--out", tmp_path / "out")
    return pd.read_csv(tmp_path / "out/roofline.csv").fillna("").query("counts == 'measured'").set_index("part")


@pytest.mark.parametrize("tables", [nsight_details, nsight_raw, rocprof_3, rocprof_1])
def test_counters_join_the_timers_by_label(results, tmp_path, capsys, tables):
    rows = measured(capsys, tmp_path, results, "--counters", *written(tmp_path, tables()))
    assert rows["GB_s"].to_dict() == pytest.approx({"step": 20480 / 2e9, "": 20480 / 4e9})
    assert rows["flops_per_byte"].tolist() == pytest.approx([6400 / 2048] * 2)
    assert rows.loc["step", ["bytes_over_declared", "flops_over_declared"]].tolist() == pytest.approx([204.8, 320])


def test_another_codes_kernels_take_the_profilers_time(results, tmp_path, capsys):
    table = write_times(tmp_path / "t.csv", [("p", "other", "Chip", 1)])
    (file,) = written(tmp_path, nsight_details("fluxes"))
    assert "one configuration" in printed(capsys, "roofline", results, table, "--counters", file, status=2)
    rows = measured(capsys, tmp_path, results, table, "--counters", f"{table}={file}")
    assert rows["GFLOP_s"].to_dict() == pytest.approx({"fluxes": 6400 / 1e-3 / 1e9})


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        (nsight_details(LAUNCHER), "no kernel with a label"),
        (nsight_details("freshet::solver::update"), "none of the kernels"),
        (rocprof_3()[:1], "lacks counters for the bytes"),
        ([[("a", "b"), (1, 2)]], "no table of counters"),
        ([[]], "no table of counters"),
    ],
)
def test_a_file_that_cannot_be_joined_says_why(results, tmp_path, capsys, tables, cause):
    message = printed(capsys, "roofline", results, "--counters", *written(tmp_path, tables), status=2)
    assert cause in message and "pass0.csv" in message
