// A case written out again, for the record of a run.
#include <nlohmann/json.hpp>

#include "freshet/input/case_file.hpp"
#include "freshet/input/case_parts.hpp"

namespace freshet {
namespace {

using Json = nlohmann::ordered_json;

Json or_auto(std::optional<bool> choice) { return choice ? Json(*choice) : Json("auto"); }

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

std::string whole_path(const std::filesystem::path& file) { return std::filesystem::weakly_canonical(file).string(); }

Json json_of(const FieldSource& source) {
  if (const double* value = source.uniform_value()) return *value;
  const auto* formula = std::get_if<Formula>(&source.from);
  Json json = formula != nullptr ? Json{{"formula", formula->text}}
                                 : Json{{"raster", whole_path(std::get<std::filesystem::path>(source.from))}};
  for (const auto& [number, value] : source.classes) json["classes"][std::to_string(number)] = value;
  if (source.scale != 1) json["scale"] = source.scale;
  if (!source.variable.empty()) json["variable"] = source.variable;
  if (!source.units.empty()) json["units"] = source.units;
  if (source.resampling) json["resample"] = name_of(*source.resampling, resampling_names);
  return json.size() == 1 && formula == nullptr ? json["raster"] : json;
}

/// A stand-in, which keeps the place of the key until `write_series`.
Json json_of(const Series& /*series*/) { return 0; }

Json rows_of(const Series& series) {
  if (series.rows.size() == 1) return series.rows.front().value;
  Json rows = Json::array();
  for (const Series::Row& row : series.rows) rows.push_back({row.time, row.value});
  return rows;
}

void write_series(const Case& flood, Json& json) {
  constexpr std::size_t most_rows_written_out = 32;
  std::map<const Series::Row*, Json> long_tables;
  for (const auto& [key, table] : flood.tables) {
    if (table.series.rows.size() <= most_rows_written_out) continue;
    Json& name = long_tables[table.series.rows.data()];
    name["table"] = whole_path(table.file);
    if (!table.column.empty()) name["column"] = table.column;
  }
  for_each_series(flood, [&](const Series& series, const KeyPath& key) {
    Json::json_pointer place;
    for (const std::string& part : key) place /= part;
    const auto table = long_tables.find(series.rows.data());
    json[place] = table != long_tables.end() ? table->second : rows_of(series);
  });
}

Json json_of(double number) { return number; }

template <class Component>
Json json_of(const std::array<Component, 2>& vector) {
  return Json::array({json_of(vector[0]), json_of(vector[1])});
}

Json json_of(Point point) { return {point.x, point.y}; }

template <class Item>
Json json_of(const std::vector<Item>& items);

Json json_of(const Shapes& shapes) {
  if (!shapes.file) return json_of<Point>(shapes);
  Json json{{"file", whole_path(shapes.file->path)}};
  if (!shapes.file->layer.empty()) json["layer"] = shapes.file->layer;
  if (!shapes.file->where.empty()) json["where"] = shapes.file->where;
  return json;
}

Json json_of(const Edit& edit) {
  Json json{{"shapes", json_of(edit.area.empty() ? edit.line : edit.area)}};
  if (!edit.name.empty()) json["name"] = edit.name;
  json[edit.level ? "level" : "raise"] = edit.level.value_or(edit.raise);
  if (!edit.line.empty()) json["width"] = edit.width;
  return json;
}

Json json_of(const Structure& structure) {
  Json json{{"name", structure.name}, {"type", name_of(structure.type, structure_type_names)}};
  Structure::keys(structure, [&]<class Value>(const char* key, const Value& value, Range /*allowed*/) {
    if constexpr (std::is_same_v<Value, bool>) {
      json[key] = value;
    } else if constexpr (requires { value.has_value(); }) {
      if (value) json[key] = json_of(*value);
    } else {
      json[key] = json_of(value);
    }
  });
  return json;
}

Json json_of(const Rain& rain) {
  Json json;
  if (rain.rate) json["rate"] = json_of(*rain.rate);
  if (rain.zones) json["zones"] = json_of(*rain.zones);
  for (const auto& [zone, series] : rain.zone_rates) json["rates"][std::to_string(zone)] = json_of(series);
  if (rain.grid)
    json = {{"grid", whole_path(rain.grid->file)}, {"variable", rain.grid->variable}, {"start", rain.grid->start}};
  if (rain.grid && rain.grid->resampling) json["resample"] = name_of(*rain.grid->resampling, resampling_names);
  if (rain.grid && rain.grid->stamp) json["stamp"] = name_of(*rain.grid->stamp, stamp_names);
  if (rain.grid && rain.grid->is_cumulative) json["cumulative"] = true;
  if (rain.grid && !rain.grid->units.empty()) json["units"] = rain.grid->units;
  return json;
}

Json json_of(const Boundary& boundary) {
  Json json;
  if (!boundary.name.empty()) json["name"] = boundary.name;
  if (boundary.side) json["side"] = name_of(*boundary.side, side_names);
  if (boundary.range) json["range"] = *boundary.range;
  if (!boundary.polygon.empty()) json["polygon"] = json_of(boundary.polygon);
  json["type"] = name_of(boundary.type, boundary_type_names);
  if (boundary.value) json["value"] = json_of(*boundary.value);
  if (boundary.rating) json["value"] = rows_of(*boundary.rating);
  if (boundary.depth) json["depth"] = json_of(*boundary.depth);
  return json;
}

Json json_of(const Source& source) {
  Json json = source.at ? Json{{"at", json_of(*source.at)}, {"radius", source.radius}}
                        : Json{{"polygon", json_of(source.polygon)}};
  if (!source.name.empty()) json["name"] = source.name;
  json["discharge"] = json_of(source.discharge);
  return json;
}

Json json_of(const Tracer& tracer) {
  Json json{{"name", tracer.name},
            {"initial", json_of(tracer.initial)},
            {"diffusion", tracer.diffusion},
            {"rain", tracer.in_rain}};
  for (const auto& [name, series] : tracer.inflow) json["inflow"][name] = json_of(series);
  return json;
}

Json json_of(const Release& release) {
  Json json = release.spacing > 0 ? Json{{"polygon", json_of(release.polygon)}, {"spacing", release.spacing}}
                                  : Json{{"points", json_of(release.points)}};
  json["time"] = release.time;
  return json;
}

Json json_of(const Gauge& gauge) { return {{"name", gauge.name}, {"at", json_of(gauge.at)}}; }
Json json_of(const Line& line) { return {{"name", line.name}, {"points", json_of(line.points)}}; }

template <class Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

Json json_of(const OutputControl& output) {
  return {{"fields_every", output.fields ? or_null(output.fields_every) : Json(0)},
          {"series_every", or_null(output.series_every)},
          {"particles_every", or_null(output.particles_every)},
          {"variables", output.variables.empty() ? Json() : Json(output.variables)},
          {"compression", output.compression},
          {"checkpoint_every", or_null(output.checkpoint_every)},
          {"arrival_depth", output.arrival_depth},
          {"background", output.background},
          {"trace", output.trace},
          {"gauges", json_of(output.gauges)},
          {"lines", json_of(output.lines)}};
}

Json json_of(const Tuning& tuning) {
  Json kernels = Json::object();
  if (tuning.variant) kernels["step"]["variant"] = name_of(*tuning.variant, variant_names);
  if (!tuning.skip_dry) kernels["step"]["skip_dry"] = false;
  for (const auto& [name, request] : tuning.kernels) {
    if (request.team_size) kernels[name]["team_size"] = *request.team_size;
    if (request.vector_length) kernels[name]["vector_length"] = *request.vector_length;
    if (request.tile) kernels[name]["tile"] = {request.tile->columns, request.tile->rows};
    if (request.launch_bounds) kernels[name]["launch_bounds"] = name_of(*request.launch_bounds, launch_bounds_names);
  }
  return kernels;
}

}  // namespace

std::string tuning_json(const Tuning& tuning) { return json_of(tuning).dump(); }

std::string resolved_case_json(const Case& flood) {
  const Grid& grid = flood.grid;
  Json json;
  json["domain"] = {{"bed", json_of(flood.bed)},
                    {"cells", {grid.columns, grid.rows}},
                    {"cell_size", grid.cell_size},
                    {"origin", {grid.origin.x, grid.origin.y}},
                    {"units", "metres"}};
  if (!flood.stated_crs.empty()) json["domain"]["crs"] = flood.stated_crs;
  if (!flood.mask.empty()) json["domain"]["mask"] = json_of(flood.mask);
  if (!flood.edits.empty()) json["domain"]["edits"] = json_of(flood.edits);
  if (const auto& earlier = flood.initial.from) {
    json["initial"] = {{"from", whole_path(earlier->file)}, {"time", earlier->time}};
  } else {
    json["initial"][flood.initial.water_is_level ? "level" : "depth"] = json_of(flood.initial.water);
    json["initial"]["velocity"] = json_of(flood.initial.velocity);
  }
  if (flood.friction) {
    json["friction"] = {{"law", name_of(flood.friction->law, friction_law_names)},
                        {"coefficient", json_of(flood.friction->coefficient)}};
  }
  json["rain"] = json_of(flood.rain);
  json["boundaries"] = json_of(flood.boundaries);
  json["sources"] = json_of(flood.sources);
  if (!flood.structures.empty()) json["structures"] = json_of(flood.structures);
  for_each_source_term(flood, [&](const char* section, const auto& term) {
    if (!term) return;
    term->keys(*term, [&]<class Value>(const char* key, const Value& value, [[maybe_unused]] const auto& allowed) {
      if constexpr (std::is_enum_v<Value>) {
        json[section][key] = name_of(value, allowed);
      } else {
        json[section][key] = json_of(value);
      }
    });
  });
  if (!flood.tracers.empty()) json["tracers"] = json_of(flood.tracers);
  if (!flood.particles.empty()) json["particles"] = json_of(flood.particles);
  json["time"] = {{"end", or_null(flood.time.end)},
                  {"steps", or_null(flood.time.steps)},
                  {"cfl", flood.time.cfl},
                  {"min_step", flood.time.min_step},
                  {"stepping", name_of(flood.time.stepping, time_stepping_names)}};
  if (flood.time.start) json["time"]["start"] = flood.time.start->text();
  json["scheme"] = {{"flux", name_of(flood.scheme.flux, flux_names)},
                    {"order", flood.scheme.order},
                    {"precision", name_of(flood.scheme.precision, precision_names)}};
  json["output"] = json_of(flood.output);
  const auto& ranks = flood.parallel.ranks;
  json["parallel"] = {{"ranks", ranks ? Json{ranks->columns, ranks->rows} : Json("auto")},
                      {"halo", name_of(flood.parallel.halo, halo_route_names)},
                      {"overlap", or_auto(flood.parallel.overlap)},
                      {"balance", name_of(flood.parallel.balance, balance_names)},
                      {"balance_every", or_null(flood.parallel.balance_every)},
                      {"io_hints", flood.parallel.io_hints}};
  json["tuning"] = json_of(flood.tuning);
  json["timers"] = name_of(flood.timers, timer_mode_names);
  write_series(flood, json);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace freshet
