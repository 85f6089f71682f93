"""Two ways to show a field: a map over shaded relief, or a profile if the grid is a single row or column."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from freshet_study import style
from freshet_study.fields import Array, Fields
from freshet_study.relief import shaded_relief

MOST_LABELS = 24
LONGEST_TRUE_SHAPE = 8  # A narrower strip is stretched across, or nothing of it would be seen.


@dataclass(frozen=True)
class Scale:
    """How values from 0 to `top` are coloured."""

    label: str
    colours: Colormap
    top: float
    is_depth: bool = False
    open_ended: bool = True


class View(Protocol):
    figure: Figure

    def show(self, title: str, values: Array, opacity: Array) -> None:
        """Replaces what was shown before."""


def _axes_of_size(width: float, height: float) -> Axes:
    """In inches, with margins for map coordinates and a colour bar. Automatic layout clips axes of a fixed shape."""
    left, right, below, above = 1.0, 1.15, 0.55, 0.35
    across, up = left + width + right, below + height + above
    figure = Figure(figsize=(across, up), layout="none")
    return figure.add_axes([left / across, below / up, width / across, height / up])


class MapView:
    def __init__(self, fields: Fields, scale: Scale, gauges: dict[str, tuple[float, float]]) -> None:
        west, east, south, north = fields.extent
        unit = style.length_unit(max(east - west, north - south))
        extent = [edge / unit.size for edge in fields.extent]
        true_shape = (north - south) / (east - west)
        shape = float(np.clip(true_shape, 1 / LONGEST_TRUE_SHAPE, LONGEST_TRUE_SHAPE))
        width = min(9.0, 6.5 / shape)
        self._axes = _axes_of_size(width, width * shape)
        self.figure: Figure = self._axes.figure
        self._axes.set(xlabel=f"x ({unit.symbol})", ylabel=f"y ({unit.symbol})")
        self._axes.spines[:].set_visible(True)
        self._axes.ticklabel_format(style="plain")

        self._ground = shaded_relief(fields.bed, fields.pixel_size)
        self._image = self._axes.imshow(self._ground, origin="lower", extent=extent, aspect="auto")
        self._colours = ScalarMappable(PowerNorm(0.6 if scale.is_depth else 1, 0, scale.top), scale.colours)
        bar = self._axes.inset_axes([1 + 0.15 / width, 0, 0.16 / width, 1])
        self.figure.colorbar(self._colours, bar, label=scale.label, extend="max" if scale.open_ended else "neither")

        for name, position in gauges.items():
            point = [coordinate / unit.size for coordinate in position]
            self._axes.plot(*point, "o", ms=4.5, mfc="white", mec=style.INK, scalex=False, scaley=False)
            if len(gauges) <= MOST_LABELS:
                halo = [withStroke(linewidth=2, foreground="white")]
                self._axes.annotate(name, point, (5, 4), textcoords="offset points", size=8, path_effects=halo)

    def show(self, title: str, values: Array, opacity: Array) -> None:
        water = self._colours.to_rgba(np.nan_to_num(values))
        cover = (opacity * np.isfinite(values))[..., np.newaxis]
        self._image.set_data(np.clip(cover * water + (1 - cover) * self._ground, 0, 1))
        self._axes.set_title(title)


class ProfileView:
    """Depths stand on the bed; other fields are plain curves."""

    def __init__(self, fields: Fields, scale: Scale, deepest: Array) -> None:
        along_x = fields.bed.shape[0] == 1
        start, end = fields.extent[:2] if along_x else fields.extent[2:]
        unit = style.length_unit(end - start)
        edges = np.linspace(start, end, fields.bed.size + 1) / unit.size
        self.figure = Figure(figsize=(9, 3.8))
        self._axes = self.figure.add_subplot(xlabel=f"{'x' if along_x else 'y'} ({unit.symbol})", xlim=edges[[0, -1]])
        self._axes.set_ylabel("height (m)" if scale.is_depth else scale.label)
        self._base = fields.bed.ravel() if scale.is_depth else np.zeros(fields.bed.size)

        low = np.nanmin(self._base)
        high = np.nanmax(self._base + np.nan_to_num(deepest.ravel())) if scale.is_depth else scale.top
        margin = 0.08 * (high - low) or 1.0
        self._axes.set_ylim(low - margin * scale.is_depth, high + margin)
        self._water = self._axes.stairs(self._base, edges, baseline=low, fill=True, color=style.WATER, alpha=0.75)
        if scale.is_depth:
            self._axes.stairs(self._base, edges, baseline=low - margin, fill=True, color=style.GROUND)

    def show(self, title: str, values: Array, opacity: Array) -> None:
        self._water.set_data(self._base + np.nan_to_num(values.ravel()))
        self._axes.set_title(title)
