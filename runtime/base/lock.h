/* runtime/base/lock.h: locks for short sections. The holder never reaches a safepoint, so it
 * neither allocates objects, throws nor calls Java; monitors serve where it must. */
#pragma once

#include <pthread.h>

typedef pthread_mutex_t Lock;
#define LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER

static inline Lock *lock_acquire(Lock *lock) {
    pthread_mutex_lock(lock);
    return lock;
}

static inline void lock_release_scoped(Lock **lock) {
    pthread_mutex_unlock(*lock);
}

/* Holds the lock to the end of the block. */
#define WITH_LOCK(lock)                                                                            \
    __attribute__((cleanup(lock_release_scoped), unused)) Lock *held_lock_ = lock_acquire(lock)
