#include "base/futex.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void futex_wait(uint32_t *word, uint32_t expected, int64_t deadline) {
    struct timespec time = {deadline / SECOND, deadline % SECOND};
    /* Unlike the plain wait, this one takes an absolute time. */
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
            deadline == NO_DEADLINE ? NULL : &time, NULL, FUTEX_BITSET_MATCH_ANY);
}

void futex_wake_one(uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

void futex_wake_all(uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

int64_t deadline_after(int64_t count, int64_t unit_nanoseconds) {
    int64_t deadline;
    if (__builtin_mul_overflow(count, unit_nanoseconds, &deadline) ||
        __builtin_add_overflow(deadline, monotonic_nanoseconds(), &deadline)) {
        return NO_DEADLINE;
    }
    return deadline;
}
