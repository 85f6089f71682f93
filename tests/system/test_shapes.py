"""Shapes from lists, tables and GIS files, and what they do to the domain."""

import json

import numpy as np
import pytest
from scipy import ndimage

from .cases import basin, rectangle
from .results import exactly
from .workspace import assert_mentions, warnings_in

WEST, SOUTH, UTM = 382000, 6354000, 32756
FRAME_AND_ISLAND = (
    "MULTIPOLYGON (((2 2, 12 2, 12 12, 2 12, 2 2), (5 5, 9 5, 9 9, 5 9, 5 5)), ((15 3, 18 3, 18 6, 15 6, 15 3)))"
)


def frame_and_island():
    inside = np.zeros((16, 20), bool)
    inside[2:12, 2:12] = inside[3:6, 15:18] = True
    inside[5:9, 5:9] = False
    return inside


def site(**sections):
    case = basin(20, 16, origin=(WEST, SOUTH), **sections)
    case["domain"]["crs"] = f"EPSG:{UTM}"
    return case


@pytest.fixture
def save(work, all_readers):
    """Writes features, by name, whose text counts metres from the site's corner."""
    ogr, osr = pytest.importorskip("osgeo.ogr"), pytest.importorskip("osgeo.osr")

    def crs_of(text):
        crs = osr.SpatialReference()
        crs.SetFromUserInput(text)
        crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
        return crs

    local = crs_of(f"+proj=tmerc +lon_0=153 +k=0.9996 +x_0={500000 - WEST} +y_0={10000000 - SOUTH} +datum=WGS84")

    def write(name, features, epsg=UTM, layers=("shapes",)):
        driver = {"gpkg": "GPKG", "shp": "ESRI Shapefile", "geojson": "GeoJSON"}[name.split(".")[1]]
        file, crs = ogr.GetDriverByName(driver).CreateDataSource(str(work.folder / name)), crs_of(f"EPSG:{epsg}")
        for layer in (file.CreateLayer(layer_name, crs) for layer_name in layers):
            layer.CreateField(ogr.FieldDefn("name"))
            for label, text in features.items():
                feature, shape = ogr.Feature(layer.GetLayerDefn()), ogr.CreateGeometryFromWkt(text)
                shape.Transform(osr.CoordinateTransformation(local, crs))
                feature.SetGeometry(shape)
                feature["name"] = label
                layer.CreateFeature(feature)
        return name

    return write


@pytest.mark.parametrize(("name", "epsg"), [("a.gpkg", UTM), ("a.shp", 3857), ("a.geojson", 4326), ("a.gpkg", 4326)])
def test_a_mask_has_parts_and_holes_in_any_crs(work, save, name, epsg):
    results = work.run(site(), {"domain.mask": save(name, {"land": FRAME_AND_ISLAND}, epsg)}, ranks=2)
    assert (~np.isnan(results.fields["bed"]) == frame_and_island()).all()
    assert not warnings_in(results.log)


def test_every_polygon_line_and_gauge_may_come_from_a_file(work, save):
    case = site(
        sources=[{"polygon": save("rain.gpkg", {"land": FRAME_AND_ISLAND}, 4326), "discharge": 1}],
        structures=[{"type": "weir", "line": save("ring.shp", {"land": FRAME_AND_ISLAND}), "crest": 1}],
        boundaries=[{"polygon": save("sea.shp", {"sea": "POLYGON ((19 0, 21 0, 21 9, 19 0))"}), "type": "open"}],
        output={
            "gauges": save("gauges.geojson", {"Hütte": "POINT (3.5 3.5)", "hole": "POINT (7.5 7.5)"}, 4326),
            "lines": [
                {"name": "cut", "points": save("cut.gpkg", {"cut": "MULTILINESTRING ((4 0, 4 8), (16 0, 16 8))"})}
            ],
        },
        time={"end": 10},
    )
    results = work.run(case)
    depth = 10 / frame_and_island().sum()
    assert results.depth == exactly(frame_and_island() * depth)
    assert (results.gauge("Hütte").depth_m[10], results.gauge("hole").depth_m[10]) == exactly((depth, 0))


def test_edits_act_in_order_and_overlapping_outlines_count_once(work, save):
    houses = save("houses.gpkg", {"a": FRAME_AND_ISLAND, "b": "POLYGON ((3 3, 3 5, 5 5, 5 3, 3 3))"})
    road = save("road.geojson", {"road": "LINESTRING (0 10, 20 10)", "path": "LINESTRING (0 1, 20 1)"}, 4326)
    edits = [
        {"shapes": houses, "raise": 3},
        {"shapes": {"file": road, "where": "name = 'road'"}, "level": 1, "width": 4},
        {"shapes": houses, "raise": -0.5},
    ]
    expected = 3.0 * frame_and_island()
    expected[8:12] = 1
    assert work.run(site(), {"domain.edits": edits}).fields["bed"] == exactly(expected - 0.5 * frame_and_island())


@pytest.mark.parametrize("line", [[[0, 0], [16, 16]], [[0, 13.2], [20, 2.9]], [[7, 0], [7, 16]]], ids=str)
def test_a_line_leaves_no_diagonal_gap(work, line):
    bed = work.run(basin(20, 16), {"domain.edits": [{"shapes": line, "level": 2}]}).fields["bed"]
    assert ndimage.label(bed == 2)[1] == 1
    assert ndimage.label(bed == 0, np.ones((3, 3)))[1] == 2
    assert (bed == 2).sum() <= 3 * 16


def test_a_table_may_hold_many_outlines(work):
    rows = [f"{n},{x},{y}" for n, box in enumerate([(1, 1, 4, 3), (6, 2, 9, 7)]) for x, y in rectangle(*box)]
    table = work.write("houses.csv", "\n".join(["building,x_m,y_m", *rows]))
    results = work.run(basin(), {"domain.edits": [{"shapes": table, "raise": 2}]})
    assert results.fields["bed"].sum() == 2 * (6 + 15)
    work.write(table, "\n".join(["building,x_m,y_m", *rows, "shed,5,5"]))
    assert_mentions(work.refusal(basin(), {"domain.mask": table}), "houses.csv:10", "shed")


def test_cell_size_averages_the_bed(work):
    fine = np.random.default_rng(2).uniform(0, 9, (8, 12))
    domain = {"bed": work.write_grid("bed.asc", fine), "cell_size": 4}
    results = work.run({"domain": domain, "time": {"steps": 0}})
    assert results.fields["bed"] == exactly(fine.reshape(2, 4, 3, 4).mean(axis=(1, 3)))


def test_the_resolved_case_reruns(work, save):
    cover = {"raster": work.write_grid("cover.asc", np.full((16, 20), 7), 1, (WEST, SOUTH)), "classes": {7: 0.02}}
    domain = {
        "bed": work.write_grid("bed.asc", np.random.default_rng(2).uniform(0, 1, (16, 20)), 1, (WEST, SOUTH)),
        "cell_size": 2,
        "crs": UTM,
        "mask": save("mask.gpkg", {"land": FRAME_AND_ISLAND}, 4326),
        "edits": [{"shapes": [[WEST, SOUTH], [WEST + 9, SOUTH + 7]], "raise": 1}],
    }
    case = {"domain": domain, "friction": {"coefficient": cover | {"resample": "average", "scale": 2}}}
    earlier = work.run(case, {"initial.depth": 1, "time.end": 1})
    first = work.run(case, {"initial.from": str(earlier.folder / "fields.h5"), "time.end": 1})
    work.run(first.summary["case"], ranks=2).assert_same_bits(first)


def test_geojson_in_metres_is_taken_as_it_is_with_a_warning(work, all_readers):
    ring = rectangle(WEST, SOUTH, WEST + 5, SOUTH + 4)
    work.write("lot.geojson", json.dumps({"type": "Polygon", "coordinates": [[*ring, ring[0]]]}))
    results = work.run(site(), {"domain.mask": "lot.geojson"})
    assert results.summary["active_cells"] == 20
    assert "degrees" in warnings_in(results.log)[0]


def test_unfit_shapes_are_refused_with_a_cure_that_works(work, save):
    def refusal(mask, **changes):
        return work.refusal(site(), {"domain.mask": mask, **changes})

    both = save("both.gpkg", {"land": FRAME_AND_ISLAND}, 4326, layers=("old", "new"))
    assert_mentions(refusal(both), "both.gpkg", "old, new", "layer")
    layer = {"file": both, "layer": "new"}
    assert work.run(site(), {"domain.mask": layer}).summary["active_cells"] == frame_and_island().sum()
    assert_mentions(refusal(layer, **{"domain.crs": None}), "off the domain", "domain.crs")
    assert_mentions(refusal(layer | {"where": "name = 'sea'"}), "no shape")
    assert_mentions(refusal(save("dot.shp", {"dot": "POINT (1 1)"})), "polygons", "points")
    assert_mentions(refusal(both, **{"domain.crs": "EPSG:4326"}), "domain.crs", "metres")


def test_a_restart_notices_that_a_file_of_shapes_has_changed(work):
    work.write("levee.csv", "x_m,y_m\n5,0\n5,8\n")
    case = basin(structures=[{"type": "weir", "line": "levee.csv", "crest": 1}], output={"checkpoint_every": 9})
    paused = work.run(case)
    work.write("levee.csv", "x_m,y_m\n6,0\n6,8\n")
    assert "shapes" in work.refusal(case, out=paused.folder, flags=["--restart"])
