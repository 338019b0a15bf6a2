/* runtime/launch/actions.h: what a command line asks of a started VM. */
#pragma once

#include "launch/command_line.h"
#include "zvm.h"

#include <jni.h>
#include <stdint.h>

/* Returns the exit status. An exception that `main` threw is left pending. */
int actions_perform(JNIEnv *env, const CommandLine *command, const ZvmLaunch *host);

/* The size that the last VM option such as -Xss gives; 0 if there is none or it is malformed. */
uint64_t actions_size_option(const CommandLine *command, const char *prefix);
