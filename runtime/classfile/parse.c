/* Reads the outline of a class file: its header, supertypes and members (JVMS 4.1). */
#include "base/arena.h"
#include "classfile/parser.h"

#include <stdarg.h>
#include <stdio.h>

#define MAX_PARAMETER_SLOTS 255
#define FIELD_FLAGS 0x50df /* The bits that have a meaning; the others are ignored. */
#define METHOD_FLAGS 0x1dff

static void write_error(Parser *parser, bool names_file, const char *format, va_list arguments) {
    ClassFileError *error = parser->error;
    error->fault = CLASS_FILE_MALFORMED;
    if (parser->reader.failed) {
        snprintf(error->message, sizeof error->message, "Truncated class file");
        return;
    }
    size_t length = (size_t)vsnprintf(error->message, sizeof error->message, format, arguments);
    if (names_file && length < sizeof error->message) {
        snprintf(error->message + length, sizeof error->message - length, " in class file %s",
                 parser->name);
    }
}

bool parser_fail(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_error(parser, false, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_reject(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_error(parser, true, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_is_intact(Parser *parser) {
    return !parser->reader.failed || parser_fail(parser, "Truncated class file");
}

const Symbol *parser_read_symbol(Parser *parser, ConstantTag tag, const char *what) {
    uint16_t index = reader_u16(&parser->reader);
    if (!class_file_has(parser->file, index, tag)) {
        parser_reject(parser, "Invalid %s index %u in constant pool", what, index);
        return NULL;
    }
    return class_file_symbol(parser->file, index);
}

static bool is_member_name(const Symbol *name, bool is_method) {
    if (is_method && name->text[0] == '<') {
        return symbol_is(name, "<init>") || symbol_is(name, "<clinit>");
    }
    return name->length > 0 && strpbrk(name->text, is_method ? ".;[/<>" : ".;[/") == NULL;
}

bool parser_check_name(Parser *parser, bool is_method, const Symbol *name) {
    return is_member_name(name, is_method) ||
           parser_fail(parser, "Illegal %s name \"%s\" in class %s", is_method ? "method" : "field",
                       name->text, parser->name);
}

bool parser_check_member(Parser *parser, bool is_method, const Symbol *name,
                         const Symbol *descriptor) {
    if (!parser_check_name(parser, is_method, name)) {
        return false;
    }
    const char *end = descriptor->text + descriptor->length;
    int slots = is_method ? descriptor_check_method(descriptor->text) : 0;
    bool is_legal = is_method ? slots >= 0 && (name->text[0] != '<' || end[-1] == 'V')
                              : descriptor_check_field(descriptor->text) == end;
    if (!is_legal) {
        return parser_fail(parser, "%s \"%s\" in class %s has illegal signature \"%s\"",
                           is_method ? "Method" : "Field", name->text, parser->name,
                           descriptor->text);
    }
    return slots <= MAX_PARAMETER_SLOTS ||
           parser_reject(parser, "Too many arguments in method signature");
}

static bool check_version(Parser *parser, bool allows_preview) {
    unsigned major = parser->file->major_version;
    unsigned minor = parser->file->minor_version;
    const char *name = parser->name;
    if (major < JAVA_1) {
        return parser_fail(parser,
                           "%s (class file version %u.%u) was compiled with an invalid major "
                           "version",
                           name, major, minor);
    }
    if (major > NEWEST_MAJOR_VERSION) {
        return parser_fail(parser,
                           "%s has been compiled by a more recent version of the Java Runtime "
                           "(class file version %u.%u), this version of the Java Runtime only "
                           "recognizes class file versions up to %u.0",
                           name, major, minor, NEWEST_MAJOR_VERSION);
    }
    if (major < JAVA_12 || minor == 0) {
        return true;
    }
    if (minor != PREVIEW_MINOR_VERSION) {
        return parser_fail(parser,
                           "%s (class file version %u.%u) was compiled with an invalid non-zero "
                           "minor version",
                           name, major, minor);
    }
    if (major != NEWEST_MAJOR_VERSION) {
        return parser_fail(parser,
                           "%s (class file version %u.%u) was compiled with preview features that "
                           "are unsupported. This version of the Java Runtime only recognizes "
                           "preview features for class file version %u.%u",
                           name, major, minor, NEWEST_MAJOR_VERSION, PREVIEW_MINOR_VERSION);
    }
    return allows_preview ||
           parser_fail(parser,
                       "Preview features are not enabled for %s (class file version %u.%u). Try "
                       "running with '--enable-preview'",
                       name, major, minor);
}

static bool read_header(Parser *parser, bool allows_preview) {
    uint32_t magic = reader_u32(&parser->reader);
    parser->file->minor_version = reader_u16(&parser->reader);
    parser->file->major_version = reader_u16(&parser->reader);
    if (magic == DALVIK_MAGIC && parser->file->major_version == DALVIK_VERSION) {
        parser->file->is_dalvik = true;
        parser->file->major_version = NEWEST_MAJOR_VERSION;
        parser->is_trusted = false;
        return true;
    }
    if (parser->reader.failed || magic != CLASS_FILE_MAGIC) {
        return parser_reject(parser, "Incompatible magic value %u", magic);
    }
    if (!check_version(parser, allows_preview)) {
        parser->error->fault = CLASS_FILE_UNSUPPORTED_VERSION;
        return false;
    }
    return true;
}

static bool keep_body(Parser *parser, bool is_lasting) {
    Reader *reader = &parser->reader;
    Bytes body = reader_bytes(reader, (uint32_t)(reader->size - reader->offset));
    if (!is_lasting) {
        body.data = zone_copy(parser->zone, SPACE_CONSTANT, body.data, body.size);
    }
    parser->file->body = body;
    *reader = reader_of(body);
    return true;
}

static bool read_class_flags(Parser *parser) {
    parser->file->access = reader_u16(&parser->reader);
    return parser_accept_class_flags(parser, &parser->file->access) &&
           (parser->module_tag == 0 ||
            parser_reject(parser, "Unknown constant tag %u", parser->module_tag));
}

static const Symbol *read_class_name(Parser *parser, const char *what) {
    const Symbol *name = parser_read_symbol(parser, CONSTANT_CLASS, what);
    if (name != NULL && name->text[0] == '[') {
        parser_reject(parser, "Bad %s name", what);
        return NULL;
    }
    return name;
}

static uint16_t peek_u16(const Parser *parser) {
    Reader ahead = parser->reader;
    return reader_u16(&ahead);
}

static bool read_this_and_super(Parser *parser) {
    ClassFile *file = parser->file;
    file->this_index = peek_u16(parser);
    file->name = read_class_name(parser, "this class");
    if (file->name == NULL) {
        return false;
    }
    parser->name = file->name->text;
    if (peek_u16(parser) == 0 && symbol_is(file->name, "java/lang/Object")) {
        reader_u16(&parser->reader);
        return true;
    }
    file->super_name = read_class_name(parser, "superclass");
    if (file->super_name == NULL) {
        return false;
    }
    return (file->access & ACC_INTERFACE) == 0 || symbol_is(file->super_name, "java/lang/Object") ||
           parser_reject(parser, "Interfaces must have java.lang.Object as superclass");
}

static bool read_interfaces(Parser *parser) {
    uint16_t count = reader_u16(&parser->reader);
    const Symbol **names = zone_allocate(parser->zone, SPACE_CONSTANT, count * sizeof(Symbol *));
    SCOPED_ARENA(arena);
    EntryKeys keys = {0};
    for (uint16_t i = 0; i < count; i++) {
        names[i] = read_class_name(parser, "interface");
        if (names[i] == NULL) {
            return false;
        }
        if (count > 1 && !parser->is_trusted) {
            LIST_APPEND(&arena, keys, address_of(names[i]));
        }
    }
    const uint64_t *twin = entry_keys_find_duplicate(&keys);
    if (twin != NULL) {
        const Symbol *name = address_to_pointer((Address)*twin);
        return parser_reject(parser, "Duplicate interface name \"%s\"", name->text);
    }
    parser->file->interface_count = count;
    parser->file->interface_names = names;
    return true;
}

static bool check_method(Parser *parser, const MemberInfo *method) {
    if (!parser_check_method_flags(parser, method)) {
        return false;
    }
    if ((method->access & ACC_STATIC) == 0 &&
        method->descriptor->length > MAX_PARAMETER_SLOTS / 2 &&
        descriptor_check_method(method->descriptor->text) == MAX_PARAMETER_SLOTS) {
        return parser_reject(parser, "Too many arguments in method signature");
    }
    bool has_code = member_attribute(parser->file, method, "Code").data != NULL;
    if (has_code == ((method->access & (ACC_NATIVE | ACC_ABSTRACT)) == 0)) {
        return true;
    }
    return parser_reject(parser, has_code ? "Code attribute in native or abstract methods"
                                          : "Absent Code attribute in method that is not native "
                                            "or abstract");
}

static bool read_member(Parser *parser, bool is_method, MemberInfo *member) {
    member->access = reader_u16(&parser->reader) & (is_method ? METHOD_FLAGS : FIELD_FLAGS);
    member->name = parser_read_symbol(parser, CONSTANT_UTF8, "member name");
    if (member->name == NULL) {
        return false;
    }
    member->descriptor = parser_read_symbol(parser, CONSTANT_UTF8, "member signature");
    if (member->descriptor == NULL) {
        return false;
    }
    if (is_method && symbol_is(member->name, "<clinit>")) {
        /* Its other flags mean nothing, and before Java 7 neither does this one. */
        bool is_old = parser->file->major_version < JAVA_7;
        member->access = is_old ? ACC_STATIC : member->access & ACC_STATIC;
    }
    AttributePlace place = is_method ? IN_METHOD : IN_FIELD;
    if (!is_method && (member->access & ACC_STATIC) != 0) {
        place |= IN_STATIC_FIELD;
    }
    member->attributes_offset = (uint32_t)parser->reader.offset;
    if (parser->is_trusted) {
        return parser_read_attributes(parser, place, member);
    }
    return parser_check_member(parser, is_method, member->name, member->descriptor) &&
           parser_read_attributes(parser, place, member) &&
           (is_method ? check_method(parser, member) : parser_check_field_flags(parser, member));
}

static const MemberInfo *find_duplicate(const MemberInfo *members, uint16_t count) {
    SCOPED_ARENA(arena);
    uint32_t capacity = 2U * count;
    const MemberInfo **seen = ARENA_NEW(&arena, const MemberInfo *, capacity);
    for (const MemberInfo *member = members; member < members + count; member++) {
        uint32_t slot = (member->name->hash ^ member->descriptor->hash) % capacity;
        for (; seen[slot] != NULL; slot = (slot + 1) % capacity) {
            if (seen[slot]->name == member->name && seen[slot]->descriptor == member->descriptor) {
                return member;
            }
        }
        seen[slot] = member;
    }
    return NULL;
}

static bool read_members(Parser *parser, bool is_method, const MemberInfo **out, uint16_t *count) {
    *count = reader_u16(&parser->reader);
    MemberInfo *members = zone_allocate(parser->zone, SPACE_CONSTANT, *count * sizeof(MemberInfo));
    *out = members;
    for (uint16_t i = 0; i < *count; i++) {
        if (!read_member(parser, is_method, &members[i])) {
            return false;
        }
    }
    const MemberInfo *twin =
        parser->is_trusted || *count < 2 ? NULL : find_duplicate(members, *count);
    return twin == NULL ||
           parser_reject(parser, "Duplicate %s name \"%s\" with signature \"%s\"",
                         is_method ? "method" : "field", twin->name->text, twin->descriptor->text);
}

static bool read_class_attributes(Parser *parser) {
    size_t start = parser->reader.offset;
    bool is_valid = parser_read_attributes(parser, IN_CLASS, NULL);
    parser->file->attributes = reader_bytes_since(&parser->reader, start);
    return is_valid;
}

static bool check_nest(Parser *parser) {
    const ClassFile *file = parser->file;
    return parser->is_trusted ||
           class_file_attribute(file, file->attributes, "NestHost").data == NULL ||
           class_file_attribute(file, file->attributes, "NestMembers").data == NULL ||
           parser_reject(parser, "Conflicting NestHost and NestMembers attributes");
}

static bool check_end(Parser *parser) {
    return parser->reader.offset == parser->reader.size ||
           parser_fail(parser, "Extra bytes at the end of class file %s", parser->name);
}

const ClassFile *class_file_parse(const ClassFileInput *input, ClassFileError *error) {
    ClassFile *file = zone_allocate(input->zone, SPACE_CONSTANT, sizeof *file);
    file->size = input->bytes.size;
    Parser parser = {
        .reader = reader_of(input->bytes),
        .zone = input->zone,
        .file = file,
        .name = input->name != NULL ? input->name : "<Unknown>",
        .is_trusted = input->is_trusted,
        .error = error,
    };
    bool is_valid = read_header(&parser, input->allows_preview) && parser_read_constants(&parser) &&
                    keep_body(&parser, input->is_lasting) && read_class_flags(&parser) &&
                    read_this_and_super(&parser) && read_interfaces(&parser) &&
                    read_members(&parser, false, &file->fields, &file->field_count) &&
                    read_members(&parser, true, &file->methods, &file->method_count) &&
                    read_class_attributes(&parser) && parser_read_bootstrap_methods(&parser) &&
                    check_nest(&parser) && check_end(&parser);
    error->is_dalvik = file->is_dalvik;
    return is_valid ? file : NULL;
}
