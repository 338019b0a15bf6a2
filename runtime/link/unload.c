/* Which classes can be unloaded, and the linker's part in unloading them (JLS 12.7). */
#include "base/options.h"
#include "bytecode/site.h"
#include "compiler/compiler.h"
#include "heap/heap.h"
#include "link/linker.h"

static Zone *passing_zone;

Zone *unload_new_zone(void) {
    return options.building_image || loader_application() == NULL ? NULL : zone_create();
}

/* A program that has nothing to unload is spared the cost of a zone. */
Zone *link_passing_zone(Thread *self) {
    if (!zone_any_exists()) {
        return NULL;
    }
    Zone *zone = LOAD_ACQUIRE(&passing_zone);
    if (zone == NULL) {
        zone = zone_create();
        STORE_RELEASE(&passing_zone, zone);
    }
    heap_hold(self, zone);
    return zone;
}

void link_forget_dead(void) {
    passing_zone = NULL;
    registry_forget_dead();
    loader_forget_dead();
    module_forget_dead();
    resolve_forget_dead();
    site_forget_dead();
    compiler_forget_dead();
}
