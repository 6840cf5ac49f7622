/* State graphs in the DOT language. What was never visited is red, and what is disabled is dotted.
 */
#include "report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Inside a quoted label, Graphviz reads backslash escapes and HTML entities. */
static void write_dot_text(FILE *out, const char *text) {
    char *plain = gsy_plain_text(text);
    for (const char *at = plain; *at; at++) {
        if (*at == '"' || *at == '\\') fputc('\\', out);
        fputc(*at, out);
        if (*at == '&') fputs("amp;", out);
    }
    free(plain);
}

static void end_dot_label(FILE *out, uint64_t count, bool expected) {
    fprintf(out, "\\n%" PRIu64 "\"%s", count,
            expected && !count ? ", color=red, fontcolor=red" : "");
}

static const char *dot_shape_of(const char *kind) {
    static const char *const shapes[][2] = {{"initial", "ellipse, style=bold"},
                                            {"final", "ellipse, peripheries=2"},
                                            {"decision", "diamond"},
                                            {"choice", "box"}};
    for (size_t i = 0; i < GSY_COUNT(shapes); i++)
        if (strcmp(shapes[i][0], kind) == 0) return shapes[i][1];
    return "ellipse";
}

static void write_dot_transition(FILE *out, const gsy_graph_transition *transition) {
    fprintf(out, "    s%zu -> s%zu [label=\"", transition->from, transition->to);
    if (transition->action) write_dot_text(out, transition->action);
    fprintf(out, "%s(%" PRIu32 ")", transition->action ? " " : "", transition->priority);
    end_dot_label(out, transition->taken, !transition->disabled);
    fputs(transition->disabled ? ", style=dotted];\n" : "];\n", out);
}

static void write_dot_graph(FILE *out, const char *name, const gsy_graph *graph) {
    fputs("digraph {\n    label=\"", out);
    write_dot_text(out, name);
    fputs("\";\n", out);
    for (size_t i = 0; i < graph->state_count; i++) {
        fprintf(out, "    s%zu [label=\"", i);
        write_dot_text(out, graph->states[i].name);
        end_dot_label(out, graph->states[i].visits, true);
        fprintf(out, ", shape=%s];\n", dot_shape_of(graph->states[i].kind));
    }
    for (size_t i = 0; i < graph->transition_count; i++)
        write_dot_transition(out, &graph->transitions[i]);
    fputs("}\n", out);
}

void gsy_write_graphviz_report(FILE *out, const gsy_report *report) {
    for (const gsy_result *result = report->results; result < report->results + report->count;
         result++)
        if (result->graph.state_count) write_dot_graph(out, result->name, &result->graph);
}
