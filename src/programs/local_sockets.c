/* The addresses and credentials of Unix sockets. A node reaches only its own, so no service of the
 * real system hears from it. */
#include "programs/files.h"
#include "programs/network.h"

#include <sys/un.h>

/* Leaves the real address in scratch memory, and returns its size or an error. */
static long localise_address(gsy_task *task, uintptr_t place, size_t size, bool binds) {
    struct sockaddr_un address = {0};
    gsy_program_path path;
    size_t head = offsetof(struct sockaddr_un, sun_path);
    if (size < head || size > sizeof address) return -EINVAL;
    if (gsy_fetch(task, place, &address, size)) return -EFAULT;
    if (address.sun_family == AF_UNIX && size > head && !*address.sun_path) {
        uint64_t key = gsy_hash_bytes(
            gsy_hash_bytes(0, task->computer->folder, strlen(task->computer->folder)), &address,
            size);
        size = head + 1 +
               (size_t)snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "gainsay-%016jx",
                                (uintmax_t)key);
    } else if (address.sun_family == AF_UNIX && size > head) {
        snprintf(path.text, sizeof path.text, "%.*s", (int)sizeof address.sun_path,
                 address.sun_path);
        gsy_resolve_path(task, AT_FDCWD, &path);
        if (binds) gsy_require_inside(task, &path);
        if (!gsy_is_inside(task->computer, path.local)) return -ENOENT;
        if (strlen(path.text) >= sizeof address.sun_path)
            gsy_cannot_judge(
                task->computer,
                "has a Unix socket whose real path is too long; name it from its working folder");
        size = head + (size_t)(stpcpy(address.sun_path, path.text) + 1 - address.sun_path);
    }
    gsy_in_scratch(task, 0, &address, sizeof address);
    return (long)size;
}

long gsy_use_local_address(gsy_task *task) {
    long size = localise_address(task, gsy_word_of(task, 1), (socklen_t)gsy_int_of(task, 2),
                                 task->call.number == SYS_bind);
    return size < 0 ? size
                    : GSY_PERFORM(task, task->call.number, gsy_int_of(task, 0),
                                  gsy_in_scratch(task, 0, NULL, 0), size);
}

long gsy_send_to_local_address(gsy_task *task, const gsy_io_call *transfer) {
    struct msghdr header;
    gsy_system_call call = task->call;
    gsy_argument address = {gsy_in_scratch(task, 0, NULL, 0)};
    long size = localise_address(task, transfer->address, transfer->address_size, false);
    if (size < 0) return size;
    if (call.number == SYS_sendmmsg)
        gsy_not_modelled(task, "`sendmmsg` to the address of a Unix socket");
    if (transfer->header) {
        gsy_fetch(task, transfer->header, &header, sizeof header);
        header.msg_name = address.pointer;
        header.msg_namelen = (socklen_t)size;
        call.arguments[1].value = gsy_in_scratch(task, 1, &header, sizeof header);
    } else {
        call.arguments[4] = address;
        call.arguments[5].value = size;
    }
    return gsy_perform(task, &call);
}

/* ---- Credentials. The kernel knows only real ids. */

void gsy_show_credentials(const gsy_computer *computer, struct ucred *real) {
    real->pid = gsy_id_of_real(computer, real->pid);
    const gsy_task *task = gsy_task_with_id(computer, real->pid);
    if (task) *real = (struct ucred){real->pid, gsy_user_of(task), gsy_group_of(task)};
}

/* Their address among a message's control messages, or 0. */
static uintptr_t find_credentials(const gsy_task *task, const gsy_io_call *transfer,
                                  struct ucred *found) {
    struct msghdr header = {0};
    struct cmsghdr control;
    gsy_fetch(task, transfer->header, &header, sizeof header);
    for (size_t at = 0; at + CMSG_LEN(sizeof *found) <= header.msg_controllen;
         at += CMSG_ALIGN(control.cmsg_len)) {
        uintptr_t place = (uintptr_t)header.msg_control + at;
        if (gsy_fetch(task, place, &control, sizeof control) || control.cmsg_len < sizeof control ||
            control.cmsg_len > header.msg_controllen)
            break;
        if (control.cmsg_level == SOL_SOCKET && control.cmsg_type == SCM_CREDENTIALS &&
            !gsy_fetch(task, place + sizeof control, found, sizeof *found))
            return place + sizeof control;
    }
    return 0;
}

long gsy_pass_credentials(gsy_task *task, const gsy_io_call *transfer, bool sends) {
    struct ucred shown;
    uintptr_t place = sends ? find_credentials(task, transfer, &shown) : 0;
    const gsy_program *named = place ? gsy_program_with_id(task->computer, shown.pid) : NULL;
    if (place) gsy_deposit(task, place, &(pid_t){named ? named->real : 0}, sizeof(pid_t));
    long result = sends && transfer->address ? gsy_send_to_local_address(task, transfer)
                                             : GSY_KERNEL_MAKES_IT;
    if (result == GSY_KERNEL_MAKES_IT && (place || !sends)) result = gsy_perform(task, &task->call);
    if (!sends && result >= 0 && (place = find_credentials(task, transfer, &shown)))
        gsy_show_credentials(task->computer, &shown);
    if (place) gsy_deposit(task, place, &shown, sizeof shown);
    return result;
}
