# The static runtime looks for the driver only when it is first called, so the program starts without one.
lcdfx_add_layer(cuda . lcdfx_effect CUDA::cudart_static PkgConfig::FFMPEG ${CMAKE_DL_LIBS})
target_include_directories(lcdfx_cuda PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(lcdfx_cuda PUBLIC LCDFX_HAS_CUDA)

set(flags -std=c++20 --expt-relaxed-constexpr --use_fast_math -lineinfo
  $<$<BOOL:${LCDFX_WERROR}>:-Werror=all-warnings>)
target_compile_options(lcdfx_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
