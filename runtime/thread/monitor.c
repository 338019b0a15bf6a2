/* Without a privilege, every change of a thin word is a compare-and-exchange, so a contender may
 * inflate it under its owner. Only a collection deflates, and so a Monitor stays good until the
 * next safepoint; a thread that blocks on one counts itself among its users. */
#include "thread/monitor.h"

#include "base/futex.h"
#include "base/lock.h"
#include "base/pages.h"
#include "heap/heap.h"
#include "invoke/exception.h"
#include "jvmti/execution.h"
#include "thread/java_thread.h"
#include "thread/reservation.h"

#include <stdlib.h>
#include <sys/queue.h>

#define MAX_MONITORS (pages_afford(64 * MB * sizeof(Monitor)) / sizeof(Monitor))
#define THIN_SPINS 16
#define SPINS_BEFORE_SLEEP 256
#define SPINS_OF_GRACE 4 /* An owner that comes straight back does so within this many. */

/* Beside the owner in a mutex. Either keeps compiled code from releasing it. */
#define HAS_SLEEPERS 1u
#define HAS_CHORES 2u /* There may be a notified thread to wake. */

typedef enum {
    WAITER_WAITING,
    WAITER_NOTIFIED, /* Sleeps on, as the monitor is still taken. */
    WAITER_WOKEN,    /* In neither queue. */
} WaiterState;

typedef struct Waiter {
    TAILQ_ENTRY(Waiter) link;
    Thread *thread;
    WaiterState state;
} Waiter;

typedef TAILQ_HEAD(WaiterQueue, Waiter) WaiterQueue;

typedef struct Monitor {
    uint32_t mutex; /* The owner's thin_lock and flags, or 0. It guards the two queues too. */
    uint32_t further_entries;
    uint32_t users;
    Object *object; /* NULL while it is free. */
    struct Monitor *next_free;
    WaiterQueue waiting;
    WaiterQueue notified;
} Monitor;
_Static_assert(sizeof(Monitor) == 1 << MONITOR_SIZE_SHIFT, "compiled code indexes the table");
_Static_assert(offsetof(Monitor, further_entries) == MONITOR_ENTRIES_OFFSET, "it counts there");

/* A thread's first one may be vacant, with null in its cell, and then waits to be used again. */
typedef struct NativeLock {
    struct NativeLock *next;
    Handle cell;
} NativeLock;

static Lock table_lock = LOCK_INITIALIZER;
static Monitor *monitors;
static size_t monitor_count;
static Monitor *free_monitors;

uint32_t monitor_thin_lock_for(uint32_t thread_number) {
    ASSERT(thread_number <= UINT32_MAX >> LOCK_OWNER_SHIFT);
    return thread_number << LOCK_OWNER_SHIFT;
}

static uint32_t entries_of(uint32_t word) {
    return (word & LOCK_ENTRY_MASK) / LOCK_ONE_ENTRY;
}

static bool is_thinly_held(const Thread *self, uint32_t word) {
    return (word & ~LOCK_ENTRY_MASK) == self->thin_lock && entries_of(word) != 0;
}

static Monitor *monitor_of(uint32_t word) {
    return &monitors[word >> 1];
}

static Monitor *peek_free_monitor(void) {
    if (free_monitors == NULL) {
        if (monitors == NULL) {
            monitors =
                pages_reserve(MONITOR_TABLE_ADDRESS, MAX_MONITORS * sizeof(Monitor), "monitors");
        }
        if (monitor_count == MAX_MONITORS) {
            fatal("more than %zu monitors are in use", MAX_MONITORS);
        }
        free_monitors = &monitors[monitor_count++];
        free_monitors->next_free = NULL;
    }
    return free_monitors;
}

/* Turns that thin word into a monitor with the same owner, unless the word has changed. */
static void try_inflate(Object *object, uint32_t word) {
    WITH_LOCK(&table_lock);
    Monitor *monitor = peek_free_monitor();
    monitor->mutex = entries_of(word) == 0 ? 0 : word & ~LOCK_ENTRY_MASK;
    monitor->further_entries = MAX(entries_of(word), 1) - 1;
    TAILQ_INIT(&monitor->waiting);
    TAILQ_INIT(&monitor->notified);
    if (word_replace(&object->lock, word, (uint32_t)(monitor - monitors) << 1 | LOCK_INFLATED)) {
        monitor->object = object;
        free_monitors = monitor->next_free;
    }
}

static ALWAYS_INLINE bool try_mutex(Monitor *monitor, uint32_t taken) {
    return LOAD_ACQUIRE(&monitor->mutex) == 0 && word_replace(&monitor->mutex, 0, taken);
}

static bool stays_free(const Monitor *monitor) {
    for (int i = 0; i < SPINS_OF_GRACE; i++) {
        spin_pause();
        if (LOAD_ACQUIRE(&monitor->mutex) != 0) {
            return false;
        }
    }
    return true;
}

/* An owner that enters over and over is left alone. Each look would take the monitor's cache line
 * from it, and each change of owner the lines of all that the monitor guards. */
static bool spin_for_mutex(Monitor *monitor, uint32_t taken) {
    if (try_mutex(monitor, taken)) {
        return true;
    }
    for (int i = 0; LOAD_ACQUIRE(&monitor->mutex) != 0; i++) {
        if (i == SPINS_BEFORE_SLEEP) {
            return false;
        }
        spin_pause();
    }
    if (stays_free(monitor) && try_mutex(monitor, taken)) {
        return true;
    }
    for (int i = 0; i < SPINS_BEFORE_SLEEP; i++) {
        spin_pause();
    }
    return false;
}

/* Wakes one notified thread. That one's own release wakes the next, so they do not stampede. */
static void release(Monitor *monitor) {
    Waiter *waiter = TAILQ_FIRST(&monitor->notified);
    Thread *successor = NULL;
    if (waiter != NULL) {
        TAILQ_REMOVE(&monitor->notified, waiter, link);
        successor = waiter->thread;
        STORE_RELEASE(&waiter->state, WAITER_WOKEN);
    }
    if ((__atomic_exchange_n(&monitor->mutex, 0, __ATOMIC_SEQ_CST) & HAS_SLEEPERS) != 0) {
        futex_wake_one(&monitor->mutex);
    }
    if (successor != NULL) {
        thread_wake(successor);
    }
}

/* A thread that has been woken answers for the other sleepers, so it passes their flag on. It spins
 * before it sleeps again, as meanwhile the owner's releases have nobody to wake. */
static void sleep_for_mutex(Thread *self, Monitor *monitor) {
    do {
        uint32_t seen = LOAD_ACQUIRE(&monitor->mutex);
        if (seen != 0 && word_replace(&monitor->mutex, seen, seen | HAS_SLEEPERS)) {
            thread_enter_native(self);
            futex_wait(&monitor->mutex, seen | HAS_SLEEPERS, NO_DEADLINE);
            thread_leave_native(self);
        }
    } while (!spin_for_mutex(monitor, self->thin_lock | HAS_SLEEPERS));
}

static void acquire(Thread *self, Monitor *monitor) {
    if (LOAD_ACQUIRE(&self->is_suspended) || !spin_for_mutex(monitor, self->thin_lock)) {
        __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
        self->awaited_monitor = monitor;
        java_thread_set_status(self, STATUS_BLOCKED);
        sleep_for_mutex(self, monitor);
        /* A thread that was suspended meanwhile must not keep others out. */
        while (LOAD_ACQUIRE(&self->is_suspended)) {
            release(monitor);
            thread_await_resume(self);
            sleep_for_mutex(self, monitor);
        }
        java_thread_set_status(self, STATUS_RUNNABLE);
        __atomic_sub_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    }
    self->awaited_monitor = NULL;
}

static __attribute__((noinline)) void acquire_with_events(Thread *self, Monitor *monitor) {
    if (spin_for_mutex(monitor, self->thin_lock)) {
        return;
    }
    __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    self->awaited_monitor = monitor;
    java_thread_set_status(self, STATUS_BLOCKED);
    jvmti_post_contention(self, monitor->object, false);
    acquire(self, monitor);
    java_thread_set_status(self, STATUS_RUNNABLE);
    __atomic_sub_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    jvmti_post_contention(self, monitor->object, true);
}

Object *monitor_awaited(const Thread *thread) {
    const Monitor *monitor = LOAD_ACQUIRE(&thread->awaited_monitor);
    return monitor == NULL ? NULL : monitor->object;
}

static uint32_t owner_of(const Monitor *monitor) {
    return LOAD_ACQUIRE(&monitor->mutex) & ~(HAS_SLEEPERS | HAS_CHORES);
}

static void note_chore(Monitor *monitor) {
    if ((LOAD_ACQUIRE(&monitor->mutex) & HAS_CHORES) == 0) {
        __atomic_or_fetch(&monitor->mutex, HAS_CHORES, __ATOMIC_RELAXED);
    }
}

/* The object is shared, so it becomes a monitor, which nobody reserves. */
static Object *end_reservation(Thread *self, Object *object, uint32_t word) {
    HANDLE_SCOPE(self);
    Handle kept = handle_new(self, object);
    reservation_revoke(self, word);
    if (!reservation_forbids(self, word)) {
        try_inflate(handle_get(kept), word);
    }
    return handle_get(kept);
}

void monitor_enter(Thread *self, Object *object) {
    uint32_t word;
    for (int spins = 0; ((word = LOAD_ACQUIRE(&object->lock)) & LOCK_INFLATED) == 0; spins++) {
        bool is_mine = is_thinly_held(self, word);
        if (word != 0 && reservation_forbids(self, word)) {
            object = end_reservation(self, object, word);
        } else if (entries_of(word) == 0 ||
                   (is_mine && (word & LOCK_ENTRY_MASK) != LOCK_ENTRY_MASK)) {
            if (word_replace(&object->lock, word,
                             (is_mine ? word : self->thin_lock) + LOCK_ONE_ENTRY)) {
                return;
            }
        } else if (!is_mine && spins < THIN_SPINS) {
            spin_pause();
        } else {
            try_inflate(object, word);
        }
    }
    Monitor *monitor = monitor_of(word);
    if (owner_of(monitor) == self->thin_lock) {
        monitor->further_entries++;
    } else if (JVMTI_HEARS_CONTENTION()) {
        acquire_with_events(self, monitor);
    } else {
        acquire(self, monitor);
    }
}

uint32_t monitor_owner(const Object *object) {
    uint32_t word = LOAD_ACQUIRE(&object->lock);
    if ((word & LOCK_INFLATED) != 0) {
        return owner_of(monitor_of(word));
    }
    return entries_of(word) == 0 ? 0 : word & ~LOCK_ENTRY_MASK;
}

bool monitor_is_held(const Thread *self, const Object *object) {
    return monitor_owner(object) == self->thin_lock;
}

uint32_t monitor_entry_count(const Object *object) {
    uint32_t word = LOAD_ACQUIRE(&object->lock);
    return (word & LOCK_INFLATED) != 0 ? 1 + monitor_of(word)->further_entries : entries_of(word);
}

static bool check_held(Thread *self, const Object *object) {
    if (UNLIKELY(!monitor_is_held(self, object))) {
        throw_new(self, JAVA_LANG "IllegalMonitorStateException", "current thread is not owner");
        return false;
    }
    return true;
}

bool monitor_exit(Thread *self, Object *object) {
    uint32_t word;
    while (is_thinly_held(self, word = LOAD_ACQUIRE(&object->lock))) {
        if (word_replace(&object->lock, word, entries_of(word) == 1 ? 0 : word - LOCK_ONE_ENTRY)) {
            return true;
        }
    }
    if (!check_held(self, object)) {
        return false;
    }
    Monitor *monitor = monitor_of(word);
    if (monitor->further_entries != 0) {
        monitor->further_entries--;
    } else {
        release(monitor);
    }
    return true;
}

static Monitor *inflate_held(Object *object) {
    uint32_t word;
    while (((word = LOAD_ACQUIRE(&object->lock)) & LOCK_INFLATED) == 0) {
        try_inflate(object, word);
    }
    return monitor_of(word);
}

/* Returns whether it was notified. */
static bool await_notice(Thread *self, Monitor *monitor, int64_t deadline) {
    Waiter waiter = {.thread = self, .state = WAITER_WAITING};
    uint32_t further_entries = monitor->further_entries;
    TAILQ_INSERT_TAIL(&monitor->waiting, &waiter, link);
    __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    monitor->further_entries = 0;
    self->awaited_monitor = monitor;
    release(monitor);
    while (LOAD_ACQUIRE(&waiter.state) != WAITER_WOKEN && !deadline_has_passed(deadline) &&
           !java_thread_is_interrupted(self)) {
        thread_block(self, deadline);
    }
    if (JVMTI_LISTENING(MONITOR_WAITED)) {
        jvmti_post_waited(self, monitor->object,
                          LOAD_ACQUIRE(&waiter.state) == WAITER_WAITING &&
                              !java_thread_is_interrupted(self));
    }
    acquire(self, monitor);
    monitor->further_entries = further_entries;
    note_chore(monitor);
    __atomic_sub_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    java_thread_set_status(self, STATUS_RUNNABLE);
    if (waiter.state != WAITER_WOKEN) {
        WaiterQueue *queue =
            waiter.state == WAITER_WAITING ? &monitor->waiting : &monitor->notified;
        TAILQ_REMOVE(queue, &waiter, link);
    }
    return waiter.state != WAITER_WAITING;
}

bool monitor_wait(Thread *self, Object *object, int64_t milliseconds) {
    HANDLE_SCOPE(self);
    Handle kept = handle_new(self, object);
    if (JVMTI_LISTENING(MONITOR_WAIT)) {
        jvmti_post_wait(self, object, milliseconds);
        object = ref_decode(*kept);
    }
    if (!java_thread_check_timeout(self, milliseconds) || !check_held(self, object)) {
        return false;
    }
    if (!java_thread_check_interrupt(self, NULL)) {
        jvmti_post_waited(self, handle_get(kept), false);
        return false;
    }
    int64_t deadline = milliseconds == 0 ? NO_DEADLINE : deadline_after(milliseconds, MILLISECOND);
    java_thread_set_status(self, milliseconds == 0 ? STATUS_WAITING : STATUS_WAITING_TIMED);
    /* A notice must not be lost, so it wins over an interrupt, which stays set. */
    return await_notice(self, inflate_held(object), deadline) ||
           java_thread_check_interrupt(self, NULL);
}

bool monitor_notify(Thread *self, Object *object, bool all) {
    if (!check_held(self, object)) {
        return false;
    }
    uint32_t word = LOAD_ACQUIRE(&object->lock);
    if ((word & LOCK_INFLATED) == 0) {
        return true; /* Waiting inflates. */
    }
    Monitor *monitor = monitor_of(word);
    while (!TAILQ_EMPTY(&monitor->waiting)) {
        Waiter *waiter = TAILQ_FIRST(&monitor->waiting);
        TAILQ_REMOVE(&monitor->waiting, waiter, link);
        TAILQ_INSERT_TAIL(&monitor->notified, waiter, link);
        STORE_RELEASE(&waiter->state, WAITER_NOTIFIED);
        note_chore(monitor);
        java_thread_set_status(waiter->thread, STATUS_BLOCKED);
        if (!all) {
            break;
        }
    }
    return true;
}

void monitor_enter_native(Thread *self, Object *object) {
    NativeLock *lock = self->native_locks;
    if (lock != NULL && handle_get(lock->cell) == NULL) {
        ref_store(lock->cell, object);
    } else {
        lock = checked_calloc(1, sizeof *lock);
        *lock = (NativeLock){self->native_locks, heap_new_cell(object)};
        self->native_locks = lock;
    }
    monitor_enter(self, object);
}

static void drop_native_lock(NativeLock **link) {
    NativeLock *lock = *link;
    *link = lock->next;
    heap_free_cell(lock->cell);
    free(lock);
}

bool monitor_exit_native(Thread *self, Object *object) {
    NativeLock **link = &self->native_locks;
    while (*link != NULL && handle_get((*link)->cell) != object) {
        link = &(*link)->next;
    }
    if (*link != NULL && link == &self->native_locks) {
        ref_store((*link)->cell, NULL);
    } else if (*link != NULL) {
        drop_native_lock(link);
    }
    return monitor_exit(self, object);
}

void monitor_release_native(Thread *self) {
    while (self->native_locks != NULL) {
        Object *object = handle_get(self->native_locks->cell);
        if (object != NULL && monitor_is_held(self, object)) {
            monitor_exit(self, object);
        }
        drop_native_lock(&self->native_locks);
    }
}

void monitor_visit_native(const Thread *thread, RootVisitor *visit, void *context) {
    for (const NativeLock *lock = thread->native_locks; lock != NULL; lock = lock->next) {
        Object *object = handle_get(lock->cell);
        if (object != NULL) {
            visit(&object, context);
        }
    }
}

void monitor_reclaim_idle(void) {
    free_monitors = NULL;
    for (size_t i = monitor_count; i-- > 0;) {
        Monitor *monitor = &monitors[i];
        if (monitor->object != NULL && monitor->users == 0 && monitor->mutex == 0) {
            monitor->object->lock = 0;
            monitor->object = NULL;
        }
        if (monitor->object == NULL && i + 1 == monitor_count) {
            monitor_count--;
        } else if (monitor->object == NULL) {
            monitor->next_free = free_monitors;
            free_monitors = monitor;
        }
    }
}

void monitor_visit_objects(RootVisitor *visit, void *context) {
    for (size_t i = 0; i < monitor_count; i++) {
        visit(&monitors[i].object, context);
    }
}
