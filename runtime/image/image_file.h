/* runtime/image/image_file.h: saving the spaces and the persistent globals, and mapping them back.
 * Invariants:
 *  - An image is used only by the libjvm.so that wrote it, with the same files of the JDK.
 *  - It is mapped privately at the address where it was built; nothing is relocated. */
#pragma once

#include "base/common.h"
#include "zvm.h"

bool image_write(const char *path, ZvmError *error);
bool image_check(const char *path, ZvmError *error);
/* Before anything else has touched the spaces or a persistent global. */
bool image_map(const char *path, ZvmError *error);
/* Undoes image_map, provided that no thread has been attached since. */
void image_unmap(void);
bool image_is_mapped(void);

/* Always false. */
bool image_fail(ZvmError *error, const char *format, ...) PRINTF_LIKE(2);
