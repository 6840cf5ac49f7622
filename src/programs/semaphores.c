/* System V's semaphores. As in Linux, whoever changes a value also completes the calls that waited
 * for it, so that none misses a value that soon changes again. */
#include "programs/calls.h"
#include "programs/files.h"
#include "programs/ipc.h"

#include <sys/sem.h>

/* Linux's defaults. */
enum { MOST_SETS = 32000, MOST_IN_A_SET = 32000, MOST_OPERATIONS = 500, HIGHEST_COUNT = 32767 };

/* What a process's end will add to each semaphore of a set. */
typedef struct semaphore_debt {
    struct semaphore_debt *next;
    const gsy_program *program;
    int amounts[];
} semaphore_debt;

typedef struct {
    gsy_ipc_object object;
    time_t operated;
    semaphore_debt *debts;
    struct {
        int value, last_user;
    } members[];
} semaphore_set;

typedef struct {
    struct sembuf items[MOST_OPERATIONS];
    size_t count;
} semaphore_operations;

static semaphore_set *set_of_call(const gsy_task *task) {
    return (semaphore_set *)gsy_ipc_object_with(&task->computer->semaphores, gsy_int_of(task, 0));
}

static long get_semaphores(gsy_task *task) {
    gsy_computer *computer = task->computer;
    size_t count = (unsigned)gsy_int_of(task, 1);
    if (count > MOST_IN_A_SET) return -EINVAL;
    long result = gsy_find_ipc_key(task, &computer->semaphores, count, MOST_SETS);
    if (result != GSY_IPC_IS_NEW) return result;
    semaphore_set *set = gsy_alloc(computer->sim->t, sizeof *set + count * sizeof *set->members);
    return gsy_risk_kill(computer, "its semaphores",
                         gsy_add_ipc_object(task, &computer->semaphores, &set->object, count));
}

/* ---- Operations */

static semaphore_debt *debt_of(semaphore_set *set, const gsy_program *program) {
    semaphore_debt **link = &set->debts;
    while (*link && (*link)->program != program)
        link = &(*link)->next;
    if (!*link)
        *link =
            gsy_alloc(program->computer->sim->t, sizeof **link + set->object.size * sizeof(int));
    (*link)->program = program;
    return *link;
}

static long fetch_operations(const gsy_task *task, const semaphore_set *set,
                             semaphore_operations *all) {
    unsigned rights = S_IRUSR;
    all->count = (unsigned)gsy_int_of(task, 2);
    if (!all->count || all->count > MOST_OPERATIONS) return all->count ? -E2BIG : -EINVAL;
    if (gsy_fetch(task, gsy_word_of(task, 1), all->items, all->count * sizeof *all->items))
        return -EFAULT;
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].sem_num >= set->object.size) return -EFBIG;
        if (all->items[i].sem_op) rights = S_IWUSR;
    }
    return gsy_ipc_allows(&set->object, rights) ? 0 : -EACCES;
}

/* Returns the first operation that cannot be done after those before it, or NULL. */
static const struct sembuf *find_obstacle(semaphore_set *set, const semaphore_operations *all) {
    const struct sembuf *one = all->items, *end = one + all->count;
    for (; one < end; one++) {
        int after = set->members[one->sem_num].value + one->sem_op;
        if (after < 0 || after > (one->sem_op ? HIGHEST_COUNT : 0)) break;
        set->members[one->sem_num].value = after;
    }
    for (const struct sembuf *done = all->items; done < one; done++)
        set->members[done->sem_num].value -= done->sem_op;
    return one < end ? one : NULL;
}

/* Does all of the thread's operations or none. Gives GSY_TASK_IS_HELD if it has to wait. */
static long try_operations(const gsy_task *task, semaphore_set *set) {
    semaphore_operations all;
    long error = fetch_operations(task, set, &all);
    if (error) return error;
    const struct sembuf *obstacle = find_obstacle(set, &all);
    if (obstacle && obstacle->sem_op > 0) return -ERANGE;
    if (obstacle) return obstacle->sem_flg & IPC_NOWAIT ? -EAGAIN : GSY_TASK_IS_HELD;
    for (const struct sembuf *one = all.items; one < all.items + all.count; one++) {
        set->members[one->sem_num].value += one->sem_op;
        set->members[one->sem_num].last_user = task->program->id;
        if (one->sem_flg & SEM_UNDO)
            debt_of(set, task->program)->amounts[one->sem_num] -= one->sem_op;
    }
    set->operated = gsy_ipc_time(task->computer);
    return 0;
}

static bool waits_for_set(const gsy_task *task, const semaphore_set *set) {
    return task->state == GSY_TASK_WAITING &&
           (task->call.number == SYS_semop || task->call.number == SYS_semtimedop) &&
           gsy_int_of(task, 0) == set->object.id;
}

/* A call that is woken has its error as its progress. Each may make way for another. */
static void serve_waiters(gsy_computer *computer, semaphore_set *set, bool is_removed) {
    for (gsy_task *task = computer->tasks; task;) {
        long result = !waits_for_set(task, set) ? GSY_TASK_IS_HELD
                      : is_removed              ? -EIDRM
                                                : try_operations(task, set);
        if (result == GSY_TASK_IS_HELD) {
            task = task->next;
            continue;
        }
        task->progress = (uint64_t)-result;
        gsy_wake_task(task);
        task = computer->tasks;
    }
}

static long operate_on_semaphores(gsy_task *task) {
    uint64_t timeout_ns = GSY_NO_DEADLINE;
    if (task->is_woken) return -(long)task->progress;
    semaphore_set *set = set_of_call(task);
    if (!set) return task->has_waited ? -EIDRM : -EINVAL;
    long result = task->call.number == SYS_semop
                      ? 0
                      : gsy_fetch_time(task, gsy_word_of(task, 3), false, &timeout_ns);
    if (!result) result = try_operations(task, set);
    if (!result) serve_waiters(task->computer, set, false);
    if (result != GSY_TASK_IS_HELD) return result;
    return gsy_wait_in_call(task, (gsy_task_wait){timeout_ns, -EAGAIN, .interrupted = -EINTR});
}

void gsy_undo_semaphores(const gsy_program *program) {
    for (gsy_ipc_object *object = program->computer->semaphores.first; object;
         object = object->next) {
        semaphore_set *set = (semaphore_set *)object;
        semaphore_debt **link = &set->debts;
        while (*link && (*link)->program != program)
            link = &(*link)->next;
        if (!*link) continue;
        for (size_t i = 0; i < object->size; i++) {
            int value = set->members[i].value + (*link)->amounts[i];
            set->members[i].value = value < 0 ? 0 : GSY_MIN(value, HIGHEST_COUNT);
            if ((*link)->amounts[i]) set->members[i].last_user = program->id;
        }
        *link = (*link)->next;
        serve_waiters(program->computer, set, false);
    }
}

/* ---- semctl */

static long count_waiters(const gsy_computer *computer, semaphore_set *set, size_t index,
                          bool for_zero) {
    long count = 0;
    semaphore_operations all;
    for (const gsy_task *task = computer->tasks; task; task = task->next) {
        if (!waits_for_set(task, set) || fetch_operations(task, set, &all)) continue;
        const struct sembuf *obstacle = find_obstacle(set, &all);
        count += obstacle && obstacle->sem_num == index && !obstacle->sem_op == for_zero;
    }
    return count;
}

static long set_counts(gsy_task *task, semaphore_set *set, size_t first, const uint16_t *values,
                       size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values[i] > HIGHEST_COUNT) return -ERANGE;
    for (size_t i = first; i < first + count; i++) {
        set->members[i].value = values[i - first];
        set->members[i].last_user = task->program->id;
        for (semaphore_debt *debt = set->debts; debt; debt = debt->next)
            debt->amounts[i] = 0;
    }
    set->object.changed = gsy_ipc_time(task->computer);
    serve_waiters(task->computer, set, false);
    return 0;
}

static long move_all_counts(gsy_task *task, semaphore_set *set, bool sets) {
    size_t count = set->object.size, size = count * sizeof(uint16_t);
    uint16_t *values = (uint16_t *)gsy_borrow_buffer(task->computer, size);
    if (sets)
        return gsy_fetch(task, gsy_word_of(task, 3), values, size)
                   ? -EFAULT
                   : set_counts(task, set, 0, values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (uint16_t)set->members[i].value;
    return gsy_deposit(task, gsy_word_of(task, 3), values, size);
}

static long control_one_semaphore(gsy_task *task, semaphore_set *set, int command) {
    size_t index = (unsigned)gsy_int_of(task, 1);
    uint16_t value = (uint16_t)GSY_MIN((unsigned)gsy_int_of(task, 3), UINT16_MAX);
    if (index >= set->object.size) return -EINVAL;
    switch (command) {
    case GETVAL: return set->members[index].value;
    case GETPID: return set->members[index].last_user;
    case GETNCNT:
    case GETZCNT: return count_waiters(task->computer, set, index, command == GETZCNT);
    case SETVAL: return set_counts(task, set, index, &value, 1);
    default: return -EINVAL;
    }
}

static long control_semaphores(gsy_task *task) {
    int command = gsy_int_of(task, 2);
    if (command == IPC_INFO || command > SETALL) gsy_not_modelled(task, "`semctl` to list sets");
    semaphore_set *set = set_of_call(task);
    if (!set) return -EINVAL;
    if (command == IPC_SET) return gsy_set_ipc_rights(task, &set->object, gsy_word_of(task, 3));
    if (command == IPC_RMID) {
        serve_waiters(task->computer, set, true);
        gsy_remove_ipc_object(&task->computer->semaphores, &set->object);
        return 0;
    }
    if (!gsy_ipc_allows(&set->object, command == SETVAL || command == SETALL ? S_IWUSR : S_IRUSR))
        return -EACCES;
    if (command == GETALL || command == SETALL)
        return move_all_counts(task, set, command == SETALL);
    if (command != IPC_STAT) return control_one_semaphore(task, set, command);
    struct semid_ds told = {.sem_perm = set->object.rights,
                            .sem_otime = set->operated,
                            .sem_ctime = set->object.changed,
                            .sem_nsems = set->object.size};
    return gsy_deposit(task, gsy_word_of(task, 3), &told, sizeof told);
}

const gsy_call_handlers gsy_semaphore_calls = {[SYS_semget] = get_semaphores,
                                               [SYS_semop] = operate_on_semaphores,
                                               [SYS_semtimedop] = operate_on_semaphores,
                                               [SYS_semctl] = control_semaphores};
