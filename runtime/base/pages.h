/* runtime/base/pages.h: anonymous memory that costs nothing until it is touched. */
#pragma once

#include "base/common.h"

#define HUGE_PAGE_BYTES (2 * MB)

/* Zeroed and writable; anywhere if the address is 0. Failure is fatal, and names the purpose. */
void *pages_reserve(uintptr_t address, size_t size, const char *purpose);
void *pages_try_reserve(uintptr_t address, size_t size); /* NULL on failure. */
/* How much to reserve of a size that is only a ceiling: all of it, or under `ulimit -v` or
 * `ulimit -d` its share of the limit. Always the same for a size, and a multiple of a huge page. */
size_t pages_afford(size_t ceiling);
/* False if such a limit leaves no more than the VM may yet need for itself. */
bool pages_have_headroom(void);
/* Has malloc keep a few freed megabytes, for the buffers that native code makes again and again. */
void pages_keep_freed_blocks(void);
/* Takes the faults of a first write now. The bounds are multiples of the page size. */
void pages_populate(void *start, size_t size);
void pages_prefer_huge(void *start, size_t size, bool huge);
/* Gives the huge pages that lie wholly within the range back to the system. They read as zero. */
void pages_release(void *start, size_t size);
/* Zeroes the range, by releasing as much of it as possible. */
void pages_clear(void *start, size_t size);
