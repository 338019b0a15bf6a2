/* The verifier's types and their lattice. */
#include "base/text.h"
#include "link/dormant.h"
#include "link/verifier.h"

const char *verify_type_name(VerifyType type) {
    static const char *const simple_names[] = {
        "top", "integer", "float", "double", "long", "null", "uninitializedThis", "half", "void"};
    switch (verify_tag(type)) {
    case VERIFY_TAG_NAMED:
        return verify_name(type)->text;
    case VERIFY_TAG_SIMPLE:
        return simple_names[verify_number(type)];
    case VERIFY_TAG_UNINITIALIZED:
        return "uninitialized";
    default:
        return "returnAddress";
    }
}

VerifyType verify_type_of_primitive(Type type) {
    switch (type) {
    case TYPE_LONG:
        return VERIFY_LONG;
    case TYPE_FLOAT:
        return VERIFY_FLOAT;
    case TYPE_DOUBLE:
        return VERIFY_DOUBLE;
    case TYPE_VOID:
        return VERIFY_VOID;
    default:
        return VERIFY_INT;
    }
}

VerifyType verify_type_of_descriptor(const Verifier *verifier, const char *descriptor) {
    if (*descriptor != 'L' && *descriptor != '[') {
        return verify_type_of_primitive(type_from_letter(*descriptor));
    }
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    return verify_named(*descriptor == 'L'
                            ? symbol_intern_in(zone_of(verifier->class), descriptor + 1, length - 2)
                            : symbol_intern_in(zone_of(verifier->class), descriptor, length));
}

VerifyType verify_type_of_constant(Verifier *verifier, uint32_t index) {
    const ClassFile *file = verifier->file;
    if (!class_file_has(file, index, CONSTANT_CLASS)) {
        verify_fail(verifier, "Illegal type at constant pool entry %u", index);
        return verifier->object_type;
    }
    /* A hidden class goes by its file's name here, though not in descriptors. */
    const Symbol *name = class_file_symbol(file, index);
    return name == file->name ? verifier->own_type : verify_named(name);
}

const VerifySignature *verify_parse_signature(const Verifier *verifier, const Symbol *descriptor) {
    const char *at = descriptor->text;
    uint32_t count = 0;
    if (*at == '(') {
        for (at++; *at != ')'; at = descriptor_skip(at)) {
            count++;
        }
        at++;
    }
    VerifySignature *signature =
        arena_allocate(verifier->arena, sizeof(VerifySignature) + count * sizeof(VerifyType));
    signature->result = verify_type_of_descriptor(verifier, at);
    for (at = descriptor->text + 1; signature->count < count; at = descriptor_skip(at)) {
        signature->parameters[signature->count++] = verify_type_of_descriptor(verifier, at);
    }
    return signature;
}

VerifyType verify_array_of(Verifier *verifier, VerifyType component) {
    const char *name = verify_name(component)->text;
    return verify_named(symbol_of_in(zone_of(verifier->class),
                                     name[0] == '[' ? text_format(verifier->arena, "[%s", name)
                                                    : text_format(verifier->arena, "[L%s;", name)));
}

Class *verify_load(Verifier *verifier, VerifyType type) {
    if (verifier->failed) {
        return NULL;
    }
    if (type == verifier->own_type) {
        return verifier->class;
    }
    Class *class = link_load_for(verifier->self, verifier->class, verify_name(type));
    verifier->failed = class == NULL;
    if (class != NULL && verifier->class->is_dormant) {
        dormant_note_verifier_load(class);
    }
    return class;
}

/* VERIFY_TOP unless it is an array of references. */
static VerifyType reference_component(const Verifier *verifier, VerifyType type) {
    const char *name = verify_name(type)->text;
    bool has_one = name[0] == '[' && (name[1] == 'L' || name[1] == '[');
    return has_one ? verify_type_of_descriptor(verifier, name + 1) : VERIFY_TOP;
}

static bool is_interface_of_arrays(VerifyType type) {
    return symbol_is(verify_name(type), "java/lang/Cloneable") ||
           symbol_is(verify_name(type), "java/io/Serializable");
}

/* Any class passes for an interface, as calls check that at run time. So the target is loaded
 * first, and the source only if it must be. */
static bool name_is_assignable(Verifier *verifier, VerifyType from, VerifyType to) {
    if (from == to || to == verifier->object_type) {
        return true;
    }
    if (verify_is_array(to)) {
        VerifyType source = reference_component(verifier, from);
        VerifyType target = reference_component(verifier, to);
        return source != VERIFY_TOP && target != VERIFY_TOP &&
               name_is_assignable(verifier, source, target);
    }
    /* In old class files only an array of primitives passes for any interface; in DEX, all do. */
    if (verify_is_old_class_file(verifier) && reference_component(verifier, from) != VERIFY_TOP) {
        return is_interface_of_arrays(to);
    }
    const Class *target = verify_load(verifier, to);
    if (target == NULL) {
        return false;
    }
    if (class_is_interface(target)) {
        return !verify_is_array(from) || verifier->infers || is_interface_of_arrays(to);
    }
    if (verify_is_array(from)) {
        return false;
    }
    const Class *source = verify_load(verifier, from);
    return source != NULL && class_is_subtype(source, target);
}

bool verify_is_assignable(Verifier *verifier, VerifyType from, VerifyType to) {
    if (from == to || to == VERIFY_TOP) {
        return true;
    }
    if (verify_tag(to) != VERIFY_TAG_NAMED) {
        return false;
    }
    return from == VERIFY_NULL ||
           (verify_tag(from) == VERIFY_TAG_NAMED && name_is_assignable(verifier, from, to));
}

static VerifyType merge_classes(Verifier *verifier, VerifyType first, VerifyType second) {
    const Class *common = verify_load(verifier, first);
    if (common == NULL || class_is_interface(common)) {
        return verifier->object_type;
    }
    const Class *other = verify_load(verifier, second);
    if (other == NULL) {
        return verifier->object_type;
    }
    while (!class_is_subtype(other, common)) {
        common = common->super;
    }
    return verify_named(common->name);
}

static VerifyType merge_names(Verifier *verifier, VerifyType first, VerifyType second) {
    if (first == verifier->object_type || second == verifier->object_type) {
        return verifier->object_type;
    }
    if (!verify_is_array(first) && !verify_is_array(second)) {
        return merge_classes(verifier, first, second);
    }
    VerifyType first_component = reference_component(verifier, first);
    VerifyType second_component = reference_component(verifier, second);
    if (first_component == VERIFY_TOP || second_component == VERIFY_TOP) {
        return verifier->object_type;
    }
    return verify_array_of(verifier, merge_names(verifier, first_component, second_component));
}

VerifyType verify_merge(Verifier *verifier, VerifyType first, VerifyType second) {
    bool first_is_named = verify_tag(first) == VERIFY_TAG_NAMED;
    bool second_is_named = verify_tag(second) == VERIFY_TAG_NAMED;
    if (first == second || (first_is_named && second == VERIFY_NULL)) {
        return first;
    }
    if (first == VERIFY_NULL && second_is_named) {
        return second;
    }
    return first_is_named && second_is_named ? merge_names(verifier, first, second) : VERIFY_TOP;
}
