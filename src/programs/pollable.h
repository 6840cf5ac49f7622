/* A program's descriptor for something simulated. It is a Unix socket whose other end is the
 * simulator's, and which carries nothing but readiness, so that poll and epoll can stay the
 * kernel's. */
#ifndef GSY_POLLABLE_H
#define GSY_POLLABLE_H

#include "programs/computer.h"

typedef struct gsy_io_call gsy_io_call;

typedef struct gsy_pollable {
    struct gsy_pollable *next, **link; /* the second is what points to it */
    gsy_computer *computer;
    const struct gsy_pollable_kind *kind;
    int end; /* the simulator's, or -1 */
    bool is_plugged;
} gsy_pollable;

typedef struct gsy_pollable_kind {
    long (*read)(gsy_task *task, gsy_pollable *pollable, gsy_io_call *transfer);
    long (*write)(gsy_task *task, gsy_pollable *pollable, gsy_io_call *transfer); /* or NULL */
    void (*close)(gsy_pollable *pollable);                                        /* or NULL */
} gsy_pollable_kind;

/* A call that reads or writes. */
struct gsy_io_call {
    int borrowed;
    struct stat status;
    struct iovec *pieces, only; /* in the program's memory */
    size_t count, size;
    const char *bytes;     /* in place of the pieces, for what is copied from a file */
    int64_t offset;        /* or -1 */
    int flags, file_flags; /* those of recvmsg or sendmsg, and of pwritev2 */
    bool is_for_socket;
    uintptr_t address, address_size_at, header; /* of the peer; and a struct msghdr */
    size_t address_size, control_size;
};

/* ---- pollable.c */

void gsy_open_listener(gsy_computer *computer);

/* Returns the program's new descriptor, or an error. The flags are O_NONBLOCK and O_CLOEXEC. */
long gsy_open_pollable(gsy_task *task, gsy_pollable *pollable, const gsy_pollable_kind *kind,
                       int flags);

/* The same in two parts. Until it is tied, it reports a hang-up as a new TCP socket does, and its
 * closing goes unnoticed. To tie it again does nothing. */
long gsy_open_loose_pollable(gsy_task *task, gsy_pollable *pollable, const gsy_pollable_kind *kind,
                             int flags);
void gsy_tie_pollable(gsy_pollable *pollable, int borrowed);

gsy_pollable *gsy_pollable_with(const gsy_computer *computer,
                                const struct stat *status); /* or NULL */

/* Borrows the descriptor, and returns NULL if it is not of this kind. */
gsy_pollable *gsy_pollable_at(gsy_task *task, int descriptor, const gsy_pollable_kind *kind,
                              int *borrowed);

/* Those that take away need the program's end. */
void gsy_make_readable(gsy_pollable *pollable);
void gsy_make_unreadable(int borrowed);
void gsy_make_writable(gsy_pollable *pollable);
void gsy_make_unwritable(gsy_pollable *pollable, int borrowed);
void gsy_mark_end_of_input(gsy_pollable *pollable);
void gsy_hang_up(gsy_pollable *pollable); /* for good; with an error too, if it was unwritable */

void gsy_notice_closings(gsy_computer *computer);

/* Waits for the events, unless the descriptor or the call's flags say not to. */
long gsy_wait_for_borrowed(gsy_task *task, int borrowed, short events, int flags,
                           uint64_t timeout_ns);
bool gsy_is_blocking(int borrowed, int flags);
bool gsy_is_ready(int borrowed, short events);

/* ---- transfers.c. To gather gives NULL for a bad address; its bytes are a borrowed buffer. */

bool gsy_is_memory_device(const struct stat *status); /* /dev/null and its kin */
bool gsy_is_output(const struct stat *status);
const char *gsy_gather(const gsy_task *task, const gsy_io_call *transfer, size_t skipped,
                       size_t size);
long gsy_scatter(const gsy_task *task, const gsy_io_call *transfer, size_t skipped,
                 const void *bytes, size_t size);

/* ---- pipes.c */

long gsy_read_real(gsy_task *task, const gsy_io_call *transfer);
long gsy_write_real(gsy_task *task, const gsy_io_call *transfer);

#endif
