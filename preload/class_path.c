#include "preload/class_path.h"

#include "runtime/zvm.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    ClassPath class_path;
    size_t entry_count;
    size_t missing_count;
} Survey;

static void add_entry(const char *path, void *context) {
    Survey *survey = context;
    struct stat status;
    survey->entry_count++;
    if (stat(path, &status) != 0) {
        survey->missing_count++;
    } else if (S_ISDIR(status.st_mode)) {
        ClassPath *found = &survey->class_path;
        ARRAY_APPEND(found->directories, found->directory_count, memory_copy_string(path));
    }
}

ClassPath class_path_survey(const char *recipe) {
    Survey survey = {0};
    zvm_visit_class_path(recipe, add_entry, &survey);
    survey.class_path.is_gone =
        survey.entry_count > 0 && survey.missing_count == survey.entry_count;
    return survey.class_path;
}

bool class_path_has_in_directory(const ClassPath *class_path, const char *class_name) {
    AUTO_FREE char *name = memory_copy_string(class_name);
    for (char *dot = strchr(name, '.'); dot != NULL; dot = strchr(dot, '.')) {
        *dot = '/';
    }
    for (size_t i = 0; i < class_path->directory_count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s.class", class_path->directories[i], name);
        if (access(path, F_OK) == 0) {
            return true;
        }
    }
    return false;
}

void class_path_free(ClassPath *class_path) {
    for (size_t i = 0; i < class_path->directory_count; i++) {
        free(class_path->directories[i]);
    }
    free(class_path->directories);
}
