"""Two ways to show a field: a map over shaded relief, or a profile if the grid is a single row or column."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, Normalize, PowerNorm, to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from freshet_study import style
from freshet_study.fields import Array, Fields, greatest_of
from freshet_study.relief import shaded_relief

MOST_LABELS = 24
LONGEST_TRUE_SHAPE = 8  # A narrower strip is stretched across, or nothing of it would be seen.
NARROWEST_FIGURE = 6.2  # Inches, for a title with a date.

Classes = dict[str, tuple[str, NDArray[np.bool_]]]  # For each name, a colour and its pixels.


@dataclass(frozen=True)
class Scale:
    """How values from `bottom` to `top` are coloured."""

    label: str
    colours: Colormap
    top: float
    is_depth: bool = False
    open_ended: bool = True
    bottom: float = 0

    def label_with(self, greatest: float, least: float | None) -> str:
        extremes = {"maximum": greatest, "minimum": np.nan if least is None else least}
        lines = [f"{name} {value:.{self._digits(value)}g}" for name, value in extremes.items() if np.isfinite(value)]
        return "\n".join([self.label, *lines])

    @staticmethod
    def _digits(value: float) -> int:
        """A level keeps its centimetres, however high it is."""
        return max(4, len(f"{abs(value):.0f}") + 2)


class View(Protocol):
    figure: Figure

    def show(self, title: str, values: Array, opacity: Array) -> None:
        """Replaces what was shown before, and states its maximum."""

    def state_extremes(self, greatest: float, least: float | None = None) -> None:
        """For when the pixels that are shown do not hold them."""

    def mark(self, classes: Classes) -> None:
        """Paints over what is shown, with a legend."""


def is_profile(fields: Fields) -> bool:
    return bool(min(fields.bed.shape) == 1)


def view_of(fields: Fields, scale: Scale, gauges: dict[str, tuple[float, float]], deepest: Array | None = None) -> View:
    if is_profile(fields):
        return ProfileView(fields, scale, np.zeros_like(fields.bed) if deepest is None else deepest)
    return MapView(fields, scale, gauges)


def top_of(values: Array, fields: Fields) -> float:
    """The end of a scale. A map passes over the few extremes, such as pits, that would leave all else pale."""
    known = np.nan_to_num(values)
    notable = known[known > max(known.max(), 0) / 1000]
    return float(np.percentile(notable, 100 if is_profile(fields) else 99)) if notable.size else 1.0


def _axes_of_size(width: float, height: float) -> Axes:
    """In inches, with margins for map coordinates and a colour bar. Automatic layout clips axes of a fixed shape."""
    left, right, below, above = 1.0, 1.55, 0.65, 0.35
    across, up = max(left + width + right, NARROWEST_FIGURE), below + height + above
    figure = Figure(figsize=(across, up), layout="none")
    return figure.add_axes([left / across, below / up, width / across, height / up])


def _extent_of_ground(fields: Fields) -> tuple[float, float, float, float]:
    """A mask may leave most of the grid empty."""
    rows, columns = np.nonzero(np.isfinite(fields.bed))
    x = np.linspace(*fields.extent[:2], fields.bed.shape[1] + 1)
    y = np.linspace(*fields.extent[2:], fields.bed.shape[0] + 1)
    return (x[columns.min()], x[columns.max() + 1], y[rows.min()], y[rows.max() + 1]) if rows.size else fields.extent


class MapView:
    def __init__(self, fields: Fields, scale: Scale, gauges: dict[str, tuple[float, float]]) -> None:
        west, east, south, north = _extent_of_ground(fields)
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
        self._axes.set(xlim=(west / unit.size, east / unit.size), ylim=(south / unit.size, north / unit.size))
        self._scale = scale
        norm = PowerNorm(0.6, 0, scale.top) if scale.is_depth else Normalize(scale.bottom, scale.top)
        self._colours = ScalarMappable(norm, scale.colours)
        bar = self._axes.inset_axes([1 + 0.15 / width, 0, 0.16 / width, 1])
        open_ends = "both" if scale.bottom < 0 else "max"
        self._bar = self.figure.colorbar(self._colours, bar, extend=open_ends if scale.open_ended else "neither")

        for name, position in gauges.items():
            point = [coordinate / unit.size for coordinate in position]
            self._axes.plot(*point, "o", ms=4.5, mfc="white", mec=style.INK, scalex=False, scaley=False)
            if len(gauges) <= MOST_LABELS:
                halo = [withStroke(linewidth=2, foreground="white")]
                # Labels point inwards and end at the frame, so that none reaches the colour bar or the title.
                x, ha = (-5, "right") if position[0] > (west + east) / 2 else (5, "left")
                y, va = (-3, "top") if position[1] > (south + north) / 2 else (3, "bottom")
                look = {"ha": ha, "va": va, "size": 8, "path_effects": halo, "clip_on": True}
                self._axes.annotate(name, point, (x, y), textcoords="offset points", **look)

    def show(self, title: str, values: Array, opacity: Array) -> None:
        water = self._colours.to_rgba(np.nan_to_num(values))
        cover = (opacity * np.isfinite(values))[..., np.newaxis]
        self._image.set_data(np.clip(cover * water + (1 - cover) * self._ground, 0, 1))
        self._axes.set_title(title)
        self.state_extremes(greatest_of(values))

    def state_extremes(self, greatest: float, least: float | None = None) -> None:
        self._bar.set_label(self._scale.label_with(greatest, least))

    def mark(self, classes: Classes) -> None:
        picture = np.array(self._image.get_array())
        for colour, pixels in classes.values():
            picture[pixels] = to_rgba(colour)
        self._image.set_data(picture)
        patches = [Patch(color=colour, label=name) for name, (colour, _) in classes.items()]
        self.figure.legend(handles=patches, loc="lower right", ncols=len(patches), borderaxespad=0)


class ProfileView:
    """Depths stand on the bed; other fields are plain curves."""

    def __init__(self, fields: Fields, scale: Scale, deepest: Array) -> None:
        along_x = fields.bed.shape[0] == 1
        start, end = fields.extent[:2] if along_x else fields.extent[2:]
        unit = style.length_unit(end - start)
        edges = np.linspace(start, end, fields.bed.size + 1) / unit.size
        self.figure = Figure(figsize=(9, 3.8))
        self._axes = self.figure.add_subplot(xlabel=f"{'x' if along_x else 'y'} ({unit.symbol})", xlim=edges[[0, -1]])
        self._scale, self._edges = scale, edges
        self._base = fields.bed.ravel() if scale.is_depth else np.zeros(fields.bed.size)
        self._floor = 0 if scale.bottom == -scale.top else scale.bottom  # A change rises and falls from 0.

        low = np.nanmin(self._base) + scale.bottom
        high = np.nanmax(self._base + np.nan_to_num(deepest.ravel())) if scale.is_depth else scale.top
        margin = 0.08 * (high - low) or 1.0
        self._axes.set_ylim(low - margin * scale.is_depth, high + margin)
        baseline = low if scale.is_depth else self._floor
        self._water = self._axes.stairs(self._base, edges, baseline=baseline, fill=True, color=style.WATER, alpha=0.75)
        if scale.is_depth:
            self._axes.stairs(self._base, edges, baseline=low - margin, fill=True, color=style.GROUND)

    def show(self, title: str, values: Array, opacity: Array) -> None:
        self._water.set_data(self._base + np.nan_to_num(values.ravel(), nan=self._floor))
        self._axes.set_title(title)
        self.state_extremes(greatest_of(values))

    def state_extremes(self, greatest: float, least: float | None = None) -> None:
        self._axes.set_ylabel("height (m)" if self._scale.is_depth else self._scale.label_with(greatest, least))

    def mark(self, classes: Classes) -> None:
        look = {"fill": True, "alpha": 0.4, "transform": self._axes.get_xaxis_transform()}
        for name, (colour, pixels) in classes.items():
            self._axes.stairs(pixels.ravel().astype(float), self._edges, color=colour, label=name, **look)
        self._axes.legend()
