/* daemon/sandbox/confine.h: the three layers of a sandbox, in the order of their use.
 * The process must have one thread. A failure means that the program must not run. */
#pragma once

#include "daemon/sandbox/policy.h"

/* Gives this process a user namespace, and its future children a pid namespace. */
bool confine_children(Error *error);
/* In such a child: makes every mount read-only but where writing is granted, which also covers the
 * modes, times and attributes that Landlock does not. It ends by giving up all capabilities. */
bool confine_namespaces(const Policy *policy, const Paths *paths, Error *error);

/* Landlock: nothing can be opened that is not granted. */
bool confine_files(const Policy *policy, Error *error);

/* Seccomp: closes the ways out that the other two leave. */
bool confine_system_calls(const Policy *policy, Error *error);
