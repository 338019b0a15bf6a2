/* An array's header is as long as a vector. So a vector that ends among the elements can always be
 * read, and no loop here needs a tail that goes byte by byte. */
#include "compiler/string_leaves.h"

#include "compiler/runtime.h"

#include <immintrin.h>
#include <string.h>

#define VECTOR_BYTES 16
#define BLOCK_BYTES 64
#define FEWEST_BYTES_FOR_BLOCKS (2 * BLOCK_BYTES)
#define FEWEST_BYTES_FOR_LIBC 128 /* From here its wider vectors pay for the call. */
#define INLINE static inline __attribute__((always_inline))

_Static_assert(ARRAY_DATA_OFFSET >= VECTOR_BYTES, "a vector may begin in the header");

/* Its scale is the shift from an index to a byte's. */
typedef struct {
    const uint8_t *start;
    int scale;
} Units;

typedef struct {
    Units text;
    Units other;
    __m128i first; /* What is looked for, in every lane. */
    __m128i last;
    ptrdiff_t length; /* Of `other`, if that is looked for. */
} Scan;

/* A bit for each byte of the text's vector at this index, which is set where the scan may end. */
typedef unsigned Probe(const Scan *scan, ptrdiff_t at);

INLINE Units units_of(const Object *array, ptrdiff_t start, int scale) {
    return (Units){(uint8_t *)array_data(array) + (start << scale), scale};
}

INLINE int32_t unit_at(Units units, ptrdiff_t at) {
    return units.scale == 0 ? units.start[at] : ((const uint16_t *)units.start)[at];
}

/* In lanes of that scale, which is not below the units' own. */
INLINE __m128i load_lanes(Units units, ptrdiff_t at, int scale) {
    const void *address = units.start + at * (1 << units.scale);
    return scale == units.scale ? _mm_loadu_si128(address)
                                : _mm_cvtepu8_epi16(_mm_loadl_epi64(address));
}

INLINE __m128i spread(int32_t unit, int scale) {
    return scale == 0 ? _mm_set1_epi8((char)unit) : _mm_set1_epi16((int16_t)unit);
}

INLINE unsigned equal_lanes(Units text, ptrdiff_t at, __m128i other) {
    __m128i lanes = load_lanes(text, at, text.scale);
    return _mm_movemask_epi8(text.scale == 0 ? _mm_cmpeq_epi8(lanes, other)
                                             : _mm_cmpeq_epi16(lanes, other));
}

/* The first index from `at` that the probe marks, or `end`. */
INLINE ptrdiff_t run(const Scan *scan, Probe *probe, ptrdiff_t at, ptrdiff_t end) {
    int scale = scan->text.scale;
    ptrdiff_t lanes = VECTOR_BYTES >> scale;
    for (; end - at > lanes; at += lanes) {
        unsigned marks = probe(scan, at);
        if (marks != 0) {
            return at + (__builtin_ctz(marks) >> scale);
        }
    }
    unsigned marks =
        (probe(scan, end - lanes) | 1U << VECTOR_BYTES) >> (VECTOR_BYTES - ((end - at) << scale));
    return at + (__builtin_ctz(marks) >> scale);
}

/* Long texts are first passed a block at a time, in vectors of twice the size. */
INLINE __m256i load_half_block(Units units, ptrdiff_t at, int half) {
    return _mm256_loadu_si256((const __m256i *)(units.start + (at << units.scale)) + half);
}

INLINE ptrdiff_t skip_equal_blocks(Units text, Units other, ptrdiff_t end) {
    ptrdiff_t at = 0;
    for (ptrdiff_t units = BLOCK_BYTES >> text.scale; end - at > units; at += units) {
        __m256i differences = (load_half_block(text, at, 0) ^ load_half_block(other, at, 0)) |
                              (load_half_block(text, at, 1) ^ load_half_block(other, at, 1));
        if (!_mm256_testz_si256(differences, differences)) {
            break;
        }
    }
    return at;
}

INLINE ptrdiff_t skip_blocks_without(Units chars, int32_t unit, ptrdiff_t at, ptrdiff_t end) {
    __m256i wanted = _mm256_set1_epi16((int16_t)unit);
    for (ptrdiff_t units = BLOCK_BYTES / sizeof(uint16_t); end - at > units; at += units) {
        if (_mm256_movemask_epi8(_mm256_cmpeq_epi16(load_half_block(chars, at, 0), wanted) |
                                 _mm256_cmpeq_epi16(load_half_block(chars, at, 1), wanted)) != 0) {
            break;
        }
    }
    return at;
}

INLINE unsigned differs(const Scan *scan, ptrdiff_t at) {
    return equal_lanes(scan->text, at, load_lanes(scan->other, at, scan->text.scale)) ^ UINT16_MAX;
}

INLINE ptrdiff_t common_prefix(Units text, Units other, ptrdiff_t length) {
    bool is_long =
        text.scale == other.scale && UNLIKELY(length << text.scale >= FEWEST_BYTES_FOR_BLOCKS);
    ptrdiff_t at = is_long ? skip_equal_blocks(text, other, length) : 0;
    return run(&(Scan){.text = text, .other = other}, differs, at, length);
}

int32_t leaf_mismatch(const uint8_t *first, int64_t first_offset, const uint8_t *second,
                      int64_t second_offset, int32_t length, int32_t scale) {
    Units left = {(uint8_t *)((uintptr_t)first + first_offset), 0};
    Units right = {(uint8_t *)((uintptr_t)second + second_offset), 0};
    ptrdiff_t size = (ptrdiff_t)length << scale;
    ptrdiff_t same = 0;
    if (size >= FEWEST_BYTES_FOR_LIBC && memcmp(left.start, right.start, size) == 0) {
        return -1;
    }
    if (size >= VECTOR_BYTES || (first != NULL && second != NULL)) {
        same = common_prefix(left, right, size);
    } else {
        while (same < size && left.start[same] == right.start[same]) {
            same++;
        }
    }
    return same == size ? -1 : (int32_t)(same >> scale);
}

int32_t leaf_equal_bytes(const Object *first, const Object *second) {
    int32_t size = array_length(first);
    if (size != array_length(second)) {
        return false;
    }
    return size > 2 * VECTOR_BYTES
               ? memcmp(array_data(first), array_data(second), size) == 0
               : common_prefix(units_of(first, 0, 0), units_of(second, 0, 0), size) == size;
}

INLINE int32_t compare(const Object *first, int first_scale, const Object *second,
                       int second_scale) {
    Units left = units_of(first, 0, first_scale);
    Units right = units_of(second, 0, second_scale);
    int32_t left_length = array_length(first) >> first_scale;
    int32_t right_length = array_length(second) >> second_scale;
    ptrdiff_t length = MIN(left_length, right_length);
    ptrdiff_t same = common_prefix(right, left, length);
    return same == length ? left_length - right_length : unit_at(left, same) - unit_at(right, same);
}

int32_t leaf_compare_bytes(const Object *first, const Object *second) {
    return compare(first, 0, second, 0);
}

int32_t leaf_compare_chars(const Object *first, const Object *second) {
    return compare(first, 1, second, 1);
}

int32_t leaf_compare_mixed(const Object *first, const Object *second) {
    return compare(first, 0, second, 1);
}

INLINE unsigned has_first(const Scan *scan, ptrdiff_t at) {
    return equal_lanes(scan->text, at, scan->first);
}

INLINE int32_t find_unit(const Object *array, int scale, int32_t unit, int32_t from, int32_t to) {
    if (!leaf_has_range(array, from, to - from, 1 << scale)) {
        return LEAF_REFUSED;
    }
    Scan scan = {.text = units_of(array, 0, scale), .first = spread(unit, scale)};
    if (scale == 0 && to - from >= FEWEST_BYTES_FOR_LIBC) {
        const uint8_t *found = memchr(scan.text.start + from, unit, to - from);
        return found == NULL ? -1 : (int32_t)(found - scan.text.start);
    }
    bool is_long = scale == 1 && UNLIKELY(to - from >= FEWEST_BYTES_FOR_BLOCKS >> scale);
    ptrdiff_t at = is_long ? skip_blocks_without(scan.text, unit, from, to) : from;
    ptrdiff_t found = run(&scan, has_first, at, to);
    return found == to ? -1 : (int32_t)found;
}

int32_t leaf_find_byte(const Object *array, int32_t unit, int32_t from, int32_t to) {
    return find_unit(array, 0, unit, from, to);
}

int32_t leaf_find_char(const Object *array, int32_t unit, int32_t from, int32_t to) {
    return unit != (uint16_t)unit ? -1 : find_unit(array, 1, unit, from, to);
}

INLINE unsigned has_both_ends(const Scan *scan, ptrdiff_t at) {
    return has_first(scan, at) & equal_lanes(scan->text, at + scan->length - 1, scan->last);
}

INLINE int32_t find_text(const Object *array, int scale, int32_t to, const Object *wanted,
                         int wanted_scale, int32_t length, int32_t from) {
    if (length == 0 || from < 0 || !leaf_has_range(array, 0, to, 1 << scale) ||
        !leaf_has_range(wanted, 0, length, 1 << wanted_scale)) {
        return LEAF_REFUSED;
    }
    Units other = units_of(wanted, 0, wanted_scale);
    Scan scan = {units_of(array, 0, scale), other, spread(unit_at(other, 0), scale),
                 spread(unit_at(other, length - 1), scale), length};
    for (ptrdiff_t at = from, end = to - length + 1; at < end; at++) {
        at = run(&scan, has_both_ends, at, end);
        if (at < end && common_prefix(units_of(array, at, scale), other, length) == length) {
            return (int32_t)at;
        }
    }
    return -1;
}

int32_t leaf_find_bytes(const Object *array, int32_t to, const Object *wanted, int32_t length,
                        int32_t from) {
    return find_text(array, 0, to, wanted, 0, length, from);
}

int32_t leaf_find_chars(const Object *array, int32_t to, const Object *wanted, int32_t length,
                        int32_t from) {
    return find_text(array, 1, to, wanted, 1, length, from);
}

int32_t leaf_find_mixed(const Object *array, int32_t to, const Object *wanted, int32_t length,
                        int32_t from) {
    return find_text(array, 1, to, wanted, 0, length, from);
}

INLINE unsigned is_negative(const Scan *scan, ptrdiff_t at) {
    return _mm_movemask_epi8(load_lanes(scan->text, at, 0));
}

int32_t leaf_has_negatives(const Object *array, int32_t start, int32_t count) {
    if (!leaf_has_range(array, start, count, 1)) {
        return LEAF_REFUSED;
    }
    return run(&(Scan){.text = units_of(array, start, 0)}, is_negative, 0, count) != count;
}

/* The hash of each four bytes. */
static __m128i hash_quarters(__m128i bytes) {
    __m128i pairs = _mm_maddubs_epi16(bytes, _mm_set1_epi16(1 << 8 | 31));
    return _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 31 * 31));
}

/* Leading zeros do not change a hash, so it is the first vector that is partial. */
int32_t leaf_hash_bytes(const Object *array) {
    const uint32_t fourth = 31U * 31 * 31 * 31;
    Units text = units_of(array, 0, 0);
    int32_t at = array_length(array) % VECTOR_BYTES;
    __m128i distances = _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    __m128i sums = hash_quarters(load_lanes(text, at - VECTOR_BYTES, 0) &
                                 _mm_cmplt_epi8(distances, spread(at, 0)));
    __m128i step = _mm_set1_epi32((int32_t)(fourth * fourth * fourth * fourth));
    for (; at < array_length(array); at += VECTOR_BYTES) {
        sums = _mm_add_epi32(_mm_mullo_epi32(sums, step), hash_quarters(load_lanes(text, at, 0)));
    }
    sums = _mm_mullo_epi32(sums, _mm_setr_epi32((int32_t)(fourth * fourth * fourth),
                                                (int32_t)(fourth * fourth), (int32_t)fourth, 1));
    sums = _mm_add_epi32(sums, _mm_srli_si128(sums, 8));
    return _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_srli_si128(sums, 4)));
}
