/* Checks the access flags of classes, fields and methods (JVMS 4.1, 4.5 and 4.6). */
#include "classfile/parser.h"

#define CLASS_FLAGS 0x7631 /* The bits that have a meaning; the others are ignored. */
#define VISIBILITY (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)

static bool has_any(uint16_t access, uint16_t flags) {
    return (access & flags) != 0;
}

static bool has_all(uint16_t access, uint16_t flags) {
    return (access & flags) == flags;
}

static bool has_one_visibility_at_most(uint16_t access) {
    return __builtin_popcount(access & VISIBILITY) <= 1;
}

static bool check_class_flags(Parser *parser, uint16_t access) {
    bool is_modern = parser->file->major_version >= JAVA_5;
    /* For Dalvik that is a matter of verification. */
    bool is_legal = !has_all(access, ACC_ABSTRACT | ACC_FINAL) || parser->file->is_dalvik;
    if (has_any(access, ACC_INTERFACE)) {
        is_legal &= has_any(access, ACC_ABSTRACT);
        is_legal &= !is_modern || !has_any(access, ACC_SUPER | ACC_ENUM);
    } else {
        is_legal &= !is_modern || !has_any(access, ACC_ANNOTATION);
    }
    return is_legal ||
           parser_fail(parser, "Illegal class modifiers in class %s: 0x%X", parser->name, access);
}

bool parser_accept_class_flags(Parser *parser, uint16_t *access) {
    uint16_t version = parser->file->major_version;
    if (has_any(*access, ACC_MODULE) && version >= JAVA_9) {
        parser_fail(parser, "%s is not a class because access_flag ACC_MODULE is set",
                    parser->name);
        parser->error->fault = CLASS_FILE_IS_MODULE;
        return false;
    }
    *access &= CLASS_FLAGS;
    if (has_any(*access, ACC_INTERFACE) && version < JAVA_6) {
        *access |= ACC_ABSTRACT; /* Old compilers left it out. */
    }
    return parser->is_trusted || check_class_flags(parser, *access);
}

bool parser_check_field_flags(Parser *parser, const MemberInfo *field) {
    uint16_t access = field->access;
    bool is_legal =
        has_one_visibility_at_most(access) && !has_all(access, ACC_FINAL | ACC_VOLATILE);
    if (has_any(parser->file->access, ACC_INTERFACE)) {
        is_legal &= has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL);
        is_legal &= !has_any(access, ACC_TRANSIENT);
        is_legal &= parser->file->major_version < JAVA_5 || !has_any(access, ACC_ENUM);
    }
    return is_legal ||
           parser_fail(parser, "Illegal field modifiers in class %s: 0x%X", parser->name, access);
}

static bool are_legal_method_flags(const ClassFile *file, const MemberInfo *method) {
    uint16_t access = method->access;
    uint16_t version = file->major_version;
    uint16_t forbidden = 0;
    if (has_any(access, ACC_ABSTRACT)) {
        forbidden |= ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC;
        forbidden |= version >= JAVA_5 ? ACC_SYNCHRONIZED : 0;
        forbidden |= version >= JAVA_5 && version < JAVA_17 ? ACC_STRICT : 0;
    }
    if (has_any(file->access, ACC_INTERFACE)) {
        if (version < JAVA_8 ? !has_all(access, ACC_PUBLIC | ACC_ABSTRACT)
                             : !has_any(access, ACC_PUBLIC | ACC_PRIVATE)) {
            return false;
        }
        forbidden |= ACC_FINAL | ACC_NATIVE | (version >= JAVA_5 ? ACC_SYNCHRONIZED : 0);
        access &= version >= JAVA_5 ? UINT16_MAX : ~ACC_PROTECTED; /* It was overlooked. */
    } else if (symbol_is(method->name, "<init>")) {
        forbidden |= ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT;
        forbidden |= version >= JAVA_5 ? ACC_BRIDGE : 0;
    }
    return has_one_visibility_at_most(access) && !has_any(access, forbidden);
}

bool parser_check_method_flags(Parser *parser, const MemberInfo *method) {
    if (symbol_is(method->name, "<clinit>")) {
        if (parser->file->major_version >= JAVA_7 && !symbol_is(method->descriptor, "()V")) {
            return parser_fail(parser,
                               "Method \"<clinit>\" in class %s has illegal signature \"%s\"",
                               parser->name, method->descriptor->text);
        }
        return has_any(method->access, ACC_STATIC) ||
               parser_reject(parser, "Method <clinit> is not static");
    }
    if (has_any(parser->file->access, ACC_INTERFACE) && symbol_is(method->name, "<init>")) {
        return parser_reject(parser, "Interface cannot have a method named <init>");
    }
    return are_legal_method_flags(parser->file, method) ||
           parser_fail(parser, "Method %s in class %s has illegal modifiers: 0x%X",
                       method->name->text, parser->name, method->access);
}
