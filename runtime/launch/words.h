/* runtime/launch/words.h: the two syntaxes that the launcher splits into arguments. */
#pragma once

#include "launch/string_list.h"

#include <stdbool.h>

/* JDK_JAVA_OPTIONS: white space separates, quotes group. Fails on an unmatched quote. */
bool words_split_variable(const char *text, StringList *words);

/* An @file: also comments, and escapes and line continuation inside quotes. Overwrites `text`. */
void words_split_argument_file(char *text, StringList *words);

bool words_has_suffix(const char *word, const char *suffix);
