"""Reads fields.h5 in bands, or coarsened to about a screen's worth of pixels, so that any grid fits in memory."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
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
        self.shape = (len(y), len(x))
        self.cell_size = float(np.ravel(file.attrs["cell_size"])[0])
        self.stride = math.ceil(max(self.shape) / MOST_PIXELS_ALONG_A_SIDE)
        self.pixel_size = self.cell_size * self.stride
        half = self.cell_size / 2
        self.extent = (float(x[0] - half), float(x[-1] + half), float(y[0] - half), float(y[-1] + half))
        self.crs_wkt = _text(file["crs"].attrs["crs_wkt"]) if "crs" in file else None
        # A run writes only the variables that its case asks for, and one for each tracer.
        self.names: list[str] = [name for name, item in file.items() if getattr(item, "shape", ())[-2:] == self.shape]
        frames = [len(file[name]) for name in self.names if self.has_frames(name)]
        self.times: Array = file["time"][: min(frames, default=0)]

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def has_frames(self, name: str) -> bool:
        return bool(self._file[name].ndim == 3)

    def units(self, name: str) -> str:
        return _text(self._file[name].attrs.get("units", ""))

    def dtype(self, name: str) -> str:
        return str(self._file[name].dtype)

    @cached_property
    def bed(self) -> Array:
        """Level ground, if the file has none."""
        if "bed" in self:
            return self.read("bed", np.fmin)
        return np.zeros([math.ceil(size / self.stride) for size in self.shape])

    def rows(self, name: str, window: slice, frame: int | None = None) -> Array:
        """Cell by cell, in the file's precision."""
        try:
            values: Array = self._file[name][window if frame is None else (frame, window)]
        except OSError as error:
            raise _damaged(self._file.filename, error) from error
        return values

    def depth(self, frame: int) -> Array:
        return self.read("depth", frame=frame)

    def read(self, name: str, combine: np.ufunc = np.fmax, frame: int | None = None) -> Array:
        return np.vstack([self.coarsened(self.rows(name, window, frame), combine) for window in self.bands()])

    def greatest(self, name: str) -> float:
        return greatest_of(self.read(name))

    def bands(self) -> list[slice]:
        """Of rows, each a whole number of pixels high."""
        rows, columns = self.shape
        band = self.stride * max(1, CELLS_PER_READ // (self.stride * columns))
        return [slice(first, first + band) for first in range(0, rows, band)]

    def coarsened(self, band: Array, combine: np.ufunc) -> Array:
        """A pixel takes the extreme of its cells: a mean or a sample would lose a narrow river."""
        values = np.pad(band, [(0, -size % self.stride) for size in band.shape], constant_values=np.nan)
        blocks = values.reshape(len(values) // self.stride, self.stride, -1, self.stride)
        pixels: Array = combine.reduce(combine.reduce(blocks, axis=1), axis=2).astype(np.float64)
        pixels[np.isinf(pixels)] = np.nan  # A failed run may hold these, which no colour scale can span.
        return pixels

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        """Its row and column, if it is on the grid."""
        west, east, south, north = self.extent
        if not (west <= x <= east and south <= y <= north):
            return None
        row, column = int((y - south) / self.cell_size), int((x - west) / self.cell_size)
        return min(row, self.shape[0] - 1), min(column, self.shape[1] - 1)

    def centre_of(self, row: int, column: int) -> tuple[float, float]:
        return float(self._file["x"][column]), float(self._file["y"][row])


def greatest_of(values: Array) -> float:
    """NaN if all are."""
    return float(np.fmax.reduce(values, axis=None))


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


def _text(attribute: str | bytes) -> str:
    return attribute.decode(errors="replace") if isinstance(attribute, bytes) else attribute


def _damaged(path: Path, error: Exception) -> BadInput:
    return BadInput(f"{path} is damaged, in use or not from Freshet ({error}). Without it, plot draws just the series.")
