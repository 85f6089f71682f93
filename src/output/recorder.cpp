#include "freshet/output/recorder.hpp"

#include <fmt/format.h>

#include "checkpoint_writer.hpp"
#include "durable.hpp"
#include "fields_file.hpp"
#include "freshet/output/results_folder.hpp"
#include "particles_file.hpp"
#include "series_files.hpp"
#include "xdmf.hpp"

namespace freshet {

using detail::FieldsFile;
using detail::ParticlesFile;
using detail::Schedule;

class Recorder::Files {
 public:
  Files(const std::filesystem::path& folder, const Case& flood, const World& world, const Simulation& simulation,
        Timers& timers, bool restarted)
      : folder_(folder),
        flood_(flood),
        world_(world),
        simulation_(simulation),
        fields_timer_(timers["freshet::output::fields"]),
        series_timer_(timers["freshet::output::series"]),
        checkpoint_timer_(timers["freshet::output::checkpoint"]),
        particles_timer_(timers["freshet::output::particles"]),
        rows_{flood.output.series_every, flood.time.end},
        frames_{flood.output.fields_every, flood.time.end},
        positions_{flood.output.particles_every, flood.time.end},
        checkpoints_{flood.output.checkpoint_every, std::nullopt},
        series_(folder, flood, world, rows_, restarted ? simulation.time() : -1),
        next_row_(restarted ? rows_.next_after(simulation.time()) : 0),
        next_frame_(restarted ? frames_.next_after(simulation.time()) : 0),
        next_checkpoint_(checkpoints_.next_after(simulation.time())) {
    if (restarted && rows_.keeps(simulation.time(), simulation.time())) last_row_ = simulation.time();
    if (flood.output.fields) open_fields(restarted);
    if (!flood.particles.empty()) open_particles(restarted);
    if (restarted) world_.on_root([&] { warn_of_gaps(); });
    write_what_is_due(false);
    write_xdmf();
  }

  [[nodiscard]] double next_result() const { return std::min({next_row_, next_frame_, next_positions_}); }
  [[nodiscard]] double next_due() const { return std::min(next_result(), next_checkpoint_); }
  [[nodiscard]] bool has_failed() const { return fields_ && fields_->has_failed(); }

  void wait() {
    if (fields_ && fields_->is_writing()) change_fields(0, [&] { fields_->wait(); });
  }

  void write_what_is_due(bool in_loop) {
    catch_up(next_row_, rows_, [&] { add_rows(next_row_); });
    catch_up(next_positions_, positions_, [&] { add_positions(next_positions_); });
    catch_up(next_frame_, frames_, [&] { add_frame(next_frame_, in_loop); });
  }

  void checkpoint_if_due() {
    if (simulation_.time() < next_checkpoint_) return;
    update_maxima();
    // It lists every frame, so to write it each time would cost as their square.
    if (fields_ && 8 * fields_->times().size() > 9 * frames_in_xdmf_) write_xdmf();
    checkpoint();
    next_checkpoint_ = checkpoints_.next_after(simulation_.time());
  }

  void finish(bool paused) {
    wait();
    write_what_is_due(false);
    const double now = simulation_.time();
    if (!paused && !flood_.time.end && last_row_ < now) add_rows(now);
    // First, as a batch system may be counting down.
    if (paused || flood_.output.checkpoint_every) checkpoint();
    const auto lacks_end = [&](const auto& file) {
      return file && (file->times().empty() || file->times().back() < now);
    };
    if (!paused && lacks_end(fields_)) add_frame(now, false);
    if (!paused && lacks_end(particles_)) add_positions(now);
    close();
  }

  void close() {
    update_maxima();
    write_xdmf();
    if (fields_) fields_->close();
    fields_.reset();
  }

  /// A file that has failed once is not touched again.
  void drop_fields_if_failed() {
    if (is_writing_fields_) fields_.reset();
  }

  std::vector<std::string> warnings;
  std::function<bool()> is_urgent = [] { return false; };
  bool has_hurried = false;

 private:
  void catch_up(double& next, const Schedule& schedule, const std::function<void()>& write) {
    constexpr int samples_between_looks = 16;
    constexpr double seconds_of_grace = 1;
    std::optional<Stopwatch> since_request;
    for (Index count = 1; next <= simulation_.time(); ++count) {
      write();
      next = schedule.next_after(next);
      if (count % samples_between_looks != 0 || next > simulation_.time()) continue;
      if (!since_request && is_urgent()) since_request.emplace();
      if (!has_hurried && world_.max(since_request ? since_request->seconds() : 0) < seconds_of_grace) continue;
      has_hurried = true;
      next = schedule.next_after(simulation_.time());
    }
  }

  /// On the root.
  void warn_of_gaps() {
    detail::Written written = detail::written_by(folder_ / result::checkpoint);
    found_.merge(series_.found);
    for (const auto& [name, found] : found_) {
      if (simulation_.time() == 0 && !written.contains(name)) continue;
      if (found > 0 && found >= written[name]) continue;
      warnings.push_back(fmt::format("{} {} before the checkpoint at {} s, so it has a gap.", (folder_ / name).string(),
                                     found == 0 ? "has nothing from" : "was cut short", simulation_.time()));
    }
    if (written.contains(in_a_hurry))
      warnings.emplace_back("the earlier run left out samples as it stopped, so the results have a gap.");
  }

  [[nodiscard]] Cost cost_of(std::size_t fields) const {
    return {static_cast<double>(simulation_.box().cells() * fields * flood_.scheme.bytes_per_value()), 0};
  }

  void change_fields(std::size_t count, const std::function<void()>& work) {
    const Phase phase(fields_timer_, cost_of(count));
    is_writing_fields_ = true;
    work();
    is_writing_fields_ = false;
  }

  /// The frames of an earlier file that a restart keeps. One that cannot be written on is set aside.
  template <class File>
  std::optional<detail::FinishedFrames> frames_to_keep(const char* name, const char* name_aside,
                                                       const Schedule& schedule) {
    const std::filesystem::path path = folder_ / name;
    std::optional<detail::FinishedFrames> frames;
    world_.on_root([&] {
      frames = File::frames_in(path, flood_);
      found_[name] =
          frames ? std::ranges::count_if(frames->times, [&](double time) { return time <= simulation_.time(); }) : 0;
      if ((frames && !frames->is_torn) || !std::filesystem::exists(path)) return;
      std::filesystem::rename(path, folder_ / name_aside);
      warnings.push_back(fmt::format("{} {}. It was set aside as {}, and a new one {}.", path.string(),
                                     frames ? "ends in half a frame" : "is damaged, or holds other variables",
                                     name_aside, frames ? "takes over its finished frames" : "starts here"));
    });
    if (!world_.from_root(frames.has_value())) return std::nullopt;
    detail::FinishedFrames kept = frames.value_or(detail::FinishedFrames{});
    kept = {world_.from_root(kept.times), world_.from_root(kept.is_torn)};
    std::erase_if(kept.times, [&](double time) { return !schedule.keeps(time, simulation_.time()); });
    return kept;
  }

  void open_fields(bool restarted) {
    const std::filesystem::path path = folder_ / result::fields;
    world_.on_root([&] {
      const std::filesystem::path link = folder_ / result::fields_for_gis;
      std::error_code error;  // Otherwise ignored, as not every file system has links.
      std::filesystem::create_symlink(result::fields, link, error);
      if (error == std::errc::file_exists && !std::filesystem::is_symlink(link))
        warnings.push_back(fmt::format("{} is no link, so it will not show this run. Remove it first.", link.string()));
    });
    const auto kept =
        restarted ? frames_to_keep<FieldsFile>(result::fields, result::damaged_fields, frames_) : std::nullopt;
    if (kept && !kept->is_torn)
      return change_fields(0, [&] { fields_.emplace(path, flood_, world_, simulation_, kept->times); });
    change_fields(flood_.fields_written(VariableKind::constant) + flood_.fields_written(VariableKind::maximum), [&] {
      fields_.emplace(path, flood_, world_, simulation_);
      if (kept) fields_->copy_frames(folder_ / result::damaged_fields, kept->times);
    });
  }

  void open_particles(bool restarted) {
    const auto kept = restarted
                          ? frames_to_keep<ParticlesFile>(result::particles, result::damaged_particles, positions_)
                          : std::nullopt;
    particles_.emplace(folder_ / result::particles, flood_, world_, kept ? std::optional(kept->times) : std::nullopt);
    next_positions_ = restarted ? positions_.next_after(simulation_.time()) : 0;
  }

  void add_positions(double time) {
    wait();  // HDF5 serves one thread at a time
    const Phase phase(particles_timer_, {static_cast<double>(flood_.particle_count() * sizeof(ParticleReading)), 0});
    if (particles_) particles_->add_frame(time, simulation_);
  }

  void add_rows(double time) {
    const Phase phase(series_timer_, cost_of(2));
    series_.add_rows(simulation_, time);
    last_row_ = time;
  }

  void add_frame(double time, bool in_loop) {
    if (fields_) change_fields(fields_->count(VariableKind::in_frames), [&] { fields_->add_frame(time, in_loop); });
  }

  void update_maxima() {
    wait();
    if (fields_) change_fields(fields_->count(VariableKind::maximum), [&] { fields_->write_maxima(); });
  }

  void write_xdmf() {
    if (!fields_) return;
    const std::vector<double>& times = fields_->times();
    world_.on_root(
        [&] { detail::replace_file(folder_ / result::xdmf, detail::xdmf_text(flood_, result::fields, times)); });
    frames_in_xdmf_ = times.size();
  }

  void checkpoint() {
    const Phase phase(checkpoint_timer_, cost_of(simulation_.saved_fields().size()));
    detail::Written written = series_.flush();
    if (fields_) written[result::fields] = fields_->times().size();
    if (particles_) written[result::particles] = particles_->times().size();
    if (has_hurried) written[in_a_hurry] = 1;
    checkpoint_writer_.write(folder_ / result::checkpoint, simulation_, written);
  }

  static constexpr const char* in_a_hurry = "in a hurry";

  std::filesystem::path folder_;
  const Case& flood_;
  World world_;
  const Simulation& simulation_;
  Timer& fields_timer_;
  Timer& series_timer_;
  Timer& checkpoint_timer_;
  Timer& particles_timer_;
  Schedule rows_, frames_, positions_, checkpoints_;
  detail::SeriesFiles series_;
  std::optional<FieldsFile> fields_;
  std::optional<ParticlesFile> particles_;
  detail::CheckpointWriter checkpoint_writer_{flood_, world_};
  detail::Written found_;  // by a restart, on the root
  std::size_t frames_in_xdmf_ = 0;
  bool is_writing_fields_ = false;
  double next_row_, next_frame_, next_checkpoint_;
  double next_positions_ = never;
  double last_row_ = -1;
};

Recorder::Recorder(const std::filesystem::path& folder, const Case& flood, const World& world,
                   const Simulation& simulation, Timers& timers, bool restarted)
    : files_(std::make_unique<Files>(folder, flood, world, simulation, timers, restarted)) {}

Recorder::~Recorder() = default;

void Recorder::record() {
  files_->write_what_is_due(true);
  files_->checkpoint_if_due();
}

double Recorder::next_due() const { return files_->next_due(); }

double Recorder::next_result() const { return files_->next_result(); }

bool Recorder::has_failed() const { return files_->has_failed(); }

void Recorder::wait() { files_->wait(); }

void Recorder::finish(bool paused) { files_->finish(paused); }

void Recorder::salvage() {
  files_->drop_fields_if_failed();
  files_->close();
}

void Recorder::hurry_when(std::function<bool()> is_urgent) { files_->is_urgent = std::move(is_urgent); }

bool Recorder::has_hurried() const { return files_->has_hurried; }

const std::vector<std::string>& Recorder::warnings() const { return files_->warnings; }

}  // namespace freshet
