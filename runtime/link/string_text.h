/* runtime/link/string_text.h: the characters of a string as a String holds them, for the linker.
 * Latin-1 is used wherever it fits, so equal strings have equal bytes. */
#pragma once

#include "link/java_string.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool is_utf16; /* As String.coder. */
} StringText;

static inline uint16_t string_text_unit(StringText text, int32_t index) {
    return text.is_utf16 ? ((const uint16_t *)text.bytes)[index] : text.bytes[index];
}

/* The result may point into the input. */
StringText string_text_from_utf(Arena *arena, const char *text, size_t size);
StringText string_text_of(const Object *string); /* Stale after a safepoint. */
/* Makes a String hold the text, given a byte array of the text's size. */
void string_fill(Object *string, Object *value, StringText text);

/* A cell that holds the interned string at least as long as the zone lives. */
Handle string_literal_cell(Zone *zone, const Symbol *symbol);
void string_seal_table(void);
