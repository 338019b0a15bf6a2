/* client/launch.h: handing a launch to a zygote's child.
 * Invariant: a child sends Started before it runs any of the program, and the client falls back
 * only if Started can no longer come. So a program runs once, whatever dies. */
#pragma once

#include "proto/paths.h"

/* Exits as the program does. It returns only if the program has not run, with the process as it
 * was, having seen to it that a later launch finds a daemon and a zygote. */
void launch_try_zygote(const Paths *paths, char **arguments);
