/* What a process has mapped, as /proc tells it. */
#include "programs/computer.h"

#include <stdlib.h>
#include <sys/sysmacros.h>

enum { MAPS_BASE = 16 };

FILE *gsy_open_maps(const gsy_program *program) {
    char path[sizeof "/proc/-2147483648/maps"];
    snprintf(path, sizeof path, "/proc/%d/maps", (int)program->real);
    FILE *maps = fopen(path, "re");
    gsy_must(program->computer, maps ? 0 : -errno, "have its mappings read");
    return maps;
}

/* Each line has a range, rights, an offset, a device, an inode and perhaps a path, which is cut
 * short if it is too long to be opened. */
bool gsy_next_mapping(FILE *maps, gsy_mapping *mapping) {
    char *rest = fgets(mapping->line, sizeof mapping->line, maps);
    if (!rest) return false;
    size_t size = strcspn(rest, "\n");
    for (int next = (unsigned char)rest[size]; next != '\n' && next != EOF;)
        next = getc(maps);
    rest[size] = 0;
    mapping->start = strtoull(rest, &rest, MAPS_BASE);
    mapping->end = strtoull(rest + 1, &rest, MAPS_BASE);
    mapping->is_shared = rest[strlen(" rw-")] == 's';
    mapping->offset = strtoull(rest + sizeof "rw-s", &rest, MAPS_BASE);
    unsigned major = (unsigned)strtoul(rest, &rest, MAPS_BASE);
    mapping->device = makedev(major, (unsigned)strtoul(rest + 1, &rest, MAPS_BASE));
    mapping->inode = strtoull(rest, &rest, 10);
    mapping->path = strchr(rest, '/');
    return true;
}
