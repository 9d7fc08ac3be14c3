/* The independent values of tests/reference, on every instruction set. */
#include "tests/support/check.h"
#include "tests/support/table.h"

static void check_table(const reference_table *table, const char *isa, double tolerance)
{
    char options[600];
    double me2[TABLE_MAX_EVENTS];
    snprintf(options, sizeof options, "%s %s", table->options, isa);
    bgme_process *process = create(table->process, options);
    assert_int_equal(bgme_process_legs(process), table->n_legs);
    assert_ok(bgme_evaluate(process, table->n_events, table->momenta, me2));
    for (int e = 0; e < table->n_events; e++)
        assert_close(table->process, me2[e], table->values[0][e], tolerance);
    if (table->diagrams > 0)
        assert_within(table->process, fact_of(process, "diagrams"), table->diagrams, 0);
    bgme_process_destroy(process);
}

TEST(values_and_diagram_counts_agree)
{
    reference_table table;
    size_t index = 0;
    for (const char *isa; reference_table_read("", index, &table); index++)
        for (size_t i = 0; (isa = available_isa(i)); i++) check_table(&table, isa, 1e-10);
    assert_true(index >= 76);
}

/* On a narrow peak, rounding the files' momenta to double moves a value by up to 2e-10. */
TEST(decays_filters_and_polarisations_agree)
{
    reference_table table;
    size_t index = 0;
    for (const char *isa; reference_table_read("decays", index, &table); index++)
        for (size_t i = 0; (isa = available_isa(i)); i++) check_table(&table, isa, 1e-9);
    assert_true(index >= 15);
}

TEST(other_models_agree_in_every_precision)
{
    reference_table table;
    size_t index = 0;
    for (const char *isa; reference_table_read("models", index, &table); index++) {
        for (size_t i = 0; (isa = available_isa(i)); i++) check_table(&table, isa, 1e-10);
        check_table(&table, "precision=double-double", 1e-10);
        check_table(&table, "precision=float", 1e-3);
    }
    assert_true(index >= 17);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_and_diagram_counts_agree),
                                       cmocka_unit_test(decays_filters_and_polarisations_agree),
                                       cmocka_unit_test(other_models_agree_in_every_precision)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
