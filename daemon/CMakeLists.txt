add_library(hosting STATIC host/report.c)
target_link_libraries(hosting PUBLIC preload)

zvm_add_helper(zvm-java host/main.c)
target_link_libraries(zvm-java PRIVATE hosting)
