/* preload/class_list.h: a set of class names, written with dots, in the order of their adding.
 * In a file, each line's first word is a name, with dots or slashes. Lines that begin with # or @
 * are passed over, so the JDK's own class lists can be read. */
#pragma once

#include "proto/support.h"

#define AUTO_CLASS_LIST __attribute__((cleanup(class_list_clear)))

typedef struct {
    char **names;
    size_t count;
    void *index; /* A tree of the names, for tsearch. */
} ClassList;

void class_list_add(ClassList *list, const char *name);
void class_list_add_all(ClassList *list, char *const *names, size_t count);
bool class_list_has(const ClassList *list, const char *name);
/* Adds the file's names to the list. */
bool class_list_read(ClassList *list, const char *path, Error *error);
bool class_list_write(const ClassList *list, const char *path, Error *error);
void class_list_clear(ClassList *list);
