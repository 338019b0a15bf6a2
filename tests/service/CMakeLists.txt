find_program(PYTHON python3 REQUIRED HINTS /usr/bin)

# These tests are about processes, so their one program asks little of the VM: no invokedynamic.
add_custom_command(
    OUTPUT classes/Probe.class
    COMMAND ${ZVM_JDK}/bin/javac -XDstringConcat=inline -Xlint:all -Werror
            -d ${CMAKE_CURRENT_BINARY_DIR}/classes ${CMAKE_CURRENT_SOURCE_DIR}/Probe.java
    DEPENDS Probe.java
    VERBATIM)
add_custom_target(service_probe ALL DEPENDS classes/Probe.class)

file(GLOB suites CONFIGURE_DEPENDS *_test.py)
foreach(suite ${suites})
    get_filename_component(module ${suite} NAME_WE)
    string(REGEX REPLACE "_test$" "" name ${module})
    add_test(NAME service.${name} COMMAND ${PYTHON} -B -m unittest -v ${module}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(service.${name} PROPERTIES TIMEOUT 600
        ENVIRONMENT "ZVM_BUILD=${PROJECT_BINARY_DIR};ZVM_JDK=${ZVM_JDK}")
endforeach()
