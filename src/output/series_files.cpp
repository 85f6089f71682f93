#include "series_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "durable.hpp"
#include "freshet/base/text.hpp"
#include "freshet/output/results_folder.hpp"

namespace freshet::detail {
namespace {

std::string tracer_columns(const Case& flood, const char* quantity) {
  std::string columns;
  for (const Tracer& tracer : flood.tracers) columns += fmt::format(",{}_{}", tracer.name, quantity);
  return columns;
}

constexpr std::array tracer_flows{std::pair("inflow", &TracerReading::inflow),
                                  std::pair("outflow", &TracerReading::outflow),
                                  std::pair("infiltration", &TracerReading::infiltration)};

std::string budget_header_to_amounts(const Case& flood) {
  std::string header = "time_s,volume_m3,rain_m3,inflow_m3,outflow_m3,infiltration_m3,error_m3";
  for (const std::string& name : flood.opening_names()) {
    if (!name.empty()) header += fmt::format(",{}", csv_cell(name + "_net_m3"));
  }
  return header + tracer_columns(flood, "amount");
}

std::string budget_header(const Case& flood) {
  std::string header = budget_header_to_amounts(flood);
  for (const auto& [name, member] : tracer_flows) header += tracer_columns(flood, name);
  return header;
}

/// Release 0.1's rows end with the tracers' amounts. They get empty cells for the rest.
void widen_old_budget(const std::filesystem::path& file, const Case& flood) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string old_header = budget_header_to_amounts(flood) + '\n';
  if (!text.view().starts_with(old_header)) return;
  std::string widened = budget_header(flood) + '\n';
  std::istringstream rows(text.str().substr(old_header.size()));
  for (std::string row; std::getline(rows, row);)
    widened += row + std::string(tracer_flows.size() * flood.tracers.size(), ',') + '\n';
  replace_file(file, widened);
}

std::string budget_row(const Case& flood, const Budget& budget, const std::vector<TracerReading>& tracers,
                       double time) {
  std::string row = fmt::format("{},{},{},{},{},{},{}", time, budget.present, budget.rain, budget.total.in,
                                budget.total.out, budget.infiltration, budget.error());
  const std::vector<std::string> names = flood.opening_names();
  for (std::size_t n = 0; n < names.size(); ++n) {
    if (!names[n].empty()) row += fmt::format(",{}", budget.flows[n].in - budget.flows[n].out);
  }
  for (const TracerReading& tracer : tracers) row += fmt::format(",{}", tracer.amount);
  for (const auto& [name, member] : tracer_flows) {
    for (const TracerReading& tracer : tracers) row += fmt::format(",{}", tracer.*member);
  }
  return row + '\n';
}

/// The size of the header and of the whole rows, up to the first whose time is not wanted.
std::uintmax_t bytes_while(const std::filesystem::path& file, const std::function<bool(double)>& is_wanted) {
  std::ifstream lines(file, std::ios::binary);
  std::uintmax_t kept = 0;
  std::string row;
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    row += line + '\n';
    if (std::count(row.begin(), row.end(), '"') % 2 == 1) continue;  // a line break inside a name
    const auto time = parse_number(row.substr(0, row.find(',')));
    if (row.find('\0') != std::string::npos || (kept > 0 && !(time && is_wanted(*time)))) break;
    kept += row.size();
    row.clear();
  }
  return kept;
}

}  // namespace

SeriesFiles::SeriesFiles(const std::filesystem::path& folder, const Case& flood, const World& world,
                         const Schedule& schedule, double resumed_at)
    : flood_(flood), world_(world), files_{folder / result::budget, folder / result::gauges} {
  if (!flood.output.lines.empty()) files_.push_back(folder / result::lines);
  const std::array<std::string, 3> headers{
      budget_header(flood), "time_s,gauge,depth_m,level_m,u_m_s,v_m_s" + tracer_columns(flood, "concentration"),
      "time_s,line,discharge_m3_s"};
  world.on_root([&] {
    for (std::size_t n = 0; n < files_.size(); ++n) {
      found[files_[n].filename()] = bytes_while(files_[n], [&](double time) { return time <= resumed_at; });
      if (const auto kept = bytes_while(files_[n], [&](double time) { return schedule.keeps(time, resumed_at); });
          kept > 0) {
        std::filesystem::resize_file(files_[n], kept);
      } else {
        replace_file(files_[n], headers.at(n) + '\n');
      }
    }
    if (!flood.tracers.empty()) widen_old_budget(files_[0], flood);
  });
}

void SeriesFiles::add_rows(const Results& results, double time) const {
  const std::vector<TracerReading> tracers = results.tracers(time);
  std::array<std::string, 3> rows{budget_row(flood_, results.budget(time), tracers, time)};
  const std::vector<GaugeReading> gauges = results.gauges(time);
  for (std::size_t n = 0; n < gauges.size(); ++n) {
    const auto [depth, level, u, v] = gauges[n];
    rows[1] += fmt::format("{},{},{},{},{},{}", time, csv_cell(flood_.output.gauges[n].name), depth, level, u, v);
    for (const TracerReading& tracer : tracers) rows[1] += fmt::format(",{}", tracer.at_gauges[n]);
    rows[1] += '\n';
  }
  auto line = flood_.output.lines.begin();
  for (const double discharge : results.line_discharges(time))
    rows[2] += fmt::format("{},{},{}\n", time, csv_cell((line++)->name), discharge);
  world_.on_root([&] {
    for (std::size_t n = 0; n < files_.size(); ++n) append_to(files_[n], rows.at(n));
  });
}

Written SeriesFiles::flush() const {
  Written sizes;
  world_.on_root([&] {
    for (const std::filesystem::path& file : files_) {
      flush_to_disk(file);
      sizes[file.filename()] = std::filesystem::file_size(file);
    }
  });
  return sizes;
}

}  // namespace freshet::detail
