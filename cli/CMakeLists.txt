find_package(cxxopts REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp manual/*.cpp)
add_executable(lcdfx_cli ${sources})
set_target_properties(lcdfx_cli PROPERTIES OUTPUT_NAME lcdfx)
target_include_directories(lcdfx_cli PRIVATE .)
target_link_libraries(lcdfx_cli PRIVATE lcdfx_static cxxopts::cxxopts spdlog::spdlog nlohmann_json::nlohmann_json)
# Its regular expressions overflow the stack on a long argument, such as a list of keyframes.
target_compile_definitions(lcdfx_cli PRIVATE CXXOPTS_NO_REGEX)

option(LCDFX_PREVIEW "Build the preview window when SDL2 is found" ON)
if(LCDFX_PREVIEW)
  pkg_check_modules(SDL2 IMPORTED_TARGET sdl2)
endif()
if(LCDFX_PREVIEW AND SDL2_FOUND)
  target_sources(lcdfx_cli PRIVATE preview/keys.cpp preview/preview.cpp preview/window.cpp)
  target_link_libraries(lcdfx_cli PRIVATE PkgConfig::SDL2)
else()
  target_sources(lcdfx_cli PRIVATE preview/no_preview.cpp)
endif()

# The program writes its own manual page and completions, laid out as they are installed.
set(kinds man bash zsh)
set(documents man/man1/lcdfx.1 bash-completion/completions/lcdfx zsh/site-functions/_lcdfx)
list(TRANSFORM documents PREPEND ${PROJECT_BINARY_DIR}/share/)
foreach(kind document IN ZIP_LISTS kinds documents)
  cmake_path(GET document PARENT_PATH folder)
  add_custom_command(OUTPUT ${document} DEPENDS lcdfx_cli VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND lcdfx_cli write-manual -y ${kind} ${document})
endforeach()
add_custom_target(lcdfx_manual ALL DEPENDS ${documents})

# Run by hand after a change to an option or a built-in preset.
add_custom_target(lcdfx_update_docs WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs VERBATIM
  COMMAND lcdfx_cli write-manual -y markdown options.md
  COMMAND lcdfx_cli write-manual -y markdown presets.md)
