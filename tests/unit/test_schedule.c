/* The scheduler: its programs use only cells that hold a value, and reusing cells changes nothing.
 */
#include "tests/support/check.h"
#include "tests/support/plans.h"
#include "tests/unit/verifier.h"

static void assert_sound(const char *what, verdict v)
{
    if (v.fault) fail_msg("%s: operation %zu %s", what, v.op, v.fault);
}

/* A program that reuses no cell shows any read after a free. The real one must then give its bits.
 */
static void verify_spread(bgme_plan *plan, int spread, const char *what)
{
    bgme_program *reusing = NULL, *roomy = NULL;
    bgme_freed_cells freed = {0};
    assert_ok(bgme_program_create(plan, spread, &reusing));
    assert_ok(bgme_program_create_without_reuse(plan, spread, &freed, &roomy));
    const verdict real = verify_program(plan, reusing, NULL),
                  strict = verify_program(plan, roomy, &freed);
    assert_sound(what, real);
    assert_sound(what, strict);
    assert_true(real.value != 0 && freed.blocks.count > 0);
    assert_close(what, real.value, strict.value, 0);
    assert_int_equal(reusing->n_couplings, plan->layout.entries.count);
    free(freed.blocks.items);
    bgme_program_destroy(reusing);
    bgme_program_destroy(roomy);
}

static void verify(const char *process, const char *options, bgme_purpose purpose)
{
    char what[160];
    snprintf(what, sizeof what, "%s [%s], purpose %d", process, options, (int)purpose);
    test_plan t;
    assert_ok(test_plan_init(&t, process, options, purpose));
    verify_spread(t.plan, 0, what);
    const size_t n_entries = t.plan->layout.entries.count;
    if (t.plan->max_spread > 1) verify_spread(t.plan, 1, what);
    if (t.plan->max_spread > 0) verify_spread(t.plan, t.plan->max_spread, what);
    assert_int_equal(t.plan->layout.entries.count, n_entries); /* All spreads share a table. */
    test_plan_release(&t);
}

TEST(no_program_reads_a_cell_before_it_is_written_or_after_it_is_freed)
{
    static const char *const processes[] = {
        "g g > 3g",      "g g > t t~ g",         "u u~ > u u~ g QED=2",    "u d~ > w+ z h",
        "t > b e+ ve a", "u u~ > u u~ QED^2==2", "g g > t t~{L}, t > b w+"};
    static const char *const colours[] = {"co-summed", "co-sampled", "cd", "lc", "lc-sampled"};
    static const char *const others[] = {"", "helicity=continuous precision=float",
                                         "precision=mixed width_scheme=complex"};
    for (size_t i = 0; i < COUNT(processes) * COUNT(colours) * COUNT(others); i++) {
        char options[96];
        snprintf(options, sizeof options, "colour=%s %s",
                 colours[i / COUNT(others) % COUNT(colours)], others[i % COUNT(others)]);
        /* Amplitudes are kept only with exact sums. */
        const int end =
            strcmp(options, "colour=co-summed ") ? BGME_FOR_CORRELATORS : BGME_N_KEPT_PURPOSES;
        for (int purpose = 0; purpose < end; purpose++)
            if (purpose != BGME_FOR_SLOPES && purpose != BGME_FOR_POLYNOMIAL)
                verify(processes[i / COUNT(others) / COUNT(colours)], options,
                       (bgme_purpose)purpose);
    }
}

TEST(nor_do_those_with_variables)
{
    verify("u u~ > e+ e- g", "variables=MZ+aEWM1+aS", BGME_FOR_SLOPES);
    verify("g g > t t~ h QED=1 HIG=1", "model=heft variables=ymt", BGME_FOR_POLYNOMIAL);
}

TEST(nor_do_those_with_a_fourier_transform_or_many_rows)
{
    verify("g g > 6g", "helicity=continuous", BGME_FOR_VALUES);
    verify("u u~ > d d~ s s~ g", "", BGME_FOR_VALUES);
}

TEST(nor_do_gradients_that_compute_currents_again)
{
    verify("u u~ > d d~ 3g", "", BGME_FOR_GRADIENTS);
    verify("u u~ > t t~ z g", "colour=cd", BGME_FOR_GRADIENTS);
}

TEST(the_verifier_finds_each_kind_of_fault)
{
    test_plan t;
    bgme_program *program = NULL;
    bgme_freed_cells freed = {0};
    assert_ok(test_plan_init(&t, "u u~ > g g g", "", BGME_FOR_VALUES));
    assert_ok(bgme_program_create_without_reuse(t.plan, 0, &freed, &program));

    /* Whichever node is freed one operation too early. */
    for (bgme_freed_block *block = freed.blocks.items;
         block < freed.blocks.items + freed.blocks.count; block++) {
        const bgme_freed_cells early = {
            {&(bgme_freed_block){block->before_op - 1, block->at, block->n_cells}, 1, 1}};
        const verdict v = verify_program(t.plan, program, &early);
        assert_true(v.fault && v.op == block->before_op - 1);
    }
    /* A sum that is not started. */
    bgme_op *op = program->ops;
    while (op->kernel != BGME_OP_SLASH || !op->product.fresh) op++;
    op->product.fresh = false;
    assert_int_equal(verify_program(t.plan, program, NULL).op, op - program->ops);
    op->product.fresh = true;
    program->n_cells--;
    assert_string_equal(verify_program(t.plan, program, NULL).fault, "beyond the arena");
    free(freed.blocks.items);
    bgme_program_destroy(program);
    test_plan_release(&t);
}

TEST(cells_are_reused_and_spreading_shrinks_the_arena)
{
    test_plan t;
    bgme_program *plain = NULL, *spread = NULL, *roomy = NULL;
    bgme_freed_cells freed = {0};
    assert_ok(test_plan_init(&t, "g g > 5g", "", BGME_FOR_VALUES));
    assert_ok(bgme_program_create(t.plan, 0, &plain));
    assert_ok(bgme_program_create(t.plan, 2, &spread));
    assert_ok(bgme_program_create_without_reuse(t.plan, 0, &freed, &roomy));
    assert_true(3 * plain->n_cells < 2 * roomy->n_cells && 2 * spread->n_cells < plain->n_cells);
    size_t n_twins = 0;
    for (size_t i = 0; i < plain->n_ops; i++) n_twins += plain->ops[i].kernel == BGME_OP_TWIN_DOT;
    assert_true(n_twins > 0);
    free(freed.blocks.items);
    bgme_program_destroy(plain);
    bgme_program_destroy(spread);
    bgme_program_destroy(roomy);
    test_plan_release(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_program_reads_a_cell_before_it_is_written_or_after_it_is_freed),
        cmocka_unit_test(nor_do_those_with_variables),
        cmocka_unit_test(nor_do_those_with_a_fourier_transform_or_many_rows),
        cmocka_unit_test(nor_do_gradients_that_compute_currents_again),
        cmocka_unit_test(the_verifier_finds_each_kind_of_fault),
        cmocka_unit_test(cells_are_reused_and_spreading_shrinks_the_arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
