"""Reads fields.h5, coarsened to about a screen's worth of pixels, so that any grid fits in memory."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from freshet_study.errors import BadInput

Array = NDArray[np.float64]

MOST_PIXELS_ALONG_A_SIDE = 1400
CELLS_PER_READ = 4_000_000


class Fields:
    """Arrays are (y, x), south first, with NaN on inactive cells. A pixel stands for `stride` x `stride` cells."""

    def __init__(self, file: h5py.File) -> None:
        self._file = file
        x, y = file["x"][:], file["y"][:]
        cell_size = float(np.ravel(file.attrs["cell_size"])[0])
        self.stride = math.ceil(max(len(x), len(y)) / MOST_PIXELS_ALONG_A_SIDE)
        self.pixel_size = cell_size * self.stride
        half = cell_size / 2
        self.extent = (float(x[0] - half), float(x[-1] + half), float(y[0] - half), float(y[-1] + half))
        self.times: Array = file["time"][: len(file["depth"])]
        self.bed = self.read("bed", np.fmin)

    def __contains__(self, name: str) -> bool:
        return name in self._file

    def depth(self, frame: int) -> Array:
        return self.read("depth", frame=frame)

    def read(self, name: str, combine: np.ufunc = np.fmax, frame: int | None = None) -> Array:
        """A pixel takes the extreme of its cells: a mean or a sample would lose a narrow river."""
        dataset = self._file[name]
        rows, columns = dataset.shape[-2:]
        band = self.stride * max(1, CELLS_PER_READ // (self.stride * columns))
        bands = []
        for first in range(0, rows, band):
            window = slice(first, first + band)
            try:
                values = dataset[window] if frame is None else dataset[frame, window]
            except OSError as error:
                raise _damaged(self._file.filename, error) from error
            padding = [(0, -size % self.stride) for size in values.shape]
            values = np.pad(values, padding, constant_values=np.nan)
            blocks = values.reshape(len(values) // self.stride, self.stride, -1, self.stride)
            bands.append(combine.reduce(combine.reduce(blocks, axis=1), axis=2))
        whole: Array = np.vstack(bands).astype(np.float64)
        whole[np.isinf(whole)] = np.nan  # A failed run may hold these, which no colour scale can span.
        return whole


@contextmanager
def open_fields(path: Path) -> Iterator[Fields]:
    try:
        file = h5py.File(path, "r")
    except OSError as error:
        raise _damaged(path, error) from error
    with file:
        try:
            fields = Fields(file)
        except (KeyError, IndexError) as error:
            raise _damaged(path, error) from error
        yield fields


def _damaged(path: Path, error: Exception) -> BadInput:
    return BadInput(f"{path} is damaged, in use or not from Freshet ({error}). Move it aside to draw the series alone.")
