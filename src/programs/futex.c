/* Futexes. A word that processes share may lie at another address in each, so a thread that waits
 * for one is also woken if the word has changed. */
#include "programs/calls.h"

#include <linux/futex.h>

static bool waits_for_futex(const gsy_task *task) {
    return task->state == GSY_TASK_WAITING && task->futex;
}

static bool has_word_changed(const gsy_task *task) {
    uint32_t word;
    return gsy_fetch(task, task->futex, &word, sizeof word) || word != task->futex_value;
}

static bool is_shared(const gsy_task *task) { return !(gsy_int_of(task, 1) & FUTEX_PRIVATE_FLAG); }

/* The kernel's own wakings, at a thread's end, are of shared words. */
void gsy_recheck_futexes(const gsy_computer *computer) {
    for (gsy_task *task = computer->tasks; task; task = task->next)
        if (waits_for_futex(task) && is_shared(task) && has_word_changed(task)) gsy_wake_task(task);
}

/* Those that are woken are picked at random. */
static long wake_futex(gsy_task *waker, uintptr_t address, uint32_t most, uint32_t bits) {
    long woken = 0;
    for (; woken < most; woken++) {
        gsy_task *chosen = NULL;
        uint64_t count = 0;
        for (gsy_task *task = waker->computer->tasks; task; task = task->next)
            if (waits_for_futex(task) && task->program == waker->program &&
                task->futex == address && task->futex_bits & bits &&
                (!count++ || !gsy_roll(waker->computer, count)))
                chosen = task;
        if (!chosen) break;
        gsy_wake_task(chosen);
    }
    for (gsy_task *task = waker->computer->tasks; task && is_shared(waker); task = task->next) {
        if (!waits_for_futex(task) || task->program == waker->program || !is_shared(task) ||
            (task->futex != address && !has_word_changed(task)))
            continue;
        gsy_wake_task(task);
        woken += woken < most;
    }
    return woken;
}

static long wait_for_futex(gsy_task *task, bool has_bits) {
    uint64_t timeout_ns;
    if (task->is_woken) return 0;
    long error = gsy_fetch_time(task, gsy_word_of(task, 3), false, &timeout_ns);
    if (error) return error;
    if (has_bits && gsy_word_of(task, 3))
        timeout_ns = gsy_time_to(task->computer,
                                 gsy_int_of(task, 1) & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME
                                                                            : CLOCK_MONOTONIC,
                                 timeout_ns);
    task->futex = gsy_word_of(task, 0);
    task->futex_value = (uint32_t)gsy_word_of(task, 2);
    task->futex_bits = has_bits ? (uint32_t)gsy_word_of(task, 5) : UINT32_MAX;
    if (!task->has_waited && has_word_changed(task)) return -EAGAIN;
    if (task->has_waited && has_word_changed(task)) return 0; /* it missed any waking meanwhile */
    return gsy_wait_in_call(
        task, (gsy_task_wait){timeout_ns, -ETIMEDOUT,
                              .interrupted = gsy_word_of(task, 3) ? -EINTR : GSY_RESTARTS});
}

/* To wake a thread in place of moving it to another word is a spurious waking, which is allowed. */
static long use_futex(gsy_task *task) {
    uintptr_t address = gsy_word_of(task, 0);
    uint32_t most = (uint32_t)gsy_word_of(task, 2);
    switch (gsy_int_of(task, 1) & FUTEX_CMD_MASK) {
    case FUTEX_WAIT: return wait_for_futex(task, false);
    case FUTEX_WAIT_BITSET: return wait_for_futex(task, true);
    case FUTEX_WAKE: return wake_futex(task, address, most, UINT32_MAX);
    case FUTEX_WAKE_BITSET: return wake_futex(task, address, most, (uint32_t)gsy_word_of(task, 5));
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE: return wake_futex(task, address, INT32_MAX, UINT32_MAX);
    default: gsy_not_modelled(task, "`futex` with priority inheritance or FUTEX_WAKE_OP");
    }
}

/* The lowest bit of a link is a flag. */
void gsy_abandon_mutexes(const gsy_task *task) {
    uintptr_t head = 0, link;
    struct {
        uintptr_t first, offset;
    } list;
    GSY_KERNEL(SYS_get_robust_list, task->real, &head, &(size_t){0});
    if (!head || gsy_fetch(task, head, &list, sizeof list)) return;
    link = list.first;
    for (int count = 0; (link &= ~(uintptr_t)1) != head && count < ROBUST_LIST_LIMIT; count++) {
        uint32_t word;
        if (gsy_fetch(task, link + list.offset, &word, sizeof word)) return;
        if ((word & FUTEX_TID_MASK) == (uint32_t)task->id)
            gsy_deposit(task, link + list.offset,
                        &(uint32_t){(word & FUTEX_WAITERS) | FUTEX_OWNER_DIED}, sizeof word);
        if (gsy_fetch(task, link, &link, sizeof link)) return;
    }
}

void gsy_abandon_all_mutexes(const gsy_program *program) {
    for (const gsy_task *task = program->computer->tasks; task; task = task->next)
        if (task->program == program) gsy_abandon_mutexes(task);
}

static long yield_turn(gsy_task *task) {
    task->computer->idle_calls++;
    return 0;
}

const gsy_call_handlers gsy_futex_calls = {[SYS_futex] = use_futex, [SYS_sched_yield] = yield_turn};
