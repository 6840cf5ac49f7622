/* Which parts of the carriers' stacks count in a search for leaks. A thread that was abandoned, as
 * a pool's are, still owns what it points to. One that has ended does not. */
#include "os/os.h"
#include "sched/attach.h"
#include "sched/state.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer's
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);

static bool is_abandoned(const gsy_carrier *carrier) {
    for (size_t i = 0; i < gsy_this_run.live.count; i++)
        if (gsy_this_run.live.at[i]->carrier == carrier) return true;
    return false;
}

/* LeakSanitizer looks only above where the real thread is, and a fiber's frames lie below. */
void gsy_keep_abandoned_stacks(void) {
    for (size_t i = 0; __lsan_register_root_region && i < gsy_this_run.live.count; i++) {
        const gsy_carrier *carrier = gsy_this_run.live.at[i]->carrier;
        if (gsy_this_run.live.at[i] != gsy_this_run.main)
            __lsan_register_root_region(carrier->stack_pointer,
                                        (uintptr_t)carrier->stack_top -
                                            (uintptr_t)carrier->stack_pointer);
    }
}

gsy_other_threads gsy_visit_idle_stacks(void (*visit)(const void *memory, size_t size)) {
    bool has_abandoned = gsy_this_run.result.abandoned;
    if (gsy_this_run.result.spoiled && !has_abandoned) return GSY_OTHERS_MAY_RUN; /* were stopped */
    for (size_t i = 0; i < GSY_BACK_ENDS; i++)
        for (size_t slot = 1; slot < GSY_THREADS_MAX && gsy_all_runs.carriers[i][slot]; slot++) {
            const gsy_carrier *carrier = gsy_all_runs.carriers[i][slot];
            const char *end = has_abandoned && is_abandoned(carrier) ? carrier->stack_pointer
                                                                     : carrier->stack_top;
            size_t size = (uintptr_t)end - gsy_bottom_of_stack(carrier);
            visit(end - size, size);
        }
    if (gsy_thread_count(0) > gsy_all_runs.own_threads) return GSY_OTHERS_MAY_RUN;
    return has_abandoned ? GSY_OTHERS_ABANDONED : GSY_OTHERS_IDLE;
}
