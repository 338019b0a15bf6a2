/* daemon/builder.h: building the boot image in the background, one build at a time. */
#pragma once

#include <stdbool.h>

/* Starts a build at idle priority, unless one runs or the last one ended too recently. */
void builder_request(void);
void builder_cancel(void);
bool builder_is_running(void);
