/* How much memory the process may use. */
#include "base/cgroup.h"
#include "heap/collector.h"

#include <sys/sysinfo.h>

uint64_t memory_limit_find(void) {
    uint64_t physical = (uint64_t)get_phys_pages() * PAGE_BYTES;
    uint64_t allowed = cgroup_memory_limit();
    return MIN(physical, allowed);
}
