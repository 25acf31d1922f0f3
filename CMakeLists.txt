cmake_minimum_required(VERSION 3.22)
project(lcdfx VERSION 0.1.0 DESCRIPTION "Makes video look like an LCD panel" LANGUAGES CXX)

option(LCDFX_CUDA "Build the CUDA back end when nvcc is found" ON)
option(LCDFX_TESTS "Build the tests when GoogleTest is found" ${PROJECT_IS_TOP_LEVEL})
option(LCDFX_WERROR "Treat warnings as errors" OFF)
set(LCDFX_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET
  libavformat>=59.27 libavcodec libavfilter libavdevice libavutil libswscale)

add_subdirectory(host)
add_subdirectory(cli)
add_subdirectory(samples)

if(LCDFX_TESTS)
  find_package(GTest)
  if(GTest_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
