/* Compares backend=cuda with the reference tables and with the CPU, on whichever driver the loader
 * finds: a real one for gpu-check, the double for the test suite. It needs no test framework. */
#include "tests/cuda/compare.h"

#include "tests/support/table.h"

/* Those of other models come last. */
static bool read_table(size_t index, reference_table *table)
{
    static const char *const folders[] = {"", "decays", "models"};
    static size_t counts[COUNT(folders)];
    for (size_t i = 0; i < COUNT(folders); index -= counts[i++])
        if (reference_table_read(folders[i], index, table)) {
            if (index >= counts[i]) counts[i] = index + 1;
            return true;
        }
    return false;
}

static void check_table(const reference_table *table, const bgme_process *gpu)
{
    double me2[TABLE_MAX_EVENTS];
    require(bgme_evaluate(gpu, table->n_events, table->momenta, me2) == BGME_OK, "a table");
    /* On a narrow peak, rounding the momenta to double moves a value by up to 2e-10. */
    compare("the table", me2, table->values[0], table->n_events,
            strchr(table->process, ',') ? 1e-9 : TOLERANCE);
}

static void check_tables(size_t most_tables)
{
    static const char *const ways[] = {IN_THREADS, WITH_CUBLAS};
    reference_table table;
    size_t index = 0;
    for (; index < most_tables && read_table(index, &table); index++)
        for (size_t i = 0; i < COUNT(ways); i++) {
            bgme_process *gpu = create(table.process, table.options, ways[i]);
            check_table(&table, gpu);
            bgme_process_destroy(gpu);
        }
    printf("%zu reference tables", index);
}

/* On the GPU at hand, and as on the smallest that there is. */
static void check_tables_in_blocks(size_t most_tables)
{
    static const char *const ways[] = {IN_BLOCKS, IN_BLOCKS " target=sm_75"};
    size_t index = 0, fitting[COUNT(ways)] = {0};
    reference_table table;
    for (; index < most_tables && read_table(index, &table); index++)
        for (size_t i = 0; i < COUNT(ways); i++) {
            bgme_process *gpu = create(table.process, table.options, ways[i]);
            require(runs_in_blocks(gpu) || table.n_legs > 7 || strstr(table.options, ".bgme"),
                    "fitting in a block");
            fitting[i] += runs_in_blocks(gpu);
            if (runs_in_blocks(gpu)) check_table(&table, gpu);
            bgme_process_destroy(gpu);
        }
    printf("%zu of %zu reference tables in blocks, and %zu in 64 KiB", fitting[0], index,
           fitting[1]);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(size_t most);
        size_t least;
    } checks[] = {{"blocks", check_tables_in_blocks, 1}, {"tables", check_tables, 1},
                  {"layouts", check_layouts, 1},         {"strategies", check_strategies, 8},
                  {"batches", check_batches, 3},         {"groups", check_groups, 2},
                  {"rounding", check_rounding, 1},       {"compiled", check_compiled, 1},
                  {"correlators", check_correlators, 2}, {"gradients", check_gradients, 2}};
    const size_t most = argc > 2 ? strtoul(argv[2], NULL, 10) : SIZE_MAX;
    for (size_t i = 0; argc > 1 && i < COUNT(checks); i++) {
        if (strcmp(argv[1], checks[i].name) != 0 || most < checks[i].least) continue;
        checks[i].run(most);
        printf(": ");
        return report_comparisons();
    }
    fprintf(stderr,
            "Usage: %s blocks | tables | layouts | compiled [MOST_PROCESSES]\n"
            "       %s strategies | batches | groups | rounding | correlators | gradients "
            "[MOST_EVENTS]\n",
            argv[0], argv[0]);
    return EXIT_FAILURE;
}
