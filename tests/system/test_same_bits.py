"""How a run is executed, and what it writes, never change one bit of the answer."""

import functools

import pytest

from .all_physics import FORCINGS, all_physics
from .cases import ALL_SCHEMES, PERIODIC, basin, formula, scheme, swept

DEFAULT_SCHEME = scheme().values[0]
TRANSPORT_KERNELS = ("diffusion", "particles")
SMALL_KERNELS = ("frame", "boundary", "dry_land", "inlets", "point_sources", "pack", "unpack")
SPLIT_KERNELS = ("flux_x", "flux_y", "update", "sources", "time_step")


def execution(name, ranks=1, threads=1, *, halo="auto", overlap=True, timers="phases", kernels=None, **step):
    """`ranks` is a count or a rank grid."""
    explicit = isinstance(ranks, list)
    changes = {
        "parallel": {"ranks": ranks if explicit else "auto", "halo": halo, "overlap": overlap},
        "tuning": {"step": step, **(kernels or {})},
        "timers": timers,
    }
    return pytest.param(changes, {"ranks": ranks[0] * ranks[1] if explicit else ranks, "threads": threads}, id=name)


def odd_knobs(kernels):
    return {name: {"tile": [3 + n, 1 + n % 3], "vector_length": 1 + 2 * n} for n, name in enumerate(kernels)}


MIXED_EXECUTIONS = [
    execution("march-3x2-odd", [3, 2], variant="march", tile=[5, 3], vector_length=3, halo="staged"),
    execution("cell-3-ranks", 3, variant="cell"),
    execution("split-2-ranks-2-threads", 2, 2, variant="split"),
]
PLAIN_EXECUTIONS = [
    *(execution(f"{ranks}-ranks", ranks) for ranks in (2, 3, 4, 6)),
    *(execution(f"{px}x{py}", [px, py]) for px, py in ((1, 2), (1, 3), (4, 1), (2, 3))),
    *(execution(f"{halo}-halo", 4, halo=halo) for halo in ("staged", "direct")),
    execution("2x2-no-overlap", [2, 2], overlap=False),
    execution("split-2x1-no-overlap", [2, 1], overlap=False, variant="split"),
    execution("lone-rank-through-mpi", halo="staged"),
    execution("2-threads", threads=2),
    execution("march", variant="march"),
    execution("cell", variant="cell"),
    execution("split", variant="split"),
    execution("timed-kernels", 2, timers="kernels"),
    execution("march-one-cell-tiles", variant="march", tile=[1, 1], vector_length=1),
    execution("march-oversized-tile", variant="march", tile=[1000, 999], vector_length=7),
    execution("march-team-of-2", threads=2, variant="march", team_size=2, tile=[13, 7], vector_length=5),
    execution("cell-team-of-2", threads=2, variant="cell", team_size=2, tile=[7, 11], vector_length=3),
    execution(
        "split-own-knobs", 2, variant="split", kernels=odd_knobs(SPLIT_KERNELS + SMALL_KERNELS + TRANSPORT_KERNELS)
    ),
]


@pytest.fixture(scope="module")
def reference(module_work):
    """The plainest run of a case: one rank, one thread, default knobs."""

    @functools.cache
    def run(forcing, **numerics):
        return module_work.run(all_physics(module_work, forcing) | {"scheme": numerics})

    return run


@pytest.fixture
def compare(work, reference):
    def run(changes, launch, forcing=FORCINGS[0], numerics=DEFAULT_SCHEME):
        work.need_halo(changes["parallel"]["halo"])
        results = work.run(all_physics(work, forcing) | {"scheme": numerics}, work.suited(changes), **launch)
        assert results.summary["ranks"] == launch["ranks"]
        results.assert_same_bits(reference(forcing, **numerics))

    return run


@pytest.mark.parametrize("forcing", FORCINGS)
def test_every_part_of_the_case_is_at_work(reference, forcing):
    results = reference(forcing, **DEFAULT_SCHEME)
    last_row = results.table("budget").iloc[-1].filter(regex="_").drop(["error_m3", "east_wall_net_m3"])
    assert len(last_row) == 6 + 11 + 4 * len(results.summary["case"].get("tracers", []))
    assert (last_row != 0).all()
    assert results.line("bent").abs().max() > 0
    assert (results.fields["depth"][0] == 0).any()
    assert results.summary["active_cells"] < results.summary["cells"]


def test_the_hash_tells_schemes_apart(reference):
    hashes = {reference(FORCINGS[0], **numerics.values[0]).hash for numerics in ALL_SCHEMES}
    assert len(hashes) == len(ALL_SCHEMES)


def test_the_hash_sees_where_water_is_and_its_last_bit(work):
    depths = ["x < 1 ? 1 : 0", "x > 11 ? 1 : 0", "x < 1 ? 1 + 2^(-52) : 0"]
    hashes = {work.run(basin(initial={"depth": formula(depth)}, time={"steps": 0})).hash for depth in depths}
    assert len(hashes) == len(depths)


@pytest.mark.parametrize(("changes", "launch"), PLAIN_EXECUTIONS)
def test_default_scheme(compare, changes, launch):
    compare(changes, launch)


@pytest.mark.parametrize(("changes", "launch"), MIXED_EXECUTIONS)
@pytest.mark.parametrize("numerics", swept(ALL_SCHEMES, keep=(0, 2, 5)))
def test_every_scheme(compare, numerics, changes, launch):
    compare(changes, launch, numerics=numerics)


@pytest.mark.parametrize(("changes", "launch"), swept(MIXED_EXECUTIONS, keep=(1, 2)))
@pytest.mark.parametrize("forcing", FORCINGS[1:])
def test_every_forcing(compare, forcing, changes, launch):
    compare(changes, launch, forcing)


@pytest.mark.full
@pytest.mark.parametrize(("changes", "launch"), PLAIN_EXECUTIONS)
@pytest.mark.parametrize("numerics", ALL_SCHEMES)
@pytest.mark.parametrize("forcing", FORCINGS[1:])
def test_every_combination(compare, forcing, numerics, changes, launch):
    compare(changes, launch, forcing, numerics)


@pytest.mark.parametrize("order", [pytest.param(1, marks=pytest.mark.full), 2])
def test_ranks_one_cell_wide(work, order):
    case = all_physics(work, columns=6) | {"scheme": {"order": order}}
    work.run(case, {"parallel.ranks": [6, 1]}, ranks=6).assert_same_bits(work.run(case))


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("cells", [(3, 2), (1, 4)], ids=str)
def test_ranks_of_a_single_cell_on_a_torus(work, cells, order):
    water = {"depth": formula("1 + 0.1 * x + 0.2 * y^2"), "velocity": [0.3, -0.2]}
    case = basin(*cells, initial=water, boundaries=PERIODIC, time={"steps": 20}, scheme={"order": order})
    work.run(case, ranks=cells[0] * cells[1]).assert_same_bits(work.run(case))


def test_a_rank_with_no_active_cell(work):
    case = basin(bed=formula("x < 6 ? nodata : 0.1 * y"), rain={"rate": 100}, time={"end": 60})
    work.run(case, {"parallel.ranks": [3, 1]}, ranks=3).assert_same_bits(work.run(case))


@pytest.mark.parametrize(
    "output",
    [
        None,
        {"fields_every": 0},
        {"fields_every": 0.07, "series_every": 0.013},
        {"fields_every": 0.07, "background": False},
        {"checkpoint_every": 1.7, "arrival_depth": 0.6},
    ],
    ids=["default", "no-fields", "within-steps", "foreground", "checkpoints"],
)
@pytest.mark.parametrize("numerics", [scheme(), scheme("roe", 2, "single")])
def test_output_never_changes_the_solution(work, reference, numerics, output):
    results = work.run(all_physics(work) | {"scheme": numerics}, {"output": output})
    expected = reference(FORCINGS[0], **numerics)
    assert (results.hash, results.totals) == (expected.hash, expected.totals)
