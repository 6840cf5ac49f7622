/* Any bytes in the name of a mapped file, as /proc lists it between two others. The first byte says
 * how often they are repeated, since a path that deep folders lead to may be of any length. */
#include "fuzz.h"

#include "programs/maps.c" /* NOLINT(bugprone-suspicious-include): it needs none of its library */

long gsy_must(const gsy_computer *computer, long result, const char *action) {
    (void)computer, (void)result, (void)action;
    abort();
}

static char *list_mappings(const char *name, size_t repeats) {
    char *text;
    FILE *out = gsy_text_open(&text, NULL);
    fputs("1000-2000 rw-p 00000000 00:00 0 \n2000-4000 rw-s 00003000 fe:01 77      /", out);
    for (size_t i = 0; i <= repeats; i++)
        for (const char *at = name; *at; at++)
            *at == '\n' ? fputs("\\012", out) : fputc(*at, out);
    fputs("\n4000-5000 r-xp 00000000 00:00 0      [vdso]\n", out);
    gsy_text_close(out);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size) return 0;
    char *name = text_of(bytes + 1, size - 1), *text = list_mappings(name, *bytes);
    FILE *maps = fmemopen(text, strlen(text), "r");
    gsy_mapping one;
    require(gsy_next_mapping(maps, &one) && one.end == 0x2000 && !one.is_shared && !one.path);
    require(gsy_next_mapping(maps, &one) && one.start == 0x2000 && one.is_shared);
    require(one.offset == 0x3000 && one.device == makedev(0xfe, 1) && one.inode == 77);
    require(one.path && strstr(text, one.path) == strchr(text, '/'));
    require(gsy_next_mapping(maps, &one) && one.start == 0x4000 && one.end == 0x5000 && !one.path);
    require(!gsy_next_mapping(maps, &one));
    fclose(maps);
    free(text);
    free(name);
    return 0;
}
