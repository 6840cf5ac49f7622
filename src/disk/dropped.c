/* Mapped pages that a failed sync has dropped. A store makes one dirty again, even a store of the
 * bytes that it has already, which no comparison shows; a load does not. So they are
 * write-protected with userfaultfd. In its asynchronous mode the kernel lifts the protection at a
 * store, with no signal and no wait, and the page map tells that it has. */
#include "disk/calls.h"

#include <sys/ioctl.h>
#include <sys/mman.h>

enum { PROTECTOR_DESCRIPTOR = 500 }; /* above the numbers that a test is about to get */

/* Linux's numbers, which older headers lack. A request takes so many words. */
#define PROTECTOR_REQUEST(number, words) _IOWR(PROTECTOR_API, number, uint64_t[words])
enum { PROTECTOR_API = 0xaa, USER_FAULTS_ONLY = 1, LIFTS_PROTECTION = 1 << 15 };
enum { FOR_PROTECTION = 2, PROTECTS = 1 };
enum { AGREE_ON_API = 0x3f, REGISTER_RANGE = 0, PROTECT_RANGE = 6 };

static int open_protector(void) {
    long low = GSY_KERNEL(SYS_userfaultfd, O_CLOEXEC | USER_FAULTS_ONLY);
    long high = GSY_KERNEL(SYS_fcntl, low, F_DUPFD_CLOEXEC, PROTECTOR_DESCRIPTOR);
    uint64_t api[] = {PROTECTOR_API, LIFTS_PROTECTION, 0};
    GSY_KERNEL(SYS_close, low);
    GSY_KERNEL(SYS_ioctl, high, PROTECTOR_REQUEST(AGREE_ON_API, 3), api);
    return (int)high;
}

void gsy_close_protector(void) {
    if (gsy_the_disk.protector > 0) GSY_KERNEL(SYS_close, gsy_the_disk.protector);
    gsy_the_disk.protector = 0;
}

bool gsy_find_dropped_pages(const gsy_file *file, uint64_t *from, uint64_t *to, uint64_t end) {
    const gsy_span *span = *to < end ? gsy_first_span(file->dropped, *to, end) : NULL;
    if (!span) return false;
    *from = GSY_MAX(*to, span->from - span->from % GSY_FILE_PAGE_SIZE);
    *to = GSY_MIN(end, gsy_end_of_page(span->to));
    return true;
}

bool gsy_protect_dropped_pages(const gsy_file *file, char *start, size_t size, uint64_t offset) {
    if (!gsy_the_disk.protector) gsy_the_disk.protector = open_protector();
    int protector = gsy_the_disk.protector;
    uint64_t whole[] = {(uintptr_t)start, size, FOR_PROTECTION, 0};
    long error = GSY_KERNEL(SYS_ioctl, protector, PROTECTOR_REQUEST(REGISTER_RANGE, 4), whole);
    for (uint64_t from, to = offset; gsy_find_dropped_pages(file, &from, &to, offset + size);) {
        uint64_t pages[] = {(uintptr_t)start + (from - offset), to - from, PROTECTS};
        GSY_KERNEL(SYS_madvise, pages[0], pages[1], MADV_DONTNEED);
        if (!error)
            error = GSY_KERNEL(SYS_ioctl, protector, PROTECTOR_REQUEST(PROTECT_RANGE, 3), pages);
    }
    return !error;
}

void gsy_note_touched_pages(gsy_file *file, uint64_t offset, uint64_t end, bool were_protected) {
    if (gsy_the_disk.condition) return;
    for (uint64_t from, to = offset;
         !were_protected && gsy_find_dropped_pages(file, &from, &to, end);)
        for (; from < to; from += GSY_FILE_PAGE_SIZE)
            if (gsy_contents_equal(&file->contents, from, file->real->view + from,
                                   GSY_MIN(GSY_FILE_PAGE_SIZE, to - from)))
                gsy_doubt_disk(
                    "a mapped page was used after its sync had failed, and without userfaultfd a "
                    "load cannot be told from a store of the same bytes; use Linux 6.7 or later "
                    "and allow that call, or leave GSY_DISK_FAILED_SYNC out of the faults");
    gsy_dirty_pages(&gsy_the_disk.volume, file, offset, end);
}
