/* Thread records. They are reused but never freed, and never leave the list of all records. So the
 * list is read without a lock, and waking a thread that has just ended does no harm. */
#include "thread/thread.h"

#include "base/cgroup.h"
#include "base/futex.h"
#include "base/lock.h"
#include "base/pages.h"
#include "compiler/compiler.h"
#include "heap/heap.h"
#include "jni/native.h"
#include "thread/monitor.h"
#include "thread/native_thread.h"

#define RECORD_BYTES (16 * MB) /* The Thread, then its handles. */
/* Records at like addresses would all compete for one set of each cache and of the TLB. */
#define RECORD_PAGE_COLORS 512
#define RECORD_LINE_COLORS 47
#define SPINS_BEFORE_SLEEP 256
#define SPINS_BETWEEN_LOOKS 64
#define MAX_VAIN_SPINS 8

typedef enum { ALARM_SILENT, ALARM_RUNG, ALARM_SLEEPING } AlarmState;

static __thread Thread *current;
static Lock lock = LOCK_INITIALIZER;
static Thread *newest_record;
static Thread *free_records;
static int32_t woken_count; /* Threads that have slept in thread_block, and now want a processor. */
static uint32_t record_count;

Thread *thread_current(void) {
    return current;
}

static Thread *create_record(void) {
    uint8_t *memory = pages_try_reserve(0, RECORD_BYTES);
    if (memory == NULL) {
        return NULL;
    }
    Thread *thread = (Thread *)(memory + record_count % RECORD_PAGE_COLORS * PAGE_BYTES +
                                record_count % RECORD_LINE_COLORS * CACHE_LINE_BYTES);
    thread->thin_lock = monitor_thin_lock_for(++record_count);
    thread->state = THREAD_NATIVE;
    thread->handle_base = (Ref *)(thread + 1);
    thread->handle_top = thread->handle_base;
    thread->handle_end = (Ref *)(memory + RECORD_BYTES);
    thread->older_record = newest_record;
    __atomic_store_n(&newest_record, thread, __ATOMIC_SEQ_CST);
    return thread;
}

Thread *thread_new(void) {
    WITH_LOCK(&lock);
    Thread *thread = free_records;
    if (thread != NULL) {
        free_records = thread->next_free;
    } else if ((thread = create_record()) == NULL) {
        return NULL;
    }
    thread->jni = &jni_functions;
    thread->runtime_table = compiler_runtime_table();
    thread->polls_until_sample = POLLS_BETWEEN_SAMPLES;
    thread->has_permit = false;
    thread->has_slept = false;
    thread->is_suspended = false;
    thread->has_mapping_fault = false;
    thread->cpu_clock = 0;
    thread->claimed_bytes = 0;
    thread->stalls = (Stalls){0};
    __atomic_store_n(&thread->is_in_use, true, __ATOMIC_SEQ_CST);
    return thread;
}

static void recycle(Thread *thread) {
    WITH_LOCK(&lock);
    STORE_RELEASE(&thread->is_in_use, false);
    thread->next_free = free_records;
    free_records = thread;
}

static void drop_roots(Thread *thread) {
    heap_release_thread(thread);
    thread->buffer_size = 0;
    thread->exception = NULL;
    thread->posted_exception = NULL;
    thread->java_thread = NULL;
    thread->agent_task = NULL;
    thread->top_frame = NULL;
    thread->handle_top = thread->handle_base;
}

static Thread *demand_record(void) {
    Thread *thread = thread_new();
    if (thread == NULL) {
        fatal("cannot reserve %zu MB of addresses for a thread", RECORD_BYTES / MB);
    }
    return thread;
}

void thread_warm_pages(void) {
    recycle(demand_record());
}

static void bind(Thread *thread) {
    current = thread;
    pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
    thread->real_stack_limit = native_thread_stack_limit();
    /* The first poll installs the limit, and so misses no request that came before. */
    thread_request_poll(thread);
    thread_leave_native(thread);
}

Thread *thread_attach(void) {
    Thread *self = demand_record();
    bind(self);
    return self;
}

void thread_detach(Thread *self) {
    if (self->state == THREAD_NATIVE) {
        thread_leave_native(self);
    }
    __atomic_sub_fetch(&woken_count, self->has_slept, __ATOMIC_RELAXED);
    drop_roots(self);
    thread_enter_native(self);
    current = NULL;
    recycle(self);
}

static void run_started(void *argument) {
    Thread *self = argument;
    if (self->native_name != NULL) {
        native_thread_set_name(self->native_name);
    }
    bind(self);
    self->run(self);
    thread_detach(self);
}

bool thread_start(Thread *thread, const char *name, size_t java_stack_size,
                  void (*run)(Thread *self)) {
    if (thread == NULL) {
        return false;
    }
    thread->native_name = name;
    thread->run = run;
    if (!native_thread_start(java_stack_size, run_started, thread)) {
        drop_roots(thread);
        recycle(thread);
        return false;
    }
    return true;
}

void thread_start_internal(const char *name, void (*run)(Thread *self)) {
    if (!thread_start(thread_new(), name, INTERNAL_STACK_SIZE, run)) {
        fatal("the system refuses to start the thread \"%s\"", name);
    }
}

void thread_visit_all(void (*visit)(Thread *thread, void *context), void *context) {
    Thread *thread = __atomic_load_n(&newest_record, __ATOMIC_SEQ_CST);
    for (; thread != NULL; thread = thread->older_record) {
        if (__atomic_load_n(&thread->is_in_use, __ATOMIC_SEQ_CST)) {
            visit(thread, context);
        }
    }
}

/* Then a spinner would keep out the very thread that it waits for. */
static bool are_processors_short(void) {
    static int32_t processors;
    int32_t wanted = __atomic_load_n(&woken_count, __ATOMIC_RELAXED);
    if (wanted > 1 && LOAD_ACQUIRE(&processors) == 0) {
        STORE_RELEASE(&processors, (int32_t)cgroup_affine_processors());
    }
    return wanted > 1 && wanted > LOAD_ACQUIRE(&processors);
}

/* True if that ends a sleep. */
static bool set_alarm(Thread *thread, uint32_t state) {
    if (__atomic_exchange_n(&thread->alarm, state, __ATOMIC_SEQ_CST) != ALARM_SLEEPING) {
        return false;
    }
    __atomic_add_fetch(&woken_count, 1, __ATOMIC_RELAXED);
    return true;
}

/* A thread that hands work over often answers sooner than the kernel could wake this one. Where it
 * keeps failing to, only one wait in so many begins by spinning. It looks seldom: back at once, it
 * would fight a lock's owner for every entry. */
static void spin_for_alarm(Thread *self) {
    if (self->vain_spins < MAX_VAIN_SPINS || self->vain_spins % MAX_VAIN_SPINS == 0) {
        for (int i = 1; i <= SPINS_BEFORE_SLEEP; i++) {
            spin_pause();
            if (i % SPINS_BETWEEN_LOOKS == 0 && LOAD_ACQUIRE(&self->alarm) != ALARM_SILENT) {
                self->vain_spins = 0;
                return;
            }
        }
    }
    self->vain_spins++;
}

void thread_block(Thread *self, int64_t deadline) {
    if (LOAD_ACQUIRE(&self->alarm) == ALARM_SILENT && !are_processors_short()) {
        spin_for_alarm(self);
    }
    if (word_replace(&self->alarm, ALARM_SILENT, ALARM_SLEEPING)) {
        __atomic_sub_fetch(&woken_count, self->has_slept, __ATOMIC_RELAXED);
        self->has_slept = true;
        thread_enter_native(self);
        futex_wait(&self->alarm, ALARM_SLEEPING, deadline);
        thread_leave_native(self);
    }
    set_alarm(self, ALARM_SILENT);
}

static void note_if_awake(Thread *thread, void *found) {
    if (thread != current && LOAD_ACQUIRE(&thread->alarm) != ALARM_SLEEPING) {
        *(bool *)found = true;
    }
}

bool thread_others_sleep(void) {
    bool found = false;
    thread_visit_all(note_if_awake, &found);
    return !found;
}

void thread_wake(Thread *thread) {
    if (set_alarm(thread, ALARM_RUNG)) {
        futex_wake_one(&thread->alarm);
    }
}
