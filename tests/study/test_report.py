"""`freshet-study report`, on made-up results whose names are full of markup."""

import gzip
import io

import pandas as pd
import pytest
from made_rates import CEILINGS, write_bench
from report_page import Page

from freshet_study.cli import main
from freshet_study.page import render
from freshet_study.section import Section, Table

MARKUP = "</td></style><script>alert('x')</script><img src=x onerror=\"y\"> &amp; $\\frac$"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [*CEILINGS, {"kernel": "gemm", "variant": MARKUP, "bytes": 1e9, "flops": 60e9}]
    write_bench(folder / "in/a", rows, seconds=(1, 1.1, 1.25), device=MARKUP, compiler="GCC 12")
    write_bench(folder / "in/b", [rows[-1] | {"verified": "false"}])
    (folder / "in/study.yaml").write_text(MARKUP)
    assert main(["report", str(folder / "in"), "--out", str(folder / "page.html"), "--title", MARKUP]) == 0
    return folder


@pytest.fixture(scope="module")
def page(folder):
    return Page((folder / "page.html").read_text())


def test_text_stays_text(page):
    assert not {"script", "iframe", "link"} & {tag for tag, _ in page.tags}
    assert not page.values("onerror")
    assert page.texts.count(MARKUP) >= 4  # The title, the heading, table cells and the study file.
    assert any(MARKUP in description for description in page.values("alt"))


def test_the_page_needs_no_other_file(page):
    anchors = [f"#{name}" for name in page.values("id")]
    assert all(
        address.startswith("data:") or address in anchors for address in page.values("src") + page.values("href")
    )


def test_every_picture_is_also_a_pdf(folder, page):
    assert len(list(folder.glob("page_figures/*.pdf"))) == len(page.values("src")) > 0


def test_the_raw_data_and_provenance_are_inside(page):
    runs = pd.read_csv(io.BytesIO(page.download("raw_runs.csv")))
    assert list(runs["seconds"]) == [1, 1.1, 1.25] * 3
    assert "GCC 12" in page.download("platforms.csv").decode()
    assert "failed its check" in page.download("failures.csv").decode()


def test_an_analysis_without_data_gives_its_reason(page):
    assert page.texts[page.texts.index("Forecasts", page.texts.index("Forecasts") + 1) + 1].startswith("Left out: ")


def test_a_long_table_is_cut_on_the_page_but_whole_in_its_download(tmp_path):
    rows = pd.DataFrame({"number": range(200_000)})
    page = Page(render("title", [Section("data", [Table("long", "caption", rows)])], tmp_path))
    assert len(page.tags) < 1000
    assert pd.read_csv(io.BytesIO(gzip.decompress(page.download("long.csv.gz")))).equals(rows)


def test_bad_input_is_refused_and_leaves_the_old_page(folder, tmp_path, capsys):
    old = tmp_path / "report.html"
    old.write_text("old")
    for arguments in ([tmp_path / "absent"], [folder / "in", "--procure", tmp_path / "absent"]):
        assert main(["report", *map(str, arguments), "--out", str(tmp_path)]) == 2
        assert "absent" in capsys.readouterr().err
    assert old.read_text() == "old"

    assert main(["report", str(folder / "in"), "--out", str(old / "below")]) == 2
    assert "--out" in capsys.readouterr().err
