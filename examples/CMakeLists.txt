add_custom_command(
    OUTPUT com/app/Main.class
    COMMAND ${ZVM_JDK}/bin/javac -d ${CMAKE_CURRENT_BINARY_DIR}
            ${CMAKE_CURRENT_SOURCE_DIR}/com/app/Main.java
    DEPENDS com/app/Main.java
    VERBATIM)
add_custom_target(examples ALL DEPENDS com/app/Main.class)
