file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(passes STATIC ${sources})
target_include_directories(passes PUBLIC .)
target_link_libraries(passes PUBLIC PkgConfig::GLIB PkgConfig::ISL PkgConfig::JANSSON m)
