/* Unmodified programs as a simulation's nodes. Each node is a computer, whose processes and threads
 * are real. They are traced with ptrace, and a seccomp filter stops them at each system call that
 * could wait, or see or change anything outside them. All but one thread of the cluster stand at
 * such a stop.
 *
 * The kernel keeps what it does well: memory, descriptors, pipes, epoll and the files themselves.
 * Time, randomness, ids, futexes and sockets are simulated here. To learn what a descriptor is, or
 * whether it is ready, the simulator borrows a copy of it. */
#ifndef GSY_COMPUTER_H
#define GSY_COMPUTER_H

#include "disk/mirror.h"
#include "os/os.h"
#include "sim/programs.h"
#include "sim/trace.h"

#include <poll.h>
#include <signal.h>
#include <sys/uio.h>
#include <sys/user.h>

typedef struct gsy_computer gsy_computer;
typedef struct gsy_program gsy_program;
typedef struct gsy_task gsy_task;

#define GSY_NO_DEADLINE UINT64_MAX
#define GSY_SECOND (1000 * GSY_MILLISECOND)

/* Where a program finds its node's disk. */
#define GSY_DISK_PATH "/gainsay"

/* What a call's handler may return in place of its result. */
#define GSY_KERNEL_MAKES_IT LONG_MIN
#define GSY_TASK_IS_HELD (LONG_MIN + 1) /* it waits or has ended, or the node has gone down */

/* The kernel's own results for a call that a signal's handler may let go on. */
enum { GSY_RESTARTS = -512, GSY_RESTARTS_ALWAYS = -513, GSY_RESTARTS_UNHANDLED = -514 };

/* One page that all processes of a computer share with the simulator. image.c has code that reads
 * it.
 */
enum { GSY_SIMPLE_CLOCKS = 8, GSY_CALL_COST_NS = 100 };
typedef struct {
    uint64_t now_ns;
    uint64_t limit_ns; /* the end of the simulator's millisecond */
    uint64_t offsets_ns[GSY_SIMPLE_CLOCKS];
} gsy_shared_clock;

enum { GSY_PROGRAM_NAME_SIZE = 16, GSY_TICKS_A_SECOND = 100 };

/* A process. It stays listed after its end, until its parent has waited for it. */
struct gsy_program {
    gsy_program *next, *parent;
    gsy_computer *computer;
    pid_t real;
    int id, group, session;
    int handle; /* a pidfd */
    bool has_ended;
    int status;
    gsy_task *lender;  /* the thread that waits in vfork for it */
    uintptr_t scratch; /* memory of its own for the arguments of calls that are made for it */
    int last_sender;   /* of a signal */
    int death_signal;  /* what it is sent when its parent ends */
    int fault_signal;
    uintptr_t fault_offset;
    const char *fault_module;
    char name[GSY_PROGRAM_NAME_SIZE]; /* as /proc shows it, or "" until that is read */
    uint64_t start_ns;                /* by its computer's uptime */
    bool owns_descriptors;            /* so the kernel may send it SIGIO */
    int handled_crash;                /* the signal in whose handler it ended */
    bool was_told_to_end;             /* by another process */
    bool is_main;                     /* the node's first process, or the daemon that that left */
    bool has_listened, has_accepted;  /* it, or a descendant */
};

typedef enum {
    GSY_TASK_READY,   /* to go on with its own code */
    GSY_TASK_AT_CALL, /* which is yet to be handled, or to be tried again */
    GSY_TASK_WAITING,
    GSY_TASK_LENDING, /* in vfork */
    GSY_TASK_HELD_UP, /* until its deadline, and then ready */
    GSY_TASK_ENDED
} gsy_task_state;

/* A thread. */
struct gsy_task {
    gsy_task *next;
    gsy_program *program;
    gsy_computer *computer;
    pid_t real;
    int id;
    gsy_task_state state;
    uintptr_t cleared_at_end;
    const struct gsy_credentials *credentials; /* NULL while they are those of the test */
    uint8_t barred_processors;                 /* by its affinity */
    unsigned stops_to_hold_up; /* it is held up at this entry to a call or exit from one; or 0 */
    int crash_signal;          /* the latest, which may have a handler */
    uint64_t crash_place[2];   /* rsp and rip then, which lie together in the handler's frame */

    /* Its call */
    struct user_regs_struct registers;
    gsy_system_call call;
    bool is_past_call; /* it stands after one that was made for it, and not before its own */
    bool has_waited, is_woken, wakes_for_anything, is_interruptible;
    uint64_t deadline_ns, progress, seen_beats;
    gsy_file *synced;
    uintptr_t futex;
    uint32_t futex_value, futex_bits;
    struct pollfd *borrowed; /* those with events are waited for */
    size_t borrowed_count, borrowed_capacity;
    bool keeps_borrowed; /* while it waits, even if another thread closes the descriptor */

    bool may_have_signals, may_be_interrupted;
    bool repeats_call;      /* a tick has cut it short, in the kernel */
    unsigned blocked_ticks; /* how often in a row */
    uint64_t busy_ns;       /* of the processor, since its last call */
};

/* What all computers of a run share. */
typedef struct {
    char folder[GSY_FOLDER_PATH_SIZE];
    int opened_folder, listener; /* see pollable.c */
    GSY_TABLE(struct {
        GSY_KEYED; /* by inode */
        struct gsy_pollable *pollable;
    })
    pollables;
    char *buffer;
    size_t buffer_size;
    struct pollfd *polled;
    size_t polled_capacity;
    bool is_running, is_closed;
} gsy_computers;

struct gsy_shown_inode {
    GSY_KEYED; /* by device and inode */
    uint64_t number, modified_ns, changed_ns;
    uint32_t user, group; /* each plus one, or 0 unless root has given it */
};

/* See ipc.h. */
typedef struct {
    struct gsy_ipc_object *first;
    int next_id;
} gsy_ipc_list;

enum { GSY_KEPT_OUTPUT = 6000 };

struct gsy_computer {
    gsy_computers *all;
    gsy_sim *sim;
    gsy_sim_node *node;
    gsy_program *programs;
    gsy_task *tasks;
    pid_t real_group;
    pid_t last_waited_real; /* its SIGCHLD may be yet to come */
    int last_waited_id;
    int last_id, starts;
    uint64_t boot_ns, boot_key; /* the time and the identity of its latest start with power */
    bool is_running, is_asked;
    bool is_off;         /* it has lost power, and has not started since */
    bool had_disk_error; /* since it started */

    gsy_shared_clock *clock;
    int clock_file;
    gsy_sim_pending *alarm; /* the timer that will let its threads go on, or NULL */
    uint64_t random, random_ms, entropy;
    uint64_t beats; /* it grows with whatever may end a wait */
    unsigned idle_calls;
    struct gsy_computer_timer *timers;
    gsy_ipc_list segments, semaphores;

    uint16_t last_port;
    GSY_TABLE(struct {
        GSY_KEYED;
        struct gsy_port_users *users;
    })
    ports;
    int closings; /* an epoll descriptor that tells of pollables that programs have closed */
    struct gsy_pollable *pollables;
    struct gsy_socket *sockets, *lingering; /* the second are in TIME_WAIT, the latest first */

    char folder[GSY_FOLDER_PATH_SIZE]; /* it holds the disk's, and what a crash does not keep */
    gsy_mirror disk;
    const char *changing; /* the name that its latest change concerns */
    struct gsy_mapped_file *mapped;
    GSY_TABLE(struct gsy_shown_inode) inodes; /* see inodes.c */
    uint64_t last_inode;

    char *output; /* its latest */
    size_t output_size, line_start, report_start;
    bool is_reporting;           /* a sanitizer is */
    int report_descriptor;       /* where, if not to the output */
    const gsy_program *reporter; /* whose descriptor that is */
    struct gsy_debugger *debugger;
};

/* The arguments of the task's call. */
static inline long gsy_value_of(const gsy_task *task, int index) {
    return task->call.arguments[index].value;
}
static inline int gsy_int_of(const gsy_task *task, int index) {
    return (int)gsy_value_of(task, index);
}
static inline uintptr_t gsy_word_of(const gsy_task *task, int index) {
    return (uintptr_t)gsy_value_of(task, index);
}

/* ---- computers.c */

/* The case proves nothing. The reason follows "node N ", and ends with its cure. */
GSY_NORETURN_ void gsy_cannot_judge(const gsy_computer *computer, const char *format, ...)
    GSY_PRINTF_(2, 3);
GSY_NORETURN_ void gsy_not_modelled(const gsy_task *task, const char *what);
long gsy_must(const gsy_computer *computer, long result, const char *action); /* succeed */

char *gsy_borrow_buffer(gsy_computer *computer, size_t size); /* until the next call */

/* One of `count` choices, by the scenario's seed and the time. */
uint64_t gsy_roll(gsy_computer *computer, uint64_t count);
bool gsy_has_jitter(const gsy_computer *computer); /* now */
bool gsy_jitters(gsy_computer *computer, uint64_t one_in);

/* ---- launch.c, filter.c, image.c */

void gsy_launch(gsy_computer *computer, const char *const *command_line);
long gsy_install_filter(void);          /* in the new process */
void gsy_prepare_image(gsy_task *task); /* which has just come out of execve */

/* ---- tracee.c: driving a stopped thread */

void gsy_begin_ticks(void);
void gsy_end_ticks(void);

enum { GSY_ANY_TASK = 1, GSY_MAY_BE_BUSY = 2 };

/* Waits until it stops or its process has ended, and gives the status. With GSY_ANY_TASK its other
 * threads may end first. With GSY_MAY_BE_BUSY, it is also stopped when it has run for long. */
int gsy_await_stop(gsy_task *task, int request, unsigned flags);
int gsy_resume_task(gsy_task *task, int request, int signal, unsigned flags);

static inline int gsy_event_of(int status) { return status >> 16; }

void gsy_read_call(gsy_task *task); /* at the filter's stop */

/* Lets the thread make some call in place of its own, as often as need be. None may wait. */
void gsy_stage_call(gsy_task *task, const gsy_system_call *call);
long gsy_perform(gsy_task *task, const gsy_system_call *call);
#define GSY_PERFORM(task, ...) GSY_PERFORM_PADDED(task, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define GSY_PERFORM_PADDED(task, number, a, b, c, d, e, f, ...) \
    gsy_perform(                                                \
        task,                                                   \
        &(gsy_system_call){                                     \
            number,                                             \
            .arguments = {                                      \
                {(long)(a)}, {(long)(b)}, {(long)(c)}, {(long)(d)}, {(long)(e)}, {(long)(f)}}})
long gsy_perform_with(gsy_task *task, int index, long argument); /* its own, with that change */
long gsy_result_at_stop(gsy_task *task);

void gsy_return_to_call(gsy_task *task);
void gsy_finish_call(gsy_task *task, long result);

/* ---- borrowing.c */

/* Its memory. These give 0 or -EFAULT; the third also -ENAMETOOLONG. */
long gsy_fetch(const gsy_task *task, uintptr_t address, void *bytes, size_t size);
long gsy_deposit(const gsy_task *task, uintptr_t address, const void *bytes, size_t size);
long gsy_fetch_text(const gsy_task *task, uintptr_t address, char text[PATH_MAX]);

enum { GSY_SCRATCH_SLOTS = 2, GSY_SCRATCH_SLOT_SIZE = PATH_MAX };
long gsy_in_scratch(const gsy_task *task, int slot, const void *bytes,
                    size_t size); /* an address */

/* A copy of its descriptor, or -EBADF. It is kept while the call lasts, and may be waited for.
 * After a wait with `keeps_borrowed`, the first is the one from before. */
int gsy_borrow(gsy_task *task, int descriptor);
void gsy_return_borrowed(gsy_task *task);

/* Has it open a file that the simulator has open. It must close the result before it goes on. */
long gsy_lend(gsy_task *task, int own, int flags);

/* ---- maps.c */

typedef struct {
    uintptr_t start, end;
    uint64_t offset;
    dev_t device;
    ino_t inode;
    bool is_shared;
    const char *path; /* within the line, or NULL */
    char line[2 * PATH_MAX];
} gsy_mapping;

FILE *gsy_open_maps(const gsy_program *program);
bool gsy_next_mapping(FILE *maps, gsy_mapping *mapping);

/* ---- tasks.c: who runs, and who waits */

gsy_task *gsy_add_task(gsy_program *program, pid_t real, int id);
void gsy_plan_hold_up(gsy_task *task);    /* it starts, or has waited */
bool gsy_is_held_up_here(gsy_task *task); /* at an entry to a call, or an exit */
void gsy_run_computer(gsy_computer *computer);
void gsy_stir(gsy_computer *computer); /* something has happened that a thread may wait for */
void gsy_wake_computer_at(gsy_computer *computer, uint64_t deadline_ns);

typedef struct {
    uint64_t timeout_ns; /* from the call's first wait; GSY_NO_DEADLINE for none */
    long timed_out;      /* the results; */
    long interrupted;    /* with 0, no signal ends the wait */
    uintptr_t mask;      /* of signals, while it waits; or 0 */
    bool for_anything;   /* it is tried again whenever another thread has run */
} gsy_task_wait;

/* The call's handler runs again when the wait may be over. */
long gsy_wait_in_call(gsy_task *task, gsy_task_wait wait);
void gsy_wake_task(gsy_task *task); /* ends its wait, and sets `is_woken` */
void gsy_watch_borrowed(gsy_task *task, int borrowed, short events);

/* ---- run.c, calls.c */

void gsy_let_task_run(gsy_task *task); /* up to its next call */
long gsy_handle_call(gsy_task *task);
const char *gsy_name_of_call(long number);

/* ---- lifecycle.c */

gsy_program *gsy_add_program(gsy_computer *computer, gsy_program *parent, pid_t real);
void gsy_remove_program(gsy_program *program);
gsy_program *gsy_program_with_id(const gsy_computer *computer, int id);
gsy_task *gsy_task_with_id(const gsy_computer *computer, int id);
int gsy_id_of_real(const gsy_computer *computer, pid_t real); /* 0 if it is none of its own */
void gsy_note_end(gsy_program *program, int status, bool was_killed);
void gsy_kill_program(gsy_program *program);
void gsy_kill_all_programs(gsy_computer *computer);

/* ---- signals.c */

typedef struct {
    gsy_signals pending, blocked, caught, ignored;
} gsy_signal_state;

gsy_signal_state gsy_signal_state_of(gsy_task *task);
bool gsy_would_be_interrupted(gsy_task *task, uintptr_t mask);
bool gsy_is_fatal_signal(gsy_task *task, int signal);
void gsy_note_signal(gsy_program *program, int signal); /* it has been sent one */
long gsy_signal_program(gsy_program *program, const gsy_task *task_or_null, siginfo_t *info);
void gsy_translate_info(const gsy_program *program, siginfo_t *info);

/* ---- futex.c */

void gsy_recheck_futexes(const gsy_computer *computer); /* the kernel may have changed some */

/* Just before its end. The kernel cannot mark its robust mutexes, which hold the simulation's ids.
 */
void gsy_abandon_mutexes(const gsy_task *task);
void gsy_abandon_all_mutexes(const gsy_program *program);

/* ---- clocks.c, timers.c */

void gsy_set_clock(gsy_computer *computer); /* to the simulator's */
bool gsy_read_computer_clock(const gsy_computer *computer, long clock,
                             uint64_t *now_ns); /* if it is one */

static inline uint64_t gsy_uptime_ns(const gsy_computer *computer) {
    return computer->clock->now_ns + computer->clock->offsets_ns[CLOCK_BOOTTIME];
}

/* Both give 0 or a negated errno. No address is no deadline. */
long gsy_fetch_time(const gsy_task *task, uintptr_t address, bool is_timeval, uint64_t *time_ns);
long gsy_deposit_time(const gsy_task *task, uintptr_t address, bool is_timeval, uint64_t time_ns);
uint64_t gsy_time_to(const gsy_computer *computer, long clock, uint64_t time_ns);
uint64_t gsy_time_left(const gsy_task *task);

uint64_t gsy_fire_computer_timers(gsy_computer *computer);    /* returns the next deadline */
int gsy_take_overruns(const gsy_program *program, int timer); /* as its signal is delivered */
void gsy_forget_timers(const gsy_program *program, bool keeps_alarm);

/* ---- identity.c, users.c */

uid_t gsy_user_of(const gsy_task *task); /* the effective one, as it is told */
gid_t gsy_group_of(const gsy_task *task);
int gsy_parent_id(const gsy_program *program);
void gsy_fill_with_entropy(gsy_computer *computer, char *bytes, size_t size);
enum { GSY_SHOWN_PROCESSORS = 2 };
#define GSY_SHOWN_MEMORY (UINT64_C(4) << 30)

/* ---- output.c, ends.c */

void gsy_take_output(gsy_computer *computer, const char *bytes, size_t size);
void gsy_flush_output(gsy_computer *computer); /* a report that has begun ends the case */
bool gsy_take_stray_report(gsy_task *task);    /* if its call of `write` is part of one */

/* The path of the file that is mapped at the address, or NULL; and the offset in that module. */
const char *gsy_module_at(const gsy_task *task, uintptr_t address, uintptr_t *offset);
void gsy_note_fault(gsy_task *task, int signal, const struct user_regs_struct *registers);
void gsy_note_exit(gsy_task *task); /* it is about to end its process */
void gsy_judge_end(gsy_program *program, bool is_last);
GSY_NORETURN_ void gsy_fail_program(gsy_computer *computer, gsy_failure_kind kind, uint64_t site,
                                    char *what);

/* ---- debugger.c */

void gsy_offer_debugger_flag(void);
void gsy_await_debugger(gsy_task *first); /* if one is wanted for this start */

/* Tells it of a stop. Returns the signal to go on with, and sets the request. */
int gsy_consult_debugger(gsy_task *task, int signal, int *request);
bool gsy_is_debugged_program(const gsy_program *program);
static inline bool gsy_has_debugger(const gsy_task *task) {
    return task->computer->debugger && gsy_is_debugged_program(task->program);
}
void gsy_hide_breakpoints(const gsy_task *child); /* of a fork */
void gsy_dismiss_debugger(gsy_computer *computer, int status);

#endif
