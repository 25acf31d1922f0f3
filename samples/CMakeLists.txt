add_subdirectory(scene)

# Here they are linked statically, like the program. tests/package builds them against the shared library.
if(NOT LCDFX_SANITIZE)
  set(lcdfx_library lcdfx_static)
  add_subdirectory(embed)
endif()
