/* Inline assembly and code without the flags can synchronise where no hook shows it. So the machine
 * code between each two hooks that a thread passes is read, once. If any path from the one to the
 * other has a locked instruction, a store that no hook announced, or a call of code that has
 * either, the thread may have synchronised. So it may if no path is found.
 *
 * The language's runtime is known to the scheduler, and is not read. */
#include "sched/callees.h"
#include "sched/indirect_calls.h"
#include "sched/order.h"

enum { SCANNED_PATHS = 128, SCANNED_INSTRUCTIONS = 4000, SCANNED_CALLS = 4 };

enum {
    STRETCH_KNOWN = 1,
    STRETCH_FOREIGN = 2,
    STRETCH_STORES = 4,
    STRETCH_TO_RUNTIME = 8,
    STRETCH_ASSEMBLY = 16, /* a locked instruction, in the instrumented file itself */
    STRETCH_LOADS = 32,
    STRETCH_LOADS_AGAIN = 64,
};

typedef struct {
    GSY_KEYED;
    uint8_t finding; /* a gsy_callee_kind, or STRETCH_ bits */
} code_finding;

typedef struct {
    const uint8_t *at;
    uint32_t announced;
    bool is_foreign, has_stored, has_assembly;
    uint8_t loads; /* STRETCH_ bits */
} code_path;

typedef struct {
    const uint8_t *goal; /* the return address of the call that ends the stretch, or NULL */
    bool seeks_exit;
    bool is_of_callee; /* so the first foreign instruction settles it */
    int depth;         /* of calls that may still be read */
    size_t path_count, budget;
    gsy_code_span span;
    code_path paths[SCANNED_PATHS];
    uint8_t at_goal, anywhere; /* STRETCH_ bits */
    bool meets_hook, returns;
} code_scan;

/* The linker defines these. */
extern const uint8_t gsy_hooks_start[] __asm__("__start_gsy_hooks");
extern const uint8_t gsy_hooks_end[] __asm__("__stop_gsy_hooks");
extern const uint8_t gsy_stand_ins_start[] __asm__("__start_gsy_stand_ins");
extern const uint8_t gsy_stand_ins_end[] __asm__("__stop_gsy_stand_ins");

void (*gsy_exit_hook)(void);
_Thread_local gsy_indirect_call_list gsy_indirect_calls __attribute__((tls_model("initial-exec")));

static GSY_TABLE(code_finding) code_findings = {
    .table = {.allocate = gsy_map_table, .release = gsy_unmap_table}};

enum { RECENT_STRETCHES = 1024 };

typedef struct {
    const void *start, *goal;
    uint32_t announced;
    uint8_t finding;
} recent_stretch;

static recent_stretch recent_stretches[RECENT_STRETCHES];

void gsy_forget_code(void) {
    GSY_TABLE_CLEAR(&code_findings);
    gsy_forget_imports();
    memset(recent_stretches, 0, sizeof recent_stretches);
}

static bool lies_between(const uint8_t *code, const uint8_t *start, const uint8_t *end) {
    return (uintptr_t)start <= (uintptr_t)code && (uintptr_t)code < (uintptr_t)end;
}

bool gsy_is_stand_in(const void *function) {
    return lies_between(function, gsy_hooks_start, gsy_hooks_end) ||
           lies_between(function, gsy_stand_ins_start, gsy_stand_ins_end);
}

/* ---- Reading it */

/* NOLINTBEGIN(misc-no-recursion): as deep as SCANNED_CALLS */
static void scan_code(code_scan *scan, code_path first);

static gsy_callee_kind read_callee(const uint8_t *function, int depth) {
    if ((uintptr_t)function == (uintptr_t)gsy_exit_hook) return GSY_CALLEE_EXIT_HOOK;
    if (lies_between(function, gsy_hooks_start, gsy_hooks_end)) return GSY_CALLEE_HOOK;
    if (gsy_is_library_thunk(function)) return GSY_CALLEE_HARMLESS; /* it tells of itself */
    if (gsy_is_stand_in(function) || gsy_is_plumbing((uintptr_t)function))
        return GSY_CALLEE_HARMLESS;
    if (gsy_is_runtime_code(function)) return gsy_kind_of_shared_runtime_function(function);
    gsy_instruction first = gsy_decode_instruction(gsy_past_branch_mark(function));
    if (first.flow == GSY_FLOW_JUMP && first.is_through_slot && depth) {
        const uint8_t *linked = gsy_callee_of(&first);
        return linked ? read_callee(linked, depth - 1) : GSY_CALLEE_FOREIGN;
    }
    code_scan scan = {.is_of_callee = true, .depth = depth - 1};
    if (depth) scan_code(&scan, (code_path){.at = function});
    if (scan.meets_hook && !scan.returns && !(scan.anywhere & STRETCH_FOREIGN))
        return GSY_CALLEE_INSTRUMENTED;
    bool is_pure = depth && !scan.meets_hook && !(scan.anywhere & STRETCH_FOREIGN);
    if (is_pure) return scan.anywhere & STRETCH_LOADS ? GSY_CALLEE_LOADING : GSY_CALLEE_HARMLESS;
    const gsy_code *code = depth == SCANNED_CALLS ? gsy_code_in_program(function) : NULL;
    if (!code) return GSY_CALLEE_FOREIGN;
    if (gsy_is_linked_runtime(code)) return gsy_kind_of_runtime_function(code->function);
    return scan.anywhere & STRETCH_ASSEMBLY && code->function && !code->is_exported
               ? GSY_CALLEE_ASSEMBLY
               : GSY_CALLEE_FOREIGN;
}

/* A look is kept under its depth, so that no finding depends on which came first. */
static gsy_callee_kind kind_of_callee(const gsy_instruction *call, int depth) {
    const uint8_t *function = gsy_callee_of(call);
    if (!function) return GSY_CALLEE_UNKNOWN;
    uint64_t key = (uintptr_t)function | (uint64_t)(SCANNED_CALLS - depth) << 56;
    const code_finding *known = GSY_TABLE_FIND(&code_findings, key);
    gsy_callee_kind kind = known ? known->finding : read_callee(function, depth);
    GSY_TABLE_ADD(&code_findings, key)->finding = (uint8_t)kind;
    return kind;
}

static void add_path(code_scan *scan, code_path path) {
    for (size_t i = 0; i < scan->path_count; i++)
        if (scan->paths[i].at == path.at && scan->paths[i].is_foreign >= path.is_foreign &&
            scan->paths[i].loads >= path.loads && scan->paths[i].announced <= path.announced)
            return;
    if (scan->path_count == SCANNED_PATHS)
        scan->budget = 0;
    else
        scan->paths[scan->path_count++] = path;
}

static uint8_t finding_of(const code_path *path) {
    return STRETCH_KNOWN | path->loads | (path->is_foreign ? STRETCH_FOREIGN : 0) |
           (path->has_stored ? STRETCH_STORES : 0) | (path->has_assembly ? STRETCH_ASSEMBLY : 0);
}

/* Returns whether the path can go on past it with no hook. Through a register, a call that ends
 * the stretch went straight to the hook's function. */
static bool pass_call(code_scan *scan, code_path *path, const gsy_instruction *call) {
    gsy_callee_kind kind = kind_of_callee(call, scan->depth);
    path->is_foreign |= kind == GSY_CALLEE_FOREIGN || kind == GSY_CALLEE_ASSEMBLY;
    path->has_assembly |= kind == GSY_CALLEE_ASSEMBLY;
    if (kind == GSY_CALLEE_LOADING) path->loads = STRETCH_LOADS | STRETCH_LOADS_AGAIN;
    if (scan->seeks_exit ? kind == GSY_CALLEE_EXIT_HOOK : call->next == scan->goal)
        scan->at_goal |= finding_of(path);
    path->is_foreign |= kind == GSY_CALLEE_UNKNOWN;
    scan->meets_hook |= kind >= GSY_CALLEE_INSTRUMENTED;
    scan->anywhere |= finding_of(path);
    return kind < GSY_CALLEE_INSTRUMENTED && kind != GSY_CALLEE_ENDLESS && call->next != scan->goal;
}

static void pass_store(code_path *path, uint32_t size) {
    path->has_stored = true;
    path->is_foreign |= size == UINT32_MAX ? !path->announced : size > path->announced;
    path->announced -= GSY_MIN(size, path->announced);
}

/* A jump out of the function is a call, after which it returns. */
static bool is_tail_call(const gsy_instruction *jump) {
    if (!jump->target || jump->is_through_slot || gsy_is_stand_in(jump->target)) return true;
    gsy_instruction first = gsy_decode_instruction(gsy_past_branch_mark(jump->target));
    return first.flow == GSY_FLOW_JUMP && first.is_through_slot;
}

static void follow_path(code_scan *scan, code_path path) {
    for (gsy_instruction step; scan->budget; path.at = step.next) {
        if (scan->is_of_callee && scan->anywhere & STRETCH_FOREIGN) return;
        scan->budget--;
        if (!gsy_is_code(path.at, &scan->span)) return; /* past a call that does not return */
        step = gsy_decode_instruction(path.at);
        if (step.target && !step.is_through_slot && !gsy_is_code(step.target, &scan->span)) return;
        path.is_foreign |= step.synchronises;
        path.has_assembly |= step.synchronises;
        path.has_stored |= step.stores_in_frame;
        if (step.loads) path.loads |= path.loads ? STRETCH_LOADS_AGAIN : STRETCH_LOADS;
        if (step.stored) pass_store(&path, step.stored);
        scan->anywhere |= finding_of(&path);
        scan->returns |= step.flow == GSY_FLOW_RETURN;
        if (step.flow == GSY_FLOW_CALL && !pass_call(scan, &path, &step)) return;
        if (step.flow == GSY_FLOW_BRANCH || step.flow == GSY_FLOW_JUMP) {
            code_path taken = path;
            taken.at = step.target;
            if (!is_tail_call(&step))
                add_path(scan, taken);
            else
                scan->returns |= pass_call(scan, &taken, &step);
        }
        if (step.flow == GSY_FLOW_JUMP || step.flow >= GSY_FLOW_RETURN) return;
    }
}

static void scan_code(code_scan *scan, code_path first) {
    scan->budget = SCANNED_INSTRUCTIONS;
    add_path(scan, first);
    for (size_t i = 0; i < scan->path_count; i++)
        follow_path(scan, scan->paths[i]);
    if (!scan->budget) scan->at_goal = scan->anywhere = STRETCH_KNOWN | STRETCH_FOREIGN;
}
/* NOLINTEND(misc-no-recursion) */

typedef struct {
    gsy_thread *self;
    int error;
} scanning_thread;

/* The allocator may be instrumented, and must then meet no point. */
static scanning_thread begin_scanning(void) {
    scanning_thread before = {gsy_self, errno};
    gsy_self = NULL;
    gsy_in_engine++;
    return before;
}

static void end_scanning(scanning_thread before) {
    gsy_in_engine--;
    gsy_self = before.self;
    errno = before.error;
}

/* With no goal, to the end of the function. A stand-in may have several points at one site. Where
 * the runtime calls one, or the goal is the exit hook itself, any path may have led there. */
static GSY_COLD uint8_t read_stretch(const gsy_view *view, const uint8_t *goal) {
    if (!GSY_READS_CODE) return STRETCH_KNOWN | STRETCH_FOREIGN;
    code_scan scan = {.goal = goal, .seeks_exit = !goal, .depth = SCANNED_CALLS};
    scanning_thread before = begin_scanning();
    bool is_runtime = goal && gsy_is_runtime_code(goal);
    scan_code(&scan, (code_path){.at = view->last_site, .announced = view->announced});
    end_scanning(before);
    if ((uintptr_t)goal == (uintptr_t)gsy_exit_hook && goal) return scan.anywhere | STRETCH_KNOWN;
    if (is_runtime) return scan.anywhere | STRETCH_KNOWN | STRETCH_TO_RUNTIME;
    return scan.at_goal | STRETCH_KNOWN |
           (scan.at_goal || goal == view->last_site ? 0 : STRETCH_FOREIGN);
}

static GSY_COLD gsy_callee_kind read_whole_function(const uint8_t *function) {
    if (!GSY_READS_CODE) return GSY_CALLEE_FOREIGN;
    scanning_thread before = begin_scanning();
    gsy_callee_kind kind =
        gsy_is_code(function, &(gsy_code_span){0}) /* it may be gone by now */
            ? kind_of_callee(&(gsy_instruction){.target = function}, SCANNED_CALLS)
            : GSY_CALLEE_FOREIGN;
    end_scanning(before);
    return kind;
}

/* ---- Following a thread */

/* Inline assembly has no points, but shows that the flags are not what is missing. */
static void meet_foreign_code(gsy_view *view, uint8_t finding) {
    gsy_spread_fog();
    view->is_in_library = false;
    gsy_this_run.result.may_overlap |=
        finding & STRETCH_ASSEMBLY && view->lane && view->depth && !gsy_self->command;
}

/* Keys of callees are plain addresses, which have no top bit. */
static __attribute__((noinline)) uint8_t look_up_stretch(const gsy_view *view, const void *goal) {
    uint64_t key =
        ((uintptr_t)view->last_site * 0x9e3779b97f4a7c15U + view->announced) * 0xbf58476d1ce4e5b9U +
        (uintptr_t)goal;
    key |= UINT64_C(1) << 63;
    const code_finding *known = GSY_TABLE_FIND(&code_findings, key);
    uint8_t finding = known ? known->finding : read_stretch(view, goal);
    if (!known) GSY_TABLE_ADD(&code_findings, key)->finding = finding;
    return finding;
}

/* Every point asks, so the latest stretches are kept where no hash is needed to find them. */
static inline uint8_t finding_up_to(const gsy_view *view, const void *goal) {
    recent_stretch *recent = &recent_stretches[(uintptr_t)view->last_site % RECENT_STRETCHES];
    if (GSY_UNLIKELY(recent->start != view->last_site || recent->goal != goal ||
                     recent->announced != view->announced))
        *recent =
            (recent_stretch){view->last_site, goal, view->announced, look_up_stretch(view, goal)};
    return recent->finding;
}

bool gsy_is_instrumented_call(gsy_thread *self, const void *site) {
    return self->view.last_site &&
           !(finding_up_to(&self->view, site) & (STRETCH_FOREIGN | STRETCH_TO_RUNTIME));
}

static gsy_callee_kind kind_of_function(const void *function) {
    const code_finding *known = GSY_TABLE_FIND(&code_findings, (uintptr_t)function);
    return known ? known->finding : read_whole_function(function);
}

/* Returns the finding. */
static inline __attribute__((always_inline)) uint8_t cross_stretch(gsy_view *view,
                                                                   const void *goal) {
    uint8_t finding = finding_up_to(view, goal);
    if (GSY_UNLIKELY(finding & STRETCH_FOREIGN || view->is_in_library))
        meet_foreign_code(view, finding);
    if (finding & STRETCH_STORES) view->announced = 0;
    if (finding & (view->has_announced_load ? STRETCH_LOADS_AGAIN : STRETCH_LOADS))
        view->hidden_load = gsy_order_of_run.now;
    view->has_announced_load = false;
    return finding;
}

/* Each ends a stretch, unless it went straight to the hook that is running, whose goal is returned.
 * Under -fno-plt all hooks are called so. */
static const void *pass_indirect_calls(gsy_view *view, const void *goal) {
    static gsy_code_span latest_span;
    size_t count = gsy_indirect_calls.size / sizeof(gsy_indirect_call);
    if (count > GSY_KEPT_INDIRECT_CALLS) return gsy_spread_fog(), goal;
    for (size_t i = 0; i < count; i++) {
        gsy_indirect_call call = gsy_indirect_calls.ring[i];
        if (!gsy_is_code(call.site, &latest_span)) return gsy_spread_fog(), goal; /* a goto */
        gsy_callee_kind kind = kind_of_function(call.target);
        if (kind == GSY_CALLEE_EXIT_HOOK) return call.target;
        if (kind == GSY_CALLEE_HOOK) continue;
        bool is_last = i + 1 == count || kind == GSY_CALLEE_INSTRUMENTED;
        if (call.site != goal || !is_last) {
            cross_stretch(view, call.site);
            view->last_site = call.site;
        }
        if (kind == GSY_CALLEE_LOADING)
            view->hidden_load = gsy_order_of_run.now;
        else if (kind != GSY_CALLEE_HARMLESS && kind != GSY_CALLEE_INSTRUMENTED)
            meet_foreign_code(view, kind == GSY_CALLEE_ASSEMBLY ? STRETCH_ASSEMBLY : 0);
    }
    return goal;
}

/* Returns the finding of the last stretch, or 0 if the thread is not being followed. */
static inline __attribute__((always_inline)) uint8_t cross_to(gsy_view *view, const void *goal) {
    bool is_followed = view->last_site && gsy_is_tracking();
    if (GSY_UNLIKELY(gsy_indirect_calls.size)) {
        if (is_followed) goal = pass_indirect_calls(view, goal);
        gsy_indirect_calls.size = 0;
    }
    return is_followed ? cross_stretch(view, goal) : 0;
}

static bool is_in_runtime(const void *code) {
    code_finding *known = GSY_TABLE_ADD(&code_findings, (uintptr_t)code | UINT64_C(1) << 62);
    if (!known->finding)
        known->finding = gsy_is_runtime_code(code) ? STRETCH_TO_RUNTIME : STRETCH_KNOWN;
    return known->finding == STRETCH_TO_RUNTIME;
}

/* A scan does not count loads from there. */
static inline bool is_in_frame(const gsy_view *view, const void *object) {
    enum { LARGEST_FRAME = 1 << 16 }; /* its caller may be on another stack */
    return (uintptr_t)object - view->frame_start < LARGEST_FRAME &&
           (uintptr_t)object < view->frame_end;
}

/* A copy announces its store first, and then its load. */
void gsy_arrive(gsy_thread *self) {
    gsy_view *view = &self->view;
    const void *site = self->next.site;
    uint8_t finding = site ? cross_to(view, site) : 0;
    if (view->last_site && site) {
        bool stays = gsy_is_tracking()
                         ? finding & STRETCH_TO_RUNTIME
                         : self->next.operation > GSY_OP_UPDATE && is_in_runtime(site);
        if (!stays) view->last_site = site;
    }
    if (self->next.operation != GSY_OP_READ) view->announced = 0;
    if (GSY_UNLIKELY(view->is_hidden)) gsy_spread_fog();
    view->has_announced_load =
        self->next.operation == GSY_OP_READ && !is_in_frame(view, self->next.object);
    view->fog = gsy_order_of_run.fog;
}

bool gsy_is_instrumented_function(const void *function) {
    return kind_of_function(function) == GSY_CALLEE_INSTRUMENTED;
}

void gsy_start_at(gsy_thread *self, const void *function) {
    gsy_callee_kind kind = kind_of_function(function);
    self->view.last_site =
        kind == GSY_CALLEE_FOREIGN || kind == GSY_CALLEE_ASSEMBLY ? function : NULL;
}

void gsy_enter_function(gsy_thread *self, const void *site, const void *caller) {
    gsy_view *view = &self->view;
    cross_to(view, caller);
    self->open_calls[view->depth++ % GSY_REMEMBERED_CALLS] =
        (gsy_open_call){caller, view->last_site, view->frame_end};
    view->frame_end = view->frame_start ? view->frame_start : self->stack_top;
    view->frame_start = (uintptr_t)__builtin_frame_address(0);
    view->last_site = site;
    view->announced = 0;
}

/* The runtime that called it, as qsort does, goes on from where it was called itself. */
void gsy_leave_function(gsy_thread *self) {
    gsy_view *view = &self->view;
    cross_to(view, NULL);
    gsy_open_call call =
        view->depth ? self->open_calls[--view->depth % GSY_REMEMBERED_CALLS] : (gsy_open_call){0};
    view->frame_start = view->depth ? view->frame_end : 0;
    view->frame_end = call.frame_end_before;
    view->last_site =
        !call.site_before || is_in_runtime(call.caller) ? call.site_before : call.caller;
    view->announced = 0;
}
