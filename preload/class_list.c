#include "preload/class_list.h"

#include "proto/paths.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define FILE_SUFFIX ".class"

static int compare_names(const void *left, const void *right) {
    return strcmp(left, right);
}

bool class_list_has(const ClassList *list, const char *name) {
    return tfind(name, &list->index, compare_names) != NULL;
}

void class_list_add(ClassList *list, const char *name) {
    char *copy = memory_copy_string(name);
    for (char *slash = strchr(copy, '/'); slash != NULL; slash = strchr(slash, '/')) {
        *slash = '.';
    }
    char *const *entry = tsearch(copy, &list->index, compare_names);
    if (entry != NULL && *entry == copy) {
        ARRAY_APPEND(list->names, list->count, copy);
    } else {
        free(copy);
    }
}

void class_list_add_all(ClassList *list, char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        class_list_add(list, names[i]);
    }
}

static void add_line(ClassList *list, char *line) {
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        line += strlen(BYTE_ORDER_MARK);
    }
    char *name = line + strspn(line, " \t");
    size_t length = strcspn(name, " \t");
    size_t suffix = strlen(FILE_SUFFIX);
    if (length > suffix && strncmp(name + length - suffix, FILE_SUFFIX, suffix) == 0) {
        length -= suffix;
    }
    name[length] = '\0';
    if (name[0] != '\0' && name[0] != '#' && name[0] != '@') {
        class_list_add(list, name);
    }
}

bool class_list_read(ClassList *list, const char *path, Error *error) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return error_set(error, errno, "cannot open the class list %s", path);
    }
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    bool is_text = true;
    for (ssize_t length = 0; is_text && (length = getline(&line, &capacity, file)) >= 0;) {
        is_text = strlen(line) == (size_t)length;
        for (char *rest = line; is_text && rest != NULL;) {
            add_line(list, strsep(&rest, "\r\n"));
        }
    }
    int code = ferror(file) ? errno : 0;
    fclose(file);
    if (!is_text) {
        return error_set(error, 0, "the class list %s is not UTF-8 text", path);
    }
    return code == 0 || error_set(error, code, "cannot read the class list %s", path);
}

bool class_list_write(const ClassList *list, const char *path, Error *error) {
    size_t size = 0;
    for (size_t i = 0; i < list->count; i++) {
        size += strlen(list->names[i]) + 1;
    }
    AUTO_FREE char *text = memory_resize(NULL, size + 1);
    char *end = text;
    for (size_t i = 0; i < list->count; i++) {
        end = stpcpy(stpcpy(end, list->names[i]), "\n");
    }
    return paths_replace_file(path, text, size, error);
}

void class_list_clear(ClassList *list) {
    tdestroy(list->index, free);
    free(list->names);
    *list = (ClassList){0};
}
