"""The exact solutions used here agree with the stored output of SWASHES, an independent program."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from validation import exact
from validation.macdonald import CHANNELS

each_channel = pytest.mark.parametrize("channel", CHANNELS, ids=lambda channel: channel.case)


@each_channel
def test_bed_files_hold_the_integrated_beds(channel):
    assert_allclose(np.loadtxt(channel.bed_path, skiprows=5), channel.mean_beds(), rtol=0, atol=1e-8)


@each_channel
def test_macdonald_agrees_with_swashes(channel, data):
    stored = pd.read_csv(data / "swashes" / f"{channel.stored}.csv")
    smooth = stored.x_m != 66.5  # The stored mean of ten points misplaces the jump within its cell.
    # Some stored depths are values at the centres, rounded to 1e-5 m; ours are means.
    assert_allclose(channel.mean_depths()[smooth], stored.depth_m[smooth], rtol=0, atol=3e-5)
    # The stored beds were integrated coarsely, and drift by up to half a cell's fall.
    assert_allclose(channel.mean_beds(), stored.bed_m, rtol=0, atol=np.abs(np.diff(stored.bed_m)).max() / 2)


def test_thacker_agrees_with_swashes(data):
    stored = pd.read_csv(data / "swashes/thacker_planar_2d.csv")
    assert_allclose(exact.thacker(stored.x_m, stored.y_m, 13.457104), stored.depth_m, rtol=0, atol=1e-7)


def test_ritter_agrees_with_swashes(data):
    stored = pd.read_csv(data / "swashes/ritter_diagonal_2d.csv")
    past_dam = (stored.x_m + stored.y_m - 7.07106) / 2**0.5 - 0.025
    assert_allclose(exact.ritter(past_dam, 6, 0.005), stored.depth_m, rtol=0, atol=1e-7)


def test_stoker_conserves_water():
    x = np.linspace(-5, 5, 1_000_000)
    assert exact.stoker(x, 6, 0.005, 0.001).mean() == pytest.approx(0.003, rel=1e-5)
