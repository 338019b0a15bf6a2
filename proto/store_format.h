/* proto/store_format.h: what the store's writer, zygoted, and its readers agree on. */
#pragma once

/* The store's user_version. */
enum { STORE_FORMAT_VERSION = 1 };

/* Fewer classes from outside the images than this are never worth a build in the background. */
enum { STORE_FEWEST_MISSES = 5 };
