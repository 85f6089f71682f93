// What a checkpoint keeps of its case, and which changes to the case a restart accepts.
#pragma once

#include <nlohmann/json.hpp>

#include "freshet/input/case.hpp"

namespace freshet::detail {

/// Adds the case, and a checksum of what each of its series did up to `time`.
void record_case(const Case& flood, double time, nlohmann::json& record);

/// Throws InputError unless the case could have led to the checkpoint. Fields and gridded rain are left to the caller.
void require_same_case(const std::filesystem::path& file, const nlohmann::json& record, const Case& flood);

[[noreturn]] void refuse_other_case(const std::filesystem::path& file, const std::string& difference);

inline constexpr const char* start_afresh = "Start afresh, with --overwrite or in another folder.";

}  // namespace freshet::detail
