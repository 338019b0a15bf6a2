#include "base/option_sources.h"

#include "base/file.h"
#include "base/option_flags.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONS_FILE "-XX:VMOptionsFile="

/* White space parts the words, except between quotes, which are dropped. */
static bool split(const char *source, const char *in, bool has_comments, OptionWords *words) {
    char *out = arena_allocate(&option_arena, strlen(in) + 1);
    while (*in != '\0') {
        if (isspace((unsigned char)*in)) {
            in++;
            continue;
        }
        if (has_comments && *in == '#') {
            in += strcspn(in, "\n");
            continue;
        }
        LIST_APPEND(&option_arena, *words, out);
        while (*in != '\0' && !isspace((unsigned char)*in)) {
            if (*in != '"' && *in != '\'') {
                *out++ = *in++;
                continue;
            }
            const char *end = strchr(in + 1, *in);
            if (end == NULL) {
                option_reject("Unmatched quote in %s", source);
                return false;
            }
            out = mempcpy(out, in + 1, (size_t)(end - in - 1));
            in = end + 1;
        }
        out++;
    }
    return true;
}

static bool expand_options_file(const char *path, OptionWords *words) {
    Bytes text;
    FileResult result = file_read(&option_arena, path, &text);
    if (result != FILE_READ) {
        option_reject("Could not %s options file '%s'", result == FILE_NOT_OPENED ? "open" : "read",
                      path);
        return false;
    }
    uint32_t next = words->count;
    if (!split(path, (const char *)text.data, false, words)) {
        return false;
    }
    for (; next < words->count; next++) {
        if (text_after(words->items[next], OPTIONS_FILE) != NULL) {
            option_reject("A VM options file may not refer to a VM options file: '%s' has %s", path,
                          words->items[next]);
            return false;
        }
    }
    return true;
}

static bool add_word(const char *word, OptionWords *words) {
    const char *path = text_after(word, OPTIONS_FILE);
    if (path != NULL) {
        return expand_options_file(path, words);
    }
    LIST_APPEND(&option_arena, *words, word);
    return true;
}

static bool add_variable(const char *name, OptionWords *words) {
    const char *value = secure_getenv(name);
    if (value == NULL) {
        return true;
    }
    fprintf(stderr, "Picked up %s: %s\n", name, value);
    OptionWords own = {0};
    bool is_valid = split(name, value, false, &own);
    for (uint32_t i = 0; is_valid && i < own.count; i++) {
        is_valid = add_word(own.items[i], words);
    }
    return is_valid;
}

static bool add_arguments(const JavaVMInitArgs *arguments, OptionWords *words) {
    bool is_valid = true;
    for (jint i = 0; is_valid && i < arguments->nOptions; i++) {
        const char *option = arguments->options[i].optionString;
        if (strcmp(option, "exit") == 0) {
            options.exit_hook = (void (*)(jint))arguments->options[i].extraInfo;
        } else if (strcmp(option, "abort") != 0 && strcmp(option, "vfprintf") != 0) {
            is_valid = add_word(option_copy_text(option, strlen(option)), words);
        }
    }
    return is_valid;
}

bool option_sources_collect(const JavaVMInitArgs *arguments, OptionWords *words) {
    return add_variable("JAVA_TOOL_OPTIONS", words) && add_arguments(arguments, words) &&
           add_variable("_JAVA_OPTIONS", words);
}

bool option_sources_read_flags(const char *path, OptionWords *settings) {
    Bytes text;
    if (file_read(&option_arena, path, &text) != FILE_READ) {
        option_reject("Could not open settings file %s", path);
        return false;
    }
    return split(path, (const char *)text.data, true, settings);
}
