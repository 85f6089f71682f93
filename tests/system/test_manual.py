"""The README and the manual: snippets are run or built, links and paths lead somewhere, and no option is left out."""

import re
import textwrap
from functools import cache
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
import pytest
import rasterio
import yaml

from conftest import REPOSITORY
from freshet_study import cli
from validation import report

from .binary_files import write_netcdf_rain

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
FENCED = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

# What CI builds or runs, and so may be quoted.
QUOTABLE = {
    "cpp": ["include/**/*.hpp", "src/**/*.[ch]pp", "examples/**/*.[ch]pp", "tests/**/*.[ch]pp"],
    "cmake": ["src/**/CMakeLists.txt", "examples/**/CMakeLists.txt"],
    "yaml": ["inputs/*.yaml", "inputs/tutorial/*.yaml", "inputs/procurement/*.yaml", "examples/**/*.yaml"],
}
PROSE = ("", "text", "sh", "math")  # commands, output and formulas

# The stand-in terrain. Places in the manual's cases must lie on it.
CELLS = 100
CELL_SIZE = 10
REQUIRED = {
    "domain": f"domain: {{bed: 0, cells: [{CELLS}, {CELLS}], cell_size: {CELL_SIZE}}}\n",
    "time": "time: {end: 60}\n",
}


class Block(NamedTuple):
    place: str
    language: str
    text: str


def name_of(path):
    return str(path.relative_to(REPOSITORY))


def blocks_of(page):
    text = page.read_text()
    for found in FENCED.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        yield Block(f"{name_of(page)}:{line}", found[1], textwrap.dedent(found[2]))


def each_block(wanted):
    blocks = [block for page in PAGES for block in blocks_of(page) if wanted(block.language)]
    return pytest.mark.parametrize("block", blocks, ids=[block.place for block in blocks])


each_page = pytest.mark.parametrize("page", [*PAGES, REPOSITORY / "CONTRIBUTING.md"], ids=name_of)


def unindented(text):
    return "".join(f"\n{line.strip()}" for line in text.splitlines() if line.strip()) + "\n"


@cache
def quotable(language):
    return [unindented(path.read_text()) for pattern in QUOTABLE[language] for path in REPOSITORY.glob(pattern)]


def is_excerpt(block):
    """Whole lines in their order, with nothing left out between them."""
    lines = unindented(block.text)
    return any(lines in source for source in quotable(block.language))


def write_stand_ins(work, value):
    """A small file for each that a case names. Rasters are 1 everywhere, which suits any field."""
    ones = np.ones((CELLS, CELLS))
    if isinstance(value, dict) and {"raster", "variable"} <= value.keys():
        path = work.folder / value["raster"]
        path.parent.mkdir(exist_ok=True)
        with h5py.File(path, "w") as file:
            file["x"] = file["y"] = (np.arange(CELLS) + 0.5) * CELL_SIZE
            file[value["variable"]] = ones
    elif isinstance(value, dict) and {"grid", "variable"} <= value.keys():
        one_pixel = {"x": [0], "y": [0], "time": [24 * 3650, 48 * 3650], "time_units": "hours", "units": "mm/h"}
        write_netcdf_rain(work.folder / value["grid"], np.ones((2, 1, 1)), name=value["variable"], **one_pixel)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            write_stand_ins(work, item)
    elif str(value).endswith(".csv"):
        work.write(value, "time_s,value\n0,1\n600,0\n")
    elif str(value).endswith(".asc"):
        work.write_grid(value, ones, CELL_SIZE)
    elif str(value).endswith(".tif"):
        if work.program.facts["gdal"] == "off":
            pytest.skip("a GeoTIFF needs GDAL")
        place = rasterio.Affine(CELL_SIZE, 0, 0, 0, -CELL_SIZE, CELLS * CELL_SIZE)
        with rasterio.open(
            work.folder / value, "w", "GTiff", CELLS, CELLS, 1, dtype="float64", transform=place
        ) as file:
            file.write(ones, 1)


def run_case(work, text, keys):
    """The solver refuses a key that it does not know, so YAML of no known kind fails here."""
    write_stand_ins(work, keys)
    missing = "".join(section for name, section in REQUIRED.items() if name not in keys)
    work.run(text + missing, {"time.steps": 3})


def run_tuning(work, text, _keys):
    work.run("".join(REQUIRED.values()), {"time.steps": 3}, flags=["--tuning", work.write("tuning.yaml", text)])


def plan_study(work, text, keys, *options):
    folder = work.folder / "study"
    folder.mkdir()
    (folder / "study.yaml").write_text(text)
    for case in {experiment["case"] for experiment in keys["experiments"].values() if "case" in experiment}:
        (folder / case).write_text("".join(REQUIRED.values()))
    for program in {platform["program"] for platform in keys.get("platforms", {}).values() if "program" in platform}:
        (folder / program).parent.mkdir(parents=True, exist_ok=True)
        (folder / program).symlink_to(work.program.path)
    out = work.new_folder()
    arguments = ["scale", folder / "study.yaml", "--dry-run", "--program", work.program.path, "--out", out, *options]
    assert cli.main([str(word) for word in arguments]) == 0
    assert any(out.rglob("run.sh"))


def plan_on_machine(work, text, _keys):
    study = {"experiments": {"triad": {"kernel": "stream", "variant": "triad", "ranks": [1, 512]}}}
    machine = work.folder / work.write("machine.yaml", text)
    plan_study(work, yaml.safe_dump(study), study, "--machine", machine, "--account", "ABC123")


def buy(work, text, _keys):
    assert cli.main(["procure", str(work.folder / work.write("market.yaml", text))]) == 0


# Each kind of file is known by a key that only it has. The rest are cases.
RUNNERS = {"format_version": run_tuning, "experiments": plan_study, "launcher": plan_on_machine, "workload": buy}


@each_block(lambda language: language == "yaml")
def test_yaml_runs(work, block):
    if is_excerpt(block):
        return
    keys = yaml.safe_load(block.text)
    assert isinstance(keys, dict), "it should be whole sections of a file, or an excerpt of one that CI runs"
    next((run for key, run in RUNNERS.items() if key in keys), run_case)(work, block.text, keys)


@each_block(lambda language: language in ("cpp", "cmake"))
def test_code_is_an_excerpt_of_what_ci_builds(block):
    assert is_excerpt(block), f"no file in {QUOTABLE[block.language]} has these lines:\n{block.text}"


@each_block(lambda language: language not in QUOTABLE)
def test_no_other_block_hides_code(block):
    assert block.language in PROSE, f"mark it as one of {[*QUOTABLE, *PROSE]}"
    if block.language != "sh":  # A script may write a file. The tutorial's own test runs those.
        assert not re.search(r"^\s*\w+: [\[{]|^\w+:$", block.text, re.MULTILINE), "mark it as yaml"
        assert not re.search(r"^#include|\) \{$|\);$", block.text, re.MULTILINE), "mark it as cpp"


def prose_of(page):
    text = FENCED.sub("", page.read_text())
    assert "```" not in text, f"{name_of(page)} has a fence that these tests cannot read"
    return text


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each relative link, its file and its anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


@each_page
def test_links_lead_somewhere(page):
    broken = [
        link for link, file, anchor in links_of(page) if not file.exists() or anchor and anchor not in anchors_of(file)
    ]
    assert not broken


@each_page
def test_paths_exist(page):
    paths = re.findall(r"`((?:ci|docs|examples|include|inputs|src|tests)/[\w./*-]*)[` ]", prose_of(page))
    assert not [path for path in paths if not any(REPOSITORY.glob(path))]


@pytest.mark.parametrize("index", ["README.md", "docs/README.md"])
def test_an_index_leads_to_every_page(index):
    assert not set(PAGES[1:]) - {REPOSITORY / index, *(file for _, file, _ in links_of(REPOSITORY / index))}


def test_the_sources_name_pages_that_exist():
    files = [file for folder in ("ci", "include", "inputs", "src") for file in (REPOSITORY / folder).rglob("*")]
    texts = (file.read_text(errors="replace") for file in files if file.is_file() and file.suffix != ".pyc")
    assert {page for text in texts for page in re.findall(r"docs/[\w-]+\.md", text)} <= set(map(name_of, PAGES))


def assert_documented(command, usage):
    """On a page that names the command. The options that every command takes are documented once."""
    pages = [text for text in map(Path.read_text, PAGES) if re.search(rf"(freshet|freshet-study) {command}\b", text)]
    documented = {"--help", "--kokkos-", "--kokkos-num-threads", *re.findall(r"--[a-z][a-z-]*", "".join(pages))}
    assert pages
    assert not set(re.findall(r"--[a-z][a-z-]*", usage)) - documented


@pytest.mark.parametrize("command", ["run", "check", "import", "tune", "bench", "info", "verify"])
def test_the_solvers_options_are_documented(freshet, command):
    assert_documented(command, freshet(command, "--help").stdout)


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_the_study_tools_options_are_documented(command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")  # or an option may be broken at a hyphen
    with pytest.raises(SystemExit):
        cli.main([command, "--help"])
    assert_documented(command, capsys.readouterr().out)


def test_the_validation_page_shows_the_stored_measures():
    page = report.PAGE.read_text()
    assert "<!-- measures -->" in page
    assert report.refreshed(page) == page
