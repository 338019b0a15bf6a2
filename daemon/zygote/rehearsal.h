/* daemon/zygote/rehearsal.h: finding the pages that every launch touches, so that a spare child can
 * take those faults while it waits. They are about half of a small launch's time. */
#pragma once

#include "proto/paths.h"

/* In the zygote, with an image mapped: launches a trivial program in a child, and notes which of
 * the zygote's pages that read and wrote. A failure costs only the speed. */
void rehearsal_run(const Paths *paths);
/* In a spare child. */
void rehearsal_take_faults(void);
