/* runtime/openjdk/warm_up_classes.h: the class files of java/WarmUp.java, which the build embeds.
 */
#pragma once

#include "base/common.h"

extern const Bytes warm_up_classes[]; /* Ends with absent bytes. */
