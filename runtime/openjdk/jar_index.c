/* The indexes of jars in a launch: the kernels that use them, and the lessons that ask for more. */
#include "openjdk/jar_index.h"

#include "base/lock.h"
#include "base/text.h"
#include "link/string_text.h"
#include "openjdk/jar_index_format.h"
#include "openjdk/kernels/kernels.h"
#include "openjdk/pathing_jar.h"
#include "openjdk/zip_source.h"

#define MAX_NOTED_JARS 8192
#define JAR_COST_US 60
#define JAR_BYTES_PER_COST_US (8 * KB)

PERSISTENT static Table jars_by_stamp;
PERSISTENT static const Ref *null_cell;
static Lock lock = LOCK_INITIALIZER;
static Arena arena;
static LIST(const char *) opened_paths;
static bool has_missed;

static uint32_t hash_stamp(const FileStamp *stamp) {
    return table_hash_address((const void *)stamp->inode);
}

static bool has_stamp(const void *jar, const void *stamp) {
    return memcmp(&((const IndexedJar *)jar)->stamp, stamp, sizeof(FileStamp)) == 0;
}

static const IndexedJar *jar_index_find(const FileStamp *stamp) {
    return table_find(&jars_by_stamp, hash_stamp(stamp), has_stamp, stamp);
}

void jar_index_add(const IndexedJar *jar) {
    table_add(&jars_by_stamp, hash_stamp(&jar->stamp), jar);
    null_cell = null_cell ?: space_allocate(SPACE_CONSTANT, sizeof *null_cell);
}

FileStamp jar_index_stamp_of(const Object *source) {
    const Object *descriptor = KNOWN_GET(KNOWN_GET(source, ZipSource_zfile), RandomAccessFile_fd);
    return stamp_of_descriptor(KNOWN_FIELD(int32_t, descriptor, FileDescriptor_fd));
}

/* All that the library works out from the file, whichever fields this update of it has for that. */
static void copy_findings(Object *source, const Object *model) {
    const Class *class = object_class(source);
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        uint32_t offset = field->offset;
        if ((field->access & (ACC_STATIC | ACC_FINAL)) != 0 ||
            offset == KNOWN_OFFSET(ZipSource_zfile) || offset == KNOWN_OFFSET(ZipSource_refs)) {
            continue;
        }
        if (field->type == TYPE_REFERENCE) {
            object_set_ref(source, offset, object_get_ref(model, offset));
        } else {
            memcpy(field_slot(field, source), field_slot(field, model),
                   type_info[field->type].size);
        }
    }
}

int64_t kernel_jar_read_directory(Object *source, int32_t known_count) {
    const IndexedJar *jar = NULL;
    if (known_count == -1 && null_cell != NULL) {
        FileStamp stamp = jar_index_stamp_of(source);
        jar = jar_index_find(&stamp);
    }
    if (jar == NULL || jar->coder != object_class(KNOWN_GET(source, ZipSource_zc))) {
        __atomic_store_n(&has_missed, true, __ATOMIC_RELAXED);
        return KERNEL_REFUSED;
    }
    copy_findings(source, handle_get(jar->source));
    KNOWN_FIELD(Address, source, ZipSource_vm_index) = address_of(jar);
    return 0;
}

static const IndexedJar *index_of(const Object *source) {
    return address_to_pointer(KNOWN_FIELD(Address, source, ZipSource_vm_index));
}

/* Most jars of a class path lack most names, which the library's table shows only after several
 * cache misses. A name whose hash code is not yet cached is left to the library. */
int64_t kernel_jar_lacks_entry(const Object *source, const Object *name) {
    const IndexedJar *jar = index_of(source);
    uint32_t hash_code = name == NULL ? 0 : KNOWN_FIELD(uint32_t, name, String_hash);
    return jar == NULL || hash_code == 0 || jar_filter_admits(&jar->filter, hash_code)
               ? KERNEL_REFUSED
               : -1;
}

static bool is_entry_named(const void *entry, const void *name) {
    return ((const IndexedEntry *)entry)->name == name;
}

const IndexedEntry *jar_index_find_entry(const IndexedJar *jar, const Symbol *name) {
    return table_find(&jar->entries, name->hash, is_entry_named, name);
}

int64_t kernel_jar_read_entry(const Object *jar_file, const Object *entry) {
    if (null_cell == NULL || entry == NULL ||
        KNOWN_FIELD(uint8_t, jar_file, ZipFile_closeRequested) != 0) {
        return KERNEL_REFUSED;
    }
    const Object *source = zip_source_of(jar_file);
    const IndexedJar *jar = source == NULL ? NULL : index_of(source);
    StringText text = string_text_of(KNOWN_GET(entry, ZipEntry_name));
    const Symbol *name =
        jar == NULL || text.is_utf16 ? NULL : symbol_find((const char *)text.bytes, text.size);
    const IndexedEntry *found = name == NULL ? NULL : jar_index_find_entry(jar, name);
    return found == NULL ? KERNEL_REFUSED : address_of(found->bytes);
}

int64_t kernel_jar_read_resource(const Object *resource) {
    if (object_class(resource) != known_classes[KNOWN_JarResource] ||
        KNOWN_GET(resource, Resource_cis) != NULL) {
        return KERNEL_REFUSED;
    }
    const Object *jar_file = KNOWN_GET(KNOWN_GET(resource, JarResource_this$0), JarLoader_jar);
    /* A subclass may have streams of its own. */
    return object_class(jar_file) == known_classes[KNOWN_JarFile]
               ? kernel_jar_read_entry(jar_file, KNOWN_GET(resource, JarResource_val$entry))
               : KERNEL_REFUSED;
}

/* A jar's stream never has a buffer, and the library opens it only to find that out. */
int64_t kernel_jar_find_buffer(const Object *resource) {
    return kernel_jar_read_resource(resource) == KERNEL_REFUSED ? KERNEL_REFUSED
                                                                : address_of(null_cell);
}

void jar_index_note_opening(const char *path) {
    WITH_LOCK(&lock);
    if (opened_paths.count < MAX_NOTED_JARS && *path == '/') {
        LIST_APPEND(&arena, opened_paths, text_format(&arena, "%s", path));
    }
}

/* The app's next launch may well have another. */
static bool is_pathing_jar(const FileStamp *stamp) {
    const PathingJar *pathing = pathing_jar_launched();
    if (pathing == NULL) {
        return false;
    }
    FileStamp its_stamp = stamp_of_path(pathing->path);
    return memcmp(stamp, &its_stamp, sizeof *stamp) == 0;
}

/* The key is the stamp, so that a jar that has changed is news. The bytes are the path. */
void jar_index_give_lessons(LessonSink *sink) {
    WITH_LOCK(&lock);
    for (uint32_t i = 0; has_missed && i < opened_paths.count; i++) {
        const char *path = opened_paths.items[i];
        FileStamp stamp = stamp_of_path(path);
        if (stamp.size > 0 && jar_index_find(&stamp) == NULL && !is_pathing_jar(&stamp)) {
            lesson_give(sink, LESSON_JAR, (Bytes){(const uint8_t *)&stamp, sizeof stamp},
                        (Bytes){(const uint8_t *)path, (uint32_t)strlen(path)},
                        JAR_COST_US + (uint32_t)(stamp.size / JAR_BYTES_PER_COST_US));
        }
    }
}
