/* runtime/compiler/string_leaves.h: the leaves that compare, search and hash the bytes of strings.
 * In a name, "bytes" are Latin-1 and "chars" UTF-16; "mixed" has one of each. */
#pragma once

#include "heap/object.h"

/* The index of the first element that differs, or -1. Each base is an array, or NULL. */
int32_t leaf_mismatch(const uint8_t *first, int64_t first_offset, const uint8_t *second,
                      int64_t second_offset, int32_t length, int32_t scale);

typedef int32_t CompareLeaf(const Object *first, const Object *second);
CompareLeaf leaf_equal_bytes, leaf_compare_bytes, leaf_compare_chars;
CompareLeaf leaf_compare_mixed; /* The first has bytes. */

typedef int32_t FindUnitLeaf(const Object *array, int32_t unit, int32_t from, int32_t to);
FindUnitLeaf leaf_find_byte, leaf_find_char;

typedef int32_t FindTextLeaf(const Object *array, int32_t to, const Object *wanted, int32_t length,
                             int32_t from);
FindTextLeaf leaf_find_bytes, leaf_find_chars;
FindTextLeaf leaf_find_mixed; /* What is wanted has bytes. */

int32_t leaf_has_negatives(const Object *array, int32_t start, int32_t count);
int32_t leaf_hash_bytes(const Object *array);
