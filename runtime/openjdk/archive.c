#include "openjdk/archive.h"

#include "base/lock.h"
#include "openjdk/zip.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *path;
    Zip *zip; /* NULL if it could not be opened. */
} Archive;

static Lock lock = LOCK_INITIALIZER;
static Arena archive_arena;
static LIST(Archive) archives;

static const Zip *open_archive(const char *path) {
    WITH_LOCK(&lock);
    for (uint32_t i = 0; i < archives.count; i++) {
        if (strcmp(archives.items[i].path, path) == 0) {
            return archives.items[i].zip;
        }
    }
    size_t size = strlen(path) + 1;
    Archive archive = {memcpy(checked_calloc(size, 1), path, size), zip_open(path)};
    LIST_APPEND(&archive_arena, archives, archive);
    return archive.zip;
}

Bytes archive_read(Arena *arena, const char *path, const char *entry_name) {
    const Zip *zip = open_archive(path);
    return zip == NULL ? (Bytes){0} : zip_read(zip, arena, entry_name);
}

void archive_visit_names(const char *path, void (*visit)(const char *name, void *context),
                         void *context) {
    const Zip *zip = open_archive(path);
    if (zip != NULL) {
        zip_visit_names(zip, visit, context);
    }
}

void archive_close(const char *path) {
    WITH_LOCK(&lock);
    for (uint32_t i = 0; i < archives.count; i++) {
        if (strcmp(archives.items[i].path, path) == 0) {
            if (archives.items[i].zip != NULL) {
                zip_close(archives.items[i].zip);
            }
            free(archives.items[i].path);
            archives.items[i] = archives.items[--archives.count];
            return;
        }
    }
}
