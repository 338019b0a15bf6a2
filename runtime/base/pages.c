#include "base/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define KEPT_BLOCK_BYTES MB

/* The addresses that the VM needs whatever the heap's size; and the sum of the ceilings, with room
 * for threads and native code. */
#define FIXED_NEED (3840 * MB)
#define ALL_CEILINGS (112 * GB)
#define SMALLEST_SHARE (16 * MB)
#define HEADROOM (6 * SMALLEST_SHARE)

static uint64_t limit_of(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

size_t pages_afford(size_t ceiling) {
    static uint64_t limit; /* Racing threads find the same. */
    if (LOAD_ACQUIRE(&limit) == 0) {
        uint64_t addresses = limit_of(RLIMIT_AS);
        uint64_t data = limit_of(RLIMIT_DATA);
        STORE_RELEASE(&limit, MAX(MIN(addresses, data), FIXED_NEED));
    }
    uint64_t spare = MIN(limit - FIXED_NEED, ALL_CEILINGS);
    size_t share = ceiling / MB * (spare / MB) / (ALL_CEILINGS / MB) * MB;
    return ALIGN_UP(MAX(share, SMALLEST_SHARE), HUGE_PAGE_BYTES);
}

void *pages_try_reserve(uintptr_t address, size_t size) {
    int placement = address == 0 ? 0 : MAP_FIXED_NOREPLACE;
    void *memory = mmap((void *)address, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *pages_reserve(uintptr_t address, size_t size, const char *purpose) {
    void *memory = pages_try_reserve(address, size);
    if (memory == NULL) {
        fatal("cannot reserve %zu MB of addresses for %s: %s", size / MB, purpose, strerror(errno));
    }
    return memory;
}

bool pages_have_headroom(void) {
    if (pages_afford(ALL_CEILINGS) == ALL_CEILINGS) {
        return true;
    }
    void *memory = pages_try_reserve(0, HEADROOM);
    return memory != NULL && munmap(memory, HEADROOM) == 0;
}

/* This and the next are hints: where the kernel refuses them, the program is only slower. */
void pages_populate(void *start, size_t size) {
    madvise(start, size, MADV_POPULATE_WRITE);
}

void pages_prefer_huge(void *start, size_t size, bool huge) {
    madvise(start, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

typedef struct {
    uint8_t *start;
    uint8_t *end;
} Range;

/* Returns what it released: if that is nothing, an empty range at the start. */
static Range release_interior(uint8_t *start, size_t size) {
    uintptr_t first = ALIGN_UP((uintptr_t)start, HUGE_PAGE_BYTES);
    uintptr_t last = ((uintptr_t)start + size) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if (first >= last || madvise((void *)first, last - first, MADV_DONTNEED) != 0) {
        return (Range){start, start};
    }
    return (Range){(uint8_t *)first, (uint8_t *)last};
}

void pages_release(void *start, size_t size) {
    release_interior(start, size);
}

void pages_clear(void *start, size_t size) {
    uint8_t *bytes = start;
    Range released = release_interior(bytes, size);
    memset(bytes, 0, released.start - bytes);
    memset(released.end, 0, bytes + size - released.end);
}

/* Unlike mallopt, this leaves alone what the user has set: freeing a block that was mapped raises
 * malloc's own thresholds for mapping and trimming. */
void pages_keep_freed_blocks(void) {
    void *volatile block = malloc(KEPT_BLOCK_BYTES);
    free(block);
}
