#include "launch/string_list.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *require_memory(void *memory) {
    if (memory == NULL) {
        fputs("Error: out of memory while reading the command line\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void adopt(StringList *list, char *text) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity == 0 ? 16 : list->capacity * 2;
        list->items = require_memory(reallocarray(list->items, list->capacity, sizeof(char *)));
    }
    list->items[list->count++] = require_memory(text);
}

void string_list_add(StringList *list, const char *text) {
    adopt(list, strdup(text));
}

void string_list_format(StringList *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    adopt(list, length < 0 ? NULL : text);
}

char *string_list_join(const StringList *list, const char *separator) {
    size_t size = 1;
    for (size_t i = 0; i < list->count; i++) {
        size += strlen(list->items[i]) + strlen(separator);
    }
    char *joined = require_memory(malloc(size));
    char *end = joined;
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0) {
            end = stpcpy(end, separator);
        }
        end = stpcpy(end, list->items[i]);
    }
    *end = '\0';
    return joined;
}

void string_list_free(StringList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (StringList){0};
}
