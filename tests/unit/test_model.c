/* Models other than the built-in ones: each is calculated rightly, or refused. */
#include "lib/core/runtime/group.h"
#include "tests/support/check.h"

#include <bgme/inspect.h>

enum { ONE = BGME_COUPLING_ONE, ZERO = BGME_COUPLING_ZERO, OCTET = 9000021, MOST = 160 };

/* The Standard Model with a third order, a second octet, and one or two more vertices. */
static struct {
    bgme_model model;
    bgme_particle particles[MOST];
    bgme_model_vertex vertices[MOST];
    int8_t orders[MOST][3], numbers[8][MOST];
    bgme_quantum_number quantum_numbers[8];
} extended;

static const int8_t qed[] = {1, 0, 0}, np[] = {1, 0, 1}, qcd[] = {0, 1, 0}, qcd2[] = {0, 2, 0};

static const bgme_model *with_vertices(const bgme_model_vertex *more, int count)
{
    static const bgme_order orders[] = {
        {"QED", .weight = 2}, {"QCD", .weight = 1}, {"NP", .weight = 99}};
    const bgme_model *sm = &bgme_standard_model;
    bgme_model *model = &extended.model;
    *model = *sm;
    memcpy(extended.particles, sm->particles.items,
           (size_t)sm->particles.count * sizeof(bgme_particle));
    extended.particles[model->particles.count++] =
        (bgme_particle){.name = "g2", .pdg = OCTET, .spin = BGME_VECTOR, .colours = 8};
    for (int i = 0; i < sm->n_quantum_numbers; i++) {
        extended.quantum_numbers[i] = sm->quantum_numbers[i];
        extended.quantum_numbers[i].of_particle = memcpy(
            extended.numbers[i], sm->quantum_numbers[i].of_particle, (size_t)sm->particles.count);
    }
    for (int i = 0; i < sm->n_vertices; i++) {
        extended.vertices[i] = sm->vertices[i];
        extended.vertices[i].orders = memcpy(extended.orders[i], sm->vertices[i].orders, 2);
    }
    for (int i = 0; i < count; i++) extended.vertices[model->n_vertices++] = more[i];
    model->particles.items = extended.particles;
    model->vertices = extended.vertices;
    model->quantum_numbers = extended.quantum_numbers;
    model->orders = orders;
    model->n_orders = COUNT(orders);
    return model;
}

/* One of the Standard Model's vertices of three legs. */
static bgme_model_vertex standard_vertex(int first, int second, int third, const int8_t *orders)
{
    const bgme_model_vertex *v = bgme_standard_model.vertices;
    while (v->pdg[0] != first || v->pdg[1] != second || v->pdg[2] != third) v++;
    bgme_model_vertex copy = *v;
    copy.orders = orders;
    return copy;
}

static bgme_status try_create(const bgme_model *model, const char *process, const char *options,
                              bgme_process **out)
{
    bgme_options parsed;
    bgme_group *group = NULL;
    assert_ok(bgme_options_parse(options, &parsed));
    parsed.parameters.model = model;
    assert_ok(bgme_group_create(&parsed, &group));
    const bgme_status status = bgme_group_add(group, process);
    *out = &group->handle;
    return status;
}

static bgme_process *create_in(const bgme_model *model, const char *process, const char *options)
{
    bgme_process *handle = NULL;
    assert_ok(try_create(model, process, options, &handle));
    return handle;
}

/* Against a process of the Standard Model, with the same draws. */
static void assert_multiple(const bgme_model *model, const char *process, double ratio,
                            const char *standard, const char *options)
{
    bgme_process *handle = create_in(model, process, options);
    double *p = draw_events(handle, 1, 1);
    const double want = ratio * value_of(standard, options, p);
    assert_true(want != 0);
    assert_close(process, value_at(handle, p), want, 1e-11);
    free(p);
    bgme_process_destroy(handle);
}

/* A second u u~ Z vertex doubles the amplitude, half of which then has the new order. */
TEST(orderings_may_have_several_combinations_of_orders)
{
    const bgme_model_vertex again = standard_vertex(2, -2, 23, np);
    const bgme_model *model = with_vertices(&again, 1);
    static const char *const options[] = {"", "colour=lc", "colour=cd seed=1",
                                          "colour=co-sampled helicity=continuous"};
    for (size_t i = 0; i < COUNT(options); i++) {
        assert_multiple(model, "u u~ > ve ve~ g g", 1, "u u~ > ve ve~ g g", options[i]);
        assert_multiple(model, "u u~ > ve ve~ g g NP=1", 4, "u u~ > ve ve~ g g", options[i]);
        assert_multiple(model, "u u~ > ve ve~ g g NP^2==1", 2, "u u~ > ve ve~ g g", options[i]);
        assert_multiple(model, "u u~ > ve ve~ g g np^2=1", 3, "u u~ > ve ve~ g g", options[i]);
    }
}

TEST(a_negative_order_may_bring_a_diagram_back_under_its_bound)
{
    static const int8_t lowers[] = {1, 0, -1};
    const bgme_model_vertex more[] = {standard_vertex(2, -2, 23, lowers),
                                      standard_vertex(12, -12, 23, np)};
    /* NP = 0 has the standard diagram and the one with both new vertices. */
    assert_multiple(with_vertices(more, 2), "u u~ > ve ve~ g NP==0", 4, "u u~ > ve ve~ g", "");
}

TEST(a_number_is_conserved_only_if_every_vertex_conserves_it)
{
    bgme_model_vertex more[] = {standard_vertex(2, -2, 23, qed), standard_vertex(11, -11, 23, qed)};
    more[0].pdg[0] = 4;
    more[1].pdg[0] = 13;
    const bgme_model *model = with_vertices(more, 2);
    assert_multiple(model, "u c~ > ve ve~ g g", 1, "u u~ > ve ve~ g g", "");
    assert_multiple(model, "vt vt~ > e+ mu-", 1, "vt vt~ > e+ e-", "");
    bgme_process *group = create_in(model, "z > l+ l-", "");
    assert_int_equal(bgme_process_subprocess_count(group), 3);
    bgme_process_destroy(group);
}

TEST(the_power_of_g_s_comes_from_the_table)
{
    const bgme_model_vertex strong_yukawa = standard_vertex(5, -5, 25, qcd2);
    const bgme_model *model = with_vertices(&strong_yukawa, 1);
    const double strong = 4 * M_PI * 0.118;
    assert_multiple(model, "g g > b b~ h QED=0", strong * strong, "g g > b b~ h", "");
    /* The two vertices have the same weighted order. */
    assert_multiple(model, "g g > b b~ h", (1 + strong) * (1 + strong), "g g > b b~ h", "");
}

/* ubar P_L v gives both fermions positive helicity, on whichever side of the photons it stands. */
TEST(a_chiral_yukawa_coupling_has_one_pair_of_helicities_and_no_parity)
{
    const bgme_model_vertex left = {
        {11, -11, 25}, BGME_COLOURLESS, BGME_FFS, qed, .coupling = {ONE, ZERO}};
    bgme_process *handle = create_in(with_vertices(&left, 1), "h > e- e+ a a", "");
    double *p = draw_events(handle, 1, 1), me2, parts[16];
    assert_ok(bgme_evaluate_batch(handle, &(bgme_batch){.size = sizeof(bgme_batch),
                                                        .n_events = 1,
                                                        .momenta = p,
                                                        .me2 = &me2,
                                                        .helicity_values = parts}));
    assert_close("all in ++", parts[12] + parts[13] + parts[14] + parts[15], me2, 1e-12);
    bgme_process_destroy(handle);

    const bgme_model_vertex both = {
        {11, -11, 25}, BGME_COLOURLESS, BGME_FFS, qed, .coupling = {ONE, ONE}};
    handle = create_in(with_vertices(&both, 1), "h > e- e+ a a", "");
    assert_close("half", 2 * me2, value_at(handle, p), 1e-12);
    free(p);
    bgme_process_destroy(handle);
}

TEST(each_shortcut_follows_from_the_rules_in_use)
{
    static const struct {
        const char *process, *options;
        bool parity, vanishing_helicities, keeps_flavour;
    } cases[] = {
        {"u u~ > g g a", "", true, true, true},
        {"g g > t t~ h", "", true, false, true},
        {"g g > t t~", "external_widths=keep", false, false, true},
        {"u u~ > t t~", "external_widths=keep", true, false, true}, /* No top quark propagates. */
        {"u u~ > d d~ QED=2", "", false, false, false},
        {"e+ e- > mu+ mu-", "model=qed", true, true, true},
        {"e+ e- > mu+ mu-", "WZ=0", false, false, true},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *handle = create(cases[i].process, cases[i].options);
        const bgme_traits t = handle->only->family->structure.traits;
        if (t.parity != cases[i].parity ||
            t.vanishing_helicities != cases[i].vanishing_helicities ||
            t.keeps_flavour != cases[i].keeps_flavour || !t.is_standard || !t.counts_clusters)
            fail_msg("%s [%s]", cases[i].process, cases[i].options);
        bgme_process_destroy(handle);
    }
}

TEST(odd_and_even_powers_of_g_s_interfere)
{
    const bgme_model_vertex strong_yukawa = standard_vertex(5, -5, 25, qcd);
    const double factor = 1 + sqrt(4 * M_PI * 0.118);
    static const char *const options[] = {"", "colour=cd seed=1", "precision=double-double"};
    for (size_t i = 0; i < COUNT(options); i++)
        assert_multiple(with_vertices(&strong_yukawa, 1), "g g > b b~ h QED=1", factor * factor,
                        "g g > b b~ h", options[i]);
}

/* A second octet takes every process that it enters to the general vertices. Without a coupling of
 * its own to gluons it is as a gluon only where it is exchanged alone. */
TEST(a_second_octet_adds_to_the_gluon)
{
    bgme_model_vertex more[] = {standard_vertex(2, -2, 21, qcd), standard_vertex(1, -1, 21, qcd)};
    more[0].pdg[2] = more[1].pdg[2] = OCTET;
    const bgme_model *model = with_vertices(more, 2);
    assert_multiple(model, "u u > u u a", 4, "u u > u u a", "");
    assert_multiple(model, "u d > u d z", 4, "u d > u d z", "helicity=continuous");
    assert_multiple(model, "u d > u d", 4, "u d > u d", "colour=lc");
    bgme_process *handle = NULL;
    assert_error(try_create(model, "u d > u d", "colour=cd", &handle), BGME_ERR_OPTION,
                 "colour=co-summed");
    bgme_process_destroy(handle);
}

/* A vertex that adds nothing makes the general recursion calculate the Standard Model. */
TEST(the_general_recursion_gives_the_values_of_the_ordered_one)
{
    static const bgme_lorentz_term terms[] = {{1, {{BGME_LEFT_CHAIN, 1, 2, {BGME_INDEX_OF + 3}}}},
                                              {-1, {{BGME_LEFT_CHAIN, 1, 2, {BGME_INDEX_OF + 3}}}}};
    static const bgme_lorentz_tensor nothing = {2, terms};
    static const bgme_piece piece = {&bgme_tensor_t, &nothing, ONE, 0};
    const bgme_model_vertex empty = {
        {2, -2, 21}, .lorentz = BGME_GENERAL, .orders = qcd, .n_pieces = 1, .pieces = &piece};
    const bgme_model *model = with_vertices(&empty, 1);
    static const char *const processes[] = {"u u~ > g g g g",         "u u > u u g g",
                                            "g g > u u~ t t~",        "u d~ > w+ z h g",
                                            "u u~ > u u~ d d~ QED=2", "u u~ > w+ w- z g"};
    static const char *const options[] = {"", "helicity=continuous", "width_scheme=complex"};
    for (size_t i = 0; i < COUNT(processes); i++)
        for (size_t k = 0; k < COUNT(options); k++)
            assert_multiple(model, processes[i], 1, processes[i], options[k]);
    const char *chain = "g u > t t~{L} u, (t > b w+, w+ > u d~), t~ > b~ w-{0}";
    assert_multiple(model, chain, 1, chain, "");
    assert_multiple(model, "u u~ > g g g", 1, "u u~ > g g g", "colour=lc");
    bgme_process *handle = create_in(model, "u u~ > g g g g", "");
    assert_false(handle->only->family->structure.traits.is_standard);
    assert_int_equal(bgme_process_ordering_count(handle), 24);
    bgme_process_destroy(handle);
}

/* x x > y y through any of many scalars, each of which has one of ten orders on its vertices. */
TEST(a_model_may_have_hundreds_of_particles_and_many_orders)
{
    enum { N_MEDIATORS = 300, N_ORDERS = 11, X = 1, Y = 2 };
    static const char *const names[N_ORDERS] = {"QCD", "A", "B", "C", "D", "E",
                                                "F",   "G", "H", "I", "J"};
    bgme_order orders[N_ORDERS];
    for (int i = 0; i < N_ORDERS; i++) orders[i] = (bgme_order){names[i], .weight = 1};
    static bgme_particle particles[2 + N_MEDIATORS] = {{.name = "x", .pdg = X, .colours = 1},
                                                       {.name = "y", .pdg = Y, .colours = 1}};
    static bgme_model_vertex vertices[2 * N_MEDIATORS];
    static int8_t powers[N_ORDERS][N_ORDERS];
    for (int i = 0; i < 2 * N_MEDIATORS; i++) {
        const int pdg = 100 + i / 2, order = 1 + i / 2 % (N_ORDERS - 1), light = i % 2 ? X : Y;
        powers[order][order] = 1;
        particles[2 + i / 2] =
            (bgme_particle){.name = "s", .pdg = pdg, .colours = 1, .mass = BGME_ABC_MA};
        vertices[i] = (bgme_model_vertex){{light, light, pdg},
                                          BGME_COLOURLESS,
                                          BGME_CONTACT,
                                          powers[order],
                                          .coupling = {BGME_FIRST_COUPLING, BGME_FIRST_COUPLING}};
    }
    const bgme_model model = {.parameters = bgme_abc_model.parameters,
                              .particles = {particles, .count = 2 + N_MEDIATORS},
                              .n_orders = N_ORDERS,
                              .n_vertices = 2 * N_MEDIATORS,
                              .n_couplings = bgme_abc_model.n_couplings,
                              .orders = orders,
                              .vertices = vertices,
                              .evaluate = bgme_abc_model.evaluate};
    const double p[] = {5, 0, 0, 5, 5, 0, 0, -5, 5, 3, 0, 4, 5, -3, 0, -4},
                 one = 2.0 * 2 / (100 - 3 * 3);
    bgme_process *handle = create_in(&model, "x x > y y B=0 F=1", "model=abc gABC=2 MA=3");
    assert_close("eight orders of ten", value_at(handle, p), pow(240 * one, 2) / 2, 1e-12);
    for (int order = 1, lowest, highest; order < N_ORDERS; order++) {
        assert_true(bgme_process_order(handle, order, NULL, &lowest, &highest));
        assert_true(lowest == 0 && highest == (order == 2 || order == 6 ? 0 : 2));
    }
    bgme_process_destroy(handle);
    assert_error(try_create(&model, "x x > y y A=2 B=2 C=2 D=2 E=2 F=2 G=2", "model=abc", &handle),
                 BGME_ERR_LIMIT, "at most 6 coupling orders");
    bgme_process_destroy(handle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orderings_may_have_several_combinations_of_orders),
        cmocka_unit_test(a_negative_order_may_bring_a_diagram_back_under_its_bound),
        cmocka_unit_test(a_number_is_conserved_only_if_every_vertex_conserves_it),
        cmocka_unit_test(the_power_of_g_s_comes_from_the_table),
        cmocka_unit_test(a_chiral_yukawa_coupling_has_one_pair_of_helicities_and_no_parity),
        cmocka_unit_test(each_shortcut_follows_from_the_rules_in_use),
        cmocka_unit_test(odd_and_even_powers_of_g_s_interfere),
        cmocka_unit_test(a_second_octet_adds_to_the_gluon),
        cmocka_unit_test(the_general_recursion_gives_the_values_of_the_ordered_one),
        cmocka_unit_test(a_model_may_have_hundreds_of_particles_and_many_orders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
