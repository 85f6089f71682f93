"""FullSWOF_2D's stored L1 errors of depth, in metres: the line `DhSI L1` of each benchmark's comp_STANDARD file."""

from validation.study import Measure, at_most

STORED_ERRORS = {
    "ritter_diagonal": 2.818e-5,
    "thacker": 3.619e-4,
    "macdonald_rain_darcy": 2.653e-3,
    "macdonald_rain_supercritical": 2.256e-4,
    "macdonald_jump": 1.255e-2,
}


def beside_fullswof(label: str, case: str, error: float) -> Measure:
    """FullSWOF_2D is of second order, so its error is the target of that order alone."""
    target = at_most(STORED_ERRORS[case]) if case in STORED_ERRORS else None
    return Measure(f"{label}: L1 (m)", error, target, target_order=2)
