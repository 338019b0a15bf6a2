/* runtime/openjdk/image_inputs.h: finds the files on which an image depends. */
#pragma once

#include "link/class.h"

void image_inputs_add_jdk(void);
/* For the image builder, which shows it every call: notes each path that Java code looks at. */
void image_inputs_watch_call(const Method *method, const Value *arguments);
/* Why what the build has read cannot be in an image, or NULL. */
const char *image_inputs_refusal(void);
