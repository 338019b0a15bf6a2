/* runtime/openjdk/image_inputs.h: finds the files on which an image depends. */
#pragma once

#include "link/class.h"

void image_inputs_add_jdk(void);
/* For the image builder, which shows it every call: notes each path that Java code looks at. */
void image_inputs_watch_call(const Method *method, const Value *arguments);
