/* The verifier's rules for field accesses and calls. */
#include "link/link.h"
#include "link/verifier.h"

VerifyMember verify_read_member(Verifier *verifier, uint16_t index) {
    MemberReference reference = class_file_member_reference(verifier->file, index);
    VerifyType class =
        reference.class_name == NULL
            ? VERIFY_TOP
            : verify_type_of_constant(verifier, verifier->file->constants[index].first);
    return (VerifyMember){class, reference.name, reference.descriptor};
}

/* Gives its signature. */
static const VerifySignature *read_member(Verifier *verifier, const JavaInstruction *instruction,
                                          VerifyMember *member) {
    const ClassFile *file = verifier->file;
    uint16_t index = (uint16_t)instruction->operand;
    *member = verify_read_member(verifier, index);
    const VerifySignature **signature =
        &verifier->signatures[file->constants[file->constants[index].second].second];
    if (*signature == NULL) {
        *signature = verify_parse_signature(verifier, member->descriptor);
    }
    return *signature;
}

/* The proper superclass of that name, or NULL. An interface in an old class file has none. */
static const Class *find_superclass(const Verifier *verifier, VerifyType type) {
    if (verify_is_old_class_file(verifier) && class_is_interface(verifier->class)) {
        return NULL;
    }
    const Class *super = verifier->class->super;
    while (super != NULL && super->name != verify_name(type)) {
        super = super->super;
    }
    return super;
}

/* Whether a superclass in another package declares it as protected (JVMS 4.10.1.8). */
static bool is_inherited_protected(const Verifier *verifier, const VerifyMember *member) {
    const Class *super = find_superclass(verifier, member->class);
    if (super == NULL) {
        return false;
    }
    const Class *owner = NULL;
    if (member->descriptor->text[0] == '(') {
        const Method *method = class_find_method(super, member->name, member->descriptor);
        owner = method != NULL && (method->access & ACC_PROTECTED) != 0 ? method->owner : NULL;
    } else {
        const Field *field = class_find_field(super, member->name, member->descriptor);
        owner = field != NULL && (field->access & ACC_PROTECTED) != 0 ? field->owner : NULL;
    }
    return owner != NULL && owner->package != verifier->class->package;
}

void verify_check_protected(Verifier *verifier, const VerifyMember *member, VerifyType object) {
    if (object == verifier->own_type || !is_inherited_protected(verifier, member)) {
        return;
    }
    if (verify_is_array(object) && symbol_is(member->name, "clone")) {
        return;
    }
    /* Object would pass for an interface's own type. */
    if (object == verifier->object_type ||
        !verify_is_assignable(verifier, object, verifier->own_type)) {
        verify_fail_type(verifier, "Bad access to protected data", object,
                         verifier->class->name->text);
    }
}

/* A constructor may set its class's own fields before it calls another constructor. */
static bool is_early_assignment(const Verifier *verifier, const VerifyMember *member) {
    const VerifyFrame *frame = &verifier->frame;
    return frame->depth > 0 && frame->stack[frame->depth - 1] == VERIFY_UNINITIALIZED_THIS &&
           member->class == verifier->own_type &&
           class_find_declared_field(verifier->class, member->name, member->descriptor) != NULL;
}

void verify_field_access(Verifier *verifier, const JavaInstruction *instruction) {
    VerifyMember member;
    const VerifySignature *signature = read_member(verifier, instruction, &member);
    Opcode opcode = instruction->opcode;
    bool is_store = opcode == OP_PUT_FIELD || opcode == OP_PUT_STATIC;
    bool has_object = opcode == OP_PUT_FIELD || opcode == OP_GET_FIELD;
    if (has_object && !verifier->infers && verify_is_array(member.class)) {
        verify_fail(verifier, "Expecting reference to class, but an array has no fields");
    }
    if (is_store) {
        verify_pop(verifier, signature->result);
    }
    if (opcode == OP_PUT_FIELD && is_early_assignment(verifier, &member)) {
        verify_pop_slot(verifier);
    } else if (has_object) {
        verify_check_protected(verifier, &member, verify_pop(verifier, member.class));
    }
    if (!is_store) {
        verify_push(verifier, signature->result);
    }
}

static void initialize_object(Verifier *verifier, const VerifyMember *constructor) {
    VerifyType object = verify_pop_slot(verifier);
    if (object == VERIFY_UNINITIALIZED_THIS) {
        if (constructor->class != verifier->own_type &&
            constructor->class != verify_named(verifier->class->super->name)) {
            verify_fail(verifier, "Bad <init> method call");
        }
        verify_replace(verifier, object, verifier->own_type);
    } else if (verify_tag(object) == VERIFY_TAG_UNINITIALIZED) {
        JavaInstruction origin = java_decode(verifier->code.bytecode, verify_number(object));
        if (constructor->class != verify_type_of_constant(verifier, (uint32_t)origin.operand)) {
            verify_fail(verifier, "Call to wrong <init> method");
        }
        verify_check_protected(verifier, constructor, constructor->class);
        verify_replace(verifier, object, constructor->class);
    } else {
        verify_fail(verifier, "Bad operand type when invoking <init>");
    }
    /* A handler must not try again on an object that the constructor has begun on. */
    verify_handlers(verifier);
    if (object == VERIFY_UNINITIALIZED_THIS) {
        verifier->frame.this_is_uninitialized = false;
        verifier->locals_version++;
    }
}

static bool is_own_or_direct_supertype(const Verifier *verifier, VerifyType type) {
    const Class *class = verifier->class;
    for (uint32_t i = 0; i < class->interface_count; i++) {
        if (verify_named(class->interfaces[i]->name) == type) {
            return true;
        }
    }
    return type == verifier->own_type || type == verify_named(class->super->name);
}

void verify_special_target(Verifier *verifier, const VerifyMember *member, ConstantTag tag) {
    if (verifier->infers) {
        if (member->class != verifier->own_type &&
            find_superclass(verifier, member->class) == NULL) {
            verify_fail(verifier, "Illegal use of nonvirtual function call");
        }
        return;
    }
    if (is_own_or_direct_supertype(verifier, member->class)) {
        return;
    }
    if (!verify_is_assignable(verifier, verifier->own_type, member->class)) {
        verify_fail(verifier, "Bad invokespecial instruction: current class isn't assignable to "
                              "reference class.");
    } else if (tag == CONSTANT_INTERFACE_METHOD) {
        verify_fail(verifier, "Bad invokespecial instruction: interface method reference is in an "
                              "indirect superinterface.");
    }
}

void verify_invocation(Verifier *verifier, const JavaInstruction *instruction) {
    VerifyMember member;
    const VerifySignature *signature = read_member(verifier, instruction, &member);
    Opcode opcode = instruction->opcode;
    for (uint32_t i = signature->count; i-- > 0;) {
        verify_pop(verifier, signature->parameters[i]);
    }
    if (opcode == OP_INVOKE_SPECIAL && symbol_is(member.name, "<init>")) {
        initialize_object(verifier, &member);
    } else if (opcode == OP_INVOKE_SPECIAL) {
        verify_pop(verifier, verifier->own_type);
    } else if (opcode == OP_INVOKE_VIRTUAL) {
        verify_check_protected(verifier, &member, verify_pop(verifier, member.class));
    } else if (opcode == OP_INVOKE_INTERFACE) {
        verify_pop(verifier, member.class);
    }
    if (signature->result != VERIFY_VOID) {
        verify_push(verifier, signature->result);
    }
}
