/* preload/class_path.h: what there is, just now, on a recipe's class path. */
#pragma once

#include "proto/support.h"

typedef struct {
    bool is_gone; /* It has entries, and none of them exists. */
    char **directories;
    size_t directory_count;
} ClassPath;

ClassPath class_path_survey(const char *recipe);
/* Such a class is kept out of images, so that recompiling it leaves them valid. */
bool class_path_has_in_directory(const ClassPath *class_path, const char *class_name);
void class_path_free(ClassPath *class_path);
