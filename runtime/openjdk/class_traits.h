/* runtime/openjdk/class_traits.h: what the library's names and annotations tell the linker. */
#pragma once

#include "link/class.h"

/* Sets the flags and strength of a new class, and the flags of its fields and methods. */
void traits_apply(Class *class, bool honours_vm_annotations);
/* Whether the class is a reflection accessor, which may use any class and member. */
bool traits_is_accessor(const Class *class);
/* Whether instances of this loader class hold one accessor, and leave the rest to their parent. */
bool traits_is_accessor_loader(const Class *loader_class);
