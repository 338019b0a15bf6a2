/* An object's id is its address, and a class's that of its mirror. Readers want the names, classes
 * and stacks before the objects, so the heap is walked twice. */
#include "attach/heap_dump.h"

#include "attach/hprof_file.h"
#include "base/bits.h"
#include "base/options.h"
#include "base/text.h"
#include "heap/graph.h"
#include "heap/heap.h"
#include "link/link.h"
#include "openjdk/known.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ID HPROF_ID_BYTES
#define NO_TRACE 1 /* The serial of an empty one. A thread's trace has its serial plus this. */
#define NATIVE_LINE (-3)

enum { TAG_NAME = 1, TAG_CLASS = 2, TAG_FRAME = 4, TAG_TRACE = 5 };
enum {
    ITEM_JNI_GLOBAL = 0x01,
    ITEM_JNI_LOCAL = 0x02,
    ITEM_JAVA_FRAME = 0x03,
    ITEM_STICKY_CLASS = 0x05,
    ITEM_THREAD = 0x08,
    ITEM_CLASS = 0x20,
    ITEM_INSTANCE = 0x21,
    ITEM_OBJECT_ARRAY = 0x22,
    ITEM_PRIMITIVE_ARRAY = 0x23,
};

static const uint8_t type_codes[] = {
    [TYPE_REFERENCE] = 2, [TYPE_BOOLEAN] = 4, [TYPE_CHAR] = 5, [TYPE_FLOAT] = 6, [TYPE_DOUBLE] = 7,
    [TYPE_BYTE] = 8,      [TYPE_SHORT] = 9,   [TYPE_INT] = 10, [TYPE_LONG] = 11,
};

typedef struct {
    HprofFile file;
    Arena arena;
    uint64_t *written_bits; /* One for each word of metadata: a name or class that the file has. */
    LIST(const Class *) classes;
    uint32_t thread_serial;
    uint64_t frame_count;
} Dumper;

static uint32_t size_of_value(Type type) {
    return type == TYPE_REFERENCE ? ID : type_info[type].size;
}

static void put_value(HprofFile *file, const void *slot, Type type) {
    hprof_put(file, (uint64_t)value_load(slot, type).j, size_of_value(type));
}

static bool is_unwritten(Dumper *dumper, const void *metadata) {
    return bits_add(dumper->written_bits, address_of(metadata) / sizeof(uint32_t));
}

static void write_text(Dumper *dumper, const void *id, const char *text) {
    if (is_unwritten(dumper, id)) {
        hprof_begin_record(&dumper->file, TAG_NAME, ID + (uint32_t)strlen(text));
        hprof_put_id(&dumper->file, id);
        hprof_put_bytes(&dumper->file, text, strlen(text));
    }
}

static void write_name(Dumper *dumper, const Symbol *name) {
    write_text(dumper, name, name->text);
}

/* Its serial is its address. */
static void declare_class(Dumper *dumper, const Class *class) {
    if (!is_unwritten(dumper, class)) {
        return;
    }
    write_name(dumper, class->name);
    FOR_EACH_DECLARED_FIELD(field, class) {
        write_name(dumper, field->name);
    }
    HprofFile *file = &dumper->file;
    hprof_begin_record(file, TAG_CLASS, 2 * (4 + ID));
    hprof_put(file, address_of(class), 4);
    hprof_put_id(file, class->mirror);
    hprof_put(file, NO_TRACE, 4);
    hprof_put_id(file, class->name);
}

static void declare_if_class(Object *object, void *context) {
    Dumper *dumper = context;
    const Class *class = graph_mirrored_class(object);
    if (class != NULL) {
        declare_class(dumper, class);
        LIST_APPEND(&dumper->arena, dumper->classes, class);
    }
}

/* The format has no place for the fields of a mirror. They pass for statics, named <field>. */
static bool is_shown_as_static(const Field *field_of_class) {
    return field_of_class->type == TYPE_REFERENCE && !field_is_static(field_of_class);
}

static void declare_mirror_fields(Dumper *dumper) {
    FOR_EACH_DECLARED_FIELD(field, known_classes[KNOWN_Class]) {
        write_text(dumper, field, text_format(&dumper->arena, "<%s>", field->name->text));
    }
}

static void write_frame(Dumper *dumper, JavaFrame frame) {
    const Method *method = frame.method;
    const Symbol *source = class_file_source_name(method->owner->file) ?: symbol_of("Unknown");
    bool is_native = (method->access & ACC_NATIVE) != 0 || method->info == NULL;
    int32_t line = is_native ? NATIVE_LINE
                             : class_file_line_number(method->owner->file, method->info,
                                                      stack_bytecode_pc(frame));
    const Symbol *names[] = {method->name, method->descriptor, source};
    declare_class(dumper, method->owner);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_name(dumper, names[i]);
    }
    HprofFile *file = &dumper->file;
    hprof_begin_record(file, TAG_FRAME, 4 * ID + 2 * 4);
    hprof_put(file, ++dumper->frame_count, ID);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        hprof_put_id(file, names[i]);
    }
    hprof_put(file, address_of(method->owner), 4);
    hprof_put(file, (uint32_t)line, 4);
}

/* Its frames are the last that were written. */
static void write_trace(Dumper *dumper, uint32_t frame_count) {
    HprofFile *file = &dumper->file;
    hprof_begin_record(file, TAG_TRACE, 3 * 4 + frame_count * ID);
    hprof_put(file, NO_TRACE + dumper->thread_serial, 4);
    hprof_put(file, dumper->thread_serial, 4);
    hprof_put(file, frame_count, 4);
    for (uint32_t rest = frame_count; rest > 0; rest--) {
        hprof_put(file, dumper->frame_count - rest + 1, ID);
    }
}

static bool declare_if_thread(const Edge *edge, void *context) {
    Dumper *dumper = context;
    if (edge->kind == ROOT_THREAD) {
        SCOPED_ARENA(arena);
        JavaFrameList frames = stack_capture(&arena, edge->thread);
        for (uint32_t i = 0; i < frames.count; i++) {
            write_frame(dumper, frames.items[i]);
        }
        dumper->thread_serial++;
        write_trace(dumper, frames.count);
    }
    return true;
}

static void write_root_of_thread(Dumper *dumper, uint8_t item, const Object *object,
                                 uint32_t detail) {
    hprof_begin_item(&dumper->file, item, ID + 2 * 4);
    hprof_put_id(&dumper->file, object);
    hprof_put(&dumper->file, dumper->thread_serial, 4);
    hprof_put(&dumper->file, detail, 4);
}

static bool write_if_root(const Edge *edge, void *context) {
    Dumper *dumper = context;
    HprofFile *file = &dumper->file;
    if (edge->kind == ROOT_THREAD) {
        write_root_of_thread(dumper, ITEM_THREAD, edge->to, NO_TRACE + ++dumper->thread_serial);
    } else if (edge->kind == ROOT_FRAME) {
        write_root_of_thread(dumper, ITEM_JAVA_FRAME, edge->to, (uint32_t)edge->depth);
    } else if (edge->kind == ROOT_HANDLE) {
        write_root_of_thread(dumper, ITEM_JNI_LOCAL, edge->to, UINT32_MAX);
    } else if (edge->kind == ROOT_CELL) {
        hprof_begin_item(file, ITEM_JNI_GLOBAL, 2 * ID);
        hprof_put_id(file, edge->to);
        hprof_put_id(file, edge->to);
    } else if (edge->kind == ROOT_CLASS && graph_mirrored_class(edge->to) != NULL) {
        hprof_begin_item(file, ITEM_STICKY_CLASS, ID);
        hprof_put_id(file, edge->to);
    }
    return true;
}

static uint32_t size_of_instance(const Class *class) {
    uint32_t size = 0;
    for (; class != NULL; class = class->super) {
        FOR_EACH_DECLARED_FIELD(field, class) {
            size += field_is_static(field) ? 0 : size_of_value(field->type);
        }
    }
    return size;
}

typedef struct {
    const void *name;
    Type type;
    const void *slot; /* NULL for an instance field. */
} Member;

typedef LIST(Member) Members;

static uint32_t size_of_members(Members members) {
    uint32_t size = 2;
    for (const Member *member = members.items; member < members.items + members.count; member++) {
        size += ID + 1 + (member->slot == NULL ? 0 : size_of_value(member->type));
    }
    return size;
}

static void put_members(HprofFile *file, Members members) {
    hprof_put(file, members.count, 2);
    for (const Member *member = members.items; member < members.items + members.count; member++) {
        hprof_put_id(file, member->name);
        hprof_put(file, type_codes[member->type], 1);
        if (member->slot != NULL) {
            put_value(file, member->slot, member->type);
        }
    }
}

static void write_class(HprofFile *file, const Class *class) {
    SCOPED_ARENA(arena);
    Members statics = {0};
    Members fields = {0};
    FOR_EACH_DECLARED_FIELD(field, class) {
        if (field_is_static(field)) {
            LIST_APPEND(&arena, statics,
                        (Member){field->name, field->type, field_slot(field, NULL)});
        } else {
            LIST_APPEND(&arena, fields, (Member){field->name, field->type, NULL});
        }
    }
    FOR_EACH_DECLARED_FIELD(field, known_classes[KNOWN_Class]) {
        const Ref *slot = field_slot(field, class->mirror);
        if (is_shown_as_static(field) && *slot != 0 && statics.count < UINT16_MAX) {
            LIST_APPEND(&arena, statics, (Member){field, TYPE_REFERENCE, slot});
        }
    }
    const Object *related[] = {class->super == NULL ? NULL : class->super->mirror,
                               KNOWN_GET(class->mirror, Class_classLoader),
                               KNOWN_GET(class->mirror, Class_vm_signers),
                               class_protection_domain(class),
                               NULL,
                               NULL};
    hprof_begin_item(file, ITEM_CLASS,
                     (1 + COUNT_OF(related)) * ID + 4 + 4 + 2 + size_of_members(statics) +
                         size_of_members(fields));
    hprof_put_id(file, class->mirror);
    hprof_put(file, NO_TRACE, 4);
    for (size_t i = 0; i < COUNT_OF(related); i++) {
        hprof_put_id(file, related[i]);
    }
    hprof_put(file, size_of_instance(class), 4);
    hprof_put(file, 0, 2); /* Constants. */
    put_members(file, statics);
    put_members(file, fields);
}

static void write_instance(HprofFile *file, const Object *object) {
    const Class *class = object_class(object);
    uint32_t size = size_of_instance(class);
    hprof_begin_item(file, ITEM_INSTANCE, 2 * (ID + 4) + size);
    hprof_put_id(file, object);
    hprof_put(file, NO_TRACE, 4);
    hprof_put_id(file, class->mirror);
    hprof_put(file, size, 4);
    for (; class != NULL; class = class->super) {
        FOR_EACH_DECLARED_FIELD(field, class) {
            if (!field_is_static(field)) {
                put_value(file, field_slot(field, object), field->type);
            }
        }
    }
}

/* As on stock, one that no record can hold is cut short. */
static void write_array(HprofFile *file, const Object *array) {
    const Class *class = object_class(array);
    Type type = class->element_type;
    bool has_objects = type == TYPE_REFERENCE;
    uint32_t header = ID + 2 * 4 + (has_objects ? ID : 1);
    uint32_t most = (HPROF_LONGEST_RECORD - header - 1) / size_of_value(type);
    uint32_t length = MIN((uint32_t)array_length(array), most);
    hprof_begin_item(file, has_objects ? ITEM_OBJECT_ARRAY : ITEM_PRIMITIVE_ARRAY,
                     header + length * size_of_value(type));
    hprof_put_id(file, array);
    hprof_put(file, NO_TRACE, 4);
    hprof_put(file, length, 4);
    if (has_objects) {
        hprof_put_id(file, class->mirror);
    } else {
        hprof_put(file, type_codes[type], 1);
    }
    const uint8_t *data = array_data(array);
    if (type_info[type].size == 1) {
        hprof_put_bytes(file, data, length);
        return;
    }
    for (size_t i = 0; i < length; i++) {
        put_value(file, data + i * type_info[type].size, type);
    }
}

static void write_object(Object *object, void *context) {
    Dumper *dumper = context;
    if (class_has(object_class(object), CLASS_ARRAY)) {
        write_array(&dumper->file, object);
    } else if (graph_mirrored_class(object) == NULL) {
        write_instance(&dumper->file, object);
    }
}

static void write_heap(Dumper *dumper, bool with_garbage) {
    write_trace(dumper, 0);
    declare_mirror_fields(dumper);
    graph_walk(
        &(GraphWalk){declare_if_thread, declare_if_class, dumper, .with_garbage = with_garbage});
    for (uint32_t i = 0; i < dumper->classes.count; i++) {
        write_class(&dumper->file, dumper->classes.items[i]);
    }
    dumper->thread_serial = 0;
    graph_walk(&(GraphWalk){write_if_root, write_object, dumper, .with_garbage = with_garbage});
}

HeapDumpResult heap_dump_write(Thread *self, const HeapDump *dump) {
    Dumper dumper = {0};
    if (!hprof_open(&dumper.file, dump->path, dump->overwrites, dump->gzip_level)) {
        return (HeapDumpResult){.error = dumper.file.error};
    }
    if (!dump->with_garbage) {
        heap_collect_fully(self);
    }
    dumper.written_bits = checked_calloc(HEAP_WINDOW_START / sizeof(uint32_t) / 8, 1);
    safepoint_begin(self);
    write_heap(&dumper, dump->with_garbage);
    safepoint_end(self);
    free(dumper.written_bits);
    arena_free(&dumper.arena);
    hprof_close(&dumper.file);
    return (HeapDumpResult){dumper.file.error, .was_created = true, dumper.file.written};
}

void heap_dump_write_and_tell(Thread *self, const HeapDump *dump, FILE *out) {
    int64_t start = monotonic_nanoseconds();
    fprintf(out, "Dumping heap to %s ...\n", dump->path);
    fflush(out);
    HeapDumpResult result = heap_dump_write(self, dump);
    if (!result.was_created) {
        fprintf(out, "Unable to create %s: %s\n", dump->path, strerror(result.error));
    } else if (result.error != 0) {
        fprintf(out, "Dump file is incomplete: %s\n", strerror(result.error));
    } else {
        fprintf(out, "Heap dump file created [%" PRIu64 " bytes in %.3f secs]\n", result.size,
                (double)(monotonic_nanoseconds() - start) / SECOND);
    }
    fflush(out);
}

void heap_dump_on_exhaustion(Thread *self, const char *message) {
    static bool has_dumped;
    if (!options.dumps_on_out_of_memory ||
        __atomic_exchange_n(&has_dumped, true, __ATOMIC_ACQ_REL)) {
        return;
    }
    SCOPED_ARENA(arena);
    const char *path = LOAD_ACQUIRE(&options.heap_dump_path) ?: "";
    struct stat status;
    if (path[0] == '\0' || (stat(path, &status) == 0 && S_ISDIR(status.st_mode))) {
        bool needs_slash = path[0] != '\0' && path[strlen(path) - 1] != '/';
        path = text_format(&arena, "%s%sjava_pid%d.hprof", path, needs_slash ? "/" : "", getpid());
    }
    printf("java.lang.OutOfMemoryError: %s\n", message);
    heap_dump_write_and_tell(self, &(HeapDump){path, .with_garbage = true}, stdout);
}
