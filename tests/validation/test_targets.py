"""Every study meets its targets with every scheme."""

from functools import partial

import pytest

from validation import report
from validation.runner import Runner
from validation.studies import STUDIES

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
    assert not any(measure.misses(scheme) for measure in outcome.measures), report.table({scheme: outcome})
