/* runtime/image/stamp.h: the identity of everything that an image was made from. */
#pragma once

#include "base/common.h"

#define BUILD_ID_BYTES 20
#define STAMPED_FILE_COUNT 6

typedef struct {
    uint64_t device;
    uint64_t inode;
    int64_t size;
    int64_t modified; /* Nanoseconds. */
    int64_t changed;
} FileStamp;

typedef struct {
    uint8_t build_id[BUILD_ID_BYTES];
    FileStamp files[STAMPED_FILE_COUNT];
} ImageStamp;

ImageStamp image_stamp_now(void);
/* NULL if the stamp still holds; otherwise the name of what has changed. */
const char *image_stamp_difference(const ImageStamp *stamp);
