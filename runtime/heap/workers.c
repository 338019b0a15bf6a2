#include "heap/workers.h"

#include "base/cgroup.h"
#include "base/futex.h"
#include "base/options.h"
#include "base/pages.h"
#include "thread/native_thread.h"

#include <string.h>

#define MAX_WORKERS 64
/* Beyond this, memory bandwidth rather than processors limits a collection. */
#define MAX_DEFAULT_WORKERS 16
/* A young collection stacks at most a task for each young slot; a full one, for each object. */
#define STACK_CEILING (24 * GB)
#define STACK_BYTES pages_afford(STACK_CEILING)
#define WORKERS_UNDER_A_LIMIT 2      /* On addresses. */
#define HELPER_STACK_SIZE (128 * KB) /* As -Xss. */
/* Several times what it costs to start a thread. */
#define SOLO_NANOSECONDS MILLISECOND
#define TASKS_PER_CHECKPOINT 512
#define STRESS_TASKS_PER_CHECKPOINT 4
#define SPINS_BEFORE_SLEEP 512
#define JOB_IS_OPEN (UINT32_C(1) << 31)

_Alignas(CACHE_LINE_BYTES) bool workers_are_sharing;

static Worker workers[MAX_WORKERS];
static uint32_t worker_count;
static uint32_t wanted_count; /* 0 until help is first needed. */

static _Alignas(CACHE_LINE_BYTES) struct {
    Job *job;
    void *context;
    int64_t call_time;   /* When the leader calls for help; NO_DEADLINE if it will not. */
    uint32_t calls;      /* Helpers sleep on this between jobs. */
    uint32_t attendance; /* The helpers in the job, and JOB_IS_OPEN while more may join. */
    uint32_t busy;       /* The workers that have tasks, or may yet make some. */
    uint32_t news;       /* Changes with each offer, and when `busy` falls to 0. */
    uint32_t sleepers;   /* On `news`. */
} team;

static uint32_t checkpoint_period(void) {
    return options.stress_gc_workers ? STRESS_TASKS_PER_CHECKPOINT : TASKS_PER_CHECKPOINT;
}

static void empty_stack(Worker *worker) {
    worker->top = worker->base;
    worker->floor = worker->base;
    STORE_RELEASE(&worker->offer_end, worker->base);
    STORE_RELEASE(&worker->offer_start, worker->base);
}

static Worker *add_worker(void) {
    Worker *worker = &workers[worker_count];
    *worker = (Worker){
        .base = pages_reserve(0, STACK_BYTES, "the collector's stack"),
        .until_checkpoint = checkpoint_period(),
        .is_leader = worker_count == 0,
        .lock = LOCK_INITIALIZER,
    };
    empty_stack(worker);
    worker_count++;
    return worker;
}

Worker *workers_leader(void) {
    if (worker_count == 0) {
        team.call_time = NO_DEADLINE;
        add_worker();
    }
    return &workers[0];
}

static bool join_job(void) {
    for (uint32_t seen; ((seen = LOAD_ACQUIRE(&team.attendance)) & JOB_IS_OPEN) != 0;) {
        if (word_replace(&team.attendance, seen, seen + 1)) {
            return true;
        }
    }
    return false;
}

static void run_helper(void *worker) {
    native_thread_set_name("GC Thread");
    for (;;) {
        uint32_t calls = LOAD_ACQUIRE(&team.calls);
        if (join_job()) {
            __atomic_add_fetch(&team.busy, 1, __ATOMIC_SEQ_CST);
            team.job(worker, team.context);
            if (__atomic_sub_fetch(&team.attendance, 1, __ATOMIC_SEQ_CST) == 0) {
                futex_wake_one(&team.attendance);
            }
        }
        futex_wait(&team.calls, calls, NO_DEADLINE);
    }
}

/* If the system refuses a thread, the others do its share. */
static void start_helpers(void) {
    uint64_t processors = cgroup_usable_processors();
    wanted_count = options.gc_threads != 0 ? MIN(options.gc_threads, MAX_WORKERS)
                                           : MIN(processors, MAX_DEFAULT_WORKERS);
    if (STACK_BYTES < STACK_CEILING) {
        wanted_count = MIN(wanted_count, WORKERS_UNDER_A_LIMIT);
    }
    while (worker_count < wanted_count &&
           native_thread_start(HELPER_STACK_SIZE, run_helper, add_worker())) {
    }
}

static void call_helpers(void) {
    team.call_time = NO_DEADLINE;
    if (wanted_count == 0) {
        start_helpers();
    }
    if (worker_count > 1) {
        workers_are_sharing = true;
        team.busy = 1;
        STORE_RELEASE(&team.attendance, JOB_IS_OPEN);
        __atomic_add_fetch(&team.calls, 1, __ATOMIC_SEQ_CST);
        futex_wake_all(&team.calls);
    }
}

/* A helper that has yet to wake is not waited for. */
static void close_job(void) {
    __atomic_and_fetch(&team.attendance, ~JOB_IS_OPEN, __ATOMIC_SEQ_CST);
    for (uint32_t present, spins = 0; (present = LOAD_ACQUIRE(&team.attendance)) != 0; spins++) {
        if (spins < SPINS_BEFORE_SLEEP) {
            spin_pause();
        } else {
            futex_wait(&team.attendance, present, NO_DEADLINE);
        }
    }
    workers_are_sharing = false;
}

void workers_run(Job *job, void *context) {
    Worker *leader = workers_leader();
    team.job = job;
    team.context = context;
    /* Alone, the leader lays an image's objects out the same way each time. */
    team.call_time = options.building_image
                         ? NO_DEADLINE
                         : deadline_after(options.stress_gc_workers ? 0 : 1, SOLO_NANOSECONDS);
    job(leader, context);
    team.call_time = NO_DEADLINE;
    if (workers_are_sharing) {
        close_job();
    }
}

void workers_trim(void) {
    for (uint32_t i = 0; i < worker_count; i++) {
        pages_release((uint8_t *)workers[i].base + PAGE_BYTES, STACK_BYTES - PAGE_BYTES);
    }
}

static void announce(void) {
    __atomic_add_fetch(&team.news, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&team.sleepers, __ATOMIC_SEQ_CST) != 0) {
        futex_wake_all(&team.news);
    }
}

/* Without the lock, it is only a hint. */
static bool has_offer(const Worker *worker) {
    return LOAD_ACQUIRE(&worker->offer_start) < LOAD_ACQUIRE(&worker->offer_end);
}

static size_t larger_half(const Task *start, const Task *end) {
    return (size_t)(end - start + 1) / 2;
}

void worker_checkpoint(Worker *worker) {
    worker->until_checkpoint = checkpoint_period();
    if (worker->is_leader && deadline_has_passed(team.call_time)) {
        call_helpers();
    }
    if (workers_are_sharing && worker->top != worker->floor && !has_offer(worker)) {
        worker->floor += larger_half(worker->floor, worker->top);
        STORE_RELEASE(&worker->offer_end, worker->floor);
        announce();
    }
}

bool worker_take_back(Worker *worker) {
    WITH_LOCK(&worker->lock);
    if (!has_offer(worker)) {
        empty_stack(worker);
        return false;
    }
    worker->floor -= larger_half(worker->offer_start, worker->offer_end);
    STORE_RELEASE(&worker->offer_end, worker->floor);
    return true;
}

/* The victim is busy until it has seen its offer gone, so `busy` does not touch 0 meanwhile. */
static bool steal_from(Worker *victim, Worker *thief) {
    WITH_LOCK(&victim->lock);
    size_t count = larger_half(victim->offer_start, LOAD_ACQUIRE(&victim->offer_end));
    if (count == 0) {
        return false;
    }
    __atomic_add_fetch(&team.busy, 1, __ATOMIC_SEQ_CST);
    memcpy(thief->top, victim->offer_start, count * sizeof(Task));
    thief->top += count;
    STORE_RELEASE(&victim->offer_start, victim->offer_start + count);
    return true;
}

static bool steal_from_any(Worker *thief) {
    for (uint32_t i = 1; i < worker_count; i++) {
        Worker *victim = &workers[(thief - workers + i) % worker_count];
        if (has_offer(victim) && steal_from(victim, thief)) {
            return true;
        }
    }
    return false;
}

bool worker_steal(Worker *worker) {
    if (!workers_are_sharing) {
        return false;
    }
    if (__atomic_sub_fetch(&team.busy, 1, __ATOMIC_SEQ_CST) == 0) {
        announce();
        return false;
    }
    for (uint32_t spins = 0;; spins++) {
        uint32_t news = LOAD_ACQUIRE(&team.news);
        if (steal_from_any(worker)) {
            return true;
        }
        if (LOAD_ACQUIRE(&team.busy) == 0) {
            return false;
        }
        if (spins < SPINS_BEFORE_SLEEP) {
            spin_pause();
        } else {
            __atomic_add_fetch(&team.sleepers, 1, __ATOMIC_SEQ_CST);
            futex_wait(&team.news, news, NO_DEADLINE);
            __atomic_sub_fetch(&team.sleepers, 1, __ATOMIC_SEQ_CST);
        }
    }
}
