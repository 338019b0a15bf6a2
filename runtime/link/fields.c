/* The fields of a new class, and where their values lie. */
#include "link/linker.h"
#include "openjdk/known.h"

/* Fields are placed kind by kind, in this order of preference. */
typedef enum { KIND_8, KIND_REFERENCE, KIND_4, KIND_2, KIND_1, KIND_COUNT } FieldKind;

static const uint8_t kind_sizes[KIND_COUNT] = {8, sizeof(Ref), 4, 2, 1};

static Field new_field(Class *class, const Symbol *name, const Symbol *descriptor) {
    return (Field){
        .owner = class,
        .name = name,
        .descriptor = descriptor,
        .type = type_from_letter(descriptor->text[0]),
    };
}

void fields_create(Class *class) {
    const ClassFile *file = class->file;
    InjectedField injected[MAX_INJECTED_FIELDS];
    size_t injected_count =
        class->loader == loader_boot() ? known_injected_fields(class->name, injected) : 0;
    class->field_count = (uint16_t)(file->field_count + injected_count);
    class->fields =
        zone_allocate(zone_of(class), SPACE_CONSTANT, class->field_count * sizeof(Field));
    for (uint16_t i = 0; i < file->field_count; i++) {
        const MemberInfo *info = &file->fields[i];
        class->fields[i] = new_field(class, info->name, info->descriptor);
        class->fields[i].info = info;
        class->fields[i].access = info->access;
    }
    for (size_t i = 0; i < injected_count; i++) {
        Field *field = &class->fields[file->field_count + i];
        *field = new_field(class, symbol_of(injected[i].name), symbol_of(injected[i].descriptor));
        field->access = ACC_PRIVATE;
        field->flags = FIELD_INJECTED;
    }
}

static FieldKind kind_of(const Field *field) {
    switch (type_info[field->type].size) {
    case 8:
        return KIND_8;
    case 4:
        return field->type == TYPE_REFERENCE ? KIND_REFERENCE : KIND_4;
    case 2:
        return KIND_2;
    default:
        return KIND_1;
    }
}

typedef enum { GROUP_PLAIN, GROUP_CONTENDED, GROUP_STATIC } FieldGroup;

static FieldGroup group_of(const Field *field) {
    if (field_is_static(field)) {
        return GROUP_STATIC;
    }
    return (field->flags & FIELD_CONTENDED) != 0 ? GROUP_CONTENDED : GROUP_PLAIN;
}

/* Walks the fields of one kind and group. */
typedef struct {
    Field *next;
    Field *end;
    FieldKind kind;
    FieldGroup group;
} FieldCursor;

static Field *cursor_peek(FieldCursor *cursor) {
    for (; cursor->next < cursor->end; cursor->next++) {
        if (group_of(cursor->next) == cursor->group && kind_of(cursor->next) == cursor->kind) {
            return cursor->next;
        }
    }
    return NULL;
}

/* Each place goes to the largest field that is aligned there, so small ones fill the gap before a
 * long. `kinds` has a bit for each kind to place. Returns the end. */
static uint32_t pack(Class *class, FieldGroup group, uint32_t kinds, uint32_t offset) {
    FieldCursor cursors[KIND_COUNT];
    for (FieldKind kind = 0; kind < KIND_COUNT; kind++) {
        cursors[kind] =
            (FieldCursor){class->fields, class->fields + class->field_count, kind, group};
    }
    for (;;) {
        FieldKind fitting = KIND_COUNT;
        for (FieldKind kind = 0; kind < KIND_COUNT && fitting == KIND_COUNT; kind++) {
            if ((kinds >> kind & 1) == 0 || cursor_peek(&cursors[kind]) == NULL) {
                kinds &= ~(1U << kind);
            } else if (offset % kind_sizes[kind] == 0) {
                fitting = kind;
            }
        }
        if (kinds == 0) {
            return offset;
        }
        if (fitting == KIND_COUNT) {
            offset++;
        } else {
            cursors[fitting].next++->offset = offset;
            offset += kind_sizes[fitting];
        }
    }
}

static bool is_traced(const Field *field) {
    return field->type == TYPE_REFERENCE && !field_is_static(field) &&
           (field->flags & FIELD_REFERENT) == 0;
}

static void list_references(Class *class) {
    uint32_t inherited = 0;
    if (class->super != NULL) {
        inherited = class->super->reference_count;
        class->reference_offsets = class->super->reference_offsets;
    }
    class->reference_count = inherited;
    for (uint16_t i = 0; i < class->field_count; i++) {
        class->reference_count += is_traced(&class->fields[i]);
    }
    if (class->reference_count == inherited) {
        return;
    }
    uint32_t *offsets =
        zone_allocate(zone_of(class), SPACE_CONSTANT, class->reference_count * sizeof *offsets);
    for (uint32_t i = 0; i < inherited; i++) {
        offsets[i] = class->reference_offsets[i];
    }
    for (uint32_t i = 0, count = inherited; i < class->field_count; i++) {
        if (is_traced(&class->fields[i])) {
            offsets[count++] = class->fields[i].offset;
        }
    }
    class->reference_offsets = offsets;
}

void fields_lay_out(Class *class) {
    uint32_t all = (1U << KIND_COUNT) - 1;
    uint32_t references = 1U << KIND_REFERENCE;
    uint32_t start = class->super != NULL ? class->super->fields_end : sizeof(Object);
    uint32_t plain_end = pack(class, GROUP_PLAIN, all, start);
    uint32_t contended_start = plain_end + CACHE_LINE_BYTES;
    uint32_t contended_end = pack(class, GROUP_CONTENDED, all, contended_start);
    class->fields_end =
        contended_end == contended_start ? plain_end : contended_end + CACHE_LINE_BYTES;
    class->instance_size = ALIGN_UP(class->fields_end, OBJECT_ALIGNMENT);
    list_references(class);
    pack(class, GROUP_STATIC, references, 0);
    pack(class, GROUP_STATIC, all & ~references, 0);
}
