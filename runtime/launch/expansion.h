/* runtime/launch/expansion.h: turns JDK_JAVA_OPTIONS and @files into plain arguments. */
#pragma once

#include "launch/command_line.h"

/* Appends the arguments to `expanded`, and what must be shown on stderr to `messages`. */
bool expansion_expand(const LaunchInput *input, Words *expanded, Words *messages);
