/* Calls that read or write. Each is put in one form, and goes by what its descriptor is. */
#include "programs/calls.h"
#include "programs/files.h"
#include "programs/network.h"

#include <sys/socket.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { MOST_TRANSFERRED = 0x7ffff000, MOST_COPIED = 1 << 16, MOST_RANDOM = 1 << 20 };
enum {
    MEMORY_DEVICES = 1,
    NULL_DEVICE = 3,
    PORT_DEVICE,
    ZERO_DEVICE,
    FULL_DEVICE = 7,
    RANDOM_DEVICE = 8,
    URANDOM_DEVICE = 9
};

/* ---- The program's pieces */

static long move_pieces(const gsy_task *task, const gsy_io_call *transfer, size_t skipped,
                        char *bytes, size_t size, bool deposits) {
    const struct iovec *piece = transfer->pieces;
    for (size_t moved = 0, part; moved < size; moved += part, piece++) {
        size_t passed = GSY_MIN(skipped, piece->iov_len);
        uintptr_t address = (uintptr_t)piece->iov_base + passed;
        skipped -= passed;
        part = GSY_MIN(piece->iov_len - passed, size - moved);
        if (deposits ? gsy_deposit(task, address, bytes + moved, part)
                     : gsy_fetch(task, address, bytes + moved, part))
            return -EFAULT;
    }
    return (long)size;
}

const char *gsy_gather(const gsy_task *task, const gsy_io_call *transfer, size_t skipped,
                       size_t size) {
    if (transfer->bytes) return transfer->bytes + skipped;
    char *bytes = gsy_borrow_buffer(task->computer, size);
    return move_pieces(task, transfer, skipped, bytes, size, false) < 0 ? NULL : bytes;
}

long gsy_scatter(const gsy_task *task, const gsy_io_call *transfer, size_t skipped,
                 const void *bytes, size_t size) {
    return move_pieces(task, transfer, skipped, (char *)bytes, size, true);
}

/* ---- Decoding */

static long fetch_pieces(const gsy_task *task, gsy_io_call *transfer, uintptr_t address,
                         size_t count) {
    static struct iovec pieces[IOV_MAX];
    if (count > IOV_MAX) return -EINVAL;
    if (gsy_fetch(task, address, pieces, count * sizeof *pieces)) return -EFAULT;
    transfer->pieces = pieces;
    transfer->count = count;
    transfer->size = 0;
    for (size_t i = 0; i < count; i++)
        transfer->size += GSY_MIN(pieces[i].iov_len, MOST_TRANSFERRED - transfer->size);
    return 0;
}

static long decode_header(const gsy_task *task, gsy_io_call *transfer, int flags_index) {
    struct msghdr header;
    if (gsy_fetch(task, gsy_word_of(task, 1), &header, sizeof header)) return -EFAULT;
    transfer->is_for_socket = true;
    transfer->flags = gsy_int_of(task, flags_index);
    transfer->header = gsy_word_of(task, 1);
    transfer->address = header.msg_namelen ? (uintptr_t)header.msg_name : 0;
    transfer->address_size = header.msg_namelen;
    transfer->address_size_at = transfer->header + offsetof(struct msghdr, msg_namelen);
    transfer->control_size = header.msg_controllen;
    return fetch_pieces(task, transfer, (uintptr_t)header.msg_iov, header.msg_iovlen);
}

static long decode_transfer(const gsy_task *task, gsy_io_call *transfer) {
    long number = task->call.number;
    transfer->only = (struct iovec){task->call.arguments[1].pointer,
                                    GSY_MIN(gsy_word_of(task, 2), MOST_TRANSFERRED)};
    transfer->pieces = &transfer->only;
    transfer->count = 1;
    transfer->size = transfer->only.iov_len;
    switch (number) {
    case SYS_pread64:
    case SYS_pwrite64: return (transfer->offset = gsy_value_of(task, 3)) < 0 ? -EINVAL : 0;
    case SYS_preadv2:
    case SYS_pwritev2: transfer->file_flags = gsy_int_of(task, 5); /* fall through */
    case SYS_preadv:
    case SYS_pwritev: transfer->offset = gsy_value_of(task, 3); /* fall through */
    case SYS_readv:
    case SYS_writev:
        return fetch_pieces(task, transfer, gsy_word_of(task, 1), gsy_word_of(task, 2));
    case SYS_recvfrom:
    case SYS_sendto:
        transfer->is_for_socket = true;
        transfer->flags = gsy_int_of(task, 3);
        transfer->address = gsy_word_of(task, 4);
        transfer->address_size = (socklen_t)(transfer->address_size_at = gsy_word_of(task, 5));
        return 0;
    case SYS_recvmsg:
    case SYS_sendmsg: return decode_header(task, transfer, 2);
    case SYS_recvmmsg:
    case SYS_sendmmsg: return decode_header(task, transfer, 3);
    default: return 0;
    }
}

static long borrow_for_transfer(gsy_task *task, int descriptor, gsy_io_call *transfer) {
    *transfer = (gsy_io_call){.borrowed = gsy_borrow(task, descriptor), .offset = -1};
    return GSY_KERNEL(SYS_fstat, transfer->borrowed, &transfer->status);
}

/* Of several messages, only the first is moved. */
static long as_one_message(gsy_task *task, long result) {
    long number = task->call.number;
    if (result > 0) task->computer->idle_calls = 0;
    if ((number != SYS_recvmmsg && number != SYS_sendmmsg) || result < 0) return result;
    gsy_deposit(task, gsy_word_of(task, 1) + offsetof(struct mmsghdr, msg_len),
                &(unsigned){(unsigned)result}, sizeof(unsigned));
    return 1;
}

static bool is_device(const struct stat *status, unsigned minor) {
    return S_ISCHR(status->st_mode) && status->st_rdev == makedev(MEMORY_DEVICES, minor);
}

bool gsy_is_memory_device(const struct stat *status) {
    return S_ISCHR(status->st_mode) && major(status->st_rdev) == MEMORY_DEVICES &&
           minor(status->st_rdev) - NULL_DEVICE <= URANDOM_DEVICE - NULL_DEVICE &&
           minor(status->st_rdev) != PORT_DEVICE;
}

bool gsy_is_output(const struct stat *status) { return is_device(status, FULL_DEVICE); }

static bool may_wait(const struct stat *status) {
    return !S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode) && !S_ISCHR(status->st_mode);
}

/* ---- By the descriptor */

static long read_random(gsy_task *task, const gsy_io_call *transfer) {
    size_t size = GSY_MIN(transfer->size, MOST_RANDOM);
    char *bytes = gsy_borrow_buffer(task->computer, size);
    gsy_fill_with_entropy(task->computer, bytes, size);
    return gsy_scatter(task, transfer, 0, bytes, size);
}

/* A tick would cut the kernel's own read short. */
static long read_zeros(const gsy_task *task, const gsy_io_call *transfer) {
    static char zeros[MOST_COPIED];
    for (size_t done = 0; done < transfer->size; done += sizeof zeros)
        if (gsy_scatter(task, transfer, done, zeros, GSY_MIN(sizeof zeros, transfer->size - done)) <
            0)
            return done ? (long)done : -EFAULT;
    return (long)transfer->size;
}

static long read_descriptor(gsy_task *task) {
    gsy_io_call transfer;
    long result = borrow_for_transfer(task, gsy_int_of(task, 0), &transfer);
    if (result) return result;
    const struct stat *status = &transfer.status;
    if ((result = decode_transfer(task, &transfer))) return result;
    if (S_ISREG(status->st_mode)) return gsy_read_from_disk(task->computer, &transfer);
    gsy_pollable *pollable = gsy_pollable_with(task->computer, status);
    if (pollable)
        return transfer.offset < 0
                   ? as_one_message(task, pollable->kind->read(task, pollable, &transfer))
                   : -ESPIPE;
    if (is_device(status, RANDOM_DEVICE) || is_device(status, URANDOM_DEVICE))
        return read_random(task, &transfer);
    if (is_device(status, ZERO_DEVICE)) return read_zeros(task, &transfer);
    if (!may_wait(status)) return GSY_KERNEL_MAKES_IT;
    task->computer->idle_calls++; /* it may be polling */
    return gsy_read_real(task, &transfer);
}

static long write_output(gsy_task *task, const gsy_io_call *transfer) {
    const char *bytes = gsy_gather(task, transfer, 0, transfer->size);
    if (bytes) gsy_take_output(task->computer, bytes, transfer->size);
    return bytes ? (long)transfer->size : -EFAULT;
}

static long write_transfer(gsy_task *task, gsy_io_call *transfer) {
    const struct stat *status = &transfer->status;
    gsy_pollable *pollable = gsy_pollable_with(task->computer, status);
    gsy_file *file = S_ISREG(status->st_mode) ? gsy_file_with(&task->computer->disk, status) : NULL;
    task->computer->idle_calls = 0;
    if (transfer->is_for_socket && !S_ISSOCK(status->st_mode)) return -ENOTSOCK;
    if (pollable)
        return !pollable->kind->write ? -EINVAL
               : transfer->offset < 0
                   ? as_one_message(task, pollable->kind->write(task, pollable, transfer))
                   : -ESPIPE;
    if (file) return gsy_write_to_disk(task, file, transfer);
    if (S_ISREG(status->st_mode)) gsy_note_changed_contents(task->computer, transfer->borrowed);
    if (gsy_is_output(status)) return write_output(task, transfer);
    return may_wait(status) ? gsy_write_real(task, transfer) : GSY_KERNEL_MAKES_IT;
}

static long write_descriptor(gsy_task *task) {
    gsy_io_call transfer;
    long error = borrow_for_transfer(task, gsy_int_of(task, 0), &transfer);
    bool may_be_report = gsy_int_of(task, 0) == STDERR_FILENO || !S_ISSOCK(transfer.status.st_mode);
    if (may_be_report && !gsy_is_output(&transfer.status) && gsy_take_stray_report(task))
        return gsy_value_of(task, 2);
    if (!error) error = decode_transfer(task, &transfer);
    return error ? error : write_transfer(task, &transfer);
}

/* sendfile and copy_file_range, as a read of a file and then one write, which may be short. */
static long copy_from_file(gsy_task *task) {
    static char bytes[MOST_COPIED];
    bool is_range = task->call.number == SYS_copy_file_range;
    uintptr_t from_at = gsy_word_of(task, is_range ? 1 : 2),
              to_at = is_range ? gsy_word_of(task, 3) : 0;
    gsy_io_call transfer;
    int source = gsy_borrow(task, gsy_int_of(task, !is_range));
    long from = GSY_KERNEL(SYS_lseek, source, 0, SEEK_CUR),
         result = borrow_for_transfer(task, gsy_int_of(task, is_range ? 2 : 0), &transfer);
    if (result || from < 0) return result ? result : source < 0 ? source : -EINVAL;
    if ((from_at && gsy_fetch(task, from_at, &from, sizeof from)) ||
        (to_at && gsy_fetch(task, to_at, &transfer.offset, sizeof transfer.offset)))
        return -EFAULT;
    result = GSY_KERNEL(SYS_pread64, source, bytes,
                        GSY_MIN(sizeof bytes, gsy_word_of(task, is_range ? 4 : 3)), from);
    if (result <= 0) return result;
    transfer.bytes = bytes;
    transfer.size = (size_t)result;
    if ((result = write_transfer(task, &transfer)) <= 0) return result;
    if (to_at) gsy_deposit(task, to_at, &(long){transfer.offset + result}, sizeof(long));
    if (from_at)
        gsy_deposit(task, from_at, &(long){from + result}, sizeof(long));
    else
        GSY_KERNEL(SYS_lseek, source, from + result, SEEK_SET);
    return result;
}

const gsy_call_handlers gsy_transfer_calls = {
    [SYS_read] = read_descriptor,      [SYS_pread64] = read_descriptor,
    [SYS_readv] = read_descriptor,     [SYS_preadv] = read_descriptor,
    [SYS_preadv2] = read_descriptor,   [SYS_recvfrom] = read_descriptor,
    [SYS_recvmsg] = read_descriptor,   [SYS_recvmmsg] = read_descriptor,
    [SYS_write] = write_descriptor,    [SYS_pwrite64] = write_descriptor,
    [SYS_writev] = write_descriptor,   [SYS_pwritev] = write_descriptor,
    [SYS_pwritev2] = write_descriptor, [SYS_sendto] = write_descriptor,
    [SYS_sendmsg] = write_descriptor,  [SYS_sendmmsg] = write_descriptor,
    [SYS_sendfile] = copy_from_file,   [SYS_copy_file_range] = copy_from_file};
