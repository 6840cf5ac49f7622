/* gainsay merge, writing each format in turn. */
#include "fuzz.h"

#include "tool.h"

#include <getopt.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static char *const formats[] = {"--json", "--junit", "--tap", "--html", "--graphviz"};
    char *words[] = {"merge", formats[size % GSY_COUNT(formats)], "-", file_of(bytes, size)};
    optind = 0;
    gsy_merge_main(GSY_COUNT(words), words);
    return 0;
}
