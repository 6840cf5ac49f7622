/* Reaching into a stopped thread for its memory and descriptors.
 * NOLINTBEGIN(performance-no-int-to-ptr): another process's addresses are integers here */
#include "programs/computer.h"

#include "case/arena.h"

enum { CALL_PIDFD_GETFD = 438 };

static long copy_memory(long number, const gsy_task *task, uintptr_t address, const void *bytes,
                        size_t size) {
    struct iovec ours = {(void *)(uintptr_t)bytes, size}, theirs = {(void *)address, size};
    return !size || GSY_KERNEL(number, task->real, &ours, 1, &theirs, 1) == (long)size ? 0
                                                                                       : -EFAULT;
}

long gsy_fetch(const gsy_task *task, uintptr_t address, void *bytes, size_t size) {
    gsy_mark_initialised(bytes, size);
    return copy_memory(SYS_process_vm_readv, task, address, bytes, size);
}

long gsy_deposit(const gsy_task *task, uintptr_t address, const void *bytes, size_t size) {
    return copy_memory(SYS_process_vm_writev, task, address, bytes, size);
}

long gsy_fetch_text(const gsy_task *task, uintptr_t address, char text[PATH_MAX]) {
    enum { PIECE = 256 };
    for (size_t used = 0, size; used < PATH_MAX; used += size) {
        size = GSY_MIN(PIECE - (address + used) % PIECE, PATH_MAX - used);
        if (gsy_fetch(task, address + used, text + used, size)) return -EFAULT;
        if (memchr(text + used, 0, size)) return 0;
    }
    return -ENAMETOOLONG;
}

long gsy_in_scratch(const gsy_task *task, int slot, const void *bytes, size_t size) {
    uintptr_t address = task->program->scratch + (uintptr_t)slot * GSY_SCRATCH_SLOT_SIZE;
    gsy_deposit(task, address, bytes, size);
    return (long)address;
}

int gsy_borrow(gsy_task *task, int descriptor) {
    if (task->keeps_borrowed) {
        task->keeps_borrowed = false;
        return task->borrowed->fd;
    }
    long copy = GSY_KERNEL(CALL_PIDFD_GETFD, task->program->handle, descriptor);
    if (copy == -EBADF) return -EBADF;
    gsy_must(task->computer, copy, "have a descriptor looked at");
    GSY_ARENA_RESERVE(task->computer->sim->t, task->borrowed, task->borrowed_capacity,
                      task->borrowed_count + 1);
    task->borrowed[task->borrowed_count++] = (struct pollfd){.fd = (int)copy};
    return (int)copy;
}

void gsy_return_borrowed(gsy_task *task) {
    task->keeps_borrowed = false;
    while (task->borrowed_count)
        GSY_KERNEL(SYS_close, task->borrowed[--task->borrowed_count].fd);
}

long gsy_lend(gsy_task *task, int own, int flags) {
    char path[sizeof "/proc/-2147483648/fd/-2147483648"];
    int size = snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)gsy_own_process(), own);
    long name = gsy_in_scratch(task, 0, path, (size_t)size + 1);
    return gsy_must(task->computer, GSY_PERFORM(task, SYS_open, name, flags),
                    "be given shared memory");
}
/* NOLINTEND(performance-no-int-to-ptr) */
