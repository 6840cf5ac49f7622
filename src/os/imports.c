/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers */
#include "os/imports.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    void (*visit)(const gsy_import *import, void *data);
    void *data;
} import_visit;

static const Elf64_Phdr *find_segment(const struct dl_phdr_info *module, uint32_t type) {
    for (size_t i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == type) return &module->dlpi_phdr[i];
    return NULL;
}

/* The loader makes only whole pages read-only. */
static bool is_sealed_import(const struct dl_phdr_info *module, uintptr_t offset) {
    const Elf64_Phdr *sealed = find_segment(module, PT_GNU_RELRO);
    uintptr_t page_size = (uintptr_t)getpagesize();
    return sealed && offset >= sealed->p_vaddr &&
           offset < (sealed->p_vaddr + sealed->p_memsz) / page_size * page_size;
}

static uintptr_t dynamic_value(const struct dl_phdr_info *module, int64_t tag) {
    const Elf64_Phdr *segment = find_segment(module, PT_DYNAMIC);
    if (!segment) return 0;
    for (const Elf64_Dyn *entry = (const Elf64_Dyn *)(module->dlpi_addr + segment->p_vaddr);
         entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

/* Some loaders have added the module's base already. */
static uintptr_t dynamic_address(const struct dl_phdr_info *module, int64_t tag) {
    uintptr_t value = dynamic_value(module, tag);
    return value < module->dlpi_addr ? value + module->dlpi_addr : value;
}

static void visit_import_table(const struct dl_phdr_info *module, int64_t table_tag,
                               int64_t size_tag, const import_visit *visit) {
    const Elf64_Rela *table = (const Elf64_Rela *)dynamic_address(module, table_tag);
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_address(module, DT_SYMTAB);
    const char *names = (const char *)dynamic_address(module, DT_STRTAB);
    if (!table || !symbols || !names) return;
    for (size_t i = 0, count = dynamic_value(module, size_tag) / sizeof *table; i < count; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        if (!symbol->st_name) continue;
        visit->visit(&(gsy_import){names + symbol->st_name, module->dlpi_addr + table[i].r_offset,
                                   module->dlpi_addr, symbol->st_size, table_tag == DT_JMPREL,
                                   is_sealed_import(module, table[i].r_offset),
                                   symbol->st_shndx != SHN_UNDEF},
                     visit->data);
    }
}

static int visit_module_imports(struct dl_phdr_info *module, size_t size, void *visit) {
    (void)size;
    visit_import_table(module, DT_JMPREL, DT_PLTRELSZ, visit);
    visit_import_table(module, DT_RELA, DT_RELASZ, visit);
    return 0;
}

void gsy_visit_imports(void (*visit)(const gsy_import *import, void *data), void *data) {
    dl_iterate_phdr(visit_module_imports, &(import_visit){visit, data});
}

void gsy_write_import(uintptr_t slot, bool is_sealed, uintptr_t function) {
    size_t page_size = (size_t)getpagesize();
    void *page = (void *)(slot - slot % page_size);
    if (is_sealed && mprotect(page, page_size, PROT_READ | PROT_WRITE)) return;
    *(uintptr_t *)slot = function;
    if (is_sealed) mprotect(page, page_size, PROT_READ);
}
/* NOLINTEND(performance-no-int-to-ptr) */
