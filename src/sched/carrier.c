#include "sched/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { CARRIER_STACK_SIZE = 8 << 20, CARRIER_POOLS = 2 };

static gsy_carrier *carrier_pools[CARRIER_POOLS][GSY_THREADS_MAX];
static gsy_carrier host_carrier;
gsy_code_range gsy_allocator_code;

/* A child process has none of its parent's threads, and is not under its scheduler. */
static void forget_carriers(void) {
    gsy_self = NULL;
    for (size_t pool = 0; pool < CARRIER_POOLS; pool++)
        for (size_t slot = 0; slot < GSY_THREADS_MAX && carrier_pools[pool][slot]; slot++) {
            free(carrier_pools[pool][slot]);
            carrier_pools[pool][slot] = NULL;
        }
}

static int find_allocator_code(struct dl_phdr_info *module, size_t size, void *allocate) {
    (void)size;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD || (uintptr_t)allocate - start >= segment->p_memsz) continue;
        gsy_allocator_code = (gsy_code_range){module->dlpi_addr, start, segment->p_memsz};
        return 1;
    }
    return 0;
}

gsy_carrier *gsy_host_carrier(void) {
    static bool prepared;
    if (!prepared) {
        prepared = true;
        sem_init(&host_carrier.turn, 0, 0);
        pthread_atfork(NULL, NULL, forget_carriers);
        dl_iterate_phdr(find_allocator_code, dlsym(RTLD_NEXT, "malloc"));
    }
    host_carrier.handle = pthread_self();
    return &host_carrier;
}

static gsy_carrier *start_carrier(const gsy_back_end *back_end, size_t stack_size) {
    gsy_carrier *carrier = gsy_allocate(1, sizeof *carrier);
    carrier->stack_size = stack_size;
    sem_init(&carrier->turn, 0, 0);
    sem_init(&carrier->ready, 0, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    int error =
        GSY_ORIGINAL(pthread_create)(&carrier->handle, &attributes, back_end->carry, carrier);
    pthread_attr_destroy(&attributes);
    if (error) {
        free(carrier);
        return NULL;
    }
    while (GSY_ORIGINAL(sem_wait)(&carrier->ready) != 0)
        continue;
    return carrier;
}

gsy_carrier *gsy_hire_carrier(const gsy_back_end *back_end, size_t slot, size_t stack_size,
                              void (*entry)(void *), void *argument) {
    gsy_carrier **carrier = &carrier_pools[back_end->pool][slot];
    if (!*carrier || (*carrier)->stack_size < stack_size) {
        /* One whose stack is too small stays parked for good. */
        gsy_carrier *started = start_carrier(back_end, GSY_MAX(stack_size, CARRIER_STACK_SIZE));
        if (!started) return NULL;
        *carrier = started;
    }
    (*carrier)->entry = entry;
    (*carrier)->argument = argument;
    back_end->rewind(*carrier);
    return *carrier;
}

static int refresh_module_locals(struct dl_phdr_info *module, size_t size, void *error_number) {
    (void)size;
    char *block = module->dlpi_tls_data;
    if (!block || module->dlpi_addr == gsy_allocator_code.module) return 0;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_TLS) continue;
        if ((uintptr_t)error_number - (uintptr_t)block < segment->p_memsz) break;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
        memcpy(block, (const void *)(module->dlpi_addr + segment->p_vaddr), segment->p_filesz);
        memset(block + segment->p_filesz, 0, segment->p_memsz - segment->p_filesz);
        break;
    }
    return 0;
}

/* The blocks of libc and of the allocator hold caches that belong to the real thread. */
void gsy_refresh_thread_locals(void) {
    dl_iterate_phdr(refresh_module_locals, &errno);
    uselocale(LC_GLOBAL_LOCALE);
    errno = 0;
}
