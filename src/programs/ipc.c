/* Keys, ids and rights, which segments and sets of semaphores have alike. */
#include "programs/ipc.h"

time_t gsy_ipc_time(const gsy_computer *computer) {
    uint64_t now_ns = 0;
    gsy_read_computer_clock(computer, CLOCK_REALTIME, &now_ns);
    return (time_t)(now_ns / GSY_SECOND);
}

/* All of a node's processes have one user. */
bool gsy_ipc_allows(const gsy_ipc_object *object, unsigned owners_rights) {
    return !(owners_rights & ~object->rights.mode) || !GSY_KERNEL(SYS_geteuid);
}

long gsy_find_ipc_key(const gsy_task *task, const gsy_ipc_list *list, size_t size,
                      size_t most_objects) {
    key_t key = gsy_int_of(task, 0);
    unsigned flags = (unsigned)gsy_int_of(task, 2);
    size_t count = 0;
    for (const gsy_ipc_object *object = list->first; object; object = object->next, count++) {
        if (key == IPC_PRIVATE || object->rights.__key != key) continue;
        if (flags & IPC_CREAT && flags & IPC_EXCL) return -EEXIST;
        if (size > object->size) return -EINVAL;
        return gsy_ipc_allows(object, (flags | flags << 3 | flags << 6) & S_IRWXU) ? object->id
                                                                                   : -EACCES;
    }
    if (key != IPC_PRIVATE && !(flags & IPC_CREAT)) return -ENOENT;
    return !size ? -EINVAL : count < most_objects ? GSY_IPC_IS_NEW : -ENOSPC;
}

long gsy_add_ipc_object(const gsy_task *task, gsy_ipc_list *list, gsy_ipc_object *object,
                        size_t size) {
    uid_t user = gsy_user_of(task);
    gid_t group = gsy_group_of(task);
    *object = (gsy_ipc_object){list->first, list->next_id++, size,
                               .rights = {gsy_int_of(task, 0), user, group, user, group,
                                          .mode = gsy_word_of(task, 2) & ACCESSPERMS},
                               .changed = gsy_ipc_time(task->computer)};
    list->first = object;
    return object->id;
}

gsy_ipc_object *gsy_ipc_object_with(const gsy_ipc_list *list, int id) {
    gsy_ipc_object *object = list->first;
    while (object && object->id != id)
        object = object->next;
    return object;
}

void gsy_remove_ipc_object(gsy_ipc_list *list, const gsy_ipc_object *object) {
    gsy_ipc_object **link = &list->first;
    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
}

long gsy_set_ipc_rights(const gsy_task *task, gsy_ipc_object *object, uintptr_t address) {
    struct ipc_perm given;
    if (gsy_fetch(task, address, &given, sizeof given)) return -EFAULT;
    object->rights.uid = given.uid;
    object->rights.gid = given.gid;
    object->rights.mode ^= (object->rights.mode ^ given.mode) & ACCESSPERMS;
    object->changed = gsy_ipc_time(task->computer);
    return 0;
}
