/* runtime/image/contents.h: which classes an image preloads, and which methods it compiles. */
#pragma once

#include "link/class.h"

/* The builder reports each call, so that code can be laid out in the order of first use. */
void contents_note_use(Method *method);
/* Loads and links the built-in choice of classes and these further ones, and initializes those that
 * are known to be free of launch state. False means an exception is pending. */
bool contents_preload(Thread *self, const char *const *class_names, size_t class_count);
void contents_compile(Thread *self); /* After heap_freeze. */
