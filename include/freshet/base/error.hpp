// The two ways in which a run can end badly.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace freshet {

enum class ExitStatus { done = 0, failed = 1, bad_input = 2 };

class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

/// Something that the user gave us is wrong. `place` is a file and line, or a command-line option.
class InputError : public Error {
 public:
  InputError(std::string_view place, std::string_view problem, std::string_view cure);
  /// The same, with what it concerns in front.
  InputError(std::string_view subject, const InputError& error);
};

/// The input was accepted, but the run cannot go on.
class RunError : public Error {
 public:
  explicit RunError(const std::string& message) : Error(ExitStatus::failed, message) {}
};

inline constexpr const char* out_of_memory =
    "the memory ran out. Use more nodes, or fewer cells, sources or particles.";

/// What the operating system says about the last call that failed.
std::string last_system_error();

}  // namespace freshet
