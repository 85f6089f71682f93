#include "freshet/output/checkpoint.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "durable.hpp"
#include "freshet/input/case_file.hpp"
#include "shared_file.hpp"

namespace freshet {
namespace {

using detail::SharedFile;
using Json = nlohmann::json;

constexpr int checkpoint_version = 1;
constexpr const char* start_afresh = "Start afresh, with --overwrite or in another folder.";

/// All but the fields and the particles. JSON keeps every bit of a double and of a 64-bit integer.
Json describe(const Case& flood, const Simulation& simulation, const RestartRecord& restart) {
  return {{"time", restart.time},
          {"steps", restart.steps},
          {"fastest_wave", restart.fastest_wave},
          {"rain_since", restart.rain_since},
          {"rain_before", restart.rain_before},
          {"flows", restart.flows},
          {"state_hash", simulation.state_hash()},
          {"input_hash", simulation.input_hash()},
          {"case", Json::parse(resolved_case_json(flood))}};
}

/// Files may move between two runs; the input hash vouches for what is in them.
Json without_paths(const Json& section) {
  Json flat = section.flatten();
  for (Json& value : flat) {
    if (value.is_string() && value.get<std::string>().starts_with('/')) value = "file";
  }
  return flat;
}

[[noreturn]] void refuse_other_case(const std::filesystem::path& file, const std::string& difference) {
  throw InputError(
      file.string(), "this checkpoint comes from " + difference,
      fmt::format("A restart may change only time, output, parallel, tuning and timers. {}", start_afresh));
}

void require_same_case(const std::filesystem::path& file, const Json& record, const Case& flood) {
  const Json& then = record.at("case");
  const Json now = Json::parse(resolved_case_json(flood));
  const Json& domain = then.at("domain");
  const Grid grid{domain.at("cells").at(1),
                  domain.at("cells").at(0),
                  domain.at("cell_size"),
                  {domain.at("origin").at(0), domain.at("origin").at(1)},
                  ""};
  if (!grid.matches(flood.grid))
    refuse_other_case(file, fmt::format("another grid: it has {}, but {} has {}", grid.describe(), flood.name,
                                        flood.grid.describe()));
  const std::set<std::string> may_change{"domain", "time", "output", "parallel", "tuning", "timers"};
  for (const Json* sections : {&then, &now}) {
    for (const auto& [section, unused] : sections->items()) {
      if (!may_change.contains(section) &&
          without_paths(then.value(section, Json())) != without_paths(now.value(section, Json())))
        refuse_other_case(file, fmt::format("a case that differs from {} in '{}'", flood.name, section));
    }
  }
}

/// Collective. Release 0.1 left formulas to muParser, whose rounding shows where terms cancel.
bool has_same_fields(std::uint64_t input_hash, Case flood, const World& world, const Simulation& simulation) {
  if (input_hash == simulation.input_hash()) return true;
  bool has_formulas = false;
  for (FieldSource* field : fields_of(flood)) {
    if (auto* formula = std::get_if<Formula>(&field->from)) has_formulas = formula->uses_system_maths = true;
  }
  return has_formulas && input_hash == Simulation::input_hash_of(flood, data_of(flood), world);
}

Json read_record(const std::filesystem::path& path, hid_t file) {
  const double version = hdf5::number_attribute(file, "format_version").value_or(0);
  if (version > checkpoint_version) {
    throw InputError(
        path.string(),
        fmt::format("it has format version {}, but this Freshet reads up to {}", version, checkpoint_version),
        "Use a newer Freshet.");
  }
  return Json::parse(hdf5::read_all<char>(hdf5::open_dataset(file, "record")));
}

std::vector<double> read_particles(hid_t file, const Case& flood) {
  if (flood.particles.empty()) return {};
  std::vector<double> values(flood.particle_count() * RestartRecord::values_per_particle);
  hdf5::read(hdf5::open_dataset(file, "particles"), {{0}, {values.size()}}, std::span(values));
  return values;
}

[[noreturn]] void refuse_damaged(const std::filesystem::path& file, const std::string& reason) {
  throw InputError(file.string(), fmt::format("this checkpoint is damaged ({})", reason), start_afresh);
}

/// All but the fields.
struct Contents {
  RestartRecord restart;
  std::uint64_t state_hash = 0;
  std::uint64_t input_hash = 0;
  std::vector<std::string> fields;  ///< those of the simulation's that the file has
};

/// Release 0.1 booked nothing of a tracer, neither this nor its flows.
bool is_tracers_soil(const std::string& name) { return name.starts_with("infiltrated_tracer_"); }

/// One rank looks the file over, because a collective call that fails on only some ranks would hang.
Contents inspect(const std::filesystem::path& file, const Case& flood, const Simulation& simulation) try {
  const hdf5::Handle root = hdf5::open_to_read(file);
  const Json record = read_record(file, root);
  require_same_case(file, record, flood);
  Contents contents{{record.at("time"), record.at("steps"), record.at("fastest_wave"), record.at("rain_since"),
                     record.at("rain_before"), record.at("flows"), read_particles(root, flood)},
                    record.at("state_hash"),
                    record.at("input_hash"),
                    simulation.saved_fields()};
  const RestartRecord& restart = contents.restart;
  if (restart.time > flood.time.end.value_or(never) || restart.steps > flood.time.steps.value_or(restart.steps)) {
    throw InputError(file.string(),
                     fmt::format("this checkpoint is from t = {} s and step {}, after {} ends", restart.time,
                                 restart.steps, flood.name),
                     "Raise time.end or time.steps.");
  }
  // The earlier run may not have been asked for them.
  const bool lacks_maxima = flood.output.needs_maxima() && !hdf5::contains(root, "max_depth");
  std::erase_if(contents.fields, [&](const std::string& name) {
    return (lacks_maxima || name == "max_wave_speed" || is_tracers_soil(name)) && !hdf5::contains(root, name);
  });
  for (const std::string& name : contents.fields) {
    if (hdf5::shape_of(hdf5::open_dataset(root, name)) != hdf5::slab_of(flood.grid.box()).count)
      refuse_damaged(file, name + " has the wrong shape");
  }
  return contents;
} catch (const hdf5::Failure& failure) {
  refuse_damaged(file, failure.what());
} catch (const Json::exception& failure) {
  refuse_damaged(file, failure.what());
}

RestartRecord from_root(const World& world, const RestartRecord& restart) {
  return {world.from_root(restart.time),         world.from_root(restart.steps),
          world.from_root(restart.fastest_wave), world.from_root(restart.rain_since),
          world.from_root(restart.rain_before),  world.from_root(restart.flows),
          world.from_root(restart.particles)};
}

}  // namespace

void write_checkpoint(const std::filesystem::path& file, const Case& flood, const World& world,
                      const Simulation& simulation) {
  const RestartRecord restart = simulation.restart_record();
  const std::string record = describe(flood, simulation, restart).dump();
  try {
    SharedFile temporary(world, detail::temporary_for(file), SharedFile::Mode::create, flood.parallel.io_hints);
    temporary.change([&](hid_t root) {
      detail::set_attribute(root, "format_version", H5T_NATIVE_INT, checkpoint_version);
      detail::create_dataset(root, "record", hdf5::type_of<char>(), {record.size()});
      if (!restart.particles.empty())
        detail::create_dataset(root, "particles", H5T_NATIVE_DOUBLE, {restart.particles.size()});
    });
    temporary.require_room(static_cast<double>(std::span(restart.particles).size_bytes()));
    temporary.write_list<double>("particles", restart.particles);
    temporary.write_list<char>("record", record);
    for (const std::string& name : simulation.saved_fields()) {
      const Values values = simulation.save_field(name);
      const hid_t type = detail::type_of(values);
      temporary.require_room(static_cast<double>(flood.grid.box().cells() * H5Tget_size(type)));
      temporary.change(
          [&](hid_t root) { detail::create_dataset(root, name, type, hdf5::slab_of(flood.grid.box()).count); });
      temporary.write(name, simulation.box(), std::nullopt, values);
    }
    temporary.close();
  } catch (const SharedError&) {
    if (std::error_code ignored; world.is_root()) std::filesystem::remove(detail::temporary_for(file), ignored);
    throw;
  }
  world.on_root([&] { detail::replace_by_temporary(file); });
}

std::vector<std::string> read_checkpoint(const std::filesystem::path& file, const Case& flood, const World& world,
                                         Simulation& simulation) {
  Contents contents;
  world.on_root([&] { contents = inspect(file, flood, simulation); });
  const bool has_same_input = has_same_fields(world.from_root(contents.input_hash), flood, world, simulation);
  world.on_root([&] {
    if (!has_same_input) refuse_other_case(file, "a case with other values in its bed, or in another of its fields");
  });

  bool lacks_maxima = false;
  SharedFile shared(world, file, SharedFile::Mode::read, flood.parallel.io_hints);
  for (const std::string& name : simulation.saved_fields()) {
    if (world.from_root(std::ranges::count(contents.fields, name) > 0)) {
      simulation.load_field(name, shared.read(name, simulation.box()));
    } else if (!is_tracers_soil(name)) {
      lacks_maxima = true;
    }
  }
  shared.close();

  const RestartRecord restart = from_root(world, contents.restart);
  simulation.resume(restart);
  const std::uint64_t state_hash = simulation.state_hash();
  world.on_root([&] {
    if (state_hash != contents.state_hash) refuse_damaged(file, "its water does not match its hash");
  });
  std::vector<std::string> warnings;
  const auto warn = [&](const char* lack) {
    warnings.push_back(
        fmt::format("{}: the earlier run {} leave out the time up to {} s.", file.string(), lack, restart.time));
  };
  if (lacks_maxima) warn("kept no maxima, or fewer, so the new ones");
  if (restart.flows.size() < simulation.restart_record().flows.size())
    warn("kept no budget of its tracers, so their flows, but for the rain's,");
  return warnings;
}

}  // namespace freshet
