#include "image/image_file.h"

#include "base/space.h"
#include "base/text.h"
#include "image/stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define IMAGE_MAGIC UINT64_C(0x45474d494d565a7f)
/* Parts start where the page cache's largest folios do, so that one fault can map many pages. */
#define PART_ALIGNMENT (2 * MB)

typedef struct {
    uint64_t offset;
    uint64_t size;
} ImagePart;

/* The persistent globals follow it. */
typedef struct {
    uint64_t magic;
    ImageStamp stamp;
    uint64_t file_size;
    uint64_t base;
    ImagePart spaces[SPACE_COUNT];
} ImageHeader;

/* The linker defines these around the section. */
extern uint8_t persistent_start[] __asm__("__start_zvm_persistent");
extern uint8_t persistent_end[] __asm__("__stop_zvm_persistent");

static uint8_t *pristine_globals; /* Their values before an image was mapped; NULL without one. */

static size_t persistent_size(void) {
    return (size_t)(persistent_end - persistent_start);
}

static void close_if_open(const int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
}

#define SCOPED_DESCRIPTOR __attribute__((cleanup(close_if_open))) int

bool image_fail(ZvmError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool write_at(int file, const void *data, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite(file, (const uint8_t *)data + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

static bool write_contents(int file) {
    ImageHeader header = {.magic = IMAGE_MAGIC,
                          .stamp = image_stamp_now(),
                          .file_size = sizeof header + persistent_size(),
                          .base = (uintptr_t)window.spaces[0].start};
    for (SpaceId id = 0; id < SPACE_COUNT; id++) {
        const Space *space = &window.spaces[id];
        ImagePart part = {ALIGN_UP(header.file_size, PART_ALIGNMENT),
                          ALIGN_UP((size_t)(space->top - space->start), PAGE_BYTES)};
        if (!write_at(file, space->start, part.size, part.offset)) {
            return false;
        }
        header.spaces[id] = part;
        header.file_size = part.offset + part.size;
    }
    return write_at(file, persistent_start, persistent_size(), sizeof header) &&
           write_at(file, &header, sizeof header, 0);
}

bool image_write(const char *path, ZvmError *error) {
    SCOPED_ARENA(arena);
    char *temporary = text_format(&arena, "%s.XXXXXX", path);
    SCOPED_DESCRIPTOR file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0) {
        return image_fail(error, "cannot create %s: %s", temporary, strerror(errno));
    }
    if (!write_contents(file) || fchmod(file, 0644) != 0 || fsync(file) != 0 ||
        rename(temporary, path) != 0) {
        image_fail(error, "cannot write %s: %s", path, strerror(errno));
        unlink(temporary);
        return false;
    }
    return true;
}

static bool read_header(int file, const char *path, ImageHeader *header, ZvmError *error) {
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        return image_fail(error, "cannot open %s: %s", path, strerror(errno));
    }
    /* An image is code, so whoever can write it can act as this user. */
    if ((status.st_uid != geteuid() && status.st_uid != 0) || (status.st_mode & 022) != 0) {
        return image_fail(error, "another user can write %s", path);
    }
    if (pread(file, header, sizeof *header, 0) != sizeof *header || header->magic != IMAGE_MAGIC) {
        return image_fail(error, "%s is not an image", path);
    }
    const char *difference = image_stamp_difference(&header->stamp);
    if (difference != NULL) {
        return image_fail(error, "%s was built for another %s", path, difference);
    }
    if (header->file_size != (uint64_t)status.st_size) {
        return image_fail(error, "%s is not whole", path);
    }
    return true;
}

bool image_check(const char *path, ZvmError *error) {
    SCOPED_DESCRIPTOR file = open(path, O_RDONLY | O_CLOEXEC);
    ImageHeader header;
    return read_header(file, path, &header, error);
}

static bool map_contents(int file, const ImageHeader *header) {
    for (SpaceId id = 0; id < SPACE_COUNT; id++) {
        const ImagePart *part = &header->spaces[id];
        if (mmap(window.spaces[id].start, part->size, space_protection(id),
                 MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file,
                 (off_t)part->offset) == MAP_FAILED) {
            return false;
        }
    }
    ssize_t count = pread(file, persistent_start, persistent_size(), sizeof *header);
    return count == (ssize_t)persistent_size();
}

bool image_map(const char *path, ZvmError *error) {
    SCOPED_DESCRIPTOR file = open(path, O_RDONLY | O_CLOEXEC);
    ImageHeader header = {0};
    if (!read_header(file, path, &header, error)) {
        return false;
    }
    uint8_t *pristine = checked_realloc(NULL, persistent_size());
    memcpy(pristine, persistent_start, persistent_size());
    if (!space_create_all_at(header.base)) {
        free(pristine);
        return image_fail(error, "the addresses that %s needs are taken", path);
    }
    pristine_globals = pristine;
    if (!map_contents(file, &header)) {
        image_fail(error, "cannot map %s: %s", path, strerror(errno));
        image_unmap();
        return false;
    }
    return true;
}

void image_unmap(void) {
    space_destroy_all();
    memcpy(persistent_start, pristine_globals, persistent_size());
    free(pristine_globals);
    pristine_globals = NULL;
}

bool image_is_mapped(void) {
    return pristine_globals != NULL;
}
