/* A class's java.lang.Class object, and the two pinned arrays after it that hold its statics. */
#include "base/reader.h"
#include "heap/heap.h"
#include "link/java_string.h"
#include "link/linker.h"
#include "openjdk/known.h"

PERSISTENT static Class *reference_holder_class;
PERSISTENT static Class *primitive_holder_class;

static bool is_static_of_kind(const Field *field, bool references) {
    return field_is_static(field) && (field->type == TYPE_REFERENCE) == references;
}

static void set_initial_value(const Field *field) {
    const ClassFile *file = field->owner->file;
    Bytes attribute = member_attribute(file, field->info, "ConstantValue");
    if (attribute.data == NULL) {
        return;
    }
    Reader reader = reader_of(attribute);
    uint16_t index = reader_u16(&reader);
    Value value = class_file_number(file, index);
    if (field->type == TYPE_REFERENCE) {
        value.l = string_intern_symbol(class_file_symbol(file, index));
    }
    value_store(field_slot(field, NULL), field->type, value);
}

static void place_statics(Class *class, bool references) {
    uint32_t size = 0;
    Field *end = class->fields + class->field_count;
    for (const Field *field = class->fields; field < end; field++) {
        if (is_static_of_kind(field, references)) {
            size = MAX(size, field->offset + type_info[field->type].size);
        }
    }
    if (size == 0) {
        return;
    }
    Class *holder_class = references ? reference_holder_class : primitive_holder_class;
    uint32_t unit = type_info[holder_class->element_type].size;
    Object *holder =
        heap_new_pinned_array(zone_of(class), holder_class, (int32_t)(ALIGN_UP(size, unit) / unit));
    for (Field *field = class->fields; field < end; field++) {
        if (is_static_of_kind(field, references)) {
            field->offset += address_of(array_data(holder));
            set_initial_value(field);
        }
    }
}

void mirror_bind(const Class *class) {
    KNOWN_SET(class->mirror, Class_classLoader, loader_object(class->loader));
    module_adopt_mirror(class->package->module, class->mirror);
}

void mirror_create(Class *class) {
    if (reference_holder_class == NULL) {
        return;
    }
    Object *mirror = heap_new_pinned_instance(zone_of(class), known_classes[KNOWN_Class]);
    KNOWN_FIELD(Address, mirror, Class_vm_class) = address_of(class);
    if (class->component != NULL) {
        KNOWN_SET(mirror, Class_componentType, class->component->mirror);
    }
    class->mirror = mirror;
    mirror_bind(class);
    if (class->field_count > 0) {
        place_statics(class, true);
        place_statics(class, false);
    }
}

static void complete_early_class(Class *class, UNUSED void *context) {
    mirror_create(class);
    known_note_class(class); /* Again, now that its statics have addresses. */
}

void mirror_start(Class *object_array_class, Class *long_array_class) {
    reference_holder_class = object_array_class;
    primitive_holder_class = long_array_class;
    heap_set_cell_class(object_array_class);
    heap_set_hole_class(long_array_class);
    link_visit_classes(complete_early_class, NULL);
}

Class *class_of_mirror(const Object *mirror) {
    return address_to_pointer(KNOWN_FIELD(Address, mirror, Class_vm_class));
}

Object *class_protection_domain(const Class *class) {
    return KNOWN_GET(class->mirror, Class_vm_protection_domain);
}
