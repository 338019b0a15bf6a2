#include "preload/class_list.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void sort_and_drop_duplicates(ClassList *list) {
    if (list->count == 0) {
        return;
    }
    qsort(list->names, list->count, sizeof *list->names, compare_names);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (strcmp(list->names[i], list->names[kept - 1]) == 0) {
            free(list->names[i]);
        } else {
            list->names[kept++] = list->names[i];
        }
    }
    list->count = kept;
}

static void add_line(ClassList *list, char *line) {
    char *name = line + strspn(line, " \t");
    name[strcspn(name, " \t\r\n")] = '\0';
    if (name[0] == '\0' || name[0] == '#' || name[0] == '@') {
        return;
    }
    for (char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash, '/')) {
        *slash = '.';
    }
    ARRAY_APPEND(list->names, list->count, memory_copy_string(name));
}

bool class_list_read(ClassList *list, const char *path, Error *error) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return error_set(error, errno, "cannot open the class list %s", path);
    }
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) >= 0) {
        add_line(list, line);
    }
    int code = ferror(file) ? errno : 0;
    fclose(file);
    sort_and_drop_duplicates(list);
    return code == 0 || error_set(error, code, "cannot read the class list %s", path);
}

void class_list_add_all(ClassList *list, const ClassList *other) {
    for (size_t i = 0; i < other->count; i++) {
        ARRAY_APPEND(list->names, list->count, memory_copy_string(other->names[i]));
    }
    sort_and_drop_duplicates(list);
}

bool class_list_write(const ClassList *list, const char *path, Error *error) {
    char temporary[PATH_MAX + 8];
    snprintf(temporary, sizeof temporary, "%s.new", path);
    FILE *file = fopen(temporary, "we");
    if (file == NULL) {
        return error_set(error, errno, "cannot create %s", temporary);
    }
    for (size_t i = 0; i < list->count; i++) {
        fprintf(file, "%s\n", list->names[i]);
    }
    bool failed = ferror(file) != 0;
    if (fclose(file) != 0 || failed || rename(temporary, path) != 0) {
        error_set(error, errno, "cannot write %s", path);
        remove(temporary);
        return false;
    }
    return true;
}

void class_list_clear(ClassList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->names[i]);
    }
    free(list->names);
    *list = (ClassList){0};
}
