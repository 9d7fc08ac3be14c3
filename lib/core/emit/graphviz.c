/* The graph of a plan in the DOT language. Arrows go from an operand to what is made of it. */
#include "lib/core/emit/emit.h"
#include "lib/core/emit/page.h"
#include "lib/core/emit/texts.h"

#include <stdlib.h>

enum { MAX_OPERANDS = sizeof((bgme_term *)0)->operand / sizeof(bgme_node_id) };

/* Planning leaves nodes behind that no amplitude needs. */
static void mark_used(const bgme_plan *plan, bool *used)
{
    const bgme_graph *graph = &plan->graph;
    for (size_t i = 0; i < plan->amplitudes.count; i++) used[plan->amplitudes.items[i].node] = true;
    for (size_t id = graph->nodes.count; id-- > 1;) {
        const bgme_node *node = &graph->nodes.items[id];
        for (uint32_t t = 0; t < node->n_terms && used[id]; t++)
            for (int i = 0; i < MAX_OPERANDS; i++)
                used[graph->terms.items[node->first_term + t].operand[i]] = true;
    }
}

static void write_leg(FILE *file, const bgme_request *request, int leg)
{
    fprintf(file, " %s(%d)",
            bgme_particles_name(request->model->particles, request->subprocess->pdg[leg]), leg);
}

static void write_input(FILE *file, const bgme_plan *plan, bgme_node_id id)
{
    fprintf(file, "    n%u [shape=plaintext, label=\"", id);
    if (id < bgme_graph_strong(&plan->graph)) {
        fputs("momentum of", file);
        write_leg(file, plan->request, (int)id - 1);
    } else {
        fputs(id == bgme_graph_strong(&plan->graph) ? "g_s^2" : "drawn", file);
    }
    fputs("\"];\n", file);
}

/* The legs whose polarisations it depends on, then how many terms of each kernel it adds up. */
static void write_label(FILE *file, const bgme_plan *plan, const bgme_node *node)
{
    const bgme_term *terms = plan->graph.terms.items + node->first_term;
    unsigned counts[UINT8_MAX + 1] = {0};
    for (uint32_t t = 0; t < node->n_terms; t++) counts[terms[t].kernel]++;
    for (int leg = 0; leg < plan->graph.n_legs; leg++)
        if (bgme_has_leg(node->legs, leg)) write_leg(file, plan->request, leg);
    const char *separator = node->legs ? "\\n" : "";
    for (int kernel = 0; kernel <= UINT8_MAX; kernel++) {
        if (!counts[kernel]) continue;
        fprintf(file, "%s%s", separator, bgme_kernel_names[kernel]);
        if (counts[kernel] > 1) fprintf(file, " x%u", counts[kernel]);
        separator = "\\n";
    }
}

static void write_node(FILE *file, const bgme_plan *plan, bgme_node_id id)
{
    static const char *const colours[] = {[BGME_SCALAR] = "white",
                                          [BGME_SPINOR] = "lightblue",
                                          [BGME_VECTOR] = "moccasin",
                                          [BGME_TENSOR] = "thistle"};
    const bgme_node *node = &plan->graph.nodes.items[id];
    fprintf(file, "    n%u [style=filled, fillcolor=%s, label=\"", id,
            node->legs ? colours[node->spin] : "gray92");
    write_label(file, plan, node);
    fputs("\"];\n", file);
    for (uint32_t t = 0; t < node->n_terms; t++)
        for (int i = 0; i < MAX_OPERANDS; i++) {
            const bgme_node_id operand = plan->graph.terms.items[node->first_term + t].operand[i];
            if (operand)
                fprintf(file, "    n%u -> n%u%s;\n", operand, id,
                        bgme_graph_legs(&plan->graph, operand) ? "" : " [color=gray70]");
        }
}

static void write_sector(FILE *file, const bgme_plan *plan, size_t index)
{
    const bgme_sector *sector = &plan->sectors.items[index];
    fprintf(file, "    sum%zu [shape=ellipse, label=\"colour sum\"];\n", index);
    for (size_t i = 0; i < sector->n_amplitudes; i++)
        fprintf(file, "    n%u -> sum%zu;\n",
                plan->amplitudes.items[sector->first_amplitude + i].node, index);
    fprintf(file, "    sum%zu -> me2;\n", index);
}

bgme_status bgme_emit_graphviz(bgme_plan *plan, const char *name, char **text)
{
    const bgme_graph *graph = &plan->graph;
    bgme_page page;
    bool *used = bgme_budget_calloc(&plan->budget, graph->nodes.count, sizeof *used);
    bgme_status status = used ? bgme_page_open(&page) : plan->budget.status;
    if (used && status == BGME_OK) {
        mark_used(plan, used);
        /* A strict graph merges the arrows of terms that share an operand. */
        fprintf(page.file,
                "strict digraph \"%s\" {\n    label=\"%s\";\n    labelloc=t;\n    rankdir=LR;\n"
                "    node [shape=box];\n    me2 [shape=doublecircle, label=\"|M|^2\"];\n",
                name, plan->request->subprocess->name);
        for (bgme_node_id id = 1; id < graph->nodes.count; id++)
            if (used[id])
                (graph->nodes.items[id].n_terms ? write_node : write_input)(page.file, plan, id);
        for (size_t i = 0; i < plan->sectors.count; i++) write_sector(page.file, plan, i);
        fputs("}\n", page.file);
        status = bgme_page_close(&page, BGME_OK, text);
    }
    free(used);
    return status;
}
