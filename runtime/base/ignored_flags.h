/* runtime/base/ignored_flags.h: HotSpot's flags that tune or trace what this VM does in its own
 * way. Scripts pass them, so they are accepted, and have no effect. Each name stands between
 * spaces. */
#pragma once

extern const char ignored_switches[];
extern const char ignored_numbers[];
extern const char ignored_texts[];
