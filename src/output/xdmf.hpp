// fields.xdmf, which tells ParaView how to read fields.h5.
#pragma once

#include <string>
#include <vector>

#include "freshet/input/case.hpp"

namespace freshet::detail {

std::string xdmf_text(const Case& flood, const std::string& fields_file, const std::vector<double>& times);

}  // namespace freshet::detail
