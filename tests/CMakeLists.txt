include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(lcdfx_test_support STATIC ${support_sources})
target_include_directories(lcdfx_test_support PUBLIC .)
target_link_libraries(lcdfx_test_support PUBLIC lcdfx_static GTest::gmock)

# One program for each folder, named lcdfx-FOLDER-tests.
function(lcdfx_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(lcdfx-${folder}-tests ${sources})
  target_link_libraries(lcdfx-${folder}-tests PRIVATE lcdfx_test_support GTest::gtest_main)
  gtest_discover_tests(lcdfx-${folder}-tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${folder})
endfunction()

foreach(folder effect settings media depth pipeline cli)
  lcdfx_add_tests(${folder})
endforeach()
