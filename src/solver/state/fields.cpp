#include "fields.hpp"

#include "freshet/grid/reductions.hpp"
#include "freshet/grid/transfer.hpp"

namespace freshet::detail {
namespace {

/// A step turns -0 into 0, and a cell that sleeps through it must end with the same bits.
std::vector<double> depths(const Band& band, int /*component*/) {
  std::vector<double> values = band.depth;
  for (double& value : values) value += 0.0;
  return values;
}

template <std::vector<double> Band::*velocity, std::vector<double> Band::*discharge>
std::vector<double> discharges(const Band& band, int /*component*/) {
  if (!(band.*discharge).empty()) return band.*discharge;
  std::vector<double> values = band.*velocity;
  for (std::size_t n = 0; n < values.size(); ++n)
    values[n] = band.depth[n] > dry_depth<double> ? band.depth[n] * values[n] : 0;
  return values;
}

template <class Real>
std::vector<double> concentrations(const Band& band, int tracer) {
  std::vector<double> values = band.tracers[tracer];
  for (std::size_t n = 0; n < values.size(); ++n) values[n] = static_cast<Real>(band.depth[n]) > 0 ? values[n] : 0;
  return values;
}

/// `largest` is the largest size of its initial concentration.
double unit_of(const Tracer& tracer, double largest) {
  largest = std::max(largest, std::abs(tracer.in_rain));
  for (const auto& [name, series] : tracer.inflow) {
    for (const Series::Row& row : series.rows) largest = std::max(largest, std::abs(row.value));
  }
  int exponent = 0;
  std::frexp(largest, &exponent);
  return std::ldexp(1, exponent);
}

std::vector<int> rain_patches(const Band& band, const RainReader& rain) {
  std::vector<int> patches(band.box.cells());
  for (Index n = 0; n < band.box.cells(); ++n)
    patches[n] = is_wall(band.bed[n]) ? -1 : rain.patch_of(band.box.cell_at(n), band.rain_zone[n]);
  return patches;
}

}  // namespace

std::uint64_t hash_of(const Band& band, const Case& flood) {
  std::vector fields{&band.bed, &band.depth, &band.velocity_x, &band.velocity_y, &band.friction, &band.rain_zone};
  for_each_parameter(
      flood, [&](const FieldSource& field, Range /*allowed*/) { fields.push_back(&band.parameters.at(&field)); });
  for (const auto& tracer : band.tracers) fields.push_back(&tracer);
  std::uint64_t sum = 0;
  for (Index n = 0; n < band.box.cells(); ++n) {
    if (is_wall(band.bed[n])) continue;
    auto hash = static_cast<std::uint64_t>(flood.grid.box().offset_of(band.box.cell_at(n)));
    // In single precision, so that a raster may be saved again with fewer digits.
    for (const auto* field : fields) hash = hashed(hash, static_cast<float>((*field)[n]));
    sum += hash;
  }
  return sum;
}

template <class Real>
Fields<Real>::Fields(const Case& flood, const Layout& layout) : registry(layout) {
  registry.add<Real>(
      {"bed", Role::input, {&bed}, std::numeric_limits<Real>::quiet_NaN(), [](const Band& band, int /*component*/) {
         return band.bed;
       }});
  registry.add<Real>({"depth", Role::prognostic, {&now.h, &before.h}, 0, depths});
  registry.add<Real>(
      {"discharge_x", Role::prognostic, {&now.hu, &before.hu}, 0, discharges<&Band::velocity_x, &Band::discharge_x>});
  registry.add<Real>(
      {"discharge_y", Role::prognostic, {&now.hv, &before.hv}, 0, discharges<&Band::velocity_y, &Band::discharge_y>});
  if (const auto& friction = flood.friction) {
    resistance = resistance_of(friction->law);
    registry.add_parameter("drag", drag, friction->coefficient, std::bind_front(drag_of, friction->law));
  } else {
    registry.add_uniform("drag", drag, 0);
  }
  if (flood.rain.is_uniform()) {
    registry.add_uniform("rain", rain, 0);
  } else {
    rain.pitch = layout.pitch;
    registry.add<Real>({"rain", Role::input, {&rain.values}});
    registry.add<int>({"rain_patch", Role::input, {&rain_patch}, -1});
  }
  source_terms.declare(flood, registry);
  maxima.declare(flood, registry);

  if (flood.tracers.empty()) return;
  const Concentrations<Real> empty{{}, layout.size()};
  const Concentrations<double> none_soaked{{}, layout.size()};
  tracers = {static_cast<int>(flood.tracers.size()), empty, empty, empty, none_soaked, none_soaked, {}};
  Field<Real> field{"tracer", Role::prognostic,     {&tracers.now.values, &tracers.before.values},
                    0,        concentrations<Real>, {}};
  for (const Tracer& tracer : flood.tracers) field.components.push_back("_" + tracer.name);
  if (flood.largest_diffusion() > 0) field.views.push_back(&tracers.diffused.values);
  registry.add(field);
  if (flood.infiltration) {
    registry.add<double>({.name = "infiltrated_tracer",
                          .role = Role::history,
                          .views = {&tracers.soaked.values, &tracers.soaked_before.values},
                          .components = field.components});
  }
}

template <class Real>
void Fields<Real>::load(const Case& flood, const Subdomain& subdomain, const CaseData& data,
                        const RainReader& rain_reader) {
  const World& world = subdomain.world;
  world.together([&] { registry.allocate(true); });
  source_terms.rain = rain;
  std::vector<double> largest(tracers.count);
  data.read_fields(world, subdomain.box, [&](const Band& band) {
    registry.initialise(subdomain, band);
    if (!flood.rain.is_uniform()) put_rows(rain_patch, subdomain, band.box, rain_patches(band, rain_reader));
    for (int n = 0; n < tracers.count; ++n) {
      for (const double value : concentrations<Real>(band, n)) largest[n] = std::max(largest[n], std::abs(value));
    }
    active_cells += band.active_cells();
    input_hash += hash_of(band, flood);
  });
  for (int n = 0; n < tracers.count; ++n) tracers.units.push_back(unit_of(flood.tracers[n], world.max(largest[n])));
  active_cells = world.sum(active_cells);
  input_hash = world.sum(input_hash);
  world.together([&] {
    require_active_cells(flood, active_cells);
    registry.allocate(false);  // only now, so that these take the place of the rasters
  });
}

template struct Fields<float>;
template struct Fields<double>;

}  // namespace freshet::detail
