# ONNX Runtime is loaded at run time, and only for --depth auto, so nothing links to it. This puts the copy
# that samples/setup/onnxruntime.sh made, or another that is found, where the program looks for one.
set(LCDFX_ONNXRUNTIME_FOLDER ${CMAKE_INSTALL_LIBDIR}/lcdfx/onnxruntime)

file(GLOB own_onnxruntime CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.deps/onnxruntime/lib*.so)
find_library(onnxruntime onnxruntime HINTS ${PROJECT_SOURCE_DIR}/.deps/onnxruntime NO_CACHE)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/onnxruntime)
if(NOT onnxruntime)
  message(STATUS "lcdfx: no ONNX Runtime, so no --depth auto (samples/setup/onnxruntime.sh adds it)")
  return()
endif()

message(STATUS "lcdfx: --depth auto uses ${onnxruntime}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/onnxruntime)
file(CREATE_LINK ${onnxruntime} ${PROJECT_BINARY_DIR}/onnxruntime/libonnxruntime.so SYMBOLIC)
if(own_onnxruntime)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/.deps/onnxruntime/ DESTINATION ${LCDFX_ONNXRUNTIME_FOLDER})
endif()
