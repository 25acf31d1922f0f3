include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(lcdfx_test_support STATIC ${support_sources})
target_include_directories(lcdfx_test_support PUBLIC .)
target_link_libraries(lcdfx_test_support PUBLIC lcdfx_static GTest::gmock)

# One program for each folder, named lcdfx-FOLDER-tests.
function(lcdfx_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(suites ${sources})
  list(FILTER suites INCLUDE REGEX "_test\\.cpp$")
  foreach(source IN LISTS suites)
    file(STRINGS ${source} wanted REGEX "^TEST(_F|_P)?\\(${LCDFX_TEST_SUITES}")
    if(LCDFX_TEST_SUITES AND NOT wanted)
      list(REMOVE_ITEM sources ${source})
      list(REMOVE_ITEM suites ${source})
    endif()
  endforeach()
  if(NOT suites)
    return()
  endif()
  add_executable(lcdfx-${folder}-tests ${sources})
  target_link_libraries(lcdfx-${folder}-tests PRIVATE lcdfx_test_support GTest::gtest_main)
  target_include_directories(lcdfx-${folder}-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  add_dependencies(lcdfx-${folder}-tests lcdfx_cli)
  gtest_discover_tests(lcdfx-${folder}-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    TEST_FILTER "${LCDFX_TEST_SUITES}*:*/${LCDFX_TEST_SUITES}*"
    PROPERTIES LABELS ${folder} ENVIRONMENT LCDFX_SOURCE_DIR=${PROJECT_SOURCE_DIR})
endfunction()

foreach(folder effect settings media depth pipeline shards live cli)
  lcdfx_add_tests(${folder})
endforeach()

# These spend their time in the library, so optimising them would only slow the build.
foreach(target lcdfx-media-tests lcdfx-pipeline-tests)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE -O0)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
endforeach()

# A sanitized library cannot be loaded by an ordinary program.
if(NOT LCDFX_SANITIZE)
  add_test(NAME Package.InstallsAndEmbeds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(Package.InstallsAndEmbeds PROPERTIES LABELS package COST 100)
  # The check builds this against the installed library. It is a target here too so that clang-tidy sees it.
  add_executable(lcdfx-quiet-guest EXCLUDE_FROM_ALL package/quiet_guest.cpp)
  target_link_libraries(lcdfx-quiet-guest PRIVATE lcdfx::lcdfx)

  add_executable(lcdfx-depth-benchmark benchmarks/depth_benchmark.cpp)
  target_link_libraries(lcdfx-depth-benchmark PRIVATE lcdfx_test_support)
endif()

file(READ shards/version1/manifest.json manifest_hex HEX)
file(READ shards/version1/000000.lcdfx-segment segment_hex HEX)
configure_file(shards/version1.hpp.in shards/version1.hpp @ONLY)
