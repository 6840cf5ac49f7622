/* A case that can be read is written so that it reads the same, and any front can replay it. */
#include "fuzz.h"

#include "store/store.h"

#include <gainsay/gainsay.h>

/* Returns NULL if the text is refused. */
static char *rewrite(const char *text) {
    /* Unlike calloc under a sanitizer, this touches only what is used. */
    gsy_names *names =
        mmap(NULL, sizeof *names, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    gsy_saved_case saved = gsy_parse_case(text, "input", 1, names);
    char *written = NULL;
    size_t size;
    if (!saved.error) {
        FILE *out = gsy_text_open(&written, &size);
        gsy_write_case(out, saved.test, "", &saved.tape, names);
        gsy_text_close(out);
    }
    gsy_saved_case_free(&saved);
    munmap(names, sizeof *names);
    return written;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = text_of(bytes, size), *once = rewrite(text), *twice = once ? rewrite(once) : NULL;
    if (once) {
        require(twice && strcmp(once, twice) == 0);
        /* The timeout bounds how long free-running threads are tried. */
        char *words[] = {"cases",        "--no-fork", "--json",   "-",
                         "--timeout-ms", "2",         "--replay", file_of(bytes, size)};
        gsy_main(GSY_COUNT(words), words);
    }
    free(text);
    free(once);
    free(twice);
    return 0;
}
