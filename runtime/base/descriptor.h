/* runtime/base/descriptor.h: a file descriptor that is closed at the end of its block. */
#pragma once

#include <unistd.h>

static inline void close_if_open(const int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
}

#define SCOPED_DESCRIPTOR __attribute__((cleanup(close_if_open))) int
