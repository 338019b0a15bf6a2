/* runtime/base/reader.h: the one bounds check on untrusted big-endian bytes.
 * Failure is sticky and reads as zeros: check `failed` before acting on anything read. */
#pragma once

#include "base/common.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
    bool failed;
} Reader;

static inline Reader reader_of(Bytes bytes) {
    return (Reader){.bytes = bytes.data, .size = bytes.size};
}

static inline const uint8_t *reader_take(Reader *reader, size_t count) {
    if (reader->failed || count > reader->size - reader->offset) {
        reader->failed = true;
        return NULL;
    }
    reader->offset += count;
    return reader->bytes + (reader->offset - count);
}

static inline uint8_t reader_u8(Reader *reader) {
    const uint8_t *at = reader_take(reader, 1);
    return at == NULL ? 0 : at[0];
}

static inline uint16_t reader_u16(Reader *reader) {
    const uint8_t *at = reader_take(reader, 2);
    return at == NULL ? 0 : (uint16_t)(at[0] << 8 | at[1]);
}

static inline uint32_t reader_u32(Reader *reader) {
    uint32_t high = reader_u16(reader);
    return high << 16 | reader_u16(reader);
}
