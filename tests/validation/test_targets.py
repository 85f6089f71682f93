"""Every study meets its targets with every scheme."""

from functools import partial

import pytest

from validation import report
from validation.runner import Runner, Scheme
from validation.studies import STUDIES

# docs/validation.md explains these. Any other miss fails, and so does the cure of one that is still listed.
KNOWN_MISSES = {
    ("dam_breaks", Scheme("roe", 2)): {"Ritter: least observed order"},
    ("thacker", Scheme("roe", 1)): {"Thacker: least observed order"},
}

TRIALS = [
    pytest.param(
        study,
        scheme,
        id=f"{study.name}-{scheme.flux}-{scheme.order}",
        marks=() if scheme in study.quick_schemes else pytest.mark.full,
    )
    for study in STUDIES
    for scheme in study.schemes
]


@pytest.mark.parametrize(("study", "scheme"), TRIALS)
def test_targets_are_met(study, scheme, freshet, tmp_path, request):
    data = request.getfixturevalue("data") if study.needs_data else None
    # Only the cases on real terrain are big enough to gain from threads.
    program = partial(freshet, threads=None if study.needs_data else 1, timeout=3600)
    outcome = study.outcome(Runner(program, scheme, tmp_path, data))
    missed = {measure.label for measure in outcome.measures if measure.misses(scheme)}
    assert missed == KNOWN_MISSES.get((study.name, scheme), set()), report.table({scheme: outcome})
    if missed:
        pytest.xfail(f"known to miss: {'; '.join(sorted(missed))}")
