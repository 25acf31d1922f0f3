# Builds by itself against an installed lcdfx, so it can start a project of your own.
cmake_minimum_required(VERSION 3.22)
project(lcdfx_samples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(lcdfx 0.1 REQUIRED)
  find_package(CUDAToolkit QUIET)
  set(lcdfx_library lcdfx::lcdfx)
endif()

add_executable(lcdfx-sample-filter-file filter_file.cpp)
target_link_libraries(lcdfx-sample-filter-file PRIVATE ${lcdfx_library})

add_executable(lcdfx-sample-shade-frame shade_frame.cpp)
target_link_libraries(lcdfx-sample-shade-frame PRIVATE ${lcdfx_library})

# The CUDA runtime is for the sample's own buffers and stream. lcdfx does not ask for it.
if(CUDAToolkit_FOUND)
  target_link_libraries(lcdfx-sample-shade-frame PRIVATE CUDA::cudart_static)
  target_compile_definitions(lcdfx-sample-shade-frame PRIVATE WITH_CUDA)
endif()
