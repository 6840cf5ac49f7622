/* What a process is given after execve, before its first instruction: random bytes from the
 * scenario, and in place of the kernel's vDSO, one that reads the computer's clock. */
#include "programs/computer.h"

#include <elf.h>
#include <sys/mman.h>
#include <sys/ptrace.h>

enum {
    CODE_ROOM = 512,
    CLOCK_FUNCTIONS = 3,
    WORDS_AT_ONCE = 32,
    USER_CODE_SEGMENT = 0x33,
    CALL_BYTES = 0x050f
};

/* Each reading takes a little time. One that would pass the end of the millisecond makes the system
 * call, at which the simulator can let time move. The code starts with the clock's address. */
extern const char gsy_clock_code[], gsy_clock_code_end[], gsy_code_for_clock_gettime[],
    gsy_code_for_gettimeofday[], gsy_code_for_time[];
__asm__(".pushsection .rodata\n"
        ".macro read_clock number\n"
        "    mov gsy_clock_code(%rip), %r8\n"
        "    mov (%r8), %rax\n"
        "    add $100, %rax\n"
        "    cmp 8(%r8), %rax\n"
        "    jb 2f\n"
        "1:  mov $\\number, %eax\n"
        "    syscall\n"
        "    ret\n"
        "2:  mov %rax, (%r8)\n"
        "    add 16(%r8, %rcx, 8), %rax\n"
        "    xor %edx, %edx\n"
        "    mov $1000000000, %ecx\n"
        "    div %rcx\n"
        ".endm\n"
        "gsy_clock_code: .quad 0\n"
        "gsy_code_for_clock_gettime:\n"
        "    mov %edi, %ecx; cmp $8, %ecx; jae 1f\n"
        "    read_clock 228\n"
        "    mov %rax, (%rsi); mov %rdx, 8(%rsi); xor %eax, %eax; ret\n"
        "gsy_code_for_gettimeofday:\n"
        "    xor %ecx, %ecx; test %rdi, %rdi; jz 1f; test %rsi, %rsi; jnz 1f\n"
        "    read_clock 96\n"
        "    mov %rax, (%rdi); mov %edx, %eax; xor %edx, %edx; mov $1000, %ecx; div %ecx\n"
        "    mov %rax, 8(%rdi); xor %eax, %eax; ret\n"
        "gsy_code_for_time:\n"
        "    xor %ecx, %ecx\n"
        "    read_clock 201\n"
        "    test %rdi, %rdi; jz 3f; mov %rax, (%rdi)\n"
        "3:  ret\n"
        "gsy_clock_code_end:\n"
        ".purgem read_clock\n"
        ".popsection\n");
_Static_assert(GSY_CALL_COST_NS == 100 && GSY_SIMPLE_CLOCKS == 8 &&
                   offsetof(gsy_shared_clock, offsets_ns) == 16,
               "as the code has them");

/* The least that the dynamic linker takes for a shared library. */
typedef struct {
    Elf64_Ehdr header;
    Elf64_Phdr segments[2];
    Elf64_Dyn dynamic[6];
    Elf64_Sym symbols[1 + CLOCK_FUNCTIONS];
    Elf64_Word bucket_count, chain_count, bucket, chain[1 + CLOCK_FUNCTIONS];
    char names[80];
    _Alignas(8) char code[CODE_ROOM];
} clock_library;

#define AT(field) offsetof(clock_library, field)

static void build_clock_library(clock_library *library, uintptr_t clock) {
    static const struct {
        const char *name, *code;
    } functions[CLOCK_FUNCTIONS] = {{"__vdso_clock_gettime", gsy_code_for_clock_gettime},
                                    {"__vdso_gettimeofday", gsy_code_for_gettimeofday},
                                    {"__vdso_time", gsy_code_for_time}};
    *library = (clock_library){
        .header = {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                   ET_DYN,
                   EM_X86_64,
                   EV_CURRENT,
                   .e_phoff = AT(segments),
                   .e_ehsize = sizeof(Elf64_Ehdr),
                   .e_phentsize = sizeof(Elf64_Phdr),
                   .e_phnum = 2},
        .segments = {{PT_LOAD, PF_R | PF_X, .p_filesz = sizeof *library,
                      .p_memsz = sizeof *library},
                     {PT_DYNAMIC, PF_R, AT(dynamic), AT(dynamic),
                      .p_filesz = sizeof library->dynamic, .p_memsz = sizeof library->dynamic}},
        .dynamic = {{DT_HASH, {AT(bucket_count)}},
                    {DT_SYMTAB, {AT(symbols)}},
                    {DT_STRTAB, {AT(names)}},
                    {DT_STRSZ, {sizeof library->names}},
                    {DT_SONAME, {1}}},
        .bucket_count = 1,
        .chain_count = 1 + CLOCK_FUNCTIONS,
        .bucket = CLOCK_FUNCTIONS};
    char *name = stpcpy(library->names + 1, "linux-vdso.so.1") + 1;
    for (Elf64_Word i = 0; i < CLOCK_FUNCTIONS; name = stpcpy(name, functions[i++].name) + 1) {
        library->symbols[i + 1] = (Elf64_Sym){
            (Elf64_Word)(name - library->names), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), .st_shndx = 1,
            .st_value = AT(code) + ((uintptr_t)functions[i].code - (uintptr_t)gsy_clock_code)};
        library->chain[i + 1] = i;
    }
    memcpy(library->code, gsy_clock_code,
           (uintptr_t)gsy_clock_code_end - (uintptr_t)gsy_clock_code);
    memcpy(library->code, &clock, sizeof clock);
}

/* Returns where the library is. The scratch memory follows it. */
static uintptr_t map_clock_library(gsy_task *task) {
    gsy_computer *computer = task->computer;
    const char *action = "be given its clock";
    clock_library library;
    uintptr_t start = (uintptr_t)gsy_must(
        computer,
        GSY_PERFORM(task, SYS_mmap, NULL,
                    GSY_FILE_PAGE_SIZE + GSY_SCRATCH_SLOTS * GSY_SCRATCH_SLOT_SIZE,
                    PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1),
        action);
    task->program->scratch = start + GSY_FILE_PAGE_SIZE;
    long file = gsy_lend(task, computer->clock_file, O_RDWR);
    long clock = GSY_PERFORM(task, SYS_mmap, NULL, sizeof *computer->clock, PROT_READ | PROT_WRITE,
                             MAP_SHARED, file);
    GSY_PERFORM(task, SYS_close, file);
    build_clock_library(&library, (uintptr_t)gsy_must(computer, clock, action));
    gsy_deposit(task, start, &library, sizeof library);
    return start;
}

/* It follows the arguments and the environment, which each end with NULL. */
static uintptr_t find_auxiliary_vector(const gsy_task *task, uintptr_t stack) {
    uint64_t words[WORDS_AT_ONCE];
    for (size_t ends = 0, at = 0; ends < 2; stack += sizeof *words, at = (at + 1) % WORDS_AT_ONCE) {
        if (!at) gsy_must(task->computer, gsy_fetch(task, stack, words, sizeof words), "start");
        ends += !words[at];
    }
    return stack;
}

static GSY_NORETURN_ void refuse_image(const gsy_task *task, const char *why) {
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/%d/exe", (int)task->real);
    GSY_KERNEL(SYS_readlink, link, path, sizeof path - 1);
    gsy_misuse(task->computer->sim->t, "the program `%s` of node %d %s", path,
               task->computer->node->id, why);
}

static void edit_auxiliary_vector(gsy_task *task, uintptr_t address, uintptr_t library) {
    Elf64_auxv_t entry;
    for (; !gsy_fetch(task, address, &entry, sizeof entry) && entry.a_type;
         address += sizeof entry) {
        char random[16];
        if (entry.a_type == AT_BASE && !entry.a_un.a_val)
            refuse_image(task, "is static; link it dynamically");
        if (entry.a_type == AT_SYSINFO_EHDR)
            gsy_deposit(task, address + sizeof entry.a_type, &library, sizeof library);
        if (entry.a_type != AT_RANDOM) continue;
        gsy_fill_with_entropy(task->computer, random, sizeof random);
        gsy_deposit(task, entry.a_un.a_val, random, sizeof random);
    }
}

/* To make calls for it, its first instruction is for a while a system call. */
void gsy_prepare_image(gsy_task *task) {
    struct user_regs_struct first;
    uint64_t code = 0;
    gsy_resume_task(task, PTRACE_SYSCALL, 0, 0);
    GSY_KERNEL(SYS_ptrace, PTRACE_GETREGS, task->real, 0, &first);
    if (first.cs != USER_CODE_SEGMENT) refuse_image(task, "is not for x86-64");
    GSY_KERNEL(SYS_ptrace, PTRACE_PEEKTEXT, task->real, first.rip, &code);
    gsy_must(task->computer,
             GSY_KERNEL(SYS_ptrace, PTRACE_POKETEXT, task->real, first.rip, CALL_BYTES), "start");
    task->registers = first;
    task->registers.rip += 2;
    task->registers.orig_rax = SYS_getpid;
    task->is_past_call = true;
    edit_auxiliary_vector(task, find_auxiliary_vector(task, first.rsp), map_clock_library(task));
    GSY_KERNEL(SYS_ptrace, PTRACE_POKETEXT, task->real, first.rip, code);
    task->registers = first;
    gsy_finish_call(task, 0);
    task->state = GSY_TASK_READY;
}
