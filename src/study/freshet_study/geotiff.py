"""One field as a GeoTIFF: north up, tiled, and compressed without loss."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.errors import CRSError
from rasterio.windows import Window

from freshet_study.errors import BadInput
from freshet_study.fields import Fields

TILE = 256
STORAGE = {
    "tiled": True,
    "blockxsize": TILE,
    "blockysize": TILE,
    "compress": "deflate",
    "bigtiff": "if_safer",
}


@dataclass(frozen=True)
class Layer:
    name: str
    units: str
    dtype: str
    rows: Callable[[slice], NDArray[Any]]  # South first.
    tags: dict[str, str] = field(default_factory=dict)
    no_data: float = np.nan


def write_geotiff(path: Path, fields: Fields, layer: Layer) -> None:
    """On the grid of `fields`. Holds one row of tiles at a time."""
    rows, columns = fields.shape
    west, _, _, north = fields.extent
    place = {
        "crs": crs_of(fields),
        "transform": rasterio.Affine(fields.cell_size, 0, west, 0, -fields.cell_size, north),
    }
    contents = {"width": columns, "height": rows, "count": 1, "dtype": layer.dtype, "nodata": layer.no_data}
    contents["predictor"] = 3 if np.dtype(layer.dtype).kind == "f" else 1  # 3 is only for floating point.
    with rasterio.open(path, "w", driver="GTiff", **place, **contents, **STORAGE) as raster:
        raster.descriptions = (layer.name,)
        raster.units = (layer.units,)
        raster.update_tags(**layer.tags)
        for top in range(0, rows, TILE):
            values = layer.rows(slice(max(rows - top - TILE, 0), rows - top))
            raster.write(values[::-1], 1, window=Window(0, top, columns, len(values)))


def crs_of(fields: Fields) -> object:
    try:
        return fields.crs_wkt and rasterio.CRS.from_user_input(fields.crs_wkt)
    except CRSError as error:
        raise BadInput(f"GDAL cannot read the CRS of the run ({error}). Give the bed a .prj file in WKT.") from error
