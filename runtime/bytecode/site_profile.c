/* The classes in a site's profile are weak. The sites that may outlive one are listed, so that
 * unloading need not look at any other. */
#include "base/lock.h"
#include "bytecode/site.h"

static Arena arena;
static LIST(Site *) watched;
static Lock lock = LOCK_INITIALIZER;

static bool may_outlive(const Site *site, Address class) {
    const Zone *zone = zone_of(address_to_pointer(class));
    return zone != NULL && zone != zone_of(site);
}

void site_add_seen(Site *site, Address class) {
    int free_slot = site->seen[0] != 0;
    site->seen[free_slot] = class;
    site->seen_count[free_slot] = 1;
    if (may_outlive(site, class)) {
        WITH_LOCK(&lock);
        if (!site->is_watched) {
            site->is_watched = true;
            LIST_APPEND(&arena, watched, site);
        }
    }
}

static void drop_dead_classes(Site *site) {
    for (int slot = 1; slot >= 0; slot--) {
        if (zone_is_dead(address_to_pointer(site->seen[slot]))) {
            site->seen[slot] = site->seen[1];
            site->seen_count[slot] = site->seen_count[1];
            site->seen[1] = 0;
            site->seen_count[1] = 0;
        }
    }
    site->is_watched = may_outlive(site, site->seen[0]) || may_outlive(site, site->seen[1]);
}

void site_forget_dead(void) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < watched.count; i++) {
        Site *site = watched.items[i];
        drop_dead_classes(site);
        if (site->is_watched && !zone_is_dead(site)) {
            watched.items[kept++] = site;
        }
    }
    watched.count = kept;
}
