/* runtime/openjdk/archive.h: reading jars before any Java code runs. */
#pragma once

#include "base/arena.h"

/* Absent if the file is no archive or lacks the entry. An archive stays open once it is read. */
Bytes archive_read(Arena *arena, const char *path, const char *entry_name);
/* A name lasts only as long as its visit. */
void archive_visit_names(const char *path, void (*visit)(const char *name, void *context),
                         void *context);
/* While no other thread reads it. */
void archive_close(const char *path);
