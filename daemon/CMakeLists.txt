pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)

add_library(hosting STATIC host/report.c)
target_link_libraries(hosting PUBLIC preload)

zvm_add_helper(zvm-java host/main.c)
target_link_libraries(zvm-java PRIVATE hosting)

file(GLOB zygote_sources CONFIGURE_DEPENDS zygote/*.c)
zvm_add_helper(zvm-zygote ${zygote_sources})
target_link_libraries(zvm-zygote PRIVATE hosting)

file(GLOB daemon_sources CONFIGURE_DEPENDS *.c store/*.c)
add_executable(zygoted ${daemon_sources})
target_link_libraries(zygoted PRIVATE proto PkgConfig::libuv PkgConfig::sqlite)
add_dependencies(zygoted zvm-zygote zvm-image)
