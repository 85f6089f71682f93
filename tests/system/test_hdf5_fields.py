"""A field may be a variable of an HDF5 or netCDF-4 file, and gives the bits of the same values in an ASCII grid."""

import h5py
import netCDF4
import numpy as np
import pytest

from .binary_files import crs_of
from .cases import basin, formula
from .workspace import assert_mentions

ROWS, COLUMNS, SIZE, ORIGIN = 9, 14, 0.3, (382249.7, 6354265.1)
HEIGHTS = np.random.default_rng(1).integers(0, 64, (ROWS, COLUMNS)) / 64
HEIGHTS[2, 3] = np.nan
X, Y = (start + SIZE * (np.arange(count) + 0.5) for start, count in zip(ORIGIN, (COLUMNS, ROWS), strict=True))
VARIABLE = {"raster": "ground.nc", "variable": "z"}


def flood(bed):
    return {"domain": {"bed": bed}, "initial": {"level": formula("0.5 + (x < 382251)")}, "time": {"steps": 10}}


def write_netcdf(work, values=HEIGHTS, *, axes=None, kind="f8", form="NETCDF4", units="m", **attributes):
    """`axes` maps each dimension to its coordinates, or to its length if it has none."""
    axes = axes or {"y": Y, "x": X}
    with netCDF4.Dataset(work.folder / "ground.nc", "w", format=form) as file:
        for name, centres in axes.items():
            file.createDimension(name, np.size(centres) if np.ndim(centres) else centres)
            if np.ndim(centres):
                file.createVariable(name, centres.dtype, (name,))[:] = centres
                file[name].units = units
        chunks = {"zlib": True, "chunksizes": np.minimum(values.shape, 4)} if form == "NETCDF4" else {}
        variable = file.createVariable("z", kind, tuple(axes), fill_value=-9999, **chunks)
        variable.setncatts(attributes)
        variable[:] = np.ma.array(np.nan_to_num(values), mask=np.isnan(values))
    return VARIABLE


def write_hdf5(work, group="/", **datasets):
    with h5py.File(work.folder / "ground.h5", "w") as file:
        file.require_group(group).update({"z": HEIGHTS, "x": X, "y": Y} | datasets)
    return {"raster": "ground.h5", "variable": f"{group}z"}


FORMS = {
    "netCDF": write_netcdf,
    "north first": lambda work: write_netcdf(work, HEIGHTS[::-1], axes={"y": Y[::-1], "x": X}),
    "east first": lambda work: write_netcdf(work, HEIGHTS[:, ::-1], axes={"northing": Y, "easting": X[::-1]}),
    "x before y": lambda work: write_netcdf(work, HEIGHTS[::-1].T, axes={"x": X, "y": Y[::-1]}),
    "one frame": lambda work: write_netcdf(work, HEIGHTS[np.newaxis], axes={"time": 1, "y": Y, "x": X}),
    "packed": lambda work: write_netcdf(work, kind="i2", scale_factor=1 / 64, add_offset=8),
    "h5py": write_hdf5,
    "in a group": lambda work: write_hdf5(work, "/site/ground/"),
    "the only variable": lambda work: write_hdf5(work)["raster"],
}


@pytest.fixture(scope="module")
def from_text(module_work):
    return module_work.run(flood(module_work.write_grid("bed.asc", HEIGHTS, SIZE, ORIGIN)))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_flood(work, from_text, form):
    results = work.run(flood(FORMS[form](work)), ranks=3)
    results.assert_same_bits(from_text)


def test_any_field_may_be_a_variable_and_be_resampled(work):
    def case(field):
        soil = {"model": "constant", "rate": field | {"resample": "average"}}
        sections = {"initial": {"depth": field | {"resample": "bilinear"}}, "infiltration": soil}
        return basin(8, 5, cell_size=0.5, origin=ORIGIN, time={"steps": 5}, **sections)

    text = {"raster": work.write_grid("values.asc", HEIGHTS, SIZE, ORIGIN)}
    results = work.run(case(write_hdf5(work)), ranks=4)
    results.assert_same_bits(work.run(case(text)))
    assert results.summary["case"]["initial"]["depth"]["variable"] == "/z"


def test_a_run_can_take_its_fields_and_crs_from_the_results_of_another(work):
    write_netcdf(work, grid_mapping="crs")
    with netCDF4.Dataset(work.folder / "ground.nc", "a") as file:
        file.createVariable("crs", "i4").crs_wkt = crs_of(32756).ExportToWkt()
    first = work.run(flood(VARIABLE))
    fields = str(first.folder / "fields.h5")
    case = flood({"raster": fields, "variable": "bed"})
    second = work.run(case | {"initial": {"depth": {"raster": fields, "variable": "max_depth"}}})
    second.assert_same_fields(first, ["x", "y", "bed"])
    np.testing.assert_array_equal(second.fields["depth"][0], first.fields["max_depth"])
    with h5py.File(second.folder / "fields.h5") as file:
        assert b"UTM zone 56S" in file["crs"].attrs["crs_wkt"]


def test_coordinates_in_single_precision_give_the_cells_that_were_meant(work):
    axes = {"y": np.float32(1000.1 + 0.2 * np.arange(ROWS)), "x": np.float32(500.1 + 0.2 * np.arange(COLUMNS))}
    domain = work.run(flood(write_netcdf(work, axes=axes))).summary["case"]["domain"]
    assert (domain["cell_size"], domain["origin"]) == (0.2, [500, 1000])


def cut_short(work):
    write_netcdf(work)
    path = work.folder / "ground.nc"
    path.write_bytes(path.read_bytes()[:-100])
    return VARIABLE


UNFIT = {
    "misspelt": (lambda work: write_netcdf(work) | {"variable": "Z"}, "no variable 'Z'"),
    "no choice": (lambda work: write_hdf5(work, n=HEIGHTS)["raster"], "n, z"),
    "no coordinates": (lambda work: write_netcdf(work, axes={"y": ROWS, "x": COLUMNS}), "centres of its cells"),
    "corners": (lambda work: write_hdf5(work, x=np.arange(COLUMNS + 1)), "14 coordinates"),
    "uneven": (lambda work: write_hdf5(work, x=X + 0.1 * (np.arange(COLUMNS) == 9)), "value 9"),
    "oblong": (lambda work: write_hdf5(work, x=2 * X), "not square"),
    "degrees": (lambda work: write_netcdf(work, units="degrees_east"), "not metres"),
    "frames": (lambda work: write_hdf5(work, z=np.stack([HEIGHTS] * 2)), "(2, 9, 14)"),
    "text": (lambda work: write_hdf5(work, z=HEIGHTS.astype("S8")), "cannot be read"),
    "truncated": (cut_short, "truncated"),
}


@pytest.mark.parametrize("fault", UNFIT)
def test_an_unfit_variable_is_refused_with_the_cause(work, fault):
    write, mention = UNFIT[fault]
    assert_mentions(work.refusal(flood(write(work)), ranks=2 if fault in ("uneven", "text") else 1), "ground.", mention)
