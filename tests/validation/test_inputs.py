"""Every case in inputs/ starts."""

import pytest

from validation.runner import INPUTS, SCHEMES, Runner
from validation.study import BUDGET_TOLERANCE


@pytest.mark.parametrize("case", sorted(INPUTS.glob("*.yaml")), ids=lambda path: path.stem)
def test_case_takes_its_first_steps(case, freshet, tmp_path, request):
    data = request.getfixturevalue("data") if "FRESHET_DATA" in case.read_text() else None
    shrunk = {"time.steps": 3} | ({"domain.cells": [64, 64]} if case.stem == "speed" else {})
    summary = Runner(freshet, SCHEMES[0], tmp_path, data).run(case.stem, shrunk).summary()
    assert summary["steps"] == 3
    assert summary["budget"]["relative_error"] <= BUDGET_TOLERANCE
