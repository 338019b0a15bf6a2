/* runtime/openjdk/direct_buffer.h: java.nio buffers over memory that C owns. */
#pragma once

#include "base/common.h"

/* NULL means an exception is pending. */
Object *direct_buffer_new(Thread *self, const void *address, int64_t capacity);
/* These give NULL and -1 for anything but a direct buffer. */
void *direct_buffer_address(const Object *buffer);
int64_t direct_buffer_capacity(const Object *buffer);
