/* runtime/classfile/class_file.h: a parsed class file. It is a pure function of the bytes, and lies
 * in the constant space or a zone. Its indices have been checked, except those inside bytecode,
 * stack maps, annotations and MethodParameters. */
#pragma once

#include "base/space.h"
#include "base/symbol.h"

enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SYNCHRONIZED = 0x20,
    ACC_SUPER = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_BRIDGE = 0x40,
    ACC_TRANSIENT = 0x80,
    ACC_VARARGS = 0x80,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_STRICT = 0x800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

typedef enum __attribute__((packed)) {
    CONSTANT_UNUSED = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELD = 9,
    CONSTANT_METHOD = 10,
    CONSTANT_INTERFACE_METHOD = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
} ConstantTag;

/* A Long or Double has its low half in the next one. */
typedef union {
    uint32_t bits; /* Of a number. */
    Address text;  /* The Symbol of a Utf8. */
    struct {       /* The other entries: their one or two numbers, as the file has them. */
        uint16_t first;
        uint16_t second;
    };
} Constant;

typedef struct {
    const Symbol *name;
    const Symbol *descriptor;
    uint32_t attributes_offset; /* In the file's body. */
    uint16_t access;
} MemberInfo;

typedef struct {
    Bytes body; /* What follows the constant pool. classfile/original.h gives the whole. */
    const ConstantTag *tags;
    const Constant *constants;
    const Symbol *name;
    const Symbol *super_name; /* NULL for Object. */
    const Symbol **interface_names;
    const MemberInfo *fields;
    const MemberInfo *methods;
    const Bytes *bootstrap_methods; /* Each entry of that attribute. */
    Bytes attributes;
    uint32_t size; /* Of the whole file. */
    uint16_t major_version;
    uint16_t minor_version;
    uint16_t access;
    uint16_t this_index;
    uint16_t constant_count;
    uint16_t interface_count;
    uint16_t field_count;
    uint16_t method_count;
    uint16_t bootstrap_method_count;
    bool is_dalvik;           /* It is the extract of a DEX class: see dex/dex.h. */
    bool has_unclear_nesting; /* Its InnerClasses attribute then counts as empty. */
} ClassFile;

typedef struct {
    Bytes bytecode;
    Bytes handlers; /* The exception table's entries, without their count. */
    Bytes attributes;
    uint16_t max_stack;
    uint16_t max_locals;
} CodeAttribute;

typedef struct {
    const Symbol *class_name; /* NULL for Dynamic and InvokeDynamic. */
    const Symbol *name;
    const Symbol *descriptor;
} MemberReference;

#define CLASS_FILE_MAGIC 0xcafebabe
/* An extract's magic, "dxcl", and a version that tools for class files refuse. */
#define DALVIK_MAGIC 0x6478636c
#define DALVIK_VERSION 0x7fff
#define NEWEST_MAJOR_VERSION 61
#define PREVIEW_MINOR_VERSION 0xffff
#define MAX_ARRAY_DIMENSIONS 255

typedef struct {
    Bytes bytes;
    const char *name; /* For messages; NULL if it is not known. */
    bool is_trusted;  /* The JDK made them: names, flags and attributes need no checks. */
    bool is_lasting;  /* They outlive the result, which then needs no copy. */
    bool allows_preview;
    Zone *zone;
} ClassFileInput;

typedef enum {
    CLASS_FILE_MALFORMED,
    CLASS_FILE_UNSUPPORTED_VERSION,
    CLASS_FILE_IS_MODULE,
} ClassFileFault;

typedef struct {
    ClassFileFault fault;
    bool is_dalvik;
    char message[1024];
} ClassFileError;

/* Applies the format checks of JVMS 4.8. Fills in the error where it returns NULL. */
const ClassFile *class_file_parse(const ClassFileInput *input, ClassFileError *error);

/* The body of the first attribute of that name in a list. An attribute that is newer than the
 * file's version counts as absent. */
Bytes class_file_attribute(const ClassFile *file, Bytes attributes, const char *name);
/* The text of a Utf8, Class, String or MethodType entry; NULL for any other. */
const Symbol *class_file_symbol(const ClassFile *file, uint32_t index);
/* Of a number's entry. */
Value class_file_number(const ClassFile *file, uint16_t index);
CodeAttribute class_file_code(const ClassFile *file, const MemberInfo *method);
/* For a Field, Method, InterfaceMethod, Dynamic or InvokeDynamic entry. */
MemberReference class_file_member_reference(const ClassFile *file, uint16_t index);
const Symbol *class_file_source_name(const ClassFile *file); /* Or NULL. */
int class_file_line_number(const ClassFile *file, const MemberInfo *method,
                           uint32_t pc); /* Or -1. */

/* The type that LocalVariableTable gives the slot at that pc, or NULL. A variable counts just past
 * its last instruction too, unless another has its slot there. */
const Symbol *class_file_local_descriptor(const ClassFile *file, const MemberInfo *method,
                                          uint16_t slot, uint32_t pc, bool *has_table);

/* Whether an attribute of the class that lists classes, such as NestMembers, has this one. */
bool class_file_lists_class(const ClassFile *file, const char *attribute, const Symbol *name);

/* The end of the field descriptor that starts here, or NULL if it is malformed. */
const char *descriptor_check_field(const char *descriptor);
/* The local variables that a method's parameters take, or -1 if the descriptor is malformed. */
int descriptor_check_method(const char *descriptor);
/* Whether this is a class name with slashes, or an array's descriptor. */
bool descriptor_is_class_name(const char *name);
/* The end of the field descriptor that starts here, in a descriptor known to be well formed. */
const char *descriptor_skip(const char *descriptor);
/* What follows the parameters of a well-formed method descriptor. Their names may contain ')'. */
const char *descriptor_result(const char *descriptor);
/* A method descriptor as letters, the result first and every reference an L: "VLI". */
const Symbol *descriptor_shorty(const Symbol *descriptor);

/* Whether a Method or InterfaceMethod entry may name such a class. DEX files say "interface" only
 * where the call is invoke-interface. */
static inline bool class_file_tag_suits(const ClassFile *file, uint16_t index, bool is_interface) {
    return file->tags[index] == CONSTANT_INTERFACE_METHOD ? is_interface
                                                          : !is_interface || file->is_dalvik;
}

static inline bool class_file_has(const ClassFile *file, uint32_t index, ConstantTag tag) {
    return index < file->constant_count && file->tags[index] == tag;
}

/* From the count on, for class_file_attribute. */
static inline Bytes member_attributes(const ClassFile *file, const MemberInfo *member) {
    return (Bytes){file->body.data + member->attributes_offset,
                   file->body.size - member->attributes_offset};
}

static inline Bytes member_attribute(const ClassFile *file, const MemberInfo *member,
                                     const char *name) {
    return class_file_attribute(file, member_attributes(file, member), name);
}
