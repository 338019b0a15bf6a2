/* proto/store_format.h: what the store's writer, zygoted, and its reader, vmctl, agree on. */
#pragma once

/* The store's user_version. */
enum { STORE_FORMAT_VERSION = 1 };
