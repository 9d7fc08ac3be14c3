/* The count of diagrams and the recursion, by the graphs that they make. */
#include "colour/permutation.h"
#include "lib/core/graph/branches.h"
#include "tests/support/check.h"
#include "tests/support/plans.h"

static void plan(test_plan *t, const char *process, const char *options)
{
    assert_ok(test_plan_init(t, process, options, BGME_FOR_VALUES));
}

TEST(diagrams_are_counted_as_in_the_books)
{
    static const struct {
        const char *process, *options;
        double diagrams;
    } cases[] = {
        {"g g > 2g", "", 4},
        {"g g > 3g", "", 25},
        {"g g > 4g", "", 220},
        {"g g > 5g", "", 2485},
        {"g g > 8g", "colour=lc-sampled", 10525900},
        {"u u~ > 3g", "", 16},
        {"g g > t t~ g g", "", 123},
        {"e+ e- > 6a", "", 720},
        {"e+ e- > e+ e-", "", 4},
        {"e+ e- > mu- vm~ u d~", "", 10},
        {"e+ e- > e- ve~ u d~", "", 20},
        {"u u~ > u u~ QED=2", "", 6},
        {"h h > 3h", "", 25},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_plan t;
        plan(&t, cases[i].process, cases[i].options);
        assert_within(cases[i].process, t.request.structure->diagrams, cases[i].diagrams, 0);
        test_plan_release(&t);
    }
}

/* How many products of terms a node is the sum of. */
static double count_trees(const bgme_graph *graph, bgme_node_id id)
{
    const bgme_node *node = &graph->nodes.items[id];
    double trees = node->n_terms ? 0 : 1;
    for (uint32_t t = node->first_term; t < node->first_term + node->n_terms; t++) {
        double product = 1;
        for (int i = 0; i < 4; i++) product *= count_trees(graph, graph->terms.items[t].operand[i]);
        trees += product;
    }
    return trees;
}

/* So each diagram has exactly one centre. Planar trees with three and four legs at a vertex are the
 * dissections of a polygon into triangles and quadrilaterals. */
TEST(an_amplitude_has_each_planar_diagram_once)
{
    static const struct {
        const char *process;
        double trees;
    } cases[] = {{"g g > 2g", 3},  {"g g > 3g", 10},    {"g g > 4g", 38}, {"g g > 5g", 154},
                 {"u u~ > 3g", 6}, {"e+ e- > 5a", 120}, {"h h > 4h", 220}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_plan t;
        plan(&t, cases[i].process, "");
        assert_true(t.plan->amplitudes.count > 0);
        for (size_t a = 0; a < t.plan->amplitudes.count; a++)
            assert_within(cases[i].process,
                          count_trees(&t.plan->graph, t.plan->amplitudes.items[a].node),
                          cases[i].trees, 0);
        test_plan_release(&t);
    }
}

static void assert_well_formed(const bgme_graph *graph, bgme_node_id id, int n_legs)
{
    const bgme_node *node = &graph->nodes.items[id];
    for (const bgme_term *term = graph->terms.items + node->first_term;
         node->n_terms && term < graph->terms.items + node->first_term + node->n_terms; term++) {
        bgme_legset legs = 0;
        bool has_propagator = false;
        for (int i = 0; i < 4; i++) {
            const bgme_node *operand = &graph->nodes.items[term->operand[i]];
            assert_true(term->operand[i] < id && !(legs & operand->legs));
            legs |= operand->legs;
            has_propagator |= operand->n_terms &&
                              graph->terms.items[operand->first_term].kernel == BGME_OP_DENOMINATOR;
        }
        if (term->kernel < BGME_OP_LEG_SCALAR) assert_int_equal(legs, node->legs);
        if (has_propagator) assert_true(2 * bgme_count_legs(legs) <= n_legs);
    }
}

TEST(operands_come_first_share_no_leg_and_have_at_most_half_of_them)
{
    static const char *const cases[][2] = {
        {"g g > t t~ 3g", ""},
        {"u u~ > u u~ w+ w- QED=4", ""},
        {"u u~ > d d~ g g", "colour=cd"},
        {"u u~ > u u~ z g", "colour=co-sampled helicity=continuous"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_plan t;
        plan(&t, cases[i][0], cases[i][1]);
        for (bgme_node_id id = 1; id < t.plan->graph.nodes.count; id++)
            assert_well_formed(&t.plan->graph, id, t.plan->legs.count);
        test_plan_release(&t);
    }
}

static void mark_used(const bgme_graph *graph, bgme_node_id id, bool *used)
{
    if (used[id]) return;
    used[id] = true;
    const bgme_node *node = &graph->nodes.items[id];
    for (uint32_t t = 0; t < node->n_terms; t++)
        for (int i = 0; i < 4; i++)
            mark_used(graph, graph->terms.items[node->first_term + t].operand[i], used);
}

/* The terms of one kernel that the amplitudes need. */
static int count_terms(const char *process, const char *options, bgme_kernel kernel)
{
    test_plan t;
    plan(&t, process, options);
    const bgme_graph *graph = &t.plan->graph;
    bool *used = calloc(graph->nodes.count, sizeof *used);
    int count = 0;
    for (size_t a = 0; a < t.plan->amplitudes.count; a++)
        mark_used(graph, t.plan->amplitudes.items[a].node, used);
    for (size_t id = 0; id < graph->nodes.count; id++)
        for (uint32_t k = 0; used[id] && k < graph->nodes.items[id].n_terms; k++)
            count += graph->terms.items[graph->nodes.items[id].first_term + k].kernel == kernel;
    free(used);
    test_plan_release(&t);
    return count;
}

TEST(a_photon_and_a_z_share_their_source_and_meet_a_spinor_once)
{
    /* One current for each helicity of each line, however many bosons it feeds. */
    assert_int_equal(count_terms("e+ e- > mu+ mu-", "", BGME_OP_CURRENT), 4);
    /* Neutrinos have only a Z, and one helicity where leptons have two. */
    const int with_z = count_terms("u u~ > ve ve~ 3g", "", BGME_OP_SLASH),
              with_both = count_terms("u u~ > e+ e- 3g", "", BGME_OP_SLASH);
    assert_in_range(with_both, with_z + 1, 2 * with_z);
}

TEST(an_arc_and_its_reverse_are_one_node)
{
    /* The orderings of five gluons have every pair as an arc, in one direction or in both. */
    assert_int_equal(count_terms("g g > 3g", "", BGME_OP_DENOMINATOR), 10);
    test_plan t;
    plan(&t, "g g > 3g", "");
    bgme_cycles forward, backward;
    bgme_cycles_of_ordering(&forward, &t.plan->legs, &(bgme_ordering){5, {0, 1, 2, 3, 4}});
    bgme_cycles_of_ordering(&backward, &t.plan->legs, &(bgme_ordering){5, {0, 2, 1, 3, 4}});
    double first_sign, second_sign;
    const bgme_key first = bgme_branch_key(&forward, (bgme_branch){6, 6, 1, 2, 0}, &first_sign),
                   second = bgme_branch_key(&backward, (bgme_branch){6, 6, 2, 1, 0}, &second_sign);
    assert_memory_equal(&first, &second, sizeof first);
    assert_true(first_sign == -second_sign);
    test_plan_release(&t);
}

/* The example of docs/architecture.md. The legs are u~ u g g g once all are outgoing. */
TEST(the_light_branches_of_an_ordering)
{
    test_plan t;
    plan(&t, "u u~ > g g g", "");
    const bgme_ordering ordering = bgme_basis_ordering(&t.plan->basis, 0, 0);
    assert_memory_equal(ordering.leg, ((const uint8_t[]){1, 2, 3, 4, 0}), 5);
    bgme_cycles cycles;
    bgme_branches branches = {0};
    bgme_cycles_of_ordering(&cycles, &t.plan->legs, &ordering);
    bgme_light_branches(&cycles, &t.plan->budget, &branches);
    static const bgme_legset want[] = {1, 2, 4, 8, 16, 1 | 2, 2 | 4, 4 | 8, 1 | 16, 8 | 16};
    assert_int_equal(branches.count, COUNT(want));
    for (size_t i = 0; i < COUNT(want); i++) assert_int_equal(branches.items[i].legs, want[i]);
    assert_true(t.plan->sectors.count == 1 && t.plan->amplitudes.count == bgme_factorial(3));
    free(branches.items);
    test_plan_release(&t);
}

TEST(no_current_is_built_that_the_orders_leave_no_use_for)
{
    test_plan t;
    plan(&t, "u u~ > e+ e- d d~", "");
    const bgme_graph *graph = &t.plan->graph;
    /* At this order, only a gluon can join the two quark lines, and the leptons have the one boson.
     */
    for (const bgme_propagator *p = t.request.structure->wanted.propagators.items;
         p < t.request.structure->wanted.propagators.items +
                 t.request.structure->wanted.propagators.count;
         p++)
        if (p->legs == (16 | 32))
            assert_int_equal(t.plan->rules.species.items[p->species].colours, 8);
    int n_vectors = 0;
    for (size_t id = 0; id < graph->nodes.count; id++)
        n_vectors +=
            graph->nodes.items[id].legs == (16 | 32) && graph->nodes.items[id].spin == BGME_VECTOR;
    assert_int_equal(n_vectors,
                     2 * 2); /* For each helicity, the amputated gluon and its current. */
    test_plan_release(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diagrams_are_counted_as_in_the_books),
        cmocka_unit_test(an_amplitude_has_each_planar_diagram_once),
        cmocka_unit_test(operands_come_first_share_no_leg_and_have_at_most_half_of_them),
        cmocka_unit_test(a_photon_and_a_z_share_their_source_and_meet_a_spinor_once),
        cmocka_unit_test(an_arc_and_its_reverse_are_one_node),
        cmocka_unit_test(the_light_branches_of_an_ordering),
        cmocka_unit_test(no_current_is_built_that_the_orders_leave_no_use_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
