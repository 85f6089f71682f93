"""What a raster says about its values, its axes and its CRS is obeyed, or refused with a cure that works."""

import numpy as np
import pytest
from osgeo import gdal, osr

from .binary_files import run_cure, write_netcdf
from .cases import basin
from .workspace import assert_mentions, warnings_in

FOOT, SURVEY_FOOT = 0.3048, 1200 / 3937
ROWS, COLUMNS, SIZE, WEST, SOUTH = 6, 8, 10, 500_000, 4_000_000
X, Y = WEST + SIZE * (np.arange(COLUMNS) + 0.5), SOUTH + SIZE * (np.arange(ROWS) + 0.5)
GROUND = 10 + np.add.outer(np.arange(ROWS) / 8, np.arange(COLUMNS) / 64)
HOLED = np.where(np.eye(ROWS, COLUMNS), np.nan, GROUND)

pytestmark = pytest.mark.usefixtures("all_readers")


def crs_named(name):
    crs = osr.SpatialReference()
    crs.SetFromUserInput(name)
    crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return crs


def geotiff(work, values, crs="EPSG:26916", *, name="ground.tif", corner=(WEST, SOUTH), size=SIZE, change=None, **how):
    raster = gdal.GetDriverByName("GTiff").Create(
        str(work.folder / name), *values.shape[::-1], **{"bands": 1, "eType": gdal.GDT_Float64} | how
    )
    raster.SetGeoTransform((corner[0], size, 0, corner[1] + size * len(values), 0, -size))
    raster.SetSpatialRef(crs_named(crs))
    raster.GetRasterBand(1).WriteArray(values[::-1])
    if change:
        change(raster.GetRasterBand(1))
    return name


def in_units(units):
    return lambda band: band.SetUnitType(units)


def netcdf(work, values, *, axes=None, form="NETCDF4", more=None, **attributes):
    axes = axes or {"y": (Y, {}), "x": (X, {})}
    variables = {name: ((name,), *axis) for name, axis in axes.items()} | {"z": (tuple(axes), values, attributes)}
    write_netcdf(work.folder / "ground.nc", variables | (more or {}), form)
    return "ground.nc"


def ascii_grid(work, values, prj):
    work.write("ground.prj", prj)
    return work.write_grid("ground.asc", values, SIZE, (WEST, SOUTH))


def on(bed, **sections):
    return {"domain": {"bed": bed}, "time": {"steps": 0}} | sections


def mask_holes(band):
    band.CreateMaskBand(gdal.GMF_PER_DATASET)
    band.GetMaskBand().WriteArray(255 * np.isfinite(HOLED)[::-1])


def hide_holes(band):
    band.GetDataset().GetRasterBand(2).WriteArray(255 * np.isfinite(HOLED)[::-1])


def scale_bytes(band):
    band.SetScale(1 / 64)
    band.SetOffset(11)


def with_corners_for_coordinates(work):
    axes = {"y": (Y, {}), "x": (X - SIZE / 2, {"bounds": "x_ends"})}
    return netcdf(work, GROUND, axes=axes, more={"x_ends": (("x", "two"), np.c_[X - SIZE / 2, X + SIZE / 2], {})})


STEPS = np.round((GROUND - 10) * 64)
ESRI_FEET = crs_named("EPSG:26916").ExportToWkt() + ',VERTCS["NAVD",VDATUM["NAVD"],UNIT["Foot",0.3048]]'
WHOLE = {
    "a band in feet": lambda work: geotiff(work, GROUND / SURVEY_FOOT, change=in_units("US survey foot")),
    "a band in centimetres": lambda work: geotiff(work, GROUND * 100, change=in_units("cm")),
    "a vertical CRS in feet": lambda work: geotiff(work, GROUND / SURVEY_FOOT, "EPSG:26916+6360"),
    "a vertical CRS of depths": lambda work: geotiff(work, -GROUND, "EPSG:26916+5715"),
    "a .prj in feet": lambda work: ascii_grid(work, GROUND / FOOT, ESRI_FEET),
    "an old .prj": lambda work: ascii_grid(work, GROUND / SURVEY_FOOT, "Projection UTM\nZone 16\nZunits   FEET\n"),
    "signed bytes": lambda work: geotiff(
        work, (STEPS - 64) % 256, eType=gdal.GDT_Byte, options=["PIXELTYPE=SIGNEDBYTE"], change=scale_bytes
    ),
    "the case's word": lambda work: {"raster": geotiff(work, GROUND / FOOT, change=in_units("m")), "units": "ft"},
    "a variable in feet": lambda work: netcdf(work, GROUND / FOOT, units="ft"),
    "metres with a remark": lambda work: netcdf(work, GROUND, units="m a.s.l."),
    "metres with a datum": lambda work: netcdf(work, GROUND, units="Meters (NAVD88)"),
    "feet above a datum": lambda work: netcdf(work, GROUND / FOOT, units="feet above NGVD 1929"),
    "soundings": lambda work: netcdf(work, -GROUND, positive="down"),
    "soundings by name": lambda work: netcdf(work, -GROUND, standard_name="sea_floor_depth_below_geoid"),
    "bare, from the south": lambda work: netcdf(work, GROUND),
    "bare, from the north": lambda work: netcdf(work, GROUND[::-1], axes={"y": (Y[::-1], {}), "x": (X, {})}),
    "classic": lambda work: netcdf(work, GROUND, form="NETCDF3_CLASSIC"),
    "easting first": lambda work: netcdf(work, GROUND.T, axes={"easting": (X, {}), "northing": (Y, {})}),
    "kilometres": lambda work: netcdf(
        work, GROUND, axes={"y": (Y / 1000, {"units": "km"}), "x": (X / 1000, {"units": "km"})}
    ),
    "bounds": with_corners_for_coordinates,
    "unsigned": lambda work: netcdf(
        work, (STEPS + 128).astype("u1").view("i1"), _Unsigned="true", scale_factor=1 / 64, add_offset=8.0
    ),
}
WITH_HOLES = {
    "a mask": lambda work: geotiff(work, GROUND, change=mask_holes),
    "alpha": lambda work: geotiff(work, GROUND, bands=2, options=["ALPHA=YES"], change=hide_holes),
    "a valid range": lambda work: netcdf(work, np.nan_to_num(HOLED, nan=-1), valid_range=[0.0, 9000.0]),
    "a valid most": lambda work: netcdf(work, np.nan_to_num(HOLED, nan=9999), valid_max=9000.0),
    "two markers": lambda work: netcdf(work, np.nan_to_num(HOLED, nan=-2), missing_value=[-1.0, -2.0]),
    "never written": lambda work: netcdf(work, np.nan_to_num(HOLED, nan=9.969209968386869e36)),
}


@pytest.mark.parametrize("form", WHOLE | WITH_HOLES)
def test_the_same_ground_in_every_form(work, form):
    results = work.run(on((WHOLE | WITH_HOLES)[form](work)), ranks=2 if "feet" in form else 1)
    np.testing.assert_allclose(results.fields["bed"], GROUND if form in WHOLE else HOLED, rtol=1e-14)
    np.testing.assert_allclose([*results.fields["x"], *results.fields["y"]], [*X, *Y], rtol=1e-14)
    assert not warnings_in(results.log)


def test_results_from_a_bed_in_feet_say_metres(work):
    first = work.run(on(WHOLE["a vertical CRS in feet"](work)))
    again = work.run(on({"raster": str(first.folder / "fields.h5"), "variable": "bed"}))
    again.assert_same_fields(first, ["bed"])


def test_each_field_has_its_own_unit(work):
    def uniform(name, value, units):
        return geotiff(work, np.full(GROUND.shape, value), name=f"{name}.tif", change=in_units(units))

    initial = {"depth": uniform("depth", 50, "cm"), "velocity": [uniform("u", 3.6, "km/h"), 0]}
    soil = {"model": "constant", "rate": uniform("soil", 2.4, "cm/day")}
    case = on(geotiff(work, GROUND), initial=initial, infiltration=soil)
    report = work.call("check", work.case_file(case)).stdout
    assert_mentions(report, "initial.depth: 0.5 m", "initial.velocity.0: 1 m/s", "infiltration.rate: 1 mm/h")
    np.testing.assert_allclose(work.run(case).fields["discharge_x"], 0.5)


def cut_short(work):
    path = work.folder / netcdf(work, GROUND, form="NETCDF3_CLASSIC")
    path.write_bytes(path.read_bytes()[:-8])
    return path.name


UNFIT = {
    "not a length": (lambda work: netcdf(work, GROUND, units="m2 s-2"), "'m2 s-2'"),
    "an unknown unit": (lambda work: geotiff(work, GROUND, change=in_units("hands high")), "units: m"),
    "a scale as a remark": (lambda work: netcdf(work, GROUND, units="m (times 100)"), "units: m"),
    "a scale after a datum": (lambda work: netcdf(work, GROUND, units="m above sea level x 100"), "units: m"),
    "two units": (lambda work: geotiff(work, GROUND, "EPSG:26916+6360", change=in_units("m")), "but its CRS"),
    "classes": (lambda work: netcdf(work, GROUND, flag_meanings="grass wood"), "classes"),
    "complex": (lambda work: geotiff(work, GROUND, eType=gdal.GDT_CFloat32), "complex"),
    "truncated": (cut_short, "truncated"),
}


@pytest.mark.parametrize("fault", UNFIT)
def test_what_cannot_be_obeyed_is_refused(work, fault):
    write, mention = UNFIT[fault]
    assert_mentions(work.refusal(on(write(work))), "ground.", mention)


def test_roughness_in_a_unit_of_length_gives_a_warning(work):
    for units, count in (("s/m^(1/3)", 0), ("m", 1), ("ft^0.5/s", 1)):
        roughness = geotiff(work, GROUND / 300, name="n.tif", change=in_units(units))
        results = work.run(on(geotiff(work, GROUND), friction={"coefficient": roughness}))
        assert len(warnings_in(results.log)) == count


def plane_in(crs, size):
    """Ground that rises to the east and north of a place in Carolina, sampled on 40 x 40 cells of another map."""
    there, utm = crs_named(crs), crs_named("EPSG:32617")
    corner = osr.CoordinateTransformation(utm, there).TransformPoint(WEST, SOUTH)[:2]
    x, y = (start + size * (np.arange(40) + 0.5) for start in corner)
    places = np.array(
        osr.CoordinateTransformation(there, utm).TransformPoints(np.dstack(np.meshgrid(x, y)).reshape(-1, 2))
    )
    return plane(places[:, 0], places[:, 1]).reshape(40, 40), corner, x, y


def plane(x, y):
    return 50 + (x - WEST) / 100 + (y - SOUTH) / 30


def plane_as_geotiff(crs, size, unit=1, **options):
    def write(work):
        heights, corner, _, _ = plane_in(crs.split("+")[0], size)
        return geotiff(work, heights / unit, crs, corner=corner, size=size, **options)

    return write


def plane_as_netcdf(work):
    heights, _, x, y = plane_in("EPSG:4326", 1e-4)
    return netcdf(work, heights / FOOT, axes={"lat": (y, {}), "lon": (x, {})}, units="ft")


CURABLE = {
    "feet that say nothing of heights": (plane_as_geotiff("EPSG:2264", 30, SURVEY_FOOT), "not metres"),
    "feet with heights in metres": (plane_as_geotiff("EPSG:2264", 30, change=in_units("m")), "not metres"),
    "feet with a vertical CRS": (plane_as_geotiff("EPSG:2264+6360", 30, SURVEY_FOOT), "not metres"),
    "degrees with soundings": (plane_as_geotiff("EPSG:4326+5715", 1e-4, -1), "degrees"),
    "Web Mercator": (plane_as_geotiff("EPSG:3857", 10), "0.80"),
    "bare netCDF in degrees": (plane_as_netcdf, "degrees"),
}


@pytest.mark.parametrize("fault", CURABLE)
def test_the_cure_gives_the_same_ground(work, fault):
    write, mention = CURABLE[fault]
    message = work.refusal(on(write(work)))
    assert mention in message
    results = work.run(on(run_cure(message, work.folder)))
    error = results.fields["bed"] - plane(results.fields["x"], results.fields["y"][:, np.newaxis])
    assert np.nanmedian(np.abs(error)) < 0.01
    assert not warnings_in(results.log)


def test_a_stretched_map_may_be_kept_with_a_warning(work):
    results = work.run(on(CURABLE["Web Mercator"][0](work)), {"domain.units": "metres"})
    assert_mentions(*warnings_in(results.log), "m of ground")


def test_oblong_cells_of_a_bare_file_are_cured_the_right_way_up(work):
    rows = SOUTH + 2 * SIZE * (np.arange(ROWS) + 0.5)
    message = work.refusal(on(netcdf(work, plane(X, rows[:, np.newaxis]), axes={"y": (rows, {}), "x": (X, {})})))
    fields = work.run(on(run_cure(message, work.folder))).fields
    np.testing.assert_allclose(fields["bed"][1:-1, :COLUMNS], plane(X, fields["y"][1:-1, np.newaxis]))


def place_by_control_points(band):
    corners = [gdal.GCP(WEST + SIZE * i, SOUTH + SIZE * (ROWS - j), 0, i, j) for i in (0, COLUMNS) for j in (0, ROWS)]
    band.GetDataset().SetGCPs(corners, crs_named("EPSG:26916"))


@pytest.mark.parametrize("how", [{"bands": 3}, {"change": place_by_control_points}], ids=["bands", "control points"])
def test_the_cure_for_a_layout_gives_the_same_ground(work, how):
    cured = run_cure(work.refusal(on(geotiff(work, GROUND, **how))), work.folder)
    np.testing.assert_allclose(work.run(on(cured)).fields["bed"], GROUND)


def test_the_cure_for_a_picture_with_no_place_gives_the_same_ground(work):
    picture = gdal.GetDriverByName("MEM").Create("", COLUMNS, ROWS, 1, gdal.GDT_Float64)
    picture.GetRasterBand(1).WriteArray(GROUND[::-1])
    gdal.Translate(str(work.folder / "my picture.tif"), picture)
    corners = f"{WEST} {SOUTH + SIZE * ROWS} {WEST + SIZE * COLUMNS} {SOUTH}"
    cure = work.refusal(on("my picture.tif")).replace("WEST NORTH EAST SOUTH", corners)
    fields = work.run(on(run_cure(cure, work.folder))).fields
    for name, expected in {"bed": GROUND, "x": X, "y": Y}.items():
        np.testing.assert_allclose(fields[name], expected)


def test_a_field_with_the_same_numbers_in_another_zone_is_refused(work):
    depth = geotiff(work, GROUND, "EPSG:26917", name="depth.tif")
    assert_mentions(work.refusal(on(geotiff(work, GROUND), initial={"depth": depth})), "another CRS")


def test_a_vast_raster_is_not_averaged(work):
    work.write(
        "vast.vrt",
        '<VRTDataset rasterXSize="2000000" rasterYSize="2000000"><GeoTransform>0,1,0,2000000,0,-1</GeoTransform>'
        '<VRTRasterBand dataType="Float32" band="1"/></VRTDataset>',
    )
    case = basin(20, 20, cell_size=1e5, initial={"depth": {"raster": "vast.vrt", "resample": "average"}})
    assert_mentions(work.refusal(case), "limit", "nearest")
