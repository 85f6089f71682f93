file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(freshet ${sources})
freshet_group_by_folder(freshet ${sources})
target_link_libraries(freshet PRIVATE freshet::freshet CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json freshet_warnings
                                      freshet_host_only)
set_target_properties(freshet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
