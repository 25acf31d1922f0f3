add_library(lcdfx_headers INTERFACE)
target_include_directories(lcdfx_headers INTERFACE include .)
target_link_libraries(lcdfx_headers INTERFACE fmt::fmt Threads::Threads)
target_compile_definitions(lcdfx_headers INTERFACE __STDC_CONSTANT_MACROS LCDFX_VERSION="${PROJECT_VERSION}")

lcdfx_add_layer(effect effect)

lcdfx_add_layer(cpu cpu lcdfx_effect)
# Without these the compiler may not turn comparisons, roots and multiply-adds into vector instructions.
target_compile_options(lcdfx_cpu PRIVATE -fno-math-errno -fno-trapping-math -fno-signed-zeros
  -ffinite-math-only -ffp-contract=fast)

if(LCDFX_HAS_CUDA)
  add_subdirectory(../cuda cuda)
endif()

find_package(tomlplusplus REQUIRED)
lcdfx_add_layer(settings settings lcdfx_effect PkgConfig::FFMPEG)
target_link_libraries(lcdfx_settings PRIVATE tomlplusplus::tomlplusplus)

lcdfx_add_layer(media media PkgConfig::FFMPEG)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET GLOBAL OpenEXR>=3)
lcdfx_add_layer(depth depth lcdfx_media PkgConfig::OPENEXR ${CMAKE_DL_LIBS})
file(GLOB estimate_sources CONFIGURE_DEPENDS depth/estimate/*.cpp)
target_sources(lcdfx_depth PRIVATE ${estimate_sources})
if(LCDFX_SANITIZE)
  # Unoptimised, the motion search would take most of the tests' time.
  set_source_files_properties(depth/estimate/motion.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
target_compile_definitions(lcdfx_depth PRIVATE LCDFX_ONNXRUNTIME_FOLDER="${LCDFX_ONNXRUNTIME_FOLDER}")

lcdfx_add_layer(pipeline pipeline lcdfx_depth lcdfx_cpu $<TARGET_NAME_IF_EXISTS:lcdfx_cuda>)

find_package(nlohmann_json REQUIRED)
lcdfx_add_layer(shards shards lcdfx_pipeline)
target_link_libraries(lcdfx_shards PRIVATE nlohmann_json::nlohmann_json)

lcdfx_add_layer(bench bench lcdfx_pipeline)

# All the layers, for the program and the tests.
get_property(layers GLOBAL PROPERTY LCDFX_LAYERS)
add_library(lcdfx_static STATIC)
target_link_libraries(lcdfx_static PUBLIC ${layers})

# The same objects for other programs, which then need none of the layers' headers or packages.
add_library(lcdfx_shared SHARED)
add_library(lcdfx::lcdfx ALIAS lcdfx_shared)
target_link_libraries(lcdfx_shared PRIVATE ${layers})
target_include_directories(lcdfx_shared INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(lcdfx_shared INTERFACE cxx_std_20)
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(lcdfx_shared PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
set_target_properties(lcdfx_shared PROPERTIES OUTPUT_NAME lcdfx EXPORT_NAME lcdfx
  LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
