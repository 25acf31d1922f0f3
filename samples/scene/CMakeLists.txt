find_package(Threads REQUIRED)

add_executable(lcdfx-scene backdrop.cpp main.cpp renderer.cpp scene.cpp shader.cpp view.cpp y4m.cpp)
target_compile_features(lcdfx-scene PRIVATE cxx_std_20)
target_link_libraries(lcdfx-scene PRIVATE Threads::Threads)
