/* Users and groups. Root that gave up its rights could not reach its disk, so under root a change
 * is only noted, by Linux's rules, and told back. Under any other user the kernel answers. */
#include "programs/calls.h"
#include "programs/files.h"

#include <sys/prctl.h>

enum { REAL_ID, EFFECTIVE_ID, SAVED_ID };

#define UNCHANGED_ID UINT32_MAX

typedef struct gsy_credentials {
    uint32_t users[3], groups[3];
    const gid_t *other_groups; /* NULL while they are the test's own */
    size_t other_count;
} credentials;

uid_t gsy_user_of(const gsy_task *task) {
    return task->credentials ? task->credentials->users[EFFECTIVE_ID]
                             : (uid_t)GSY_KERNEL(SYS_geteuid);
}

gid_t gsy_group_of(const gsy_task *task) {
    return task->credentials ? task->credentials->groups[EFFECTIVE_ID]
                             : (gid_t)GSY_KERNEL(SYS_getegid);
}

/* ---- Changes */

/* Threads share what they have inherited, so each change is made in a copy. */
static credentials *copy_credentials(gsy_task *task) {
    credentials *copy = gsy_alloc(task->computer->sim->t, sizeof *copy);
    if (task->credentials) {
        *copy = *task->credentials;
    } else {
        GSY_KERNEL(SYS_getresuid, &copy->users[0], &copy->users[1], &copy->users[2]);
        GSY_KERNEL(SYS_getresgid, &copy->groups[0], &copy->groups[1], &copy->groups[2]);
    }
    task->credentials = copy;
    return copy;
}

static bool is_privileged(gsy_task *task) {
    return !gsy_user_of(task) || GSY_PERFORM(task, SYS_prctl, PR_GET_KEEPCAPS) == 1;
}

static void choose_ids(gsy_task *task, const uint32_t old[3], bool privileged, uint32_t ids[3]) {
    long number = task->call.number;
    for (int i = 0; i < 3; i++)
        ids[i] = (uint32_t)gsy_int_of(task, i);
    if (number == SYS_setuid || number == SYS_setgid) {
        ids[EFFECTIVE_ID] = ids[0];
        ids[REAL_ID] = ids[SAVED_ID] = privileged ? ids[0] : UNCHANGED_ID;
    } else if (number == SYS_setreuid || number == SYS_setregid) {
        uint32_t effective = ids[1] == UNCHANGED_ID ? old[EFFECTIVE_ID] : ids[1];
        bool saves = ids[0] != UNCHANGED_ID || (ids[1] != UNCHANGED_ID && ids[1] != old[REAL_ID]);
        ids[SAVED_ID] = saves ? effective : UNCHANGED_ID;
    }
}

static long change_ids(gsy_task *task) {
    if (GSY_KERNEL(SYS_geteuid)) return GSY_KERNEL_MAKES_IT;
    long number = task->call.number;
    bool privileged = is_privileged(task);
    credentials *own = copy_credentials(task);
    bool is_of_users = number == SYS_setuid || number == SYS_setreuid || number == SYS_setresuid;
    uint32_t *held = is_of_users ? own->users : own->groups, ids[3];
    choose_ids(task, held, privileged, ids);
    for (int i = 0; i < 3 && !privileged; i++)
        if (ids[i] != UNCHANGED_ID && ids[i] != held[0] && ids[i] != held[1] && ids[i] != held[2])
            return -EPERM;
    for (int i = 0; i < 3; i++)
        if (ids[i] != UNCHANGED_ID) held[i] = ids[i];
    return 0;
}

static long change_groups(gsy_task *task) {
    size_t count = (unsigned)gsy_int_of(task, 0);
    if (GSY_KERNEL(SYS_geteuid)) return GSY_KERNEL_MAKES_IT;
    if (!is_privileged(task)) return -EPERM;
    if (count > NGROUPS_MAX) return -EINVAL;
    gid_t *groups = gsy_alloc(task->computer->sim->t, (count + 1) * sizeof *groups);
    if (gsy_fetch(task, gsy_word_of(task, 1), groups, count * sizeof *groups)) return -EFAULT;
    credentials *own = copy_credentials(task);
    own->other_groups = groups;
    own->other_count = count;
    return 0;
}

static long change_owner(gsy_task *task) {
    long number = task->call.number;
    int has_folder = number == SYS_fchownat;
    int flags = has_folder ? gsy_int_of(task, 4) : number == SYS_lchown ? AT_SYMLINK_NOFOLLOW : 0;
    gsy_program_path path = {.text = ""};
    struct stat status;
    if (GSY_KERNEL(SYS_geteuid)) return number == SYS_fchown ? GSY_KERNEL_MAKES_IT : 0;
    long error =
        number == SYS_fchown ? 0 : gsy_translate_path(task, has_folder - 1, has_folder, &path);
    if (number == SYS_fchown) gsy_resolve_path(task, gsy_int_of(task, 0), &path);
    if (!error)
        error = GSY_KERNEL(SYS_newfstatat, AT_FDCWD, path.local, &status,
                           *path.text ? flags & AT_SYMLINK_NOFOLLOW : 0);
    if (!error)
        gsy_note_owner(task->computer, &status, (uid_t)gsy_int_of(task, has_folder + 1),
                       (gid_t)gsy_int_of(task, has_folder + 2));
    return error;
}

/* ---- Questions */

static long tell_id(gsy_task *task) {
    const credentials *own = task->credentials;
    long number = task->call.number;
    if (!own) return GSY_KERNEL(number);
    const uint32_t *ids = number == SYS_getuid || number == SYS_geteuid ? own->users : own->groups;
    return ids[number == SYS_getuid || number == SYS_getgid ? REAL_ID : EFFECTIVE_ID];
}

static long tell_ids(gsy_task *task) {
    const credentials *own = task->credentials;
    if (!own) return GSY_KERNEL_MAKES_IT;
    const uint32_t *ids = task->call.number == SYS_getresuid ? own->users : own->groups;
    for (int i = 0; i < 3; i++)
        if (gsy_deposit(task, gsy_word_of(task, i), &ids[i], sizeof *ids)) return -EFAULT;
    return 0;
}

static long tell_groups(gsy_task *task) {
    const credentials *own = task->credentials;
    int room = gsy_int_of(task, 0);
    if (!own || !own->other_groups) return GSY_KERNEL_MAKES_IT;
    if (room && room < (int)own->other_count) return -EINVAL;
    size_t size = room ? own->other_count * sizeof(gid_t) : 0;
    return gsy_deposit(task, gsy_word_of(task, 1), own->other_groups, size)
               ? -EFAULT
               : (long)own->other_count;
}

const gsy_call_handlers gsy_user_calls = {
    [SYS_setuid] = change_ids,       [SYS_setgid] = change_ids,     [SYS_setreuid] = change_ids,
    [SYS_setregid] = change_ids,     [SYS_setresuid] = change_ids,  [SYS_setresgid] = change_ids,
    [SYS_setgroups] = change_groups, [SYS_fchown] = change_owner,   [SYS_chown] = change_owner,
    [SYS_lchown] = change_owner,     [SYS_fchownat] = change_owner, [SYS_getuid] = tell_id,
    [SYS_geteuid] = tell_id,         [SYS_getgid] = tell_id,        [SYS_getegid] = tell_id,
    [SYS_getresuid] = tell_ids,      [SYS_getresgid] = tell_ids,    [SYS_getgroups] = tell_groups};
