/* runtime/openjdk/preload_choice.h: the parts of the JDK that go into the boot image. */
#pragma once

#include "link/class.h"

/* Names each class of the built-in choice, those that most launches use first. */
void preload_choice_visit(void (*visit)(const char *name, void *context), void *context);
/* Loads a class of the JDK by its own loader, or else one of the class path if an app's image is
 * being built. NULL, and no exception, if there is none. */
Class *preload_choice_load(Thread *self, const Symbol *name);
bool preload_choice_is_library(const Class *class); /* It is the JDK's, not an app's. */
/* Whether its initializer is known to compute the same in every launch, and to do nothing else. */
bool preload_choice_may_initialize(const Class *class);
/* Whether linking that constant runs nothing but the JDK's own pure bootstrap methods. */
bool preload_choice_may_link(Thread *self, const Class *class, uint16_t constant);
/* Has the JDK generate the method-handle code that programs commonly need. */
bool preload_choice_warm_up(Thread *self);
