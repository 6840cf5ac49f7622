/* ioctl, locks, and what the filter leaves of fcntl. */
#include "programs/calls.h"
#include "programs/network.h"

#include <sys/file.h>
#include <sys/ioctl.h>

enum { LONGEST_DEADLOCK = 10 }; /* Linux looks no further */

static long wait_for_lock(gsy_task *task, long result) {
    if (result != -EAGAIN && result != -EACCES) return result;
    return gsy_wait_in_call(
        task, (gsy_task_wait){GSY_NO_DEADLINE, .interrupted = GSY_RESTARTS, .for_anything = true});
}

static long lock_file(gsy_task *task) {
    if (gsy_int_of(task, 1) & (LOCK_NB | LOCK_UN)) return GSY_KERNEL_MAKES_IT;
    return wait_for_lock(task, gsy_perform_with(task, 1, gsy_int_of(task, 1) | LOCK_NB));
}

static long find_lock(gsy_task *task) {
    struct flock lock;
    long error = gsy_perform(task, &task->call);
    if (error || gsy_fetch(task, gsy_word_of(task, 2), &lock, sizeof lock) ||
        lock.l_type == F_UNLCK || lock.l_pid <= 0)
        return error;
    lock.l_pid = gsy_id_of_real(task->computer, lock.l_pid);
    return gsy_deposit(task, gsy_word_of(task, 2), &lock, sizeof lock);
}

/* ---- Deadlocks */

static bool waits_for_range(const gsy_task *task) {
    return task->has_waited && task->call.number == SYS_fcntl && gsy_int_of(task, 1) == F_SETLKW &&
           (task->state == GSY_TASK_WAITING || task->state == GSY_TASK_AT_CALL);
}

/* The real process whose lock is in the way of the thread's call, or 0. */
static pid_t holder_in_way(gsy_task *task) {
    struct flock lock;
    if (gsy_fetch(task, gsy_word_of(task, 2), &lock, sizeof lock)) return 0;
    long place = gsy_in_scratch(task, 0, &lock, sizeof lock),
         error = GSY_PERFORM(task, SYS_fcntl, gsy_int_of(task, 0), F_GETLK, place);
    gsy_return_to_call(task);
    gsy_fetch(task, (uintptr_t)place, &lock, sizeof lock);
    return error || lock.l_type == F_UNLCK ? 0 : lock.l_pid;
}

static bool would_deadlock(gsy_task *task) {
    gsy_task *waiter = task;
    for (int steps = 0; waiter && steps < LONGEST_DEADLOCK; steps++) {
        pid_t holder = holder_in_way(waiter);
        if (holder == task->program->real) return true;
        waiter = task->computer->tasks;
        while (waiter && (waiter->program->real != holder || !waits_for_range(waiter)))
            waiter = waiter->next;
    }
    return false;
}

static long lock_range(gsy_task *task) {
    long result = gsy_perform_with(task, 1, F_SETLK);
    if (result == -EAGAIN && !task->has_waited && would_deadlock(task)) return -EDEADLK;
    return wait_for_lock(task, result);
}

/* ---- Owners, to whom the kernel sends SIGIO */

static long set_owner(gsy_task *task) {
    int id = gsy_int_of(task, 2);
    if (id < 0) gsy_not_modelled(task, "`fcntl` with F_SETOWN for a process group");
    if (!id) return GSY_KERNEL_MAKES_IT;
    gsy_program *owner = gsy_program_with_id(task->computer, id);
    if (!owner) return -ESRCH;
    owner->owns_descriptors = true;
    gsy_note_signal(owner, SIGIO);
    return gsy_perform_with(task, 2, owner->real);
}

static long tell_owner_id(gsy_task *task) {
    long real = gsy_perform(task, &task->call);
    return real > 0 ? gsy_id_of_real(task->computer, (pid_t)real) : real;
}

static long tell_owner_record(gsy_task *task) {
    struct f_owner_ex owner;
    long error = gsy_perform(task, &task->call);
    if (error || gsy_fetch(task, gsy_word_of(task, 2), &owner, sizeof owner)) return error;
    if (owner.pid) owner.pid = gsy_id_of_real(task->computer, owner.pid);
    return gsy_deposit(task, gsy_word_of(task, 2), &owner, sizeof owner);
}

static long control_descriptor(gsy_task *task) {
    switch (gsy_int_of(task, 1)) {
    case F_SETLKW: return lock_range(task);
    case F_OFD_SETLKW: return wait_for_lock(task, gsy_perform_with(task, 1, F_OFD_SETLK));
    case F_GETLK:
    case F_OFD_GETLK: return find_lock(task);
    case F_SETOWN: return set_owner(task);
    case F_GETOWN: return tell_owner_id(task);
    case F_SETOWN_EX: gsy_not_modelled(task, "`fcntl` with F_SETOWN_EX");
    case F_GETOWN_EX: return tell_owner_record(task);
    case F_SETLEASE:
    case F_NOTIFY: gsy_not_modelled(task, "`fcntl` for a lease or a notice");
    default: return GSY_KERNEL_MAKES_IT;
    }
}

/* There is no terminal, and no file system with requests of its own. */
static long control_device(gsy_task *task) {
    int borrowed;
    unsigned request = (unsigned)gsy_int_of(task, 1);
    if (request == FIONBIO || request == FIOCLEX || request == FIONCLEX || request == FIOASYNC)
        return GSY_KERNEL_MAKES_IT;
    const gsy_socket *socket = gsy_socket_at(task, &borrowed);
    if (borrowed < 0) return borrowed;
    if (request != FIONREAD && request != TIOCOUTQ) return gsy_ask_of_interface(task);
    if (!socket) return GSY_KERNEL_MAKES_IT;
    int size =
        (int)(request == FIONREAD ? gsy_readable_size(socket) : gsy_unacknowledged_size(socket));
    return gsy_deposit(task, gsy_word_of(task, 2), &size, sizeof size);
}

const gsy_call_handlers gsy_control_calls = {
    [SYS_flock] = lock_file, [SYS_fcntl] = control_descriptor, [SYS_ioctl] = control_device};
