/* runtime/launch/launch.h: the `java` launcher, which implements zvm_launch.
 * It reads the command line, then drives the VM through JNI alone, as any host program could. */
#pragma once

/* The main class, jar, module/class or source file of this launch; "" if there is none. */
const char *launch_app_name(void);
