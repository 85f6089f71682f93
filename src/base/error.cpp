#include "freshet/base/error.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace freshet {

InputError::InputError(std::string_view place, std::string_view problem, std::string_view cure)
    : Error(ExitStatus::bad_input, fmt::format("{}: {}. {}", place, problem, cure)) {}

InputError::InputError(std::string_view subject, const InputError& error)
    : Error(ExitStatus::bad_input, fmt::format("{}: {}", subject, error.what())) {}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace freshet
