/* runtime/launch/string_list.h: the growable list of strings that the launcher works on. */
#pragma once

#include <stddef.h>

/* A zeroed list is empty. It owns its strings. */
typedef struct {
    char **items;
    size_t count;
    size_t capacity;
} StringList;

/* Both end the process if memory runs out. */
void string_list_add(StringList *list, const char *text);
__attribute__((format(printf, 2, 3))) void string_list_format(StringList *list, const char *format,
                                                              ...);

/* Returns the items with `separator` between them, for the caller to free. */
char *string_list_join(const StringList *list, const char *separator);
void string_list_free(StringList *list);
