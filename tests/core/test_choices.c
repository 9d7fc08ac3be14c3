/* Fixed helicities, the value of each, and the helicities and colour flows that are chosen. */
#include "tests/support/check.h"
#include "tests/support/singular.h"
#include "tests/support/table.h"

enum { N = 20000, MOST_LEGS = 6, MOST_ROWS = 256 };

/* N copies of one event, with room for all results. */
typedef struct run {
    bgme_process *process;
    int n_legs;
    bgme_batch batch;
    double momenta[N * MOST_LEGS * 4], me2[N];
    int8_t helicities[N * MOST_LEGS];
    int32_t tags[N * MOST_LEGS * 2], status[N];
} run;

static run *start(const char *process, const char *options)
{
    run *r = calloc(1, sizeof *r);
    r->process = create(process, options);
    r->n_legs = bgme_process_legs(r->process);
    double *event = draw_events(r->process, 21, 1);
    for (int i = 0; i < N * r->n_legs * 4; i++) r->momenta[i] = event[i % (4 * r->n_legs)];
    free(event);
    r->batch = (bgme_batch){.size = sizeof r->batch,
                            .n_events = N,
                            .momenta = r->momenta,
                            .me2 = r->me2,
                            .status = r->status};
    return r;
}

static void finish(run *r)
{
    bgme_process_destroy(r->process);
    free(r);
}

static size_t helicity_row(const bgme_process *process, const int8_t *helicities)
{
    int8_t row[BGME_MAX_LEGS];
    for (size_t index = 0;; index++) {
        assert_ok(bgme_process_helicities(process, index, row));
        if (memcmp(row, helicities, (size_t)bgme_process_legs(process)) == 0) return index;
    }
}

static size_t flow_row(const bgme_process *process, const int32_t *tags)
{
    int32_t row[2 * BGME_MAX_LEGS];
    for (size_t index = 0;; index++) {
        assert_ok(bgme_process_flow(process, index, row));
        if (memcmp(row, tags, 2 * sizeof *row * (size_t)bgme_process_legs(process)) == 0)
            return index;
    }
}

static double with_helicities(const bgme_process *process, const double *event,
                              const int8_t *helicities, double *values)
{
    double me2 = 0;
    const bgme_batch batch = {.size = sizeof batch,
                              .n_events = 1,
                              .momenta = event,
                              .me2 = &me2,
                              .event_ids = &(uint64_t){7},
                              .helicities = helicities,
                              .helicity_values = values};
    assert_ok(bgme_evaluate_batch(process, &batch));
    return me2;
}

TEST(values_by_helicity_agree_with_the_reference)
{
    reference_table table;
    size_t index = 0;
    for (; reference_table_read("helicity", index, &table); index++) {
        bgme_process *process = create(table.process, table.options);
        assert_int_equal(bgme_process_helicity_count(process), table.n_columns);
        for (int e = 0; e < table.n_events; e++) {
            const double *event = table.momenta + 4 * e * table.n_legs;
            double values[MOST_ROWS];
            const double allowed = 1e-10 * with_helicities(process, event, NULL, values);
            for (int c = 0; c < table.n_columns; c++) {
                assert_within(table.process,
                              with_helicities(process, event, table.helicities[c], NULL),
                              table.values[c][e], allowed);
                assert_within(table.process, values[helicity_row(process, table.helicities[c])],
                              table.values[c][e], allowed);
            }
        }
        bgme_process_destroy(process);
    }
    assert_int_equal(index, 4);
}

/* With one event id, the colours are the same in all three ways to get at the helicities. */
TEST(fixed_helicities_add_up_in_every_colour_strategy)
{
    static const char *const processes[] = {"g g > g g g", "u g > u b b~ g", "t > b w+ g g",
                                            "u u > u u z QED=3"};
    static const char *const colours[] = {"colour=co-summed", "colour=co-sampled seed=3",
                                          "colour=cd", "colour=lc", "colour=lc-sampled"};
    for (size_t i = 0; i < COUNT(processes) * COUNT(colours); i++) {
        bgme_process *process = create(processes[i / 5], colours[i % 5]);
        double *event = draw_events(process, 22, 1), values[MOST_ROWS], sum = 0;
        const double total = with_helicities(process, event, NULL, values);
        for (size_t row = 0; row < bgme_process_helicity_count(process); row++) {
            int8_t helicities[MOST_LEGS];
            assert_ok(bgme_process_helicities(process, row, helicities));
            assert_within(colours[i % 5], with_helicities(process, event, helicities, NULL),
                          values[row], 1e-11 * total);
            sum += values[row];
        }
        assert_close(colours[i % 5], sum, total, 1e-11);
        free(event);
        bgme_process_destroy(process);
    }
}

/* Each row's share of the events' weights is within five standard errors of want[row] / total. */
static void assert_shares(const char *what, const run *r, const size_t *rows, const double *want,
                          size_t n_rows)
{
    double sum[MOST_ROWS] = {0}, squares[MOST_ROWS] = {0}, total = 0;
    for (size_t e = 0; e < N; e++)
        sum[rows[e]] += r->me2[e] / N, squares[rows[e]] += pow(r->me2[e] / N, 2);
    for (size_t row = 0; row < n_rows; row++) total += want[row];
    for (size_t row = 0; row < n_rows; row++) {
        assert_within(what, sum[row], want[row], 5 * sqrt(squares[row]) + 2e-3 * total);
        if (want[row] < 1e-20 * total) assert_within(what, sum[row], 0, 0);
    }
}

TEST(helicities_are_chosen_by_their_values)
{
    static const char *const cases[][2] = {{"g g > g g g", ""},
                                           {"g g > g g g", "helicity=sampled"},
                                           {"u d~ > w+ g", ""},
                                           {"g g > t t~", "helicity=continuous"},
                                           {"u g > e+ e- u", "helicity=sampled colour=cd"},
                                           {"u g > u g g", "colour=co-sampled"},
                                           {"g g > g g g", "colour=lc-sampled"}};
    static size_t rows[N];
    for (size_t i = 0; i < COUNT(cases); i++) {
        run *r = start(cases[i][0], cases[i][1]);
        bgme_process *exact = create(cases[i][0], NULL);
        double want[MOST_ROWS];
        with_helicities(exact, r->momenta, NULL, want);
        r->batch.chosen_helicities = r->helicities;
        assert_ok(bgme_evaluate_batch(r->process, &r->batch));
        for (size_t e = 0; e < N; e++) rows[e] = helicity_row(exact, r->helicities + e * r->n_legs);
        assert_shares(cases[i][1], r, rows, want, bgme_process_helicity_count(exact));
        bgme_process_destroy(exact);
        finish(r);
    }
}

TEST(sampled_helicities_skip_zeros_and_favour_the_large)
{
    static const char *const processes[] = {"g g > 4g", "u u~ > a a g", "u d~ > e+ ve g",
                                            "d d~ > ve ve~ g"};
    for (size_t i = 0; i < COUNT(processes); i++) {
        run *r = start(processes[i], "helicity=sampled");
        double values[MOST_ROWS];
        with_helicities(r->process, r->momenta, NULL, values);
        const double total = value_of(processes[i], NULL, r->momenta);
        r->batch.chosen_helicities = r->helicities;
        assert_ok(bgme_evaluate_batch(r->process, &r->batch));
        int left_handed = 0;
        for (size_t e = 0; e < N; e++) {
            assert_true(values[helicity_row(r->process, r->helicities + e * r->n_legs)] >
                        1e-12 * total);
            left_handed += r->helicities[e * r->n_legs] < 0;
        }
        /* The Z couples thirty times as strongly to a left-handed d as to a right-handed one. */
        if (i == 3) assert_in_range(left_handed, 0.65 * N, 0.99 * N);
        finish(r);
    }
}

/* For maximal helicity violation, a flow's weight is one over the invariants of all its links. */
static double antenna_weight(const run *r, const int32_t *tags)
{
    double weight = 1;
    for (int i = 0; i < 2 * r->n_legs; i++)
        for (int j = 0; j < i; j++) {
            const double *p = r->momenta + 4 * (i / 2), *q = r->momenta + 4 * (j / 2);
            if (!tags[i] || tags[i] != tags[j]) continue;
            /* A tag goes from an incoming colour to an outgoing one, or pairs it with an
             * anticolour. */
            assert_int_equal(i % 2 == j % 2, (i / 2 < 2) != (j / 2 < 2));
            weight /= p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3];
        }
    return weight;
}

TEST(flows_are_chosen_by_their_leading_weights)
{
    static const char *const cases[][2] = {{"g g > g g g", ""},
                                           {"g u > g u g", "helicity=sampled colour=lc"},
                                           {"g g > g g g", "colour=lc-sampled"},
                                           {"u~ g > g g u~", "colour=lc-sampled"},
                                           {"g g > g g", "colour=cd"}};
    static size_t rows[N];
    for (size_t i = 0; i < COUNT(cases); i++) {
        run *r = start(cases[i][0], cases[i][1]);
        r->batch.chosen_helicities = r->helicities;
        r->batch.colour_tags = r->tags;
        assert_ok(bgme_evaluate_batch(r->process, &r->batch));
        const size_t n_flows = bgme_process_flow_count(r->process);
        double want[MOST_ROWS], total = 0;
        for (size_t f = 0; f < n_flows; f++) {
            int32_t tags[2 * MOST_LEGS];
            assert_ok(bgme_process_flow(r->process, f, tags));
            total += want[f] = antenna_weight(r, tags);
        }
        for (size_t f = 0; f < n_flows; f++)
            want[f] *= value_of(cases[i][0], "colour=lc", r->momenta) / total;
        for (size_t e = 0; e < N; e++) rows[e] = flow_row(r->process, r->tags + 2 * e * r->n_legs);
        assert_shares(cases[i][1], r, rows, want, n_flows);
        finish(r);
    }
}

TEST(tags_of_processes_with_one_flow)
{
    static const struct {
        const char *process;
        int32_t tags[8];
    } cases[] = {{"u d > u d", {502, 0, 501, 0, 501, 0, 502, 0}},
                 {"u d > u d QCD=0 QED=2", {501, 0, 502, 0, 501, 0, 502, 0}},
                 {"u u~ > t t~", {501, 0, 0, 502, 501, 0, 0, 502}},
                 {"e+ e- > mu+ mu-", {0}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        run *r = start(cases[i].process, NULL);
        r->batch.n_events = 1;
        r->batch.helicities =
            (const int8_t[]){i == 0 || i == 1 ? 1 : -1, 1, 1, i == 0 || i == 1 ? 1 : -1};
        r->batch.colour_tags = r->tags;
        assert_ok(bgme_evaluate_batch(r->process, &r->batch));
        for (int a = 0; a < 8; a++)
            for (int b = 0; b < 8; b++)
                assert_int_equal(r->tags[a] == r->tags[b], cases[i].tags[a] == cases[i].tags[b]);
        finish(r);
    }
}

TEST(a_zero_amplitude_still_gets_a_flow)
{
    run *r = start("u u~ > g g", NULL);
    r->batch.n_events = 1;
    r->batch.helicities = (const int8_t[]){1, 1, 1, -1};
    r->batch.colour_tags = r->tags;
    assert_ok(bgme_evaluate_batch(r->process, &r->batch));
    assert_within("value", r->me2[0], 0, 0);
    assert_in_range(flow_row(r->process, r->tags), 0, 1);
    finish(r);
}

TEST(bad_helicities_and_random_numbers_mark_their_events)
{
    run *r = start("u g > u z", NULL);
    r->batch.n_events = 6;
    r->batch.helicities =
        (const int8_t[]){1, 1, 1, 0, 1, 0, 1, 1, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    r->batch.random = (const double[]){0, 0.5, 0, 0, 0, 0, 1, 0, 0, NAN, 0.999, 0.999};
    r->batch.colour_tags = r->tags;
    r->batch.chosen_helicities = r->helicities;
    assert_error(bgme_evaluate_batch(r->process, &r->batch), BGME_ERR_EVENT, "event 1 ");
    for (int e = 0; e < 6; e++) {
        const bool good = e == 0 || e == 5;
        assert_int_equal(r->status[e], good ? BGME_EVENT_OK : BGME_EVENT_BAD_INPUT);
        assert_int_equal(r->me2[e] > 0, good);
        assert_int_equal(r->tags[8 * e] != 0, good);
    }
    r->batch.helicities = r->batch.chosen_helicities = NULL;
    assert_error(bgme_evaluate_batch(r->process, &r->batch), BGME_ERR_ARGUMENT,
                 "colour_tags needs");
    finish(r);
}

/* The spin axis is +z, whichever way rounding points. A real momentum has its own. */
TEST(a_momentum_that_is_only_rounding_is_rest)
{
    static const double cases[][2] = {{0, 0.32}, {1e-14, 0.32}, {-3e-11, 0.32}, {1e-6, 0.18}};
    bgme_process *process = create("z > e+ e-", NULL);
    const double e = 91.188 / 2;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const double p[] = {2 * e, cases[i][0], 0, 0,        e, 0.8 * e,
                            0,     0.6 * e,     e, -0.8 * e, 0, -0.6 * e};
        double me2 = 0, parts[12];
        const bgme_batch batch = {.size = sizeof batch,
                                  .n_events = 1,
                                  .momenta = p,
                                  .me2 = &me2,
                                  .helicity_values = parts};
        assert_ok(bgme_evaluate_batch(process, &batch));
        assert_close("longitudinal", (parts[4] + parts[5] + parts[6] + parts[7]) / me2, cases[i][1],
                     1e-6);
    }
    bgme_process_destroy(process);
}

enum { N_SINGULAR = 600 };

typedef struct choices {
    int8_t helicities[N_SINGULAR][MOST_LEGS];
    int32_t tags[N_SINGULAR][MOST_LEGS][2], status[N_SINGULAR];
} choices;

/* For a process with MOST_LEGS legs. The last event is bad. */
static choices choose(const char *text, const char *options, double decades, bool with_values)
{
    bgme_process *process = create(text, options);
    double *momenta = draw_singular_events(process, 3000, decades, 5, N_SINGULAR), me2[N_SINGULAR];
    momenta[(N_SINGULAR - 1) * MOST_LEGS * 4] = NAN;
    choices c;
    const bgme_batch batch = {sizeof batch,
                              N_SINGULAR,
                              momenta,
                              with_values ? me2 : NULL,
                              .status = c.status,
                              .chosen_helicities = c.helicities[0],
                              .colour_tags = c.tags[0][0]};
    assert_error(bgme_evaluate_batch(process, &batch), BGME_ERR_EVENT, "1 of 600 events are bad");
    free(momenta);
    bgme_process_destroy(process);
    return c;
}

static int count_differences(const choices *a, const choices *b)
{
    int count = 0;
    for (int e = 0; e < N_SINGULAR; e++)
        count += memcmp(a->helicities[e], b->helicities[e], sizeof *a->helicities) != 0 ||
                 memcmp(a->tags[e], b->tags[e], sizeof *a->tags) != 0 ||
                 a->status[e] != b->status[e];
    return count;
}

TEST(choices_need_no_room_for_values)
{
    static const char *const options[] = {"",
                                          "threads=2",
                                          "precision=double-double",
                                          "helicity=sampled",
                                          "helicity=continuous colour=cd",
                                          "colour=co-sampled",
                                          "colour=lc-sampled"};
    for (size_t i = 0; i < COUNT(options); i++) {
        const choices want = choose("u g > t t~ u g", options[i], 1, true),
                      got = choose("u g > t t~ u g", options[i], 1, false);
        assert_int_equal(count_differences(&got, &want), 0);
    }
}

TEST(choices_without_values_are_rescued)
{
    static const char *const processes[] = {"g g > 4g", "g g > t t~ g g", "e+ e- > w+ w- a a"};
    int n_spoilt = 0;
    for (size_t i = 0; i < COUNT(processes); i++) {
        const choices want = choose(processes[i], "precision=double-double", 5, true),
                      checked = choose(processes[i], "precision=float", 5, false),
                      unchecked = choose(processes[i], "precision=float rescue=off", 5, false);
        assert_int_equal(count_differences(&checked, &want), 0);
        n_spoilt += count_differences(&unchecked, &want);
    }
    assert_true(n_spoilt > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_momentum_that_is_only_rounding_is_rest),
        cmocka_unit_test(values_by_helicity_agree_with_the_reference),
        cmocka_unit_test(fixed_helicities_add_up_in_every_colour_strategy),
        cmocka_unit_test(helicities_are_chosen_by_their_values),
        cmocka_unit_test(sampled_helicities_skip_zeros_and_favour_the_large),
        cmocka_unit_test(flows_are_chosen_by_their_leading_weights),
        cmocka_unit_test(tags_of_processes_with_one_flow),
        cmocka_unit_test(a_zero_amplitude_still_gets_a_flow),
        cmocka_unit_test(choices_need_no_room_for_values),
        cmocka_unit_test(choices_without_values_are_rescued),
        cmocka_unit_test(bad_helicities_and_random_numbers_mark_their_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
