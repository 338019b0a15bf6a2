#include "classfile/inner_classes.h"

#define CLASS_MODIFIERS                                                                            \
    (ACC_PUBLIC | ACC_FINAL | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION |      \
     ACC_ENUM)
#define INNER_CLASS_MODIFIERS (CLASS_MODIFIERS | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC)

Reader inner_classes_open(const ClassFile *file) {
    Reader reader = reader_of(class_file_attribute(file, file->attributes, "InnerClasses"));
    size_t size = file->has_unclear_nesting ? 0 : reader_u16(&reader) * sizeof(InnerClass);
    size = MIN(size, reader.size - reader.offset);
    return reader_of((Bytes){reader_take(&reader, size), size});
}

bool inner_classes_next(Reader *reader, InnerClass *entry) {
    entry->inner = reader_u16(reader);
    entry->outer = reader_u16(reader);
    entry->name = reader_u16(reader);
    entry->access = reader_u16(reader);
    return !reader->failed;
}

bool inner_classes_find_own(const ClassFile *file, InnerClass *entry) {
    Reader reader = inner_classes_open(file);
    while (inner_classes_next(&reader, entry)) {
        if (class_file_symbol(file, entry->inner) == class_file_symbol(file, file->this_index)) {
            return true;
        }
    }
    return false;
}

uint16_t class_file_modifiers(const ClassFile *file) {
    InnerClass own;
    uint16_t modifiers = inner_classes_find_own(file, &own) ? own.access & INNER_CLASS_MODIFIERS
                                                            : file->access & CLASS_MODIFIERS;
    /* Old compilers left the flag out. */
    return (modifiers & ACC_INTERFACE) != 0 ? modifiers | ACC_ABSTRACT : modifiers;
}
