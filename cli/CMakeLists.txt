find_package(cxxopts REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lcdfx_cli ${sources})
set_target_properties(lcdfx_cli PROPERTIES OUTPUT_NAME lcdfx)
target_link_libraries(lcdfx_cli PRIVATE lcdfx_static cxxopts::cxxopts spdlog::spdlog nlohmann_json::nlohmann_json)
# Its regular expressions overflow the stack on a long argument, such as a list of keyframes.
target_compile_definitions(lcdfx_cli PRIVATE CXXOPTS_NO_REGEX)
