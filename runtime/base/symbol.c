#include "base/symbol.h"

#include "base/lock.h"
#include "base/space.h"
#include "base/table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    const char *text;
    size_t length;
} SymbolKey;

PERSISTENT static Table symbols;
static Lock symbols_lock = LOCK_INITIALIZER;

static bool symbol_matches(const void *item, const void *key) {
    const Symbol *symbol = item;
    const SymbolKey *wanted = key;
    return symbol->length == wanted->length &&
           memcmp(symbol->text, wanted->text, wanted->length) == 0;
}

static uint32_t hash_text(const char *text, size_t length) {
    return (uint32_t)XXH3_64bits(text, length);
}

const Symbol *symbol_find(const char *text, size_t length) {
    SymbolKey key = {text, length};
    return table_find(&symbols, hash_text(text, length), symbol_matches, &key);
}

const Symbol *symbol_intern(const char *text, size_t length) {
    SymbolKey key = {text, length};
    uint32_t hash = hash_text(text, length);
    Symbol *symbol = table_find(&symbols, hash, symbol_matches, &key);
    if (symbol != NULL) {
        return symbol;
    }
    WITH_LOCK(&symbols_lock);
    symbol = table_find(&symbols, hash, symbol_matches, &key);
    if (symbol == NULL) {
        symbol = space_allocate(SPACE_CONSTANT, sizeof(Symbol) + length + 1);
        symbol->hash = hash;
        symbol->length = (uint32_t)length;
        memcpy(symbol->text, text, length);
        table_add(&symbols, hash, symbol);
    }
    return symbol;
}

void symbol_seal_table(void) {
    table_seal(&symbols);
}
