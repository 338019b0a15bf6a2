/* client/manage/preload.h: running the image builder for a command. */
#pragma once

#include "proto/paths.h"

/* Ends the daemon's own build, then has zvm-image do that task. `operands` ends with NULL. */
bool preload_run_builder(const Paths *paths, const char *task, char *const *operands, Error *error);
