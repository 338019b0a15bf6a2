/* The indexes of jars in the builder, which has the library read each and keeps what it found. */
#include "base/text.h"
#include "heap/heap.h"
#include "link/java_string.h"
#include "openjdk/jar_index.h"
#include "openjdk/jar_index_format.h"
#include "openjdk/manifest.h"
#include "openjdk/zip_source.h"

#define MAX_BYTES (64 * MB) /* Of all directories and entries. */

typedef struct {
    const char *path;
    FileStamp stamp;
    LIST(const char *) entries;
} WantedJar;

static Arena arena;
static LIST(WantedJar) wanted;
static size_t kept_bytes;

/* NULL unless it is a file that this builder, which has no locale, can name. */
static WantedJar *want_jar(const char *path) {
    for (uint32_t i = wanted.count; i-- > 0;) {
        if (strcmp(wanted.items[i].path, path) == 0) {
            return &wanted.items[i];
        }
    }
    FileStamp stamp = stamp_of_path(path);
    if (stamp.size <= 0 || *path != '/' || !text_is_ascii(path)) {
        return NULL;
    }
    for (uint32_t i = 0; i < wanted.count; i++) {
        if (memcmp(&wanted.items[i].stamp, &stamp, sizeof stamp) == 0) {
            return &wanted.items[i];
        }
    }
    LIST_APPEND(&arena, wanted,
                (WantedJar){.path = text_format(&arena, "%s", path), .stamp = stamp});
    WantedJar *jar = &wanted.items[wanted.count - 1];
    LIST_APPEND(&arena, jar->entries, MANIFEST_ENTRY);
    return jar;
}

void jar_index_want_class(const char *path, const Symbol *name) {
    WantedJar *jar = want_jar(path);
    if (jar != NULL && text_is_ascii(name->text)) {
        LIST_APPEND(&arena, jar->entries, text_format(&arena, "%s.class", name->text));
    }
}

static bool has_room_for(const Object *array) {
    bool fits = array != NULL && kept_bytes + (size_t)array_length(array) <= MAX_BYTES;
    kept_bytes += fits ? (size_t)array_length(array) : 0;
    return fits;
}

static void keep_entry(Thread *self, IndexedJar *jar, Handle jar_file, const Symbol *name) {
    HANDLE_SCOPE(self);
    if (jar_index_find_entry(jar, name) != NULL) {
        return;
    }
    Handle text = handle_new(self, string_from_utf(self, name->text));
    Handle entry = handle_new(self, known_call(self, KNOWN_JarFile_getEntry, jar_file, text).l);
    Object *bytes = thread_has_exception(self) || handle_get(entry) == NULL
                        ? NULL
                        : known_call(self, KNOWN_JarFile_getBytes, jar_file, entry).l;
    if (thread_take_exception(self) == NULL && has_room_for(bytes)) {
        IndexedEntry kept = {name, heap_new_cell(bytes)};
        table_add(&jar->entries, name->hash, space_copy(SPACE_CONSTANT, &kept, sizeof kept));
    }
}

static bool is_unchanged(const WantedJar *jar, Handle source) {
    FileStamp now = jar_index_stamp_of(handle_get(source));
    return memcmp(&now, &jar->stamp, sizeof now) == 0;
}

static void keep_jar(Thread *self, const WantedJar *wanted_jar, Handle jar_file) {
    Handle source = handle_new(self, zip_source_of(handle_get(jar_file)));
    if (!has_room_for(KNOWN_GET(handle_get(source), ZipSource_cen))) {
        return;
    }
    IndexedJar *jar = space_allocate(SPACE_CONSTANT, sizeof *jar);
    /* The entries of a signed jar have to pass through its verifier. */
    if (!zip_source_is_signed(handle_get(source))) {
        FOR_EACH(name, wanted_jar->entries) {
            keep_entry(self, jar, jar_file, symbol_of(name));
        }
    }
    Object *model = is_unchanged(wanted_jar, source) ? heap_clone(self, handle_get(source)) : NULL;
    if (model != NULL) {
        jar->stamp = wanted_jar->stamp;
        jar->source = heap_new_cell(model);
        jar->coder = object_class(KNOWN_GET(model, ZipSource_zc));
        KNOWN_SET(model, ZipSource_key, NULL);
        KNOWN_SET(model, ZipSource_zfile, NULL);
        const Object *array = KNOWN_GET(model, ZipSource_cen);
        Bytes directory = {array_data(array), (uint32_t)array_length(array)};
        jar->filter =
            jar_filter_make(directory, space_allocate(SPACE_CONSTANT, jar_filter_size(directory)));
        jar_index_add(jar);
    }
}

static void index_jar(Thread *self, const WantedJar *jar) {
    HANDLE_SCOPE(self);
    stamp_await_next_tick(&jar->stamp);
    Handle path = handle_new(self, string_from_utf(self, jar->path));
    Handle jar_file = known_construct(self, KNOWN_JarFile_new, path, (jint) false);
    if (thread_take_exception(self) == NULL) {
        keep_jar(self, jar, jar_file);
        thread_take_exception(self);
        known_call(self, KNOWN_ZipFile_close, jar_file);
        thread_take_exception(self);
    }
}

void jar_index_build(Thread *self) {
    for (const ZvmLesson *lesson = NULL; (lesson = lesson_next(LESSON_JAR, lesson));) {
        want_jar(text_format(&arena, "%.*s", (int)lesson->size, (const char *)lesson->bytes));
    }
    for (uint32_t i = 0; i < wanted.count && kept_bytes < MAX_BYTES; i++) {
        index_jar(self, &wanted.items[i]);
    }
}
