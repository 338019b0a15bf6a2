#include "image/stamp.h"

#include <elf.h>
#include <string.h>
#include <sys/stat.h>

/* The classes, and each library whose function offsets an image may hold. */
static const char *const stamped_files[STAMPED_FILE_COUNT] = {
    ZVM_JDK "/lib/modules",   ZVM_JDK "/lib/libjava.so", ZVM_JDK "/lib/libjimage.so",
    ZVM_JDK "/lib/libnet.so", ZVM_JDK "/lib/libnio.so",  ZVM_JDK "/lib/libzip.so",
};

/* The linker defines this at the start of the file that holds this code. */
extern const uint8_t own_file[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));

static const uint8_t *find_build_id(const Elf64_Phdr *segment) {
    const uint8_t *at = own_file + segment->p_vaddr;
    const uint8_t *end = at + segment->p_memsz;
    while (at < end) {
        const Elf64_Nhdr *note = (const Elf64_Nhdr *)at;
        const uint8_t *body = at + ALIGN_UP(sizeof *note + note->n_namesz, segment->p_align);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_descsz == BUILD_ID_BYTES) {
            return body;
        }
        at = body + ALIGN_UP(note->n_descsz, segment->p_align);
    }
    return NULL;
}

static const uint8_t *own_build_id(void) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)own_file;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(own_file + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++) {
        const uint8_t *id = segments[i].p_type == PT_NOTE ? find_build_id(&segments[i]) : NULL;
        if (id != NULL) {
            return id;
        }
    }
    fatal("libjvm.so was linked without --build-id=sha1");
}

static int64_t nanoseconds(struct timespec time) {
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static FileStamp stamp_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return (FileStamp){0};
    }
    return (FileStamp){status.st_dev, status.st_ino, status.st_size, nanoseconds(status.st_mtim),
                       nanoseconds(status.st_ctim)};
}

ImageStamp image_stamp_now(void) {
    ImageStamp stamp = {0};
    memcpy(stamp.build_id, own_build_id(), BUILD_ID_BYTES);
    for (size_t i = 0; i < STAMPED_FILE_COUNT; i++) {
        stamp.files[i] = stamp_file(stamped_files[i]);
    }
    return stamp;
}

const char *image_stamp_difference(const ImageStamp *stamp) {
    ImageStamp now = image_stamp_now();
    if (memcmp(stamp->build_id, now.build_id, BUILD_ID_BYTES) != 0) {
        return "libjvm.so";
    }
    for (size_t i = 0; i < STAMPED_FILE_COUNT; i++) {
        if (memcmp(&stamp->files[i], &now.files[i], sizeof(FileStamp)) != 0) {
            return stamped_files[i];
        }
    }
    return NULL;
}
