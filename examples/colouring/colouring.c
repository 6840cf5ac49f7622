/* A property of an answer-set program: on any graph, its models are the proper 3-colourings.
 *
 * `mistaken` has a planted mistake. It breaks symmetry by making the first node red and the second
 * green, even when nothing joins them, and so calls some colourable graphs uncolourable. Shrinking
 * finds the smallest such graph. `correct` does that only across an edge. */
#include <gainsay/clingo.h>
#include <gainsay/gainsay.h>

#define COLOURING                                       \
    "1 { colour(N, (red; green; blue)) } 1 :- node(N)." \
    ":- edge(A, B), colour(A, C), colour(B, C)."        \
    ":- not colour(0, red)."

static const char mistaken_program[] = COLOURING ":- not colour(1, green).";
static const char correct_program[] = COLOURING ":- edge(0, 1), not colour(1, green).";

enum { NODES_MAX = 6, EDGES_MAX = 12 };
static const char *const colours[] = {"red", "green", "blue"};

struct graph {
    int nodes, edge_count;
    struct {
        int from, to;
    } edges[EDGES_MAX];
};

static struct graph draw_graph(gsy_case *t) {
    struct graph graph = {.nodes = (int)gsy_int(t, "nodes", 2, NODES_MAX)};
    GSY_EACH (t, "edges", 0, EDGES_MAX) {
        int from = (int)gsy_int(t, "from", 0, graph.nodes - 2);
        graph.edges[graph.edge_count].from = from;
        graph.edges[graph.edge_count++].to = (int)gsy_int(t, "to", from + 1, graph.nodes - 1);
    }
    return graph;
}

/* The model to test against: try every colouring of the nodes from `node` on. */
static bool is_colourable(const struct graph *graph, int colour[NODES_MAX], int node) {
    if (node == graph->nodes) return true;
    for (colour[node] = 0; colour[node] < 3; colour[node]++) {
        bool clash = false;
        for (int i = 0; i < graph->edge_count; i++)
            clash |= graph->edges[i].to == node && colour[graph->edges[i].from] == colour[node];
        if (!clash && is_colourable(graph, colour, node + 1)) return true;
    }
    return false;
}

static gsy_assertion *has_colour(int node, const char *colour) {
    char atom[32];
    snprintf(atom, sizeof atom, "colour(%d,%s)", node, colour);
    return gsy_clingo_contains(atom);
}

static gsy_assertion *has_clash(const struct graph *graph) {
    gsy_assertion *clashes[EDGES_MAX * 3];
    size_t count = 0;
    for (int i = 0; i < graph->edge_count; i++)
        for (int c = 0; c < 3; c++)
            clashes[count++] = GSY_ITEM_AND(has_colour(graph->edges[i].from, colours[c]),
                                            has_colour(graph->edges[i].to, colours[c]));
    return gsy_item_or(clashes, count);
}

static void check_program(gsy_case *t, const char *rules) {
    struct graph graph = draw_graph(t);
    char program[1024];
    int length = snprintf(program, sizeof program, "%s #defined edge/2. node(0..%d).", rules,
                          graph.nodes - 1);
    for (int i = 0; i < graph.edge_count; i++)
        length += snprintf(program + length, sizeof program - (size_t)length, "edge(%d,%d).",
                           graph.edges[i].from, graph.edges[i].to);

    bool colourable = is_colourable(&graph, (int[NODES_MAX]){0}, 0);
    gsy_sometimes(t, "an uncolourable graph", !colourable);
    gsy_spec *proper = gsy_caption("no edge has one colour", gsy_at_most(0, has_clash(&graph)));
    gsy_spec *found = gsy_any(gsy_item_true());
    gsy_spec *spec =
        GSY_AND(colourable ? gsy_caption("there is a colouring", found) : gsy_not(found), proper);
    gsy_clingo_solve(gsy_watch(t, "colourings", spec, NULL),
                     &GSY_INIT(gsy_clingo_options, .program = program));
}

GSY_TEST(mistaken) { check_program(t, mistaken_program); }

GSY_TEST(correct, .cases = 1000) { check_program(t, correct_program); }

int main(int argc, char **argv) { return gsy_main(argc, argv); }
