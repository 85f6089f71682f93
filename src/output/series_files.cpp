#include "series_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
  return row;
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
    : flood_(flood), world_(world) {
  std::map<std::string, std::string> headers{
      {result::budget, budget_header(flood)},
      {result::gauges, "time_s,gauge,depth_m,level_m,u_m_s,v_m_s" + tracer_columns(flood, "concentration")}};
  if (!flood.output.lines.empty()) headers[result::lines] = "time_s,line,discharge_m3_s";
  if (flood.has_named_boundary()) headers[result::boundaries] = "time_s,boundary,inflow_m3_s,outflow_m3_s";
  if (!flood.structures.empty())
    headers[result::structures] = "time_s,structure,discharge_m3_s,level_from_m,level_to_m";
  world.on_root([&] {
    for (const auto& [name, header] : headers) {
      const std::filesystem::path file = folder / name;
      found[name] = bytes_while(file, [&](double time) { return time <= resumed_at; });
      if (const auto kept = bytes_while(file, [&](double time) { return schedule.keeps(time, resumed_at); });
          kept > 0) {
        std::filesystem::resize_file(file, kept);
      } else {
        replace_file(file, header + (flood.time.start ? ",date\n" : "\n"));
      }
      std::string first_line;
      std::getline(std::ifstream(file), first_line);
      files_[name] = {file, first_line.ends_with(",date")};
    }
    if (!flood.tracers.empty()) widen_old_budget(folder / result::budget, flood);
  });
}

void SeriesFiles::add_rows(const Results& results, double time) const {
  const std::vector<TracerReading> tracers = results.tracers(time);
  std::map<std::string, std::vector<std::string>> rows{
      {result::budget, {budget_row(flood_, results.budget(time), tracers, time)}}};
  const auto add = [&](const char* file, const std::string& name, const std::vector<double>& values) {
    rows[file].push_back(fmt::format("{},{},{}", time, csv_cell(name), fmt::join(values, ",")));
  };
  const std::vector<GaugeReading> gauges = results.gauges(time);
  for (std::size_t n = 0; n < gauges.size(); ++n) {
    std::vector values{gauges[n].depth, gauges[n].level, gauges[n].u, gauges[n].v};
    for (const TracerReading& tracer : tracers) values.push_back(tracer.at_gauges[n]);
    add(result::gauges, flood_.output.gauges[n].name, values);
  }
  auto line = flood_.output.lines.begin();
  for (const double discharge : results.line_discharges(time)) add(result::lines, (line++)->name, {discharge});
  auto structure = flood_.structures.begin();
  for (const auto [discharge, from, to] : results.structures(time))
    add(result::structures, (structure++)->name, {discharge, from, to});
  const std::vector<Flow> flows = flood_.has_named_boundary() ? results.boundary_discharges() : std::vector<Flow>();
  for (std::size_t n = 0; n < flows.size(); ++n) {
    if (const std::string& name = flood_.boundaries[n].name; !name.empty())
      add(result::boundaries, name, {flows[n].in, flows[n].out});
  }

  world_.on_root([&] {
    const std::string date = flood_.time.start ? ',' + flood_.time.start->later_by(time).text() : "";
    for (const auto& [name, file] : files_) {
      std::string text;
      for (const std::string& row : rows[name]) text += row + (file.has_dates ? date : "") + '\n';
      append_to(file.path, text);
    }
  });
}

Written SeriesFiles::flush() const {
  Written sizes;
  world_.on_root([&] {
    for (const auto& [name, file] : files_) {
      flush_to_disk(file.path);
      sizes[name] = std::filesystem::file_size(file.path);
    }
  });
  return sizes;
}

}  // namespace freshet::detail
