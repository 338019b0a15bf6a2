#include "launch/class_path.h"

#include "base/text.h"
#include "launch/words.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZIP_END_SIGNATURE "PK\5\6"
enum { ZIP_END_SIZE = 22, ZIP_MAX_COMMENT_SIZE = 65535 };

static bool is_wildcard(const char *element) {
    bool has_form = strcmp(element, "*") == 0 || words_has_suffix(element, "/*");
    return has_form && access(element, F_OK) != 0;
}

static bool is_jar_name(const char *name) {
    bool has_extension = words_has_suffix(name, ".jar") || words_has_suffix(name, ".JAR");
    return has_extension && strchr(name, ':') == NULL;
}

/* `prefix` is empty or ends in a slash. The order is the directory's, as with `java`. */
static void add_jars(const char *prefix, Words *elements) {
    DIR *directory = opendir(*prefix == '\0' ? "." : prefix);
    if (directory == NULL) {
        return;
    }
    for (struct dirent *entry = readdir(directory); entry != NULL; entry = readdir(directory)) {
        if (is_jar_name(entry->d_name)) {
            words_add_formatted(elements, "%s%s", prefix, entry->d_name);
        }
    }
    closedir(directory);
}

static void add_element(char *element, Words *elements) {
    size_t count_before = elements->list.count;
    if (is_wildcard(element)) {
        char *asterisk = strrchr(element, '*');
        *asterisk = '\0';
        add_jars(element, elements);
        *asterisk = '*';
    }
    if (elements->list.count == count_before) {
        words_add(elements, element);
    }
}

char *class_path_expand_wildcards(Arena *arena, const char *class_path) {
    Words elements = {.arena = arena};
    for (char *rest = text_format(arena, "%s", class_path); rest != NULL;) {
        add_element(strsep(&rest, ":"), &elements);
    }
    return words_join(&elements, 0, ":");
}

static bool tail_has_end_record(int fd, off_t file_size, off_t tail_size) {
    size_t size = (size_t)MIN(tail_size, file_size);
    if (size < ZIP_END_SIZE) {
        return false;
    }
    SCOPED_ARENA(scratch);
    char *tail = ARENA_NEW(&scratch, char, size);
    size_t signature_size = strlen(ZIP_END_SIGNATURE);
    size_t searched = size - ZIP_END_SIZE + signature_size;
    return pread(fd, tail, size, file_size - (off_t)size) == (ssize_t)size &&
           memmem(tail, searched, ZIP_END_SIGNATURE, signature_size) != NULL;
}

JarState class_path_probe_jar(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return JAR_INACCESSIBLE;
    }
    /* Few jars have a comment, so the short read nearly always settles it. */
    struct stat status;
    bool whole = fstat(fd, &status) == 0 &&
                 (tail_has_end_record(fd, status.st_size, ZIP_END_SIZE) ||
                  tail_has_end_record(fd, status.st_size, ZIP_END_SIZE + ZIP_MAX_COMMENT_SIZE));
    close(fd);
    return whole ? JAR_READABLE : JAR_CORRUPT;
}
