/* preload/images.h: which boot image a VM uses, and keeping the user's own one current.
 * The cached image comes before the installed one, as it also holds what launches have taught. */
#pragma once

#include "preload/class_list.h"
#include "proto/paths.h"

/* Maps the first valid image and returns its path, or NULL with the reason that none is. */
char *images_map_best(const Paths *paths, Error *error);

/* After this, the process can only exit. */
bool images_build(const char *path, const ClassList *classes, Error *error);

/* Builds the cached image unless a valid image has been offered all of `wanted` already. It adds
 * earlier offers to `wanted`, and waits for any other builder. The process can then only exit. */
bool images_update_cache(const Paths *paths, ClassList *wanted, bool *built, Error *error);
