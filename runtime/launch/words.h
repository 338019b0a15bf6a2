/* runtime/launch/words.h: lists of arguments, and the two syntaxes that are split into them. */
#pragma once

#include "base/arena.h"

/* The list, and every string made for it, lives in `arena`. */
typedef struct {
    Arena *arena;
    LIST(char *) list;
} Words;

void words_add(Words *words, const char *text);
void words_add_formatted(Words *words, const char *format, ...) PRINTF_LIKE(2);
/* The words from index `first` on, with `separator` between them. */
char *words_join(const Words *words, size_t first, const char *separator);

/* JDK_JAVA_OPTIONS: white space separates, quotes group. Fails on an unmatched quote. */
bool words_split_variable(Words *words, const char *text);

/* An @file: also comments, and escapes and line continuation inside quotes. Overwrites `text`. */
void words_split_argument_file(Words *words, char *text);

bool words_has_suffix(const char *word, const char *suffix);
