/* runtime/openjdk/reflection.h: between methods and fields and their java.lang.reflect objects. */
#pragma once

#include "base/common.h"

/* A new Method or Constructor, or a new Field. NULL means an exception is pending. */
Object *reflection_new_executable(Thread *self, Method *method);
Object *reflection_new_field(Thread *self, Field *field);

Method *reflection_method_of(const Object *executable);
Field *reflection_field_of(const Object *field);
