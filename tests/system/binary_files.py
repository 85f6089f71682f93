"""Writes GeoTIFF and gridded rain with the libraries that users have. Values are stored just as they are given."""

import re
import subprocess

import h5py
import netCDF4
import numpy as np
from osgeo import gdal, osr

gdal.UseExceptions()


def crs_of(epsg_code):
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(epsg_code)
    return crs


def write_geotiff(path, values, transform, *, no_data=-9999, crs=None):
    raster = gdal.GetDriverByName("GTiff").Create(str(path), *reversed(values.shape), 1, gdal.GDT_Float32)
    raster.SetGeoTransform(transform)
    raster.SetSpatialRef(crs)
    raster.GetRasterBand(1).SetNoDataValue(no_data)
    raster.GetRasterBand(1).WriteArray(values)


def run_cure(message, folder):
    """Pastes the GDAL command of a message into a shell, and returns the name of what it wrote."""
    command, result = re.search(r"(gdal(?:warp|_translate) .* (\w+\.tif))", message).groups()
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
    return result


def write_netcdf(path, variables, form="NETCDF4"):
    """Each variable is its dimensions, its values and its attributes."""
    with netCDF4.Dataset(path, "w", format=form) as file:
        for name, (dimensions, values, attributes) in variables.items():
            for dimension, length in zip(dimensions, np.shape(values), strict=True):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, length)
            variable = file.createVariable(name, np.asarray(values).dtype, dimensions)
            variable[...] = values
            variable.setncatts(attributes)


def write_netcdf_rain(path, rates, *, x, y, time, name="rain", time_units="seconds", form="NETCDF4", **attributes):
    with netCDF4.Dataset(path, "w", format=form) as file:
        for axis, values in (("time", time), ("y", y), ("x", x)):
            file.createDimension(axis, len(values))
            file.createVariable(axis, "f8", (axis,))[:] = values
        file["time"].units = f"{time_units} since 2020-06-01"
        fill = attributes.pop("_FillValue", None)
        rain = file.createVariable(name, rates.dtype, ("time", "y", "x"), zlib=True, fill_value=fill)
        rain[:] = rates
        rain.setncatts(attributes)


def write_hdf5_rain(path, rates, *, x, y, time, name="rain", time_units="seconds", **attributes):
    """Unlike netCDF, h5py stores strings of variable length, scalar attributes and no dimension scales."""
    with h5py.File(path, "w") as file:
        file.update({"x": np.asarray(x), "y": np.asarray(y), "time": np.asarray(time), name: rates})
        file["time"].attrs["units"] = time_units
        file[name].attrs.update(attributes)
