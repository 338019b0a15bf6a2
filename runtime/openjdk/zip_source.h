/* runtime/openjdk/zip_source.h: the library's ZipFile.Source, which holds a jar's directory. */
#pragma once

#include "openjdk/known.h"

/* NULL once the file is closed. */
static inline Object *zip_source_of(const Object *zip_file) {
    return KNOWN_GET(KNOWN_GET(zip_file, ZipFile_res), ZipResource_zsrc);
}

/* NULL unless that loader of a class path is a jar's. */
static inline Object *zip_source_of_loader(const Object *loader) {
    bool is_of_jar = object_class(loader) == known_classes[KNOWN_JarLoader];
    return is_of_jar ? zip_source_of(KNOWN_GET(loader, JarLoader_jar)) : NULL;
}

static inline bool zip_source_is_signed(const Object *source) {
    return KNOWN_GET(source, ZipSource_signatureMetaNames) != NULL;
}
