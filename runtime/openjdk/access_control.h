/* runtime/openjdk/access_control.h: the VM's part of java.security.AccessController. */
#pragma once

#include "link/class.h"

/* Makes the class's executePrivileged methods builtins, before any of them has run. The VM needs
 * their arguments while they run, and so never has to find them in a compiled frame. */
void access_control_take_over(Class *access_controller);
