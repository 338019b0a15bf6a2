/* runtime/link/boot_path.h: where the boot loader looks for class files. */
#pragma once

#include "link/loader.h"

typedef struct {
    Bytes bytes; /* Absent if there is no such class; in lib/modules or in the arena. */
    const char *source;
} BootClassFile;

BootClassFile boot_path_find(Arena *arena, const Symbol *name);
/* While the VM runs. False if that is no readable jar. */
bool boot_path_append(Thread *self, const char *path);
/* Whether --patch-module may put other classes before those of lib/modules. */
bool boot_path_is_patched(void);
