/* Handles with many subprocesses: what they list, and that each event gets its own process's value.
 */
#include "tests/support/check.h"

#include <bgme/inspect.h>

#define FIVE_FLAVOURS "MB=0 ymb=0 "
#define CKM "lamWS=0.2253 AWS=0.808 rhoWS=0.132 etaWS=0.341 "

/* Events that go through the subprocesses in a scrambled order, and room for every output. */
typedef struct sample {
    size_t count, n_legs, n_helicities;
    int32_t *subprocess, *status, *tags;
    double *momenta, *me2, *parts;
    int8_t *helicities;
} sample;

static sample sample_of(const bgme_process *group, size_t each)
{
    const size_t n = (size_t)bgme_process_subprocess_count(group), count = n * each;
    const size_t n_legs = (size_t)bgme_process_legs(group),
                 n_helicities = bgme_process_helicity_count(group);
    const sample s = {count,
                      n_legs,
                      n_helicities,
                      calloc(count, sizeof(int32_t)),
                      calloc(count, sizeof(int32_t)),
                      calloc(2 * count * n_legs, sizeof(int32_t)),
                      calloc(4 * count * n_legs, sizeof(double)),
                      calloc(count, sizeof(double)),
                      calloc(count * n_helicities, sizeof(double)),
                      calloc(count, n_legs)};
    for (size_t i = 0; i < n; i++) {
        const bgme_process *one = bgme_process_subprocess(group, (int)i);
        const size_t length = 4 * (size_t)bgme_process_legs(one);
        double *momenta = draw_events(one, i, each);
        for (size_t k = 0; k < each; k++) {
            const size_t event =
                (i * each + k) * 1000003 % count; /* A prime, so all places come up. */
            s.subprocess[event] = (int32_t)i;
            memcpy(s.momenta + 4 * event * n_legs, momenta + k * length, length * sizeof(double));
        }
        free(momenta);
    }
    return s;
}

static void release(sample s)
{
    void *const arrays[] = {s.subprocess, s.status, s.tags,      s.momenta,
                            s.me2,        s.parts,  s.helicities};
    for (size_t i = 0; i < COUNT(arrays); i++) free(arrays[i]);
}

static bgme_batch batch_of(const sample *s)
{
    return (bgme_batch){.size = sizeof(bgme_batch),
                        .n_events = s->count,
                        .momenta = s->momenta,
                        .me2 = s->me2,
                        .status = s->status,
                        .subprocess = s->subprocess};
}

static const double *momenta_of(const sample *s, size_t event)
{
    return s->momenta + 4 * event * s->n_legs;
}

/* Each event against a handle of its subprocess alone, which has its own order of beams. */
static void assert_as_single_handles(const bgme_process *group, const char *options)
{
    sample s = sample_of(group, 3);
    const bgme_batch batch = batch_of(&s);
    assert_ok(bgme_evaluate_batch(group, &batch));
    for (int i = 0; i < bgme_process_subprocess_count(group); i++) {
        const bgme_process *borrowed = bgme_process_subprocess(group, i);
        bgme_process *alone = create(bgme_process_name(borrowed), options);
        for (size_t e = 0; e < s.count; e++) {
            if (s.subprocess[e] != i) continue;
            assert_close(bgme_process_name(alone), s.me2[e], value_at(alone, momenta_of(&s, e)),
                         1e-11);
            assert_close("borrowed", value_at(borrowed, momenta_of(&s, e)), s.me2[e], 0);
            assert_close("equivalent",
                         value_at(bgme_process_subprocess(group, bgme_process_equivalent(group, i)),
                                  momenta_of(&s, e)),
                         s.me2[e], 0);
        }
        bgme_process_destroy(alone);
    }
    release(s);
}

TEST(each_event_gets_the_value_of_its_subprocess)
{
    static const char *const cases[][2] = {
        {"p p > e+ e- 2j", FIVE_FLAVOURS},
        {"p p > l+ vl j", CKM},
        {"p p > 2j QED=2", CKM "width_scheme=complex"},
        {"p p > 2j QED^2==2", "colour=lc"},
        {"p p > w+ w-; p p > z j; p p > t t~ h", FIVE_FLAVOURS "width_scheme=complex"},
        {"z > l+ l-; t > b j j; l+ l- > vl vl~ a; g g > 3g", "MM=0.1"},
        {"e+ e- > l+ l- a", "model=qed compile=off"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *group = create(cases[i][0], cases[i][1]);
        assert_as_single_handles(group, cases[i][1]);
        bgme_process_destroy(group);
    }
}

/* Tries every way to name the four partons of a 2 > 2 process. */
static void assert_complete(const char *others, const char *orders, const char *options)
{
    static const int partons[] = {21, 1, 2, 3, 4, -1, -2, -3, -4};
    char text[96];
    snprintf(text, sizeof text, "p p > j j %s", others);
    bgme_process *group = create(text, options);
    const int n_legs = bgme_process_legs(group);
    bool *found = calloc((size_t)bgme_process_subprocess_count(group), sizeof *found);
    for (size_t k = 0; k < 9 * 9 * 9 * 9; k++) {
        const int pdg[] = {partons[k % 9], partons[k / 9 % 9], partons[k / 81 % 9],
                           partons[k / 729], bgme_process_pdg(group, 4)};
        int order[BGME_MAX_LEGS];
        snprintf(text, sizeof text, "%d %d > %d %d %s %s", pdg[0], pdg[1], pdg[2], pdg[3], others,
                 orders);
        const int index = bgme_process_find(group, 2, n_legs, pdg, order);
        if ((index >= 0) != (bgme_process_check(text, options) == BGME_OK))
            fail_msg("%s: %d", text, index);
        if (index < 0) continue;
        found[index] = true;
        assert_true(order[0] == 0 && order[1] == 1);
        for (int leg = 0; leg < n_legs; leg++)
            assert_int_equal(bgme_process_pdg(bgme_process_subprocess(group, index), leg),
                             pdg[order[leg]]);
    }
    for (int i = 0; i < bgme_process_subprocess_count(group); i++)
        assert_true(found[i]); /* So none is there twice. */
    free(found);
    bgme_process_destroy(group);
}

TEST(a_group_has_each_subprocess_of_its_lowest_order_once)
{
    assert_complete("", "QED=0", CKM);
    assert_complete("w+", "QED=1", CKM);
}

TEST(flavours_share_programs_and_equal_ones_a_table)
{
    /* q q~, q g and q~ g in both orders; up-type and down-type quarks differ only in couplings. */
    bgme_process *group = create("p p > e+ e- j", FIVE_FLAVOURS);
    assert_string_equal(bgme_process_name(group), "p p > e+ e- j");
    assert_int_equal(bgme_process_subprocess_count(group), 5 * 3 * 2);
    assert_int_equal(fact_of(group, "matrix_elements"), 2 * 3);
    assert_int_equal(fact_of(group, "programs"), 3);
    assert_true(bgme_process_pdg(group, 0) == 0 && bgme_process_pdg(group, 2) == -11 &&
                bgme_process_mass(group, 4) == 0);
    const int d = bgme_process_find(group, 2, 5, (const int[]){1, -1, 21, 11, -11}, NULL),
              b = bgme_process_find(group, 2, 5, (const int[]){5, -5, 11, -11, 21}, NULL),
              u = bgme_process_find(group, 2, 5, (const int[]){2, -2, -11, 11, 21}, NULL);
    assert_true(bgme_process_equivalent(group, b) == d && bgme_process_equivalent(group, u) == u);
    assert_int_equal(bgme_process_find(group, 2, 5, (const int[]){2, -11, -2, 11, 21}, NULL), -1);
    assert_null(bgme_process_subprocess(group, 30));
    bgme_process_destroy(group);

    group = create("u d~ > w+ g; c s~ > w+ g", NULL);
    assert_int_equal(bgme_process_equivalent(group, 1), 0);
    assert_ok(bgme_process_set_parameter(group, "Vcs", 0.5));
    assert_true(bgme_process_equivalent(group, 1) == 1 && fact_of(group, "programs") == 1);
    assert_as_single_handles(group, "Vcs=0.5");
    bgme_process_destroy(group);
}

static bool is_a_flow(const bgme_process *process, const int32_t *tags)
{
    int32_t row[2 * BGME_MAX_LEGS];
    for (uint64_t i = 0; i < bgme_process_flow_count(process); i++) {
        assert_ok(bgme_process_flow(process, i, row));
        if (memcmp(row, tags, 2 * sizeof *row * (size_t)bgme_process_legs(process)) == 0)
            return true;
    }
    return false;
}

static void assert_choices(const bgme_process *borrowed, const sample *s, size_t e)
{
    bgme_process *alone = create(bgme_process_name(borrowed), NULL);
    double me2, parts[64], fixed;
    bgme_batch batch = {.size = sizeof batch,
                        .n_events = 1,
                        .momenta = momenta_of(s, e),
                        .me2 = &me2,
                        .helicity_values = parts};
    assert_ok(bgme_evaluate_batch(alone, &batch));
    for (size_t h = 0; h < s->n_helicities; h++)
        assert_within("part", s->parts[e * s->n_helicities + h],
                      h < bgme_process_helicity_count(alone) ? parts[h] : 0, 1e-12 * me2);
    batch = (bgme_batch){.size = sizeof batch,
                         .n_events = 1,
                         .momenta = momenta_of(s, e),
                         .me2 = &fixed,
                         .helicities = s->helicities + e * s->n_legs};
    assert_ok(bgme_evaluate_batch(alone, &batch));
    assert_true(fixed > 1e-9 * me2);
    batch.me2 = &me2;
    assert_ok(bgme_evaluate_batch(borrowed, &batch));
    assert_close("fixed helicities", me2, fixed, 1e-10);

    const int32_t *tags = s->tags + 2 * e * s->n_legs;
    assert_true(is_a_flow(borrowed, tags));
    for (int leg = 0; leg < 2; leg++) {
        const int pdg = bgme_process_pdg(alone, leg);
        assert_true((tags[2 * leg] != 0) == (pdg > 0) &&
                    (tags[2 * leg + 1] != 0) == (pdg < 0 || pdg == 21));
    }
    bgme_process_destroy(alone);
}

TEST(helicities_and_flows_follow_the_legs)
{
    bgme_process *group = create("p p > w+ j; p p > e- ve~ j", NULL);
    sample s = sample_of(group, 2);
    bgme_batch batch = batch_of(&s);
    batch.chosen_helicities = s.helicities;
    batch.colour_tags = s.tags;
    batch.helicity_values = s.parts;
    assert_ok(bgme_evaluate_batch(group, &batch));
    for (size_t e = 0; e < s.count; e++)
        assert_choices(bgme_process_subprocess(group, s.subprocess[e]), &s, e);
    assert_error(bgme_process_helicities(group, 0, s.helicities), BGME_ERR_ARGUMENT,
                 "each subprocess");
    release(s);
    bgme_process_destroy(group);
}

/* The batch is longer than a window. Events are numbered as they come, whatever their subprocess.
 */
TEST(neither_threads_nor_neighbours_change_a_draw)
{
    static const char *const options[] = {"colour=co-sampled helicity=sampled",
                                          "colour=co-sampled helicity=sampled threads=3"};
    for (size_t i = 0; i < COUNT(options); i++) {
        bgme_process *group = create("p p > z j", options[i]);
        sample s = sample_of(group, 500);
        const bgme_batch batch = batch_of(&s);
        assert_ok(bgme_evaluate_batch(group, &batch));
        for (uint64_t e = 0; e < s.count; e += 7) {
            double me2 = NAN;
            const bgme_batch one = {.size = sizeof one,
                                    .n_events = 1,
                                    .momenta = momenta_of(&s, e),
                                    .me2 = &me2,
                                    .event_ids = &e};
            assert_ok(bgme_evaluate_batch(bgme_process_subprocess(group, s.subprocess[e]), &one));
            assert_close("draw", s.me2[e], me2, 0);
        }
        release(s);
        bgme_process_destroy(group);
    }
}

TEST(bad_events_are_named_and_spoil_no_others)
{
    bgme_process *group = create("p p > z j", NULL);
    sample s = sample_of(group, 2);
    bgme_batch batch = batch_of(&s);
    s.subprocess[9] = -1;
    s.subprocess[7] = 24;
    assert_error(bgme_evaluate_batch(group, &batch), BGME_ERR_EVENT,
                 "2 of 48 events are bad; event 7 has subprocess 24");
    s.momenta[4 * (3 * s.n_legs + 2)] *= 1.1;
    assert_error(bgme_evaluate_batch(group, &batch), BGME_ERR_EVENT,
                 "event 3 is off shell: leg 2 (z)");
    for (size_t e = 0; e < s.count; e++) {
        assert_int_equal(s.status[e], e == 3             ? BGME_EVENT_OFF_SHELL
                                      : e == 7 || e == 9 ? BGME_EVENT_BAD_INPUT
                                                         : BGME_EVENT_OK);
        assert_true(s.status[e] == BGME_EVENT_OK ? s.me2[e] > 0 : isnan(s.me2[e]));
    }
    assert_error(bgme_evaluate(group, 1, s.momenta, s.me2), BGME_ERR_ARGUMENT,
                 "needs the array `subprocess`");
    char *text = NULL;
    assert_error(bgme_process_emit(group, NULL, &text), BGME_ERR_ARGUMENT, "several subprocesses");
    assert_ok(bgme_process_emit(bgme_process_subprocess(group, 1), "language=dot", &text));
    assert_non_null(strstr(text, bgme_process_name(bgme_process_subprocess(group, 1))));
    bgme_text_destroy(text);
    release(s);
    bgme_process_destroy(group);
}

TEST(parameters_reach_every_subprocess)
{
    bgme_process *group = create("p p > l+ l- j", FIVE_FLAVOURS);
    const bgme_process *last =
        bgme_process_subprocess(group, bgme_process_subprocess_count(group) - 1);
    const char *name = bgme_process_name(last);
    assert_ok(bgme_process_set_parameter(group, "MZ", 95));
    assert_as_single_handles(group, FIVE_FLAVOURS "MZ=95");
    assert_ok(bgme_process_set_parameter(group, "MM", 0.1));
    assert_error(bgme_process_set_parameter(group, "MB", 4.7), BGME_ERR_OPTION,
                 "other subprocesses");
    assert_as_single_handles(group, FIVE_FLAVOURS "MZ=95 MM=0.1");
    assert_true(isnan(bgme_process_mass(group, 2)) && bgme_process_mass(last, 2) == 0.1 &&
                bgme_process_name(last) == name);
    assert_error(bgme_process_set_parameter((bgme_process *)last, "MZ", 90), BGME_ERR_ARGUMENT,
                 "its group");
    bgme_process_destroy(group);
}

TEST(a_handle_grows_by_what_is_added)
{
    bgme_process *group = create("u u~ > e+ e- g", NULL);
    assert_ok(bgme_process_add(group, "1 -1 -> -13 13 21; u u~ > e+ e- g"));
    assert_true(fact_of(group, "programs") == 1 && bgme_process_equivalent(group, 2) == 0);
    assert_error(bgme_process_add(group, "s s~ > e+ e- g; g g > 3g; g g > h"), BGME_ERR_NO_DIAGRAM,
                 "g g > h");
    assert_error(bgme_process_add(group, "s s~ > e+ e- g; g g > 12g"), BGME_ERR_LIMIT,
                 "max_memory");
    assert_ok(bgme_process_add(group, "p p > t t~"));
    assert_string_equal(bgme_process_name(group),
                        "u u~ > e+ e- g; d d~ > mu+ mu- g; u u~ > e+ e- g; p p > t t~");
    assert_int_equal(bgme_process_subprocess_count(group), 3 + 9);
    assert_ok(bgme_process_set_parameter(group, "WZ", 0));
    assert_as_single_handles(group, "WZ=0");
    bgme_process_destroy(group);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_event_gets_the_value_of_its_subprocess),
        cmocka_unit_test(a_group_has_each_subprocess_of_its_lowest_order_once),
        cmocka_unit_test(flavours_share_programs_and_equal_ones_a_table),
        cmocka_unit_test(helicities_and_flows_follow_the_legs),
        cmocka_unit_test(neither_threads_nor_neighbours_change_a_draw),
        cmocka_unit_test(bad_events_are_named_and_spoil_no_others),
        cmocka_unit_test(parameters_reach_every_subprocess),
        cmocka_unit_test(a_handle_grows_by_what_is_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
