"""Every study, in the order of docs/validation.md."""

from validation.runner import DEFAULT_ONLY
from validation.studies import benchmarks, channels, dam_breaks, hydraulics, rain, rough_ground, smooth, terrain
from validation.study import Study

STUDIES = (
    Study(dam_breaks.dam_breaks),
    Study(dam_breaks.dressler, needs_data=True),
    Study(smooth.thacker, quick_schemes=DEFAULT_ONLY),
    Study(smooth.vortex, quick_schemes=DEFAULT_ONLY),
    Study(channels.macdonald, quick_schemes=DEFAULT_ONLY),
    Study(terrain.lake_at_rest),
    Study(rain.sheet_flow, quick_schemes=DEFAULT_ONLY),
    Study(rain.v_catchment, quick_schemes=DEFAULT_ONLY),
    Study(rain.infiltration),
    Study(rough_ground.pit),
    Study(rough_ground.closed_boxes),
    Study(hydraulics.outlets, quick_schemes=DEFAULT_ONLY),
    Study(hydraulics.oblique_channel, quick_schemes=DEFAULT_ONLY),
    Study(hydraulics.embankment, quick_schemes=DEFAULT_ONLY),
    Study(terrain.terrain_lake, needs_data=True, quick_schemes=DEFAULT_ONLY),
    Study(terrain.terrain_rain, needs_data=True, quick_schemes=DEFAULT_ONLY),
    Study(terrain.terrain_storm, needs_data=True, quick_schemes=DEFAULT_ONLY),
    Study(benchmarks.monai, needs_data=True, quick_schemes=DEFAULT_ONLY),
    Study(benchmarks.monai_wave, needs_data=True, schemes=DEFAULT_ONLY, quick_schemes=()),
    Study(benchmarks.merewether, needs_data=True, quick_schemes=()),
    Study(benchmarks.ea_test4, needs_data=True, quick_schemes=()),
    Study(terrain.big_tujunga, needs_data=True, schemes=DEFAULT_ONLY, quick_schemes=()),
    Study(terrain.big_tujunga_soil, needs_data=True, schemes=DEFAULT_ONLY, quick_schemes=()),
)
