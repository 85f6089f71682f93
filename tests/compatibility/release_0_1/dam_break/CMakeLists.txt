cmake_minimum_required(VERSION 3.21)
project(DamBreak LANGUAGES CXX)

find_package(freshet 0.1 REQUIRED)
add_executable(dam_break dam_break.cpp)
target_link_libraries(dam_break PRIVATE freshet::freshet)
