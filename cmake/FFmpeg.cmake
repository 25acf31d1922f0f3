# Defines PkgConfig::FFMPEG, from the system or from LCDFX_FFMPEG_ROOT.
find_package(PkgConfig REQUIRED)

set(usual_search_path "$ENV{PKG_CONFIG_PATH}")
if(LCDFX_FFMPEG_ROOT)
  set(ENV{PKG_CONFIG_PATH} ${LCDFX_FFMPEG_ROOT}/lib/pkgconfig)
  # Its libraries may need a newer libstdc++ than the compiler's. They bring it, but only at run time.
  add_link_options(LINKER:--allow-shlib-undefined)
  set(CMAKE_INSTALL_RPATH ${LCDFX_FFMPEG_ROOT}/lib)
endif()
pkg_check_modules(FFMPEG IMPORTED_TARGET
  libavformat>=59.27 libavcodec libavfilter libavdevice libavutil libswscale)
set(ENV{PKG_CONFIG_PATH} "${usual_search_path}")

if(NOT FFMPEG_FOUND)
  message(FATAL_ERROR "lcdfx needs the development files of FFmpeg 5.1 or later. "
    "samples/demo.sh installs them on Debian 12, Ubuntu 24.04 and later.")
endif()
message(STATUS "lcdfx: using libavformat ${FFMPEG_libavformat_VERSION} from ${FFMPEG_libavformat_LIBDIR}")
