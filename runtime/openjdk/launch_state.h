/* runtime/openjdk/launch_state.h: what the booted JDK holds of the process that booted it.
 * An image is cleared of all that. A launch then runs the JDK's first and third phases again, and
 * the second one too if it has module options. launch_state_tables.c lists every item.
 * False means an exception is pending. */
#pragma once

#include "link/class.h"
#include "thread/thread.h"

typedef enum {
    STATE_CLEARED, /* A static field that the boot phases or its own class fill in again. */
    STATE_VARIES,  /* A static final that launch_state_restore rewrites. */
    STATE_RESET,   /* A class that goes back to being uninitialized. */
    /* A method that may read launch state during the build: it keeps nothing, or keeps it where
     * another item clears it. A NULL member takes all the methods of the class. */
    STATE_READER,
} StateKind;

typedef struct {
    StateKind kind;
    const char *class_name; /* NULL ends the table. */
    const char *member;
} StateItem;

extern const StateItem launch_state_items[];
/* Each of these lists ends in NULL. Methods are "class.name", or "class." for all of a class. */
/* How the keys start that only listed readers may read. Any other key that the build reads is
 * taken as kept, and a launch that sets it gets a real boot. */
extern const char *const launch_state_properties[];
extern const char *const launch_state_sources[]; /* Methods that reveal the launch. */
extern const char *const launch_state_relays[];  /* Methods that only pass a value on. */
extern const char *const launch_state_pure_natives[];

/* For the image builder, which shows it every call. */
void launch_state_watch_call(Thread *self, const Method *method, const Value *arguments);
/* Adds a reason of the caller's to those below. */
void launch_state_reject(const char *subject, const char *fault);
bool launch_state_resets(const Class *class);
/* The reads that no item accounts for, a line each; NULL if there were none. */
const char *launch_state_violations(void);
bool launch_state_clear(Thread *self);
/* Whether the build read that property and kept the answer. */
bool launch_state_depends_on(const char *key);

/* For a launch. Why its options rule the image out, or NULL. */
const char *launch_state_refusal(void);
bool launch_state_restore(Thread *self); /* After the first phase. */
bool launch_state_needs_own_modules(void);
bool launch_state_keep_modules(Thread *self);   /* Stands in for the second phase. */
bool launch_state_forget_modules(Thread *self); /* Lets the second phase run again. */
