#include "freshet/output/checkpoint.hpp"

#include <fmt/format.h>

#include "case_record.hpp"
#include "checkpoint_writer.hpp"
#include "durable.hpp"
#include "freshet/base/checksum.hpp"
#include "shared_file.hpp"

namespace freshet {
namespace {

using detail::SharedFile;
using detail::start_afresh;
using Json = nlohmann::json;

constexpr int checkpoint_version = 1;
constexpr Index values_per_particle = RestartRecord::values_per_particle;

template <class Value>
std::uint64_t checksum_of_list(std::span<const Value> values, Index first = 0) {
  std::uint64_t sum = 0;
  for (const Value value : values) sum += checksum_of(first++, value);
  return sum;
}

/// Collective.
std::uint64_t checksum_of_field(const Values& values, const Box& box, const Grid& grid, const World& world) {
  std::uint64_t sum = 0;
  for (Index j = 0; j < box.rows; ++j) {
    const Index first = grid.box().offset_of({box.first_row + j, box.first_column});
    std::visit(
        [&](const auto& list) {
          sum += checksum_of_list(std::span(list).subspan(j * box.columns, box.columns), first);
        },
        values);
  }
  return world.sum(sum);
}

std::string checksum_of_text(std::span<const char> text) {
  const std::span bytes(reinterpret_cast<const unsigned char*>(text.data()), text.size());
  return fmt::format("{:016x}", checksum_of_list(bytes));
}

/// Returns their checksum.
std::uint64_t write_particles(const SharedFile& file, const Case& flood, const Simulation& simulation) {
  const auto length = static_cast<hsize_t>(flood.particle_count()) * values_per_particle;
  file.require_room(static_cast<double>(length * sizeof(double)));
  file.change([&](hid_t root) { detail::create_dataset(root, "particles", H5T_NATIVE_DOUBLE, {length}); });
  const ParticleBlocks<double> saved = simulation.save_particles();
  std::uint64_t sum = 0;
  for_each_particle_block(flood.particle_count(), [&](Index first, Index count) {
    const std::vector<double> values = saved(first, count);
    file.write_list<double>("particles", values, first * values_per_particle);
    sum += checksum_of_list(std::span(values), first * values_per_particle);
  });
  return sum;
}

/// Returns the checksum of each dataset.
Json write_datasets(const SharedFile& file, const Case& flood, const World& world, const Simulation& simulation) {
  Json checksums;
  if (!flood.particles.empty()) checksums["particles"] = write_particles(file, flood, simulation);
  for (const std::string& name : simulation.saved_fields()) {
    const Values values = simulation.save_field(name);
    const hid_t type = detail::type_of(values);
    file.require_room(static_cast<double>(flood.grid.box().cells() * H5Tget_size(type)));
    file.change([&](hid_t root) { detail::create_dataset(root, name, type, hdf5::slab_of(flood.grid.box()).count); });
    file.write(name, simulation.box(), std::nullopt, values);
    checksums[name] = checksum_of_field(values, simulation.box(), flood.grid, world);
  }
  return checksums;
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

[[noreturn]] void refuse_damaged(const std::filesystem::path& file, const std::string& reason) {
  throw InputError(file.string(), fmt::format("this checkpoint is damaged ({})", reason), start_afresh);
}

/// Release 0.1 wrote no checksums.
Json read_record(const std::filesystem::path& path, hid_t file) {
  const double version = hdf5::number_attribute(file, "format_version").value_or(0);
  if (version > checkpoint_version) {
    throw InputError(
        path.string(),
        fmt::format("it has format version {}, but this Freshet reads up to {}", version, checkpoint_version),
        "Use a newer Freshet.");
  }
  const hdf5::Handle dataset = hdf5::open_dataset(file, "record");
  if (hdf5::shape_of(dataset).at(0) > std::filesystem::file_size(path)) refuse_damaged(path, "its record is too long");
  const std::vector<char> text = hdf5::read_all<char>(dataset);
  Json record = Json::parse(text);
  const std::optional<std::string> checksum = hdf5::text_attribute(dataset, "checksum");
  if ((checksum || record.contains("checksums")) && checksum != checksum_of_text(text))
    refuse_damaged(path, "its record does not match its checksum");
  return record;
}

/// Release 0.1 booked nothing of a tracer, neither this nor its flows.
bool is_tracers_soil(const std::string& name) { return name.starts_with("infiltrated_tracer_"); }

/// One rank looks the file over, because a collective call that fails on only some ranks would hang. It returns the
/// record, with the list of the simulation's `fields` that the file has.
Json inspect(const std::filesystem::path& file, const Case& flood, const Simulation& simulation) try {
  const hdf5::Handle root = hdf5::open_to_read(file);
  Json record = read_record(file, root);
  detail::require_same_case(file, record, flood);
  const double time = record.at("time");
  const Index steps = record.at("steps");
  if (time > flood.time.end.value_or(never) || steps > flood.time.steps.value_or(steps)) {
    throw InputError(
        file.string(),
        fmt::format("this checkpoint is from t = {} s and step {}, after {} ends", time, steps, flood.name),
        "Raise time.end or time.steps.");
  }
  const auto was_saved = [&](const std::string& name) {
    return record.contains("checksums") ? record["checksums"].contains(name) : hdf5::contains(root, name);
  };
  // The earlier run may not have been asked for them.
  const bool lacks_maxima = flood.output.needs_maxima() && !was_saved("max_depth");
  std::vector<std::string> fields = simulation.saved_fields();
  std::erase_if(fields, [&](const std::string& name) {
    const bool is_on_request =
        name == "max_wave_speed" || name == "max_hazard_squared" || name == "peak_time" || name == "duration";
    return (lacks_maxima || is_on_request || is_tracers_soil(name)) && !was_saved(name);
  });
  for (const std::string& name : fields) {
    if (hdf5::shape_of(hdf5::open_dataset(root, name)) != hdf5::slab_of(flood.grid.box()).count)
      refuse_damaged(file, name + " has the wrong shape");
  }
  record["fields"] = fields;
  for (const char* needed : {"fastest_wave", "rain_since", "rain_before", "flows", "state_hash", "input_hash"})
    static_cast<void>(record.at(needed));
  for (const char* bulky : {"case", "series_checksums"}) record.erase(bulky);
  return record;
} catch (const hdf5::Failure& failure) {
  refuse_damaged(file, failure.what());
} catch (const Json::exception& failure) {
  refuse_damaged(file, failure.what());
}

/// Returns whether the file lacks maxima that the simulation keeps.
bool read_datasets(const std::filesystem::path& path, const Json& record, const Case& flood, const World& world,
                   Simulation& simulation) {
  const auto require_checksum = [&](const std::string& name, std::uint64_t sum) {
    world.on_root([&] {
      if (record.contains("checksums") && record["checksums"].value(name, Json()) != sum)
        refuse_damaged(path, name + " does not match its checksum");
    });
  };
  bool lacks_maxima = false;
  SharedFile file(world, path, SharedFile::Mode::read, flood.parallel.io_hints);
  for (const std::string& name : simulation.saved_fields()) {
    if (std::ranges::count(record.at("fields"), Json(name)) == 0) {
      lacks_maxima = lacks_maxima || !is_tracers_soil(name);
      continue;
    }
    const Values values = file.read(name, simulation.box());
    require_checksum(name, checksum_of_field(values, simulation.box(), flood.grid, world));
    simulation.load_field(name, values);
  }
  if (!flood.particles.empty()) {
    std::uint64_t sum = 0;
    simulation.load_particles([&](Index first, Index count) {
      std::vector<double> values =
          file.read_list("particles", first * values_per_particle, count * values_per_particle);
      sum += checksum_of_list<double>(values, first * values_per_particle);
      return values;
    });
    require_checksum("particles", sum);
  }
  file.close();
  return lacks_maxima;
}

}  // namespace

std::uint64_t detail::CheckpointWriter::rain_checksum(double time) {
  std::uint64_t sum = 0;
  world_.together([&] {
    if (!of_my_rain_) of_my_rain_ = checksum_of_rain(flood_, world_.rank(), world_.size());
    sum = of_my_rain_(time);
  });
  return world_.sum(sum);
}

void detail::CheckpointWriter::write(const std::filesystem::path& file, const Simulation& simulation,
                                     const Written& written) {
  const RestartRecord restart = simulation.record_without_particles();
  // JSON keeps every bit of a double and of a 64-bit integer.
  Json record{{"time", restart.time},
              {"steps", restart.steps},
              {"fastest_wave", restart.fastest_wave},
              {"rain_since", restart.rain_since},
              {"rain_before", restart.rain_before},
              {"flows", restart.flows},
              {"tracer_units", restart.tracer_units},
              {"state_hash", simulation.state_hash()},
              {"input_hash", simulation.input_hash()},
              {"written", written}};
  if (flood_.rain.grid) record["rain_checksum"] = rain_checksum(restart.time);
  try {
    SharedFile temporary(world_, temporary_for(file), SharedFile::Mode::create, flood_.parallel.io_hints);
    temporary.change([&](hid_t root) { set_attribute(root, "format_version", H5T_NATIVE_INT, checkpoint_version); });
    record["checksums"] = write_datasets(temporary, flood_, world_, simulation);
    const std::string text = world_.text_from_root([&] {
      record_case(flood_, restart.time, record);
      return record.dump();
    });
    temporary.require_room(static_cast<double>(text.size()));
    temporary.change([&](hid_t root) {
      set_attribute(create_dataset(root, "record", hdf5::type_of<char>(), {text.size()}), "checksum",
                    checksum_of_text(text));
    });
    temporary.write_list<char>("record", text);
    temporary.close();
  } catch (const SharedError&) {
    if (std::error_code ignored; world_.is_root()) std::filesystem::remove(temporary_for(file), ignored);
    throw;
  }
  world_.on_root([&] { replace_by_temporary(file); });
}

detail::Written detail::written_by(const std::filesystem::path& checkpoint) {
  if (!std::filesystem::exists(checkpoint)) return {};
  return read_record(checkpoint, hdf5::open_to_read(checkpoint)).value("written", Written());
}

void write_checkpoint(const std::filesystem::path& file, const Case& flood, const World& world,
                      const Simulation& simulation) {
  detail::CheckpointWriter(flood, world).write(file, simulation, {});
}

std::vector<std::string> read_checkpoint(const std::filesystem::path& file, const Case& flood, const World& world,
                                         Simulation& simulation) {
  const Json record = Json::parse(world.text_from_root([&] { return inspect(file, flood, simulation).dump(); }));
  const RestartRecord restart{record["time"],
                              record["steps"],
                              record["fastest_wave"],
                              record["rain_since"],
                              record["rain_before"],
                              record["flows"],
                              {},
                              record.value("tracer_units", std::vector<double>())};
  const bool has_same_input = has_same_fields(record["input_hash"], flood, world, simulation);
  const bool has_same_rain =
      !record.contains("rain_checksum") ||
      record["rain_checksum"] == detail::CheckpointWriter(flood, world).rain_checksum(restart.time);
  world.on_root([&] {
    if (!has_same_input)
      detail::refuse_other_case(file, "a case with other values in its bed, or in another of its fields");
    if (!has_same_rain)
      detail::refuse_other_case(file, fmt::format("a case with other rain before {} s", restart.time));
  });

  const bool lacks_maxima = read_datasets(file, record, flood, world, simulation);
  simulation.resume(restart);
  const std::uint64_t state_hash = simulation.state_hash();
  world.on_root([&] {
    if (record["state_hash"] != state_hash) refuse_damaged(file, "its water does not match its hash");
  });
  std::vector<std::string> warnings;
  const auto warn = [&](const char* lack) {
    warnings.push_back(
        fmt::format("{}: the earlier run {} leave out the time up to {} s.", file.string(), lack, restart.time));
  };
  if (lacks_maxima) warn("kept no maxima, or fewer, so the new ones");
  if (restart.flows.size() < simulation.record_without_particles().flows.size())
    warn("kept no budget of its tracers, so their flows, but for the rain's,");
  return warnings;
}

}  // namespace freshet
