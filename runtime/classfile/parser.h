/* runtime/classfile/parser.h: what the parts of the class-file parser share.
 * A function that returns false has filled in the error. */
#pragma once

#include "base/arena.h"
#include "base/reader.h"
#include "base/zone.h"
#include "classfile/class_file.h"

/* The major versions at which the format changed. */
enum {
    JAVA_1 = 45,
    JAVA_1_4 = 48,
    JAVA_5 = 49,
    JAVA_6 = 50,
    JAVA_7 = 51,
    JAVA_8 = 52,
    JAVA_9 = 53,
    JAVA_11 = 55,
    JAVA_12 = 56,
    JAVA_16 = 60,
    JAVA_17 = 61,
};

typedef struct {
    Reader reader;
    Zone *zone;
    ClassFile *file;
    const char *name;
    bool is_trusted;
    uint8_t module_tag;         /* Of an entry that only a module-info may have, or 0. */
    uint32_t bootstraps_needed; /* One more than the highest that a constant refers to. */
    ClassFileError *error;
} Parser;

typedef enum {
    IN_CLASS = 1 << 0,
    IN_FIELD = 1 << 1,
    IN_METHOD = 1 << 2,
    IN_CODE = 1 << 3,
    IN_RECORD_COMPONENT = 1 << 4,
    IN_STATIC_FIELD = 1 << 5, /* Together with IN_FIELD. */
} AttributePlace;

/* Both return false, and blame truncation if the reader has run out. The second names the file. */
bool parser_fail(Parser *parser, const char *format, ...) PRINTF_LIKE(2);
bool parser_reject(Parser *parser, const char *format, ...) PRINTF_LIKE(2);
bool parser_is_intact(Parser *parser);

/* Reads the index of a Utf8 or Class entry. NULL on failure; `what` is for the message. */
const Symbol *parser_read_symbol(Parser *parser, ConstantTag tag, const char *what);
bool parser_check_name(Parser *parser, bool is_method, const Symbol *name);
/* Checks the name and descriptor of a field or method. */
bool parser_check_member(Parser *parser, bool is_method, const Symbol *name,
                         const Symbol *descriptor);

bool parser_read_constants(Parser *parser);
/* Reads a list of attributes; `member` is the field or method that they belong to, or NULL. */
bool parser_read_attributes(Parser *parser, AttributePlace place, MemberInfo *member);
bool parser_read_bootstrap_methods(Parser *parser);
/* Of the class or an inner class. Drops those without meaning, and adds what they imply. */
bool parser_accept_class_flags(Parser *parser, uint16_t *access);
bool parser_check_field_flags(Parser *parser, const MemberInfo *field);
bool parser_check_method_flags(Parser *parser, const MemberInfo *method);

/* For each entry of a table, a number that tells it from the others. */
typedef LIST(uint64_t) EntryKeys;

static inline uint64_t entry_key(uint16_t a, uint16_t b, uint16_t c, uint16_t d) {
    return (uint64_t)a << 48 | (uint64_t)b << 32 | (uint64_t)c << 16 | d;
}

const uint64_t *entry_keys_find_duplicate(EntryKeys *keys); /* Sorts them. */
/* Each key is an InnerClasses entry. Whether a class has two, or lies within itself. */
bool parser_finds_nesting_unclear(const Parser *parser, const EntryKeys *sorted);
/* The keys are those of a method's two tables of variables, and end in the index of the name. */
bool parser_match_variables(Parser *parser, EntryKeys *variables, EntryKeys *generic_variables);

bool attribute_exists_in_version(const Symbol *name, uint16_t major_version);

static inline Bytes reader_bytes(Reader *reader, uint32_t size) {
    const uint8_t *data = reader_take(reader, size);
    return (Bytes){data, data == NULL ? 0 : size};
}

/* What has been read since that offset. */
static inline Bytes reader_bytes_since(const Reader *reader, size_t offset) {
    return (Bytes){reader->bytes + offset, (uint32_t)(reader->offset - offset)};
}
