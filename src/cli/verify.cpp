// Is this build right? Each trial must match its analytic answer, and every variant must give the bits that every other
// machine gives.
#include <fmt/format.h>

#include <cmath>

#include "freshet/input/case_file.hpp"
#include "report.hpp"

namespace freshet::cli {
namespace {

constexpr double gravity = 9.81;

struct Trial {
  const char* name;
  const char* text;
  Quantity quantity;
  double (*exact)(Point);
  double tolerance;                     ///< of the mean error
  std::array<std::uint64_t, 2> hashes;  ///< in double and in single precision
};

/// One metre of water behind x = 16, after two seconds.
double ritter_depth(Point at) {
  const double c = std::sqrt(gravity);
  return std::pow(std::clamp((2 * c - (at.x - 16) / 2) / (3 * c), 0.0, 1.0), 2);
}

constexpr const char* dam_break = R"yaml(
domain: {bed: 0, cells: [256, 16], cell_size: 0.125}
initial: {depth: {formula: "x < 16"}}
time: {end: 2}
)yaml";

constexpr const char* lake = R"yaml(
domain: {bed: {formula: "x == 20.5 ? nodata : 2 - abs(x - 32) / 8 - abs(y - 24) / 16 + (y > 40) / 4"}, cells: [64, 48], cell_size: 1}
initial: {level: 1}
time: {steps: 100}
)yaml";

constexpr const char* lake_on_formulas = R"yaml(
domain:
  bed:
    formula: sin(x) * cos(y) + tan(x / 64) + exp(-x / 9) * ln(y) + (y / 48)^0.3 + atan2(y, x) / 7 + tanh(x - y) / 3
      + asin(x / 64) * acosh(1 + y) / 9 - 0.1 * x / 3
  cells: [64, 48]
  cell_size: 1
initial: {level: 4}
time: {steps: 10}
)yaml";

constexpr const char* rain_on_soil = R"yaml(
domain: {bed: 0, cells: [16, 16], cell_size: 1}
rain: {rate: [[0, 90], [400, 0]]}
infiltration: {model: horton, initial_rate: 36, final_rate: 9, decay: 0.01}
time: {end: 500}
)yaml";

constexpr const char* channel = R"yaml(
domain: {bed: {formula: "-x / 256"}, cells: [128, 16], cell_size: 2}
friction: {law: manning, coefficient: 0.03125}
boundaries: [{side: west, type: discharge, value: 64}, {side: east, type: normal}]
time: {end: 800}
)yaml";

// Tolerances: a first-order front is smeared over a few cells; still water moves only by single precision's rounding;
// the first step on dry ground is long; and the first cell of a channel feels no slope.
const std::array<Trial, 5> trials{{
    {"dam break (Ritter)", dam_break, Quantity::depth, ritter_depth, 0.01, {0xa14f0a1b8dda8b05, 0x214d7b5de8bfe250}},
    {"lake at rest",
     lake,
     Quantity::discharge_x,
     [](Point) { return 0.0; },
     1e-5,
     {0x4e65b86bb15b5fe0, 0x03945286e34b2738}},
    {"lake on formulas",
     lake_on_formulas,
     Quantity::discharge_x,
     [](Point) { return 0.0; },
     1e-5,
     {0xd1222e116af63c6c, 0x4fde848ba6a4f6b4}},
    {"rain on soil (Horton)",
     rain_on_soil,
     Quantity::depth,
     [](Point) { return (90 * 400 - 9 * 500 - 27 * (1 - std::exp(-5)) / 0.01) * mm_per_hour; },
     1e-6,
     {0x469457584671aef3, 0x81275c4980fe6626}},
    {"channel (Manning)",
     channel,
     Quantity::depth,
     [](Point) { return std::pow(0.03125 * 2 * std::sqrt(256), 0.6); },
     0.01,
     {0x701af3c350a4a74c, 0xfdcb724bf0d31335}},
}};

/// The other schemes, on the dam break.
const std::array<std::pair<const char*, std::array<std::uint64_t, 2>>, 3> other_schemes{{
    {"{flux: hllc, order: 2}", {0xe9a03ed26100103b, 0x331ef3e41a24f32a}},
    {"{flux: roe, order: 1}", {0x39228c297655e883, 0x29df8ad7aceeb6b5}},
    {"{flux: roe, order: 2}", {0x7631818aef70c62b, 0x7ae478361606dc25}},
}};

double mean_error(const Trial& trial, const Case& flood, const Simulation& simulation) {
  double sum = 0;
  const auto add = [&](const auto& values) {
    for (Index n = 0; n < std::ssize(values); ++n) {
      if (!std::isnan(values[n]))
        sum += std::abs(values[n] - trial.exact(flood.grid.centre(simulation.box().cell_at(n))));
    }
  };
  std::visit(add, simulation.field(trial.quantity, simulation.time()));
  World().sum({&sum, 1});
  return sum / static_cast<double>(simulation.active_cells());
}

bool passes(const Trial& trial, const std::string& scheme, Precision precision) {
  const World world;
  double error = 0;
  std::string faults;
  Case flood = parse_case(trial.text, "verify", {"scheme=" + scheme});
  flood.scheme.precision = precision;
  for (const Variant variant : {Variant::march, Variant::cell, Variant::split}) {
    flood.tuning.variant = variant;
    Timers timers(TimerMode::phases);
    const auto simulation = Simulation::create(flood, world, timers);
    while (!simulation->is_done()) simulation->advance();
    error = std::max(error, mean_error(trial, flood, *simulation));
    if (const std::uint64_t hash = simulation->state_hash();
        hash != trial.hashes.at(static_cast<std::size_t>(precision))) {
      faults += fmt::format(" {} gives hash {:016x};", name_of(variant, variant_names), hash);
    }
  }
  if (error > trial.tolerance) faults += fmt::format(" the error exceeds {};", trial.tolerance);
  if (world.is_root()) {
    fmt::print("{:<23}{:<5}order {}  {:<8}mean error {:.1e}  {}{}\n", trial.name,
               name_of(flood.scheme.flux, flux_names), flood.scheme.order, name_of(precision, precision_names), error,
               faults.empty() ? "ok" : "FAILED:", faults);
  }
  return faults.empty();
}

}  // namespace

void verify(const Session& session) {
  warn(session.warnings());
  Index failures = 0;
  for (const Precision precision : {Precision::double_precision, Precision::single_precision}) {
    for (const Trial& trial : trials) failures += passes(trial, "{}", precision) ? 0 : 1;
    for (const auto& [scheme, hashes] : other_schemes) {
      Trial trial = trials.front();
      trial.hashes = hashes;
      failures += passes(trial, scheme, precision) ? 0 : 1;
    }
  }
  if (failures > 0) {
    throw SharedError(ExitStatus::failed, counted(failures, "trial") +
                                              " failed. If only hashes differ, the compiler is fusing or reordering "
                                              "arithmetic: look for fast-math flags in 'freshet info'.");
  }
  if (World().is_root()) fmt::print("every trial passed, in every variant\n");
}

}  // namespace freshet::cli
