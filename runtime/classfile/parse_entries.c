/* The checks that compare a table's entries with each other. They sort, as a table may be long. */
#include "classfile/parser.h"

#include <stdlib.h>

static int compare_keys(const void *left, const void *right) {
    uint64_t first = *(const uint64_t *)left;
    uint64_t second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

const uint64_t *entry_keys_find_duplicate(EntryKeys *keys) {
    if (keys->count > 1) {
        qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
    }
    for (uint32_t i = 1; i < keys->count; i++) {
        if (keys->items[i - 1] == keys->items[i]) {
            return &keys->items[i];
        }
    }
    return NULL;
}

/* An InnerClasses entry by its names. */
typedef struct {
    Address inner;
    Address outer;
    uint32_t walk; /* The first that came by, counted from 1. */
} Nesting;

static int compare_nestings(const void *left, const void *right) {
    Address first = ((const Nesting *)left)->inner;
    Address second = ((const Nesting *)right)->inner;
    return (first > second) - (first < second);
}

/* Walks outwards from each class, until an earlier walk has shown the rest of the way. */
static bool has_cycle(Nesting *nestings, uint32_t count) {
    qsort(nestings, count, sizeof *nestings, compare_nestings);
    for (uint32_t walk = 1; walk <= count; walk++) {
        Nesting *at = &nestings[walk - 1];
        while (at != NULL && at->walk == 0) {
            at->walk = walk;
            at = bsearch(&(Nesting){.inner = at->outer}, nestings, count, sizeof *nestings,
                         compare_nestings);
        }
        if (at != NULL && at->walk == walk) {
            return true;
        }
    }
    return false;
}

bool parser_finds_nesting_unclear(const Parser *parser, const EntryKeys *sorted) {
    SCOPED_ARENA(arena);
    Nesting *nestings = ARENA_NEW(&arena, Nesting, sorted->count);
    uint16_t previous = 0;
    for (uint32_t i = 0; i < sorted->count; i++) {
        uint16_t inner = (uint16_t)(sorted->items[i] >> 48);
        uint16_t outer = (uint16_t)(sorted->items[i] >> 32);
        if (inner == previous) {
            return true;
        }
        previous = inner;
        nestings[i] = (Nesting){.inner = address_of(class_file_symbol(parser->file, inner)),
                                .outer = address_of(class_file_symbol(parser->file, outer))};
    }
    return has_cycle(nestings, sorted->count);
}

static const char *variable_name(const Parser *parser, uint64_t key) {
    return class_file_symbol(parser->file, (uint16_t)key)->text;
}

bool parser_match_variables(Parser *parser, EntryKeys *variables, EntryKeys *generic_variables) {
    if (variables->count == 0 || parser->file->major_version < JAVA_5) {
        return true;
    }
    const uint64_t *twin = entry_keys_find_duplicate(variables);
    if (twin != NULL) {
        return parser_reject(parser, "Duplicated LocalVariableTable attribute entry '%s'",
                             variable_name(parser, *twin));
    }
    twin = entry_keys_find_duplicate(generic_variables);
    if (twin != NULL) {
        return parser_reject(parser, "Duplicated LocalVariableTypeTable attribute entry '%s'",
                             variable_name(parser, *twin));
    }
    for (uint32_t i = 0; i < generic_variables->count; i++) {
        uint64_t key = generic_variables->items[i];
        if (bsearch(&key, variables->items, variables->count, sizeof key, compare_keys) == NULL) {
            return parser_fail(parser,
                               "LVTT entry for '%s' in class file %s does not match any LVT entry",
                               variable_name(parser, key), parser->name);
        }
    }
    return true;
}
