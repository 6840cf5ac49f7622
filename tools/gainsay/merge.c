/* gainsay merge: the command line. */
#include "tool.h"

#include "store/store.h"

#include <getopt.h>

enum { FIRST_FORMAT = 256 };

static void write_merge_help(void) {
    printf("usage: gainsay merge [OPTION...] REPORT...\n\n"
           "Joins the --json reports of one program's shards or seeds, and shows each distinct\n"
           "failure once. A REPORT of - is standard input. A file may hold several reports, and\n"
           "up to %d MiB. A test with a shard missing is inconclusive.\n\n"
           "  --json FILE, --junit FILE, --tap FILE, --html FILE, --graphviz FILE\n"
           "      write the joined report; - is standard output\n\n"
           "Exit status: 0 passed, 1 a failure was found, 2 bad input or usage, 3 inconclusive.\n",
           GSY_CASE_FILE_LIMIT >> 20);
}

static int merge_files(char **paths, int count, gsy_outputs *outputs) {
    gsy_union *all = gsy_union_new();
    gsy_report report;
    bool good = true;
    for (int i = 0; i < count; i++)
        good &= gsy_read_report_file(all, paths[i]);
    int status = GSY_TOOL_BAD_USAGE;
    if (good && gsy_union_finish(all, &report) && gsy_outputs_open(outputs)) {
        for (const gsy_result *result = report.results; result < report.results + report.count;
             result++) {
            for (size_t i = 0; i < result->failure_count; i++)
                gsy_print_failure(stdout, result->name, &result->failures[i]);
            gsy_print_summary(stdout, result);
        }
        status = gsy_exit_status(&report, gsy_outputs_close(outputs, &report));
    }
    gsy_union_free(all);
    return status;
}

int gsy_merge_main(int argc, char **argv) {
    static const struct option options[] = {
        {"json", required_argument, NULL, FIRST_FORMAT + GSY_FORMAT_JSON},
        {"junit", required_argument, NULL, FIRST_FORMAT + GSY_FORMAT_JUNIT},
        {"tap", required_argument, NULL, FIRST_FORMAT + GSY_FORMAT_TAP},
        {"html", required_argument, NULL, FIRST_FORMAT + GSY_FORMAT_HTML},
        {"graphviz", required_argument, NULL, FIRST_FORMAT + GSY_FORMAT_GRAPHVIZ},
        {"help", no_argument, NULL, 'h'},
        {0}};
    gsy_outputs outputs = {0};
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == ':' || option == '?') return gsy_tool_refuse_option(argv, option);
        if (option == 'h') {
            write_merge_help();
            return 0;
        }
        outputs.paths[option - FIRST_FORMAT] = optarg;
    }
    if (optind == argc) {
        gsy_print_error("merge needs the reports to join; see merge --help");
        return GSY_TOOL_BAD_USAGE;
    }
    return merge_files(argv + optind, argc - optind, &outputs);
}
