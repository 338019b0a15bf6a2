file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS *.c)

# The image builder runs one small Java class, which is part of java.base and of libjvm.so.
set(warm_up_source ${CMAKE_CURRENT_SOURCE_DIR}/openjdk/java/WarmUp.java)
set(embed_script ${CMAKE_CURRENT_SOURCE_DIR}/openjdk/java/embed_classes.cmake)
add_custom_command(OUTPUT warm_up_classes.c DEPENDS ${warm_up_source} ${embed_script}
    COMMAND ${CMAKE_COMMAND} -E rm -rf warm_up
    COMMAND ${ZVM_JDK}/bin/javac -Xlint:all -Werror -d warm_up
        --patch-module java.base=${CMAKE_CURRENT_SOURCE_DIR}/openjdk/java ${warm_up_source}
    COMMAND ${CMAKE_COMMAND} -DCLASSES=${CMAKE_CURRENT_BINARY_DIR}/warm_up
        -DOUTPUT=warm_up_classes.c -P ${embed_script})
list(APPEND runtime_sources ${CMAKE_CURRENT_BINARY_DIR}/warm_up_classes.c)

# Only compiled code, which needs AVX2 and BMI2 itself, calls these. They check for the rest.
set(kernel_sources aes base64 big_integer crc32c ghash)
list(TRANSFORM kernel_sources REPLACE ".+" "openjdk/kernels/\\0.c")
set_source_files_properties(${kernel_sources} compiler/string_leaves.c PROPERTIES
    COMPILE_OPTIONS "-mavx2;-mbmi2;-maes;-mpclmul")

# The objects are a library of their own so that unit tests can reach hidden functions.
add_library(runtime_objects OBJECT ${runtime_sources})
target_include_directories(runtime_objects PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(runtime_objects SYSTEM PUBLIC ${ZVM_JDK}/include ${ZVM_JDK}/include/linux)
target_compile_definitions(runtime_objects PUBLIC ZVM_JDK="${ZVM_JDK}")
# Java arithmetic wraps and never fuses; the heap is read through pointers of many types.
target_compile_options(runtime_objects PUBLIC
    -mpopcnt -fwrapv -fno-strict-aliasing -ffp-contract=off -fvisibility=hidden -ftls-model=initial-exec)
# One more shared library would slow every launch down, so the checksums are linked in.
target_link_libraries(runtime_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m libdeflate.a)

add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE runtime_objects)
target_link_options(jvm PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LINKER:--build-id=sha1 LINKER:--no-undefined LINKER:-Bsymbolic)
set_target_properties(jvm PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
