add_library(calls MODULE native/calls.c)
target_include_directories(calls SYSTEM PRIVATE ${ZVM_JDK}/include ${ZVM_JDK}/include/linux)
set_target_properties(calls PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
