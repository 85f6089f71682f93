"""Efficiencies and their means, over a last axis of platforms. NaN stands for a platform that is not supported."""

import numpy as np
import pandas as pd

from freshet_study.inference import Numbers


def application_efficiency(times: Numbers) -> Numbers:
    """Of one problem. The last two axes are applications and platforms."""
    return np.asarray(np.fmin.reduce(times, axis=-2, keepdims=True) / times)


def harmonic(efficiencies: Numbers) -> Numbers:
    """Pennycook, Sewall and Lee (arXiv:1611.07409): over every platform, and 0 if one is not supported."""
    return np.asarray(np.nan_to_num(1 / np.mean(1 / efficiencies, axis=-1)))


def arithmetic(efficiencies: Numbers) -> Numbers:
    """Marowka (arXiv:2407.00232): over the supported platforms."""
    return np.asarray(np.nansum(efficiencies, axis=-1) / np.isfinite(efficiencies).sum(axis=-1).clip(1))


def cascade(efficiencies: pd.Series) -> pd.DataFrame:
    """The platforms from best to worst, each with the harmonic metric of those so far."""
    ordered = efficiencies.sort_values(ascending=False, kind="stable")
    so_far = [float(harmonic(ordered.to_numpy()[: count + 1])) for count in range(len(ordered))]
    return pd.DataFrame({"efficiency": ordered.fillna(0), "harmonic": so_far})
