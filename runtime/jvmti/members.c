/* The functions that describe fields and methods. */
#include "base/reader.h"
#include "jvmti/queries.h"
#include "openjdk/reflection.h"

#define LINE_ENTRY_BYTES 4
#define VARIABLE_ENTRY_BYTES 10

/* These declare `field` and `method` too. */
#define ENTER_FIELD(external, class, id)                                                           \
    JVMTI_ENTER_VM(external, PHASE_STARTED);                                                       \
    Field *field;                                                                                  \
    JVMTI_TRY(jvmti_field(class, id, &field))
#define ENTER_METHOD(external, id)                                                                 \
    JVMTI_ENTER(external, PHASE_STARTED);                                                          \
    JVMTI_RUNNING(thread_current());                                                               \
    Method *method;                                                                                \
    JVMTI_TRY(jvmti_method(id, &method))

static void give_text(char **out, const Symbol *symbol) {
    if (out != NULL) {
        *out = jvmti_copy_text(symbol->text);
    }
}

static void give_generic(char **out, const Class *owner, const MemberInfo *info) {
    if (out != NULL) {
        *out = info == NULL ? NULL
                            : jvmti_attribute_text(
                                  owner->file, member_attributes(owner->file, info), "Signature");
    }
}

static bool is_synthetic(const MemberInfo *info) {
    return info == NULL || (info->access & ACC_SYNTHETIC) != 0;
}

static jvmtiError get_field_name(jvmtiEnv *external, jclass class, jfieldID id, char **name,
                                 char **signature, char **generic) {
    ENTER_FIELD(external, class, id);
    give_text(name, field->name);
    give_text(signature, field->descriptor);
    give_generic(generic, field->owner, field->info);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_field_class(jvmtiEnv *external, jclass class, jfieldID id, jclass *owner) {
    ENTER_FIELD(external, class, id);
    JVMTI_NOT_NULL(owner);
    *owner = local_new(self, field->owner->mirror);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_field_modifiers(jvmtiEnv *external, jclass class, jfieldID id, jint *out) {
    ENTER_FIELD(external, class, id);
    JVMTI_NOT_NULL(out);
    *out = field_modifiers(field);
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_field_synthetic(jvmtiEnv *external, jclass class, jfieldID id, jboolean *out) {
    ENTER_FIELD(external, class, id);
    JVMTI_REQUIRE(can_get_synthetic_attribute);
    JVMTI_NOT_NULL(out);
    *out = is_synthetic(field->info);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_method_name(jvmtiEnv *external, jmethodID id, char **name, char **signature,
                                  char **generic) {
    ENTER_METHOD(external, id);
    give_text(name, method->name);
    give_text(signature, method->descriptor);
    give_generic(generic, method->owner, method->info);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_method_class(jvmtiEnv *external, jmethodID id, jclass *owner) {
    JVMTI_ENTER_VM(external, PHASE_STARTED);
    Method *method;
    JVMTI_TRY(jvmti_method(id, &method));
    JVMTI_NOT_NULL(owner);
    *owner = local_new(self, method->owner->mirror);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_method_modifiers(jvmtiEnv *external, jmethodID id, jint *out) {
    ENTER_METHOD(external, id);
    JVMTI_NOT_NULL(out);
    *out = method_modifiers(method);
    return JVMTI_ERROR_NONE;
}

static bool is_native(const Method *method) {
    return method->info == NULL || (method->info->access & ACC_NATIVE) != 0;
}

static jvmtiError is_method_native(jvmtiEnv *external, jmethodID id, jboolean *out) {
    ENTER_METHOD(external, id);
    JVMTI_NOT_NULL(out);
    *out = is_native(method);
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_method_synthetic(jvmtiEnv *external, jmethodID id, jboolean *out) {
    ENTER_METHOD(external, id);
    JVMTI_REQUIRE(can_get_synthetic_attribute);
    JVMTI_NOT_NULL(out);
    *out = is_synthetic(method->info);
    return JVMTI_ERROR_NONE;
}

/* That of an abstract method is empty. */
static jvmtiError find_code(const Method *method, CodeAttribute *code) {
    JVMTI_CHECK(!is_native(method), NATIVE_METHOD);
    *code = (method->access & ACC_ABSTRACT) != 0
                ? (CodeAttribute){.bytecode = {(const uint8_t *)"", 0}}
                : class_file_code(method->owner->file, method->info);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_max_locals(jvmtiEnv *external, jmethodID id, jint *out) {
    ENTER_METHOD(external, id);
    CodeAttribute code;
    JVMTI_TRY(find_code(method, &code));
    JVMTI_NOT_NULL(out);
    *out = code.max_locals;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_arguments_size(jvmtiEnv *external, jmethodID id, jint *out) {
    ENTER_METHOD(external, id);
    JVMTI_CHECK(!is_native(method), NATIVE_METHOD);
    JVMTI_NOT_NULL(out);
    *out = descriptor_check_method(method->descriptor->text) + !method_is_static(method);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_location(jvmtiEnv *external, jmethodID id, jlocation *start, jlocation *end) {
    ENTER_METHOD(external, id);
    CodeAttribute code;
    JVMTI_TRY(find_code(method, &code));
    JVMTI_NOT_NULL(start, end);
    *start = code.bytecode.size == 0 ? -1 : 0;
    *end = (jlocation)code.bytecode.size - 1;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_bytecodes(jvmtiEnv *external, jmethodID id, jint *size, unsigned char **out) {
    ENTER_METHOD(external, id);
    JVMTI_REQUIRE(can_get_bytecodes);
    CodeAttribute code;
    JVMTI_TRY(find_code(method, &code));
    JVMTI_NOT_NULL(size, out);
    *size = (jint)code.bytecode.size;
    *out = code.bytecode.size == 0 ? NULL : jvmti_copy_bytes(code.bytecode);
    return JVMTI_ERROR_NONE;
}

/* Joins the entries of all tables of that name, as a method may have several. */
static Reader join_tables(Arena *arena, const Method *method, const CodeAttribute *code,
                          const char *name) {
    const ClassFile *file = method->owner->file;
    uint8_t *joined = arena_allocate(arena, code->attributes.size);
    size_t size = 0;
    Reader list = reader_of(code->attributes);
    for (uint16_t count = reader_u16(&list); count > 0; count--) {
        const Symbol *found = class_file_symbol(file, reader_u16(&list));
        uint32_t length = reader_u32(&list);
        const uint8_t *body = reader_take(&list, length);
        if (symbol_is(found, name) && length >= sizeof(uint16_t)) {
            memcpy(joined + size, body + sizeof(uint16_t), length - sizeof(uint16_t));
            size += length - sizeof(uint16_t);
        }
    }
    return (Reader){.bytes = joined, .size = size};
}

static jvmtiError get_lines(jvmtiEnv *external, jmethodID id, jint *count,
                            jvmtiLineNumberEntry **table) {
    ENTER_METHOD(external, id);
    JVMTI_REQUIRE(can_get_line_numbers);
    CodeAttribute code;
    JVMTI_TRY(find_code(method, &code));
    JVMTI_NOT_NULL(count, table);
    SCOPED_ARENA(arena);
    Reader lines = join_tables(&arena, method, &code, "LineNumberTable");
    JVMTI_CHECK(lines.size != 0, ABSENT_INFORMATION);
    *count = (jint)(lines.size / LINE_ENTRY_BYTES);
    *table = JVMTI_NEW(jvmtiLineNumberEntry, *count);
    for (jint i = 0; i < *count; i++) {
        (*table)[i].start_location = reader_u16(&lines);
        (*table)[i].line_number = reader_u16(&lines);
    }
    return JVMTI_ERROR_NONE;
}

typedef struct {
    uint16_t start;
    uint16_t length;
    uint16_t name;
    uint16_t type;
    uint16_t slot;
} Variable;

static Variable read_variable(Reader *reader) {
    Variable variable;
    variable.start = reader_u16(reader);
    variable.length = reader_u16(reader);
    variable.name = reader_u16(reader);
    variable.type = reader_u16(reader);
    variable.slot = reader_u16(reader);
    return variable;
}

static char *copy_constant(const ClassFile *file, uint16_t index) {
    return class_file_has(file, index, CONSTANT_UTF8)
               ? jvmti_copy_text(class_file_symbol(file, index)->text)
               : NULL;
}

static char *find_generic_type(const ClassFile *file, Reader types, Variable variable) {
    while (types.offset < types.size && !types.failed) {
        Variable typed = read_variable(&types);
        if (typed.start == variable.start && typed.slot == variable.slot) {
            return copy_constant(file, typed.type);
        }
    }
    return NULL;
}

/* A compiler leaves out the table of a method without variables, so this asks the whole class. */
static bool names_variables(const Class *class) {
    for (uint16_t i = 0; i < class->method_count; i++) {
        CodeAttribute code;
        if (find_code(&class->methods[i], &code) == JVMTI_ERROR_NONE &&
            class_file_attribute(class->file, code.attributes, "LocalVariableTable").data != NULL) {
            return true;
        }
    }
    return false;
}

static jvmtiError get_variables(jvmtiEnv *external, jmethodID id, jint *count,
                                jvmtiLocalVariableEntry **table) {
    JVMTI_TRY(jvmti_check_entry((Environment *)external, PHASE_LIVE));
    ENTER_METHOD(external, id);
    JVMTI_REQUIRE(can_access_local_variables);
    CodeAttribute code;
    JVMTI_TRY(find_code(method, &code));
    JVMTI_NOT_NULL(count, table);
    SCOPED_ARENA(arena);
    const ClassFile *file = method->owner->file;
    JVMTI_CHECK(names_variables(method->owner), ABSENT_INFORMATION);
    Reader variables = join_tables(&arena, method, &code, "LocalVariableTable");
    Reader types = join_tables(&arena, method, &code, "LocalVariableTypeTable");
    *count = (jint)(variables.size / VARIABLE_ENTRY_BYTES);
    *table = JVMTI_NEW(jvmtiLocalVariableEntry, *count);
    for (jint i = 0; i < *count; i++) {
        Variable variable = read_variable(&variables);
        (*table)[i] = (jvmtiLocalVariableEntry){
            .start_location = variable.start,
            .length = variable.length,
            .name = copy_constant(file, variable.name),
            .signature = copy_constant(file, variable.type),
            .generic_signature = find_generic_type(file, types, variable),
            .slot = variable.slot,
        };
    }
    return JVMTI_ERROR_NONE;
}

JVMTI_PART(.functions =
               {
                   .GetFieldName = get_field_name,
                   .GetFieldDeclaringClass = get_field_class,
                   .GetFieldModifiers = get_field_modifiers,
                   .IsFieldSynthetic = is_field_synthetic,
                   .GetMethodName = get_method_name,
                   .GetMethodDeclaringClass = get_method_class,
                   .GetMethodModifiers = get_method_modifiers,
                   .IsMethodNative = is_method_native,
                   .IsMethodSynthetic = is_method_synthetic,
                   .GetMaxLocals = get_max_locals,
                   .GetArgumentsSize = get_arguments_size,
                   .GetMethodLocation = get_location,
                   .GetBytecodes = get_bytecodes,
                   .GetLineNumberTable = get_lines,
                   .GetLocalVariableTable = get_variables,
               },
           .capabilities = {
               .can_get_synthetic_attribute = 1,
               .can_get_bytecodes = 1,
               .can_get_line_numbers = 1,
           });
