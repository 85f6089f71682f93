"""What the maps of a run show: the last depths and tracers, and the maxima, on scales chosen from the data."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from freshet_study import dates, style
from freshet_study.fields import Array, Fields, greatest_of
from freshet_study.views import Scale, View, top_of, view_of

DEPTH_COLOURS = LinearSegmentedColormap.from_list("depth", ["#a8e0f0", "#3fa9dc", "#1769aa", "#123c80", "#0b1a4a"])

# Rain wets every cell. Water fades in between these shares of the depth scale, so that rivers stand out from the film.
FADE = (0.004, 0.03)

FLOW = ("depth", "discharge_x", "discharge_y")  # Any other variable with frames is a tracer.
TIMES: dict[str, tuple[str, str, np.ufunc]] = {
    "arrival_time": ("Arrival of the water", "time", np.fmin),
    "peak_time": ("Time of the greatest depth", "time", np.fmin),
    "duration": ("Duration of the flood", "duration", np.fmax),
}
WITHOUT = {
    "bed": "the ground is drawn level",
    "depth": "the depth and its animation are skipped",
    "max_depth": "its map is skipped",
    "max_speed": "its map is skipped",
    "arrival_time": "its map is skipped",
}


class Atlas:
    """All maps of a run share one depth scale."""

    def __init__(self, fields: Fields, gauges: dict[str, tuple[float, float]], start: datetime | None = None) -> None:
        self.fields = fields
        self._start = start
        self._gauges = gauges
        self.depth_frames = len(fields.times) if "depth" in fields else 0
        self._time_unit = style.time_unit(float(fields.times.max(initial=0)))
        # The maxima of a run that was killed are missing or stale.
        self._deepest = fields.read("max_depth") if "max_depth" in fields else np.zeros_like(fields.bed)
        if self.depth_frames > 0:
            self._deepest = np.fmax(self._deepest, fields.depth(self.depth_frames - 1))
        self._depth_scale = Scale("depth (m)", DEPTH_COLOURS, top_of(self._deepest, fields), is_depth=True)
        # The last depths alone would hide the places that the flood has left.
        self._flooded = self._opacity(self._deepest) if "max_depth" in fields else np.ones_like(self._deepest)

    def omissions(self) -> list[str]:
        return [f"no {name}, so {result}" for name, result in WITHOUT.items() if name not in self.fields]

    def figures(self) -> Iterator[tuple[str, Figure]]:
        if self.depth_frames > 0:
            view = self.depth_view()
            self.show_frame(view, self.depth_frames - 1)
            yield "depth", view.figure
        if "max_depth" in self.fields:
            yield "max_depth", self.greatest_depth()
        if self._has_map("max_level"):
            yield "max_level", self._greatest_level()
        if self._has_map("max_speed"):
            yield "max_speed", self._magnitude("max_speed", "Greatest speed", "speed (m/s)")
        if self._has_map("max_hazard"):
            yield "max_hazard", self._magnitude("max_hazard", "Greatest hazard", "depth × speed (m²/s)")
        for name, (title, label, combine) in TIMES.items():
            if self._has_map(name):
                yield name, self._times(name, title, label, combine)
        if self._has_map("step_limit"):
            yield "step_limit", self._step_limit()
        for name in self.fields.names:
            if self.fields.has_frames(name) and name not in FLOW and len(self.fields.times) > 0:
                yield f"tracer_{name}", self._last_concentration(name)

    def greatest_depth(self) -> Figure:
        return self._over_flood("Greatest depth", self._deepest, self._depth_scale)

    def depth_view(self) -> View:
        return self._view(self._depth_scale)

    def show_frame(self, view: View, frame: int) -> None:
        depth = self.fields.depth(frame)
        view.show(f"Depth at {self._time_of(frame)}", depth, self._opacity(depth))

    def _has_map(self, name: str) -> bool:
        return name in self.fields and not self.fields.has_frames(name)

    def _greatest_level(self) -> Figure:
        level = self.fields.read("max_level")
        shown = level[np.isfinite(level) & (self._flooded > 0)]
        low, high = (float(shown.min()), float(shown.max())) if shown.size else (0.0, 1.0)
        if high - low < 0.001:  # Or a level pool would show its rounding errors.
            low, high = low - 0.5, high + 0.5
        scale = Scale("level (m)", colormaps["viridis"], high, open_ended=greatest_of(level) > high, bottom=low)
        return self._over_flood("Greatest level", level, scale)

    def _magnitude(self, name: str, title: str, label: str) -> Figure:
        values = self.fields.read(name)
        scale = Scale(label, colormaps["magma_r"], top_of(values * (self._flooded > 0), self.fields))
        return self._over_flood(title, values, scale)

    def _times(self, name: str, title: str, label: str, combine: np.ufunc) -> Figure:
        values, greatest = self.fields.read(name, combine), self.fields.greatest(name)
        if name == "duration":
            values[values == 0] = np.nan
        elif self._start:
            title += f", from {dates.in_words(self._start)}"
        unit = style.time_unit(np.fmax(self.fields.times.max(initial=0), greatest))
        top = float(np.nan_to_num(greatest)) / unit.size or 1.0
        view = self._view(Scale(f"{label} ({unit.symbol})", colormaps["viridis"], top, open_ended=False))
        view.show(title, values / unit.size, self._flooded)
        view.state_extremes(greatest / unit.size)
        return view.figure

    def _step_limit(self) -> Figure:
        limit = self.fields.read("step_limit", np.fmin)
        # Local steps tell apart up to 32 times the shortest, and most of their gain lies in the first eight.
        top = 8 * float(np.nanmin(limit)) if np.isfinite(limit).any() else 1.0
        view = self._view(Scale("step (s)", colormaps["magma"], top))
        view.show("Shortest step asked for", limit, np.isfinite(limit).astype(float))
        view.state_extremes(self.fields.greatest("step_limit"), -greatest_of(-limit))
        return view.figure

    def _last_concentration(self, tracer: str) -> Figure:
        last = len(self.fields.times) - 1
        values = self.fields.read(tracer, frame=last)
        view = self._view(Scale(tracer, colormaps["plasma"], top_of(values, self.fields)))
        opacity = self._opacity(self.fields.depth(last)) if self.depth_frames > 0 else self._flooded
        view.show(f"{tracer} at {self._time_of(last)}", values, opacity)
        return view.figure

    def _time_of(self, frame: int) -> str:
        if self._start:
            return dates.in_words(dates.date_at(self._start, self.fields.times[frame]))
        return f"{self.fields.times[frame] / self._time_unit.size:.4g} {self._time_unit.symbol}"

    def _view(self, scale: Scale) -> View:
        return view_of(self.fields, scale, self._gauges, self._deepest)

    def _over_flood(self, title: str, values: Array, scale: Scale) -> Figure:
        view = self._view(scale)
        view.show(title, values, self._flooded)
        return view.figure

    def _opacity(self, depth: Array) -> Array:
        return np.interp(np.nan_to_num(depth) / self._depth_scale.top, FADE, (0, 1))
