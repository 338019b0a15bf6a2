/* runtime/openjdk/preload_tables.h: lists of patterns for class names, each ending in NULL.
 * A plain name takes that class and those nested in it. One star takes the rest of a name within a
 * package, and two take subpackages too. The last match decides, and a leading ! excludes. */
#pragma once

extern const char *const preloaded_classes[];   /* Loaded, linked and compiled. */
extern const char *const initialized_classes[]; /* Of those, also initialized. */
extern const char *const pure_bootstraps[];
