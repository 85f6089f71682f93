#include "stop_request.hpp"

#include <atomic>
#include <csignal>
#include <regex>

namespace freshet::cli {
namespace {

std::atomic<bool> signalled{false};

}  // namespace

void listen_for_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { signalled = true; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGUSR1, SIGTERM}) sigaction(signal, &action, nullptr);
}

StopRequest::StopRequest(const RunOptions& options) : since_start_(options.since_start) {
  if (!options.max_wall) return;
  std::smatch parts;
  if (!std::regex_match(*options.max_wall, parts, std::regex(R"((\d{1,6}):([0-5]\d):([0-5]\d))"))) {
    throw InputError("--max-wall " + *options.max_wall, "this is not a duration",
                     "Write it as H:MM:SS, such as 1:30:00.");
  }
  wall_seconds_ = 3600.0 * std::stoi(parts[1]) + 60.0 * std::stoi(parts[2]) + std::stoi(parts[3]);
}

bool StopRequest::is_made() const { return signalled || since_start_.seconds() >= wall_seconds_; }

}  // namespace freshet::cli
