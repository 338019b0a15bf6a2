file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS *.c)

# Compiles Java sources as part of java.base, and makes their classes part of libjvm.so.
set(embed_script ${CMAKE_CURRENT_SOURCE_DIR}/openjdk/java/embed_classes.cmake)
function(embed_java name source_path)
    add_custom_command(OUTPUT ${name}_classes.c DEPENDS ${ARGN} ${embed_script}
        COMMAND ${CMAKE_COMMAND} -E rm -rf ${name}_java
        COMMAND ${ZVM_JDK}/bin/javac -Xlint:all -Werror -XDignore.symbol.file -implicit:none
            -Xprefer:source -d ${name}_java --patch-module java.base=${source_path} ${ARGN}
        COMMAND ${CMAKE_COMMAND} -DCLASSES=${CMAKE_CURRENT_BINARY_DIR}/${name}_java
            -DNAME=${name}_classes -P ${embed_script})
    set(runtime_sources ${runtime_sources} ${CMAKE_CURRENT_BINARY_DIR}/${name}_classes.c PARENT_SCOPE)
endfunction()

set(openjdk_java ${CMAKE_CURRENT_SOURCE_DIR}/openjdk/java)
embed_java(warm_up ${openjdk_java} ${openjdk_java}/WarmUp.java)
file(GLOB_RECURSE dex_java CONFIGURE_DEPENDS dex/java/*.java)
embed_java(dex ${CMAKE_CURRENT_SOURCE_DIR}/dex/java:${openjdk_java}/dex
    ${dex_java} ${openjdk_java}/dex/jdk/internal/loader/DexLoader.java)

# Programs in class files compile against this jar, and run with it, to use dalvik.system.
set(dalvik_jar ${CMAKE_BINARY_DIR}/lib/dalvik.jar)
add_custom_command(OUTPUT ${dalvik_jar} DEPENDS dex_classes.c
    COMMAND ${CMAKE_COMMAND} -E chdir dex_java
        ${CMAKE_COMMAND} -E tar cf ${dalvik_jar} --format=zip dalvik zvm)
list(APPEND runtime_sources ${dalvik_jar})

# Only compiled code, which needs AVX2 and BMI2 itself, calls these. They check for the rest.
set(kernel_sources aes aes_wide base64 big_integer crc32c ghash)
list(TRANSFORM kernel_sources REPLACE ".+" "openjdk/kernels/\\0.c")
set_source_files_properties(${kernel_sources} compiler/string_leaves.c PROPERTIES
    COMPILE_OPTIONS "-mavx2;-mbmi2;-maes;-mpclmul")

# At -O2, gcc vectorises no loop whose length it does not know.
set_source_files_properties(link/java_string.c openjdk/unsafe.c PROPERTIES COMPILE_OPTIONS -O3)

# The objects are a library of their own so that unit tests can reach hidden functions.
add_library(runtime_objects OBJECT ${runtime_sources})
target_include_directories(runtime_objects PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(runtime_objects SYSTEM PUBLIC ${ZVM_JDK}/include ${ZVM_JDK}/include/linux)
target_compile_definitions(runtime_objects PUBLIC ZVM_JDK="${ZVM_JDK}")
# Java arithmetic wraps and never fuses; the heap is read through pointers of many types.
target_compile_options(runtime_objects PUBLIC
    -mpopcnt -fwrapv -fno-strict-aliasing -ffp-contract=off -fvisibility=hidden -ftls-model=initial-exec)
# Each shared library slows an in-process launch down, but Debian has no archive of ISA-L.
target_link_libraries(runtime_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m libdeflate.a isal)

add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE runtime_objects)
target_link_options(jvm PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LINKER:--build-id=sha1 LINKER:--no-undefined LINKER:-Bsymbolic)
set_target_properties(jvm PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
