/* Reads lists of attributes, and checks those that the VM knows (JVMS 4.7). */
#include "classfile/inner_classes.h"
#include "classfile/parser.h"

#define MAX_CODE_LENGTH 65535
#define PARAMETER_BYTES 4
#define IN_DECLARATION (IN_CLASS | IN_FIELD | IN_METHOD | IN_RECORD_COMPONENT)

/* Of all the tables in one Code attribute. */
typedef struct {
    Arena *arena;
    EntryKeys plain;
    EntryKeys generic;
} Variables;

/* What a list of attributes belongs to. */
typedef struct {
    AttributePlace place;
    MemberInfo *member;
    uint32_t code_length;
    uint16_t max_locals;
    Variables *variables;
} Holder;

typedef struct {
    Parser *parser;
    const Holder *holder;
    const char *name;
    Reader body;
} Attribute;

typedef struct {
    const char *name;
    AttributePlace places;
    uint16_t first_version;
    bool may_repeat;
    /* A letter for each u2: C is a Class, U a Utf8, N a NameAndType, and in lower case each may be
     * 0; P is a pc, and _ any number. After * comes the shape of a counted list's entries. */
    const char *shape;
    bool (*check)(Attribute *attribute); /* For those that a shape cannot describe. */
} AttributeRule;

static bool read_list(Parser *parser, Reader *reader, const Holder *holder);

static bool reject_length(Attribute *attribute) {
    return parser_reject(attribute->parser, "Wrong %s attribute length %zu", attribute->name,
                         attribute->body.size);
}

static bool reject_number(Attribute *attribute, char letter, uint16_t number) {
    if (letter == 'P') {
        return parser_reject(attribute->parser, "Invalid pc in %s", attribute->name);
    }
    return parser_reject(attribute->parser, "Invalid constant pool index %u in %s attribute",
                         number, attribute->name);
}

static bool fits_letter(const Attribute *attribute, char letter, uint16_t number) {
    const ClassFile *file = attribute->parser->file;
    switch (letter) {
    case 'C':
    case 'c':
        return class_file_has(file, number, CONSTANT_CLASS) || (letter == 'c' && number == 0);
    case 'U':
    case 'u':
        return class_file_has(file, number, CONSTANT_UTF8) || (letter == 'u' && number == 0);
    case 'n':
        return class_file_has(file, number, CONSTANT_NAME_AND_TYPE) || number == 0;
    case 'P':
        return number < attribute->holder->code_length;
    default:
        return true;
    }
}

static bool check_shape(Attribute *attribute, const char *shape) {
    uint32_t count = 1;
    if (shape[0] == '*') {
        count = reader_u16(&attribute->body);
        shape++;
    }
    for (; count > 0; count--) {
        for (const char *letter = shape; *letter != '\0'; letter++) {
            uint16_t number = reader_u16(&attribute->body);
            if (attribute->body.failed) {
                return reject_length(attribute);
            }
            if (!fits_letter(attribute, *letter, number)) {
                return reject_number(attribute, *letter, number);
            }
        }
    }
    return true;
}

static ConstantTag tag_of_initial_value(const Symbol *descriptor) {
    switch (type_widen(type_from_letter(descriptor->text[0]))) {
    case TYPE_INT:
        return CONSTANT_INTEGER;
    case TYPE_LONG:
        return CONSTANT_LONG;
    case TYPE_FLOAT:
        return CONSTANT_FLOAT;
    case TYPE_DOUBLE:
        return CONSTANT_DOUBLE;
    default:
        return symbol_is(descriptor, "Ljava/lang/String;") ? CONSTANT_STRING : CONSTANT_UNUSED;
    }
}

static bool skip_body(Attribute *attribute) {
    reader_take(&attribute->body, attribute->body.size);
    return true;
}

static bool check_constant_value(Attribute *attribute) {
    ConstantTag tag = tag_of_initial_value(attribute->holder->member->descriptor);
    uint16_t index = reader_u16(&attribute->body);
    return (tag != CONSTANT_UNUSED && class_file_has(attribute->parser->file, index, tag)) ||
           parser_reject(attribute->parser, "Inconsistent constant value type");
}

/* Before Java 5 there was no flag, and reflection reports the attribute as one. */
static bool mark_synthetic(Attribute *attribute) {
    MemberInfo *member = attribute->holder->member;
    *(member != NULL ? &member->access : &attribute->parser->file->access) |= ACC_SYNTHETIC;
    return true;
}

static bool check_handlers(Attribute *attribute, uint32_t code_length) {
    Parser *parser = attribute->parser;
    Reader *body = &attribute->body;
    for (uint16_t count = reader_u16(body); count > 0; count--) {
        uint16_t start = reader_u16(body);
        uint16_t end = reader_u16(body);
        uint16_t target = reader_u16(body);
        uint16_t caught = reader_u16(body);
        if (start >= end || end > code_length) {
            return parser_reject(parser, "Illegal exception table range");
        }
        if (target >= code_length) {
            return parser_reject(parser, "Illegal exception table handler");
        }
        if (!fits_letter(attribute, 'c', caught)) {
            return parser_reject(parser, "Catch type in exception table has bad constant type");
        }
    }
    return true;
}

static bool check_code(Attribute *attribute) {
    Parser *parser = attribute->parser;
    Reader *body = &attribute->body;
    MemberInfo *method = attribute->holder->member;
    reader_u16(body); /* max_stack */
    uint16_t max_locals = reader_u16(body);
    SCOPED_ARENA(arena);
    Variables variables = {.arena = &arena};
    Holder code = {IN_CODE, method, reader_u32(body), max_locals, &variables};
    if (code.code_length == 0 || (code.code_length > MAX_CODE_LENGTH && !parser->file->is_dalvik)) {
        return parser_reject(parser, "Invalid method Code length %u", code.code_length);
    }
    int receiver_slots = (method->access & ACC_STATIC) == 0;
    if (descriptor_check_method(method->descriptor->text) + receiver_slots > max_locals) {
        return parser_reject(parser, "Arguments can't fit into locals");
    }
    reader_take(body, code.code_length);
    return check_handlers(attribute, code.code_length) && read_list(parser, body, &code) &&
           parser_match_variables(parser, &variables.plain, &variables.generic);
}

/* An entry of a LocalVariableTypeTable has a generic signature, which is left to reflection. */
static bool check_variables(Attribute *attribute, bool has_descriptors) {
    Parser *parser = attribute->parser;
    Variables *variables = attribute->holder->variables;
    EntryKeys *keys = has_descriptors ? &variables->plain : &variables->generic;
    for (uint16_t count = reader_u16(&attribute->body); count > 0; count--) {
        Reader entry = attribute->body;
        if (!check_shape(attribute, "P_UU_")) {
            return false;
        }
        uint16_t start = reader_u16(&entry);
        uint16_t length = reader_u16(&entry);
        uint16_t name_index = reader_u16(&entry);
        const Symbol *name = class_file_symbol(parser->file, name_index);
        const Symbol *type = class_file_symbol(parser->file, reader_u16(&entry));
        uint16_t slot = reader_u16(&entry);
        if ((uint32_t)start + length > attribute->holder->code_length) {
            return parser_reject(parser, "Invalid length %u in %s", length, attribute->name);
        }
        if (has_descriptors ? !parser_check_member(parser, false, name, type)
                            : !parser_check_name(parser, false, name)) {
            return false;
        }
        bool is_wide = has_descriptors && (type->text[0] == 'J' || type->text[0] == 'D');
        if (slot + is_wide >= attribute->holder->max_locals) {
            return parser_reject(parser, "Invalid index %u in %s", slot, attribute->name);
        }
        LIST_APPEND(variables->arena, *keys, entry_key(start, length, slot, name_index));
    }
    return true;
}

static bool check_local_variables(Attribute *attribute) {
    return check_variables(attribute, true);
}

static bool check_local_variable_types(Attribute *attribute) {
    return check_variables(attribute, false);
}

/* DEX files put no conditions on the flags. */
static bool check_inner_class(Parser *parser, InnerClass entry) {
    if (entry.inner == entry.outer) {
        return parser_reject(parser, "Class is both outer and inner class");
    }
    if (entry.outer != 0 && class_file_symbol(parser->file, entry.outer)->text[0] == '[') {
        return parser_reject(parser, "Outer class is an array class");
    }
    return parser->file->is_dalvik || parser_accept_class_flags(parser, &entry.access);
}

static bool check_inner_classes(Attribute *attribute) {
    Parser *parser = attribute->parser;
    Reader entries = attribute->body;
    if (!check_shape(attribute, "*Ccu_")) {
        return false;
    }
    SCOPED_ARENA(arena);
    EntryKeys keys = {0};
    for (uint16_t count = reader_u16(&entries); count > 0; count--) {
        InnerClass entry;
        inner_classes_next(&entries, &entry);
        if (!check_inner_class(parser, entry)) {
            return false;
        }
        LIST_APPEND(&arena, keys, entry_key(entry.inner, entry.outer, entry.name, entry.access));
    }
    if (parser->file->is_dalvik) {
        return true;
    }
    bool has_duplicate = entry_keys_find_duplicate(&keys) != NULL;
    parser->file->has_unclear_nesting = parser_finds_nesting_unclear(parser, &keys);
    if (parser->file->major_version < JAVA_5) {
        reader_take(&attribute->body, attribute->body.size - attribute->body.offset);
        return true;
    }
    return !has_duplicate || parser_reject(parser, "Duplicate entry in InnerClasses attribute");
}

static bool check_permitted_subclasses(Attribute *attribute) {
    return (attribute->parser->file->access & ACC_FINAL) == 0
               ? check_shape(attribute, "*C")
               : parser_reject(attribute->parser, "PermittedSubclasses attribute in final class");
}

/* Reflection reports a bad name in an entry, so only the length matters here. */
static bool check_method_parameters(Attribute *attribute) {
    reader_take(&attribute->body, (size_t)reader_u8(&attribute->body) * PARAMETER_BYTES);
    return true;
}

static bool check_record(Attribute *attribute) {
    Parser *parser = attribute->parser;
    Holder component = {.place = IN_RECORD_COMPONENT};
    for (uint16_t count = reader_u16(&attribute->body); count > 0; count--) {
        Reader entry = attribute->body;
        if (!check_shape(attribute, "UU")) {
            return false;
        }
        const Symbol *name = class_file_symbol(parser->file, reader_u16(&entry));
        const Symbol *descriptor = class_file_symbol(parser->file, reader_u16(&entry));
        if (!parser_check_member(parser, false, name, descriptor) ||
            !read_list(parser, &attribute->body, &component)) {
            return false;
        }
    }
    return true;
}

static bool is_loadable(const ClassFile *file, uint16_t index) {
    ConstantTag tag = index < file->constant_count ? file->tags[index] : CONSTANT_UNUSED;
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

static bool check_bootstrap_methods(Attribute *attribute) {
    Parser *parser = attribute->parser;
    Reader *body = &attribute->body;
    for (uint16_t count = reader_u16(body); count > 0; count--) {
        uint16_t index = reader_u16(body);
        if (!class_file_has(parser->file, index, CONSTANT_METHOD_HANDLE)) {
            return parser_reject(parser, "bootstrap_method_index %u has bad constant type", index);
        }
        for (uint16_t arguments = reader_u16(body); arguments > 0; arguments--) {
            index = reader_u16(body);
            if (!is_loadable(parser->file, index)) {
                return parser_reject(parser, "argument_index %u has bad constant type", index);
            }
        }
    }
    return true;
}

/* The commonest come first. */
static const AttributeRule rules[] = {
    {"Code", IN_METHOD, JAVA_1, false, NULL, check_code},
    {"LineNumberTable", IN_CODE, JAVA_1, true, "*P_", NULL},
    {"LocalVariableTable", IN_CODE, JAVA_1, true, NULL, check_local_variables},
    {"StackMapTable", IN_CODE, JAVA_6, false, NULL, skip_body},
    {"Signature", IN_DECLARATION, JAVA_5, false, "U", NULL},
    {"LocalVariableTypeTable", IN_CODE, JAVA_5, true, NULL, check_local_variable_types},
    {"Exceptions", IN_METHOD, JAVA_1, false, "*C", NULL},
    {"ConstantValue", IN_STATIC_FIELD, JAVA_1, false, NULL, check_constant_value},
    {"RuntimeVisibleAnnotations", IN_DECLARATION, JAVA_5, false, NULL, skip_body},
    {"SourceFile", IN_CLASS, JAVA_1, false, "U", NULL},
    {"InnerClasses", IN_CLASS, JAVA_1, false, NULL, check_inner_classes},
    {"NestHost", IN_CLASS, JAVA_11, false, "C", NULL},
    {"NestMembers", IN_CLASS, JAVA_11, false, "*C", NULL},
    {"EnclosingMethod", IN_CLASS, JAVA_5, false, "Cn", NULL},
    {"BootstrapMethods", IN_CLASS, JAVA_7, false, NULL, check_bootstrap_methods},
    {"MethodParameters", IN_METHOD, JAVA_1, false, NULL, check_method_parameters},
    {"Deprecated", IN_CLASS | IN_FIELD | IN_METHOD, JAVA_1, true, "", NULL},
    {"Synthetic", IN_CLASS | IN_FIELD | IN_METHOD, JAVA_1, true, NULL, mark_synthetic},
    {"RuntimeVisibleParameterAnnotations", IN_METHOD, JAVA_5, false, NULL, skip_body},
    {"RuntimeVisibleTypeAnnotations", IN_DECLARATION, JAVA_5, false, NULL, skip_body},
    {"AnnotationDefault", IN_METHOD, JAVA_5, false, NULL, skip_body},
    {"Record", IN_CLASS, JAVA_16, false, NULL, check_record},
    {"PermittedSubclasses", IN_CLASS, JAVA_17, false, NULL, check_permitted_subclasses},
    {"RuntimeInvisibleAnnotations", IN_DECLARATION, JAVA_5, false, NULL, skip_body},
    {"RuntimeInvisibleParameterAnnotations", IN_METHOD, JAVA_5, false, NULL, skip_body},
    {"RuntimeInvisibleTypeAnnotations", IN_DECLARATION, JAVA_5, false, NULL, skip_body},
    {"SourceDebugExtension", IN_CLASS, JAVA_1, false, NULL, skip_body},
};
_Static_assert(COUNT_OF(rules) <= 32, "a word has a bit for each rule");

static const AttributeRule *find_rule(const Symbol *name) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].name[0] == name->text[0] && strcmp(rules[i].name, name->text) == 0) {
            return &rules[i];
        }
    }
    return NULL;
}

bool attribute_exists_in_version(const Symbol *name, uint16_t major_version) {
    const AttributeRule *rule = major_version == NEWEST_MAJOR_VERSION ? NULL : find_rule(name);
    return rule == NULL || major_version >= rule->first_version;
}

static bool check_attribute(Attribute *attribute, const AttributeRule *rule, uint32_t *seen) {
    if (rule == NULL || (rule->places & attribute->holder->place) == 0 ||
        attribute->parser->file->major_version < rule->first_version) {
        return true;
    }
    uint32_t bit = 1U << (rule - rules);
    if ((*seen & bit) != 0 && !rule->may_repeat) {
        return parser_reject(attribute->parser, "Multiple '%s' attributes", rule->name);
    }
    *seen |= bit;
    if (!(rule->shape != NULL ? check_shape(attribute, rule->shape) : rule->check(attribute))) {
        return false;
    }
    const Reader *body = &attribute->body;
    return (!body->failed && body->offset == body->size) || reject_length(attribute);
}

/* The caller sees whether the reader has run out. */
static bool read_list(Parser *parser, Reader *reader, const Holder *holder) {
    uint32_t seen = 0;
    for (uint16_t count = reader_u16(reader); count > 0; count--) {
        uint16_t name_index = reader_u16(reader);
        Bytes body = reader_bytes(reader, reader_u32(reader));
        if (reader->failed) {
            break;
        }
        if (!class_file_has(parser->file, name_index, CONSTANT_UTF8)) {
            return parser_reject(parser, "Invalid attribute name at %u", name_index);
        }
        const Symbol *name = class_file_symbol(parser->file, name_index);
        Attribute attribute = {parser, holder, name->text, reader_of(body)};
        if (!parser->is_trusted && !check_attribute(&attribute, find_rule(name), &seen)) {
            return false;
        }
    }
    return true;
}

bool parser_read_attributes(Parser *parser, AttributePlace place, MemberInfo *member) {
    Holder holder = {.place = place, .member = member};
    return read_list(parser, &parser->reader, &holder) && parser_is_intact(parser);
}

bool parser_read_bootstrap_methods(Parser *parser) {
    ClassFile *file = parser->file;
    Reader reader = reader_of(class_file_attribute(file, file->attributes, "BootstrapMethods"));
    uint16_t count = reader_u16(&reader);
    if (count < parser->bootstraps_needed) {
        return parser_reject(parser, "Missing BootstrapMethods %s",
                             reader.bytes == NULL ? "attribute" : "entry");
    }
    Bytes *entries = zone_allocate(parser->zone, SPACE_CONSTANT, count * sizeof(Bytes));
    for (uint16_t i = 0; i < count; i++) {
        size_t start = reader.offset;
        reader_u16(&reader); /* The method handle. */
        reader_take(&reader, reader_u16(&reader) * sizeof(uint16_t));
        entries[i] = reader_bytes_since(&reader, start);
    }
    file->bootstrap_methods = entries;
    file->bootstrap_method_count = count;
    return true;
}
