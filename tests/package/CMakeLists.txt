# Configured by check.sh, as a project that knows only the installed package.
cmake_minimum_required(VERSION 3.22)
project(lcdfx_package_check LANGUAGES CXX)

find_package(lcdfx 0.1 REQUIRED)
add_executable(quiet-guest quiet_guest.cpp)
target_link_libraries(quiet-guest PRIVATE lcdfx::lcdfx)
