"""What the maps of a run show: the last depths and tracers, and the maxima, on scales chosen from the data."""

from collections.abc import Iterator

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from freshet_study import style
from freshet_study.fields import Array, Fields
from freshet_study.views import MapView, ProfileView, Scale, View

DEPTH_COLOURS = LinearSegmentedColormap.from_list("depth", ["#a8e0f0", "#3fa9dc", "#1769aa", "#123c80", "#0b1a4a"])

# Rain wets every cell. Water fades in between these shares of the depth scale, so that rivers stand out from the film.
FADE = (0.004, 0.03)

FLOW = ("depth", "discharge_x", "discharge_y")  # Any other variable with frames is a tracer.
WITHOUT = {
    "bed": "the ground is drawn level",
    "depth": "the depth and its animation are skipped",
    "max_depth": "its map is skipped",
    "max_speed": "its map is skipped",
    "arrival_time": "its map is skipped",
}


class Atlas:
    """All maps of a run share one depth scale."""

    def __init__(self, fields: Fields, gauges: dict[str, tuple[float, float]]) -> None:
        self.fields = fields
        self._gauges = gauges
        self.depth_frames = len(fields.times) if "depth" in fields else 0
        self._is_profile = min(fields.bed.shape) == 1
        self._time_unit = style.time_unit(float(fields.times.max(initial=0)))
        # The maxima of a run that was killed are missing or stale.
        self._deepest = fields.read("max_depth") if "max_depth" in fields else np.zeros_like(fields.bed)
        if self.depth_frames > 0:
            self._deepest = np.fmax(self._deepest, fields.depth(self.depth_frames - 1))
        self._depth_scale = Scale("depth (m)", DEPTH_COLOURS, self._top_of(self._deepest), is_depth=True)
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
        if "max_speed" in self.fields:
            speed = self.fields.read("max_speed")
            top = self._top_of(speed * (self._flooded > 0))
            yield (
                "max_speed",
                self._over_flood("Greatest speed", speed, Scale("speed (m/s)", colormaps["magma_r"], top)),
            )
        if "arrival_time" in self.fields:
            arrival = self.fields.read("arrival_time", np.fmin) / self._time_unit.size
            latest = float(np.nan_to_num(arrival).max()) or 1.0
            scale = Scale(f"time ({self._time_unit.symbol})", colormaps["viridis"], latest, open_ended=False)
            yield "arrival_time", self._over_flood("Arrival of the water", arrival, scale)
        if "step_limit" in self.fields and not self.fields.has_frames("step_limit"):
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

    def _step_limit(self) -> Figure:
        limit = self.fields.read("step_limit", np.fmin)
        # Local steps tell apart up to 32 times the shortest, and most of their gain lies in the first eight.
        top = 8 * float(np.nanmin(limit)) if np.isfinite(limit).any() else 1.0
        view = self._view(Scale("step (s)", colormaps["magma"], top))
        view.show("Shortest step asked for", limit, np.isfinite(limit).astype(float))
        return view.figure

    def _last_concentration(self, tracer: str) -> Figure:
        last = len(self.fields.times) - 1
        values = self.fields.read(tracer, frame=last)
        view = self._view(Scale(tracer, colormaps["plasma"], self._top_of(values)))
        opacity = self._opacity(self.fields.depth(last)) if self.depth_frames > 0 else self._flooded
        view.show(f"{tracer} at {self._time_of(last)}", values, opacity)
        return view.figure

    def _time_of(self, frame: int) -> str:
        return f"{self.fields.times[frame] / self._time_unit.size:.4g} {self._time_unit.symbol}"

    def _view(self, scale: Scale) -> View:
        if self._is_profile:
            return ProfileView(self.fields, scale, self._deepest)
        return MapView(self.fields, scale, self._gauges)

    def _over_flood(self, title: str, values: Array, scale: Scale) -> Figure:
        view = self._view(scale)
        view.show(title, values, self._flooded)
        return view.figure

    def _opacity(self, depth: Array) -> Array:
        return np.interp(np.nan_to_num(depth) / self._depth_scale.top, FADE, (0, 1))

    def _top_of(self, values: Array) -> float:
        """The end of a scale. A map passes over the few extremes, such as pits, that would leave all else pale."""
        known = np.nan_to_num(values)
        notable = known[known > max(known.max(), 0) / 1000]
        return float(np.percentile(notable, 100 if self._is_profile else 99)) if notable.size else 1.0
