#include "launch/words.h"

#include "base/text.h"

#include <string.h>

#define FILE_BLANKS " \t\f\r\n"
#define LINE_ENDS "\r\n"
#define VARIABLE_BLANKS FILE_BLANKS "\v"

void words_add(Words *words, const char *text) {
    char *copy = ARENA_NEW(words->arena, char, strlen(text) + 1);
    memcpy(copy, text, strlen(text) + 1);
    LIST_APPEND(words->arena, words->list, copy);
}

void words_add_formatted(Words *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_APPEND(words->arena, words->list, text_format_list(words->arena, format, arguments));
    va_end(arguments);
}

char *words_join(const Words *words, size_t first, const char *separator) {
    size_t size = 1;
    for (size_t i = first; i < words->list.count; i++) {
        size += strlen(words->list.items[i]) + strlen(separator);
    }
    char *joined = ARENA_NEW(words->arena, char, size);
    char *end = joined;
    for (size_t i = first; i < words->list.count; i++) {
        end = stpcpy(stpcpy(end, i == first ? "" : separator), words->list.items[i]);
    }
    return joined;
}

static bool is_one_of(char character, const char *set) {
    return character != '\0' && strchr(set, character) != NULL;
}

static bool is_quote(char character) {
    return character == '"' || character == '\'';
}

/* Adds the word at `text` and returns what follows it, or NULL if a quote is left open. */
static const char *take_variable_word(Words *words, const char *text) {
    Words pieces = {.arena = words->arena};
    while (text != NULL && *text != '\0' && !is_one_of(*text, VARIABLE_BLANKS)) {
        if (is_quote(*text)) {
            const char *closing = strchr(text + 1, *text);
            if (closing != NULL) {
                words_add_formatted(&pieces, "%.*s", (int)(closing - text - 1), text + 1);
            }
            text = closing == NULL ? NULL : closing + 1;
        } else {
            size_t length = strcspn(text, VARIABLE_BLANKS "\"'");
            words_add_formatted(&pieces, "%.*s", (int)length, text);
            text += length;
        }
    }
    words_add(words, words_join(&pieces, 0, ""));
    return text;
}

bool words_split_variable(Words *words, const char *text) {
    while (text != NULL) {
        text += strspn(text, VARIABLE_BLANKS);
        if (*text == '\0') {
            return true;
        }
        text = take_variable_word(words, text);
    }
    return false;
}

/* A word is never longer than its source, so it is assembled in the text that was already read. */
typedef struct {
    const char *next;
    char *word_end;
} FileScanner;

static char unescape(char letter) {
    switch (letter) {
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    case 'f':
        return '\f';
    default:
        return letter;
    }
}

/* The end of the line closes a quote that is still open. */
static void scan_quoted(FileScanner *scanner) {
    char quote = *scanner->next++;
    while (*scanner->next != '\0' && !is_one_of(*scanner->next, LINE_ENDS)) {
        char character = *scanner->next++;
        if (character == quote) {
            return;
        }
        if (character != '\\') {
            *scanner->word_end++ = character;
        } else if (is_one_of(*scanner->next, LINE_ENDS)) {
            scanner->next += strspn(scanner->next, FILE_BLANKS);
        } else if (*scanner->next != '\0') {
            *scanner->word_end++ = unescape(*scanner->next++);
        }
    }
}

/* Returns false if a comment cut the word short. As with `java`, the comment takes the unquoted
 * text that touches it, and any quoted text before that is left to begin the next word. */
static bool scan_word(FileScanner *scanner) {
    char *quoted_end = scanner->word_end;
    while (*scanner->next != '\0' && !is_one_of(*scanner->next, FILE_BLANKS)) {
        if (*scanner->next == '#') {
            scanner->next += strcspn(scanner->next, LINE_ENDS);
            scanner->word_end = quoted_end;
            return false;
        }
        if (is_quote(*scanner->next)) {
            scan_quoted(scanner);
            quoted_end = scanner->word_end;
        } else {
            *scanner->word_end++ = *scanner->next++;
        }
    }
    return true;
}

void words_split_argument_file(Words *words, char *text) {
    FileScanner scanner = {.next = text, .word_end = text};
    for (;;) {
        scanner.next += strspn(scanner.next, FILE_BLANKS);
        if (*scanner.next == '\0') {
            return;
        }
        if (scan_word(&scanner)) {
            words_add_formatted(words, "%.*s", (int)(scanner.word_end - text), text);
            scanner.word_end = text;
        }
    }
}

bool words_has_suffix(const char *word, const char *suffix) {
    size_t length = strlen(word);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(word + length - suffix_length, suffix) == 0;
}
