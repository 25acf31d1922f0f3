# Designated initialisers leave the other fields at their defaults on purpose.
set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wfloat-conversion
  -Wno-missing-field-initializers $<$<BOOL:${LCDFX_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")

# The build type of the sanitizer presets, where compiling would take far longer than running.
set(CMAKE_CXX_FLAGS_SANITIZE "-O0 -g1")

if(LCDFX_SANITIZE)
  set(sanitize -fsanitize=${LCDFX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitize}>")
  add_link_options(${sanitize})
endif()

# One folder of the library: the sources in FOLDER, which may use the targets named after it.
function(lcdfx_add_layer name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  add_library(lcdfx_${name} OBJECT ${sources})
  target_link_libraries(lcdfx_${name} PUBLIC lcdfx_headers ${ARGN})
  # The public headers mark what they declare as visible.
  set_target_properties(lcdfx_${name} PROPERTIES
    CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  set_property(GLOBAL APPEND PROPERTY LCDFX_LAYERS lcdfx_${name})
endfunction()
