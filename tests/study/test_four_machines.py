"""A whole portability study, on the invented results of four machines."""

import io
import shutil
from contextlib import redirect_stderr

import made_study
import pandas as pd
import pytest
from analysis_tools import printed, table_of
from made_study import MACHINES, step_seconds
from report_page import Page

from freshet_study.cli import main
from freshet_study.scale import findings
from freshet_study.section import Chart
from freshet_study.timings import load


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root = tmp_path_factory.mktemp("four_machines")
    return [*made_study.write_study(root), root / "serghei.csv"]


@pytest.fixture(scope="module")
def found(results):
    return load(results)


@pytest.fixture(scope="module")
def report(results, tmp_path_factory):
    """The page's file, and what was said on the way."""
    path = tmp_path_factory.mktemp("report") / "report.html"
    with redirect_stderr(io.StringIO()) as said:
        assert main(["report", *map(str, results), "--out", str(path), "--against", "nodes"]) == 0
    return path, said.getvalue()


@pytest.fixture(scope="module")
def page(report):
    return Page(report[0].read_text())


def table(page, name):
    return pd.read_csv(io.BytesIO(page.download(f"{name}.csv")))


def test_the_study_is_as_large_as_a_real_one(found):
    assert found.runs["run"].nunique() + len(found.failures) > 600
    assert found.runs["ranks"].max() == 2048


def test_wrong_results_are_left_out_and_come_first(found, page):
    wrong = found.failures[found.failures["reason"].str.contains("state_hash")]
    assert set(zip(wrong["platform"], wrong["ranks"], strict=True)) == {("frontier", 512), ("frontier", 1024)}
    assert len(wrong) == len(table(page, "wrong_results")) == 6
    assert not set(wrong["run"]) & set(found.runs["run"])
    assert (
        page.paragraphs[0].startswith("WRONG RESULTS: 6 launches") and "frontier (ranks 512 1024)" in page.paragraphs[0]
    )


def test_the_papers_figures_come_before_all_others(report):
    names = [line.rpartition(": ")[2] for line in report[1].splitlines() if "drawing figure" in line]
    assert [name.rstrip("_0123456789") for name in names[:5]] == [
        *("scale", "scale", "rooflines", "portability_by_size", "arch_portability_by_size")
    ]
    assert {path.stem for path in report[0].with_name("report_figures").glob("*.pdf")} == set(names)
    assert "left out:" not in report[1]


def test_a_platform_on_which_every_variant_fails_zeroes_the_harmonic_mean(page):
    scores = table(page, "portability").set_index(["problem", "application"])
    small, large = (scores.filter(like=f"solver {side}x{side} ", axis=0).droplevel(0) for side in (1024, 4096))
    assert small.loc["freshet march", "harmonic"] == 1
    assert list(large["harmonic"]) == [0, 0, 0]
    assert large["arithmetic"].to_dict() == pytest.approx(
        {f"freshet {name}": 1 / slowdown for name, slowdown in made_study.SLOWDOWNS.items()}, rel=0.02
    )
    assert any(text.startswith(f"Platforms: {'; '.join(MACHINES)}.") for text in page.paragraphs)


def test_ceilings_are_not_scored(page):
    assert not table(page, "portability")["problem"].str.match("stream|flops").any()


def test_tuning_is_scored_with_defaults_with_own_knobs_and_with_carried_ones(page):
    scores = table(page, "portability").query("problem == 'knobs 2048x2048'").set_index("application")["harmonic"]
    carried = 4 / (1 + 3 * made_study.TUNED_GAIN / made_study.CARRIED_GAIN)
    expected = {"freshet default": 1 / made_study.TUNED_GAIN, "freshet tuned": 1}
    expected |= {f"freshet with the knobs of {name}": carried for name in MACHINES}
    assert scores.to_dict() == pytest.approx(expected, rel=0.02)  # Twice the noise of one launch.
    gains = table(page, "tuning").set_index("application").loc["freshet with the knobs of jedi"]
    assert gains[["on jedi", "on aurora"]].mean().tolist() == pytest.approx([1.25, 0.8], rel=0.02)


def test_another_code_meets_ours_on_equal_ranks_in_every_analysis(page):
    rows = table(page, "efficiencies").query("problem == 'dam break' and application == 'SERGHEI'")
    assert rows["efficiency"].tolist() == pytest.approx([1 / 3] * 4, rel=0.02)
    assert rows["ranks"].tolist() == [1, 4, 1, 1]
    time = 3 * made_study.STEPS * step_seconds(MACHINES["frontier"], 16384**2, 1)
    assert rows["arch_efficiency"].iloc[0] == pytest.approx(9e13 / time / 1e12 if time > 90 else 1)
    assert "SERGHEI" in set(table(page, "roofline_1")["application"])
    assert any("SERGHEI" in set(table(page, name).get("application", [])) for name in page.tables("scale_"))


def test_efficiencies_are_drawn_against_a_baseline_that_all_machines_have(found):
    parts = findings.report_section(found).parts
    chart = next(part for part in parts if isinstance(part, Chart) and part.caption == "strong: strong scaling")
    efficiency = chart.draw().axes[1]
    assert efficiency.get_ylabel() == "efficiency against ranks = 4"
    at_64 = sorted(dict(bars.lines[0].get_xydata())[64] for bars in efficiency.containers)
    truth = [step_seconds(each, 16384**2, 4) / step_seconds(each, 16384**2, 64) / 16 for each in MACHINES.values()]
    assert at_64 == pytest.approx(sorted(2 * truth), rel=0.02)


def test_energy_is_given_where_a_machine_accounts_for_it(page):
    rows = table(page, "energy").query("problem == 'dam break' and ranks == 8").set_index("platform")
    assert set(rows.index) == set(MACHINES) - {"aurora"}
    expected = 2 * made_study.NODE_WATTS * step_seconds(MACHINES["jedi"], 16384**2, 8) / 16384**2
    assert rows.loc["jedi", "joules_per_cell_update"] == pytest.approx(expected, rel=0.02)
    assert rows["watts_per_node"].tolist() == pytest.approx([made_study.NODE_WATTS] * 3)


def test_energy_feeds_a_purchase(results, tmp_path, capsys):
    (market := tmp_path / "market.yaml").write_text(
        "budget: 1000\npower_limit_kw: 7\nworkload: {dam break: 1}\n"
        f"nodes: {{gh: {{price: 1, profile: {results[2]}, ranks: 4}}}}"
    )
    said = " ".join(printed(capsys, "procure", market).split())
    assert "gh draws 2000 W" in said and "Buy 3 gh" in said


def test_results_can_be_filtered(results, tmp_path, capsys):
    filters = ["--experiments", "strong", "--ranks", 4, 64, "--platforms", "jedi", "aurora"]
    printed(capsys, "scaling", *results[2:], *filters, "--against", "gpus", "--out", tmp_path)
    rows = pd.read_csv(tmp_path / "scale_1.csv")
    assert len(rows) == 8 and set(rows["ranks"]) == {4, 64} and set(rows["platform"]) == {"jedi", "aurora"}
    assert "Choose from" in printed(capsys, "roofline", results[2], "--experiments", "stron", status=2)


def test_an_empty_summary_is_left_out_and_the_advice_repeats_that_launch_alone(found, results, tmp_path, capsys):
    (damaged,) = found.failures[found.failures["reason"].str.contains("damaged")].itertuples()
    assert "summary.json" in damaged.reason and "command again" in damaged.reason
    copy = shutil.copytree(results[2], tmp_path / "jedi")
    options = ["--machine", "jedi", "--program", "true", "--out", copy, "--dry-run", "--most-ranks", 4]
    printed(capsys, "scale", results[2].with_name("study.yaml"), *options)
    launches = [line for line in (copy / "jobs/nodes-1.sh").read_text().splitlines() if line.startswith("bash ")]
    assert launches == [f"bash {damaged.run.partition('/jedi/')[2]}/run.sh"]


def test_what_is_missing_is_listed(found):
    failures = table_of(findings.report_section(found), "scale_failures")
    assert set(failures[failures["reason"] == "has not run to its end"]["platform"]) == {"jedi"}


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_fits_a_browser(report, width):
    webdriver = pytest.importorskip("selenium.webdriver")
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("there is no chromedriver")
    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server"):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 600}
    with webdriver.Chrome(options=options, service=webdriver.chrome.service.Service(driver)) as browser:
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        browser.get(report[0].as_uri())
        browser.execute_script("for (const fold of document.querySelectorAll('details')) fold.open = true")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        pictures = browser.execute_script(
            "return [...document.images].map(i => [i.naturalWidth, i.getBoundingClientRect().width])"
        )
        assert pictures and all(natural > 0 and shown >= 0.4 * width for natural, shown in pictures)
        browser.find_element("link text", "Performance portability").click()
        assert abs(browser.execute_script("return document.querySelector(':target').getBoundingClientRect().top")) < 5
        assert browser.get_log("browser") == []
