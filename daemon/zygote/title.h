/* daemon/zygote/title.h: what /proc, and so `ps` and ProcessHandle, show of a zygote's child.
 * It has the name, command line and environment that an in-process launch would have. */
#pragma once

#include "proto/frame.h"
#include "proto/paths.h"

/* In the zygote. */
void title_prepare(const Paths *paths);
/* On a kernel without CONFIG_CHECKPOINT_RESTORE, only the name changes. */
void title_show(const Wire__Launch *launch);
