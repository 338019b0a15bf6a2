find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(python ${Python3_EXECUTABLE} -B)

file(GLOB generator CONFIGURE_DEPENDS generator/*.py)
set(seeds 1 2 3 4)
foreach(seed ${seeds})
    list(APPEND generated_sources ${CMAKE_CURRENT_BINARY_DIR}/generated/Generated${seed}.java
        ${CMAKE_CURRENT_BINARY_DIR}/generated/GeneratedLoops${seed}.java)
endforeach()
add_custom_command(OUTPUT ${generated_sources}
    COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/generate.py generated ${seeds}
    DEPENDS generate.py ${generator}
    COMMENT "Generating random Java programs")

file(GLOB sources CONFIGURE_DEPENDS support/*.java programs/*.java launcher/*.java)
file(GLOB_RECURSE module_sources CONFIGURE_DEPENDS launcher/greeter/*.java)
set(patch ${CMAKE_CURRENT_SOURCE_DIR}/launcher/patch)
add_custom_command(OUTPUT classes.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf classes modules patch
    COMMAND ${ZVM_JDK}/bin/javac -d classes -XDignore.symbol.file
        --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
        ${sources} ${generated_sources}
    COMMAND ${ZVM_JDK}/bin/jar --create --file classes.jar -C classes .
    COMMAND ${ZVM_JDK}/bin/javac -d modules/greeter ${module_sources}
    COMMAND ${ZVM_JDK}/bin/javac -d patch --patch-module java.base=${patch}
        ${patch}/java/util/Added.java
    COMMAND ${CMAKE_COMMAND} -E touch classes.stamp
    DEPENDS ${sources} ${generated_sources} ${module_sources} ${patch}/java/util/Added.java
    COMMENT "Compiling the differential programs")
add_custom_command(OUTPUT loopback.p12
    COMMAND ${CMAKE_COMMAND} -E rm -f loopback.p12
    COMMAND ${ZVM_JDK}/bin/keytool -genkeypair -keystore loopback.p12 -storepass loopback
        -keyalg EC -dname CN=loopback -ext san=ip:127.0.0.1,ip:::1 -validity 36500
    COMMENT "Making a key for TLS on the loopback interface")

add_library(functions MODULE native/functions.c)
add_library(corners MODULE native/corners.c)
add_library(hot_calls MODULE native/hot_calls.c)
add_executable(host native/host.c)
set_target_properties(host PROPERTIES ENABLE_EXPORTS ON)
foreach(target functions corners hot_calls host)
    target_include_directories(${target} SYSTEM PRIVATE ${ZVM_JDK}/include ${ZVM_JDK}/include/linux)
    target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

add_custom_target(differential_programs ALL
    DEPENDS classes.stamp loopback.p12 functions corners hot_calls host)

# The suites share one daemon and boot image, which `start` and `stop` look after.
set(suites mixed int comp aot no_image app_image stress_gc parallel_gc launcher host randomness)
foreach(suite start ${suites} stop)
    add_test(NAME differential.${suite}
        COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${suite} --build ${PROJECT_BINARY_DIR}
            --jdk ${ZVM_JDK} --session ${CMAKE_CURRENT_BINARY_DIR}/session)
    set_tests_properties(differential.${suite} PROPERTIES TIMEOUT 900)
endforeach()
set_tests_properties(differential.start PROPERTIES FIXTURES_SETUP differential)
set_tests_properties(differential.stop PROPERTIES FIXTURES_CLEANUP differential)
list(TRANSFORM suites PREPEND differential.)
set_tests_properties(${suites} PROPERTIES FIXTURES_REQUIRED differential PROCESSORS 2)
