/* Groups the amplitudes into sectors, gives each amplitude its row and each sector its colour sum.
 *
 * Amplitudes interfere only if the massless fermions have the same helicities in them, so each
 * choice of those is a sector, and is summed on its own. */
#include "colour/matrix.h"
#include "lib/core/plan/plan.h"

#include <stdlib.h>

static int compare(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

/* In the minimal basis, the permutations of one topology and combination make a run. */
static int compare_for_minimal_basis(const void *left, const void *right)
{
    const bgme_amplitude *a = left, *b = right;
    if (a->sector != b->sector) return compare(a->sector, b->sector);
    if (a->topology != b->topology) return compare(a->topology, b->topology);
    if (a->combination != b->combination) return compare(a->combination, b->combination);
    return compare(a->permutation, b->permutation);
}

static int compare_for_flows(const void *left, const void *right)
{
    const bgme_amplitude *a = left, *b = right;
    if (a->sector != b->sector) return compare(a->sector, b->sector);
    if (a->topology != b->topology) return compare(a->topology, b->topology);
    if (a->permutation != b->permutation) return compare(a->permutation, b->permutation);
    return compare(a->node, b->node);
}

static bool same_runs(const bgme_plan *plan, const bgme_sector *a, const bgme_sector *b)
{
    if (a->n_amplitudes != b->n_amplitudes) return false;
    const bgme_amplitude *x = plan->amplitudes.items + a->first_amplitude,
                         *y = plan->amplitudes.items + b->first_amplitude;
    for (size_t i = 0; i < a->n_amplitudes; i += plan->basis.n_permutations)
        if (x[i].topology != y[i].topology || x[i].combination != y[i].combination) return false;
    return true;
}

static size_t colour_sum_for(bgme_plan *plan, const bgme_sector *sector,
                             const bgme_colour_matrix *matrix)
{
    for (size_t i = 0; i < plan->sectors.count; i++)
        if (same_runs(plan, &plan->sectors.items[i], sector))
            return plan->sectors.items[i].colour_sum;
    const double side = (double)(matrix->n_runs * matrix->symmetry->n_orbits);
    if (!bgme_budget_spend(&plan->budget, side * side * matrix->symmetry->order * sizeof(double)) ||
        !BGME_RESERVE(&plan->budget, plan->colour_sums, 1))
        return 0;
    if (!bgme_colour_sum_init(&plan->colour_sums.items[plan->colour_sums.count++], matrix))
        bgme_budget_out_of_memory(&plan->budget);
    return plan->colour_sums.count - 1;
}

/* Adds the sector that starts at amplitude `first`, and returns its size. Free gluons are alike, so
 * a topology has diagrams for all their permutations or for none. The rows are laid out as
 * colour/sum.h wants them: [element of the symmetry group][run][orbit]. */
static size_t add_sector(bgme_plan *plan, size_t first, bgme_colour_matrix matrix,
                         bgme_colour_run *runs)
{
    bgme_amplitude *amplitudes = plan->amplitudes.items + first;
    bgme_sector sector = {.first_amplitude = first, .n_groups = 1};
    for (const bgme_amplitude *a = amplitudes;
         first + sector.n_amplitudes < plan->amplitudes.count && a->sector == amplitudes->sector;
         a += plan->basis.n_permutations) {
        runs[matrix.n_runs++] = (bgme_colour_run){a->topology, a->combination};
        sector.n_amplitudes += plan->basis.n_permutations;
    }
    const size_t n_orbits = matrix.symmetry->n_orbits;
    for (size_t i = 0; i < sector.n_amplitudes; i++) {
        const size_t place = matrix.symmetry->place[amplitudes[i].permutation];
        const size_t element = place / n_orbits, run = i / plan->basis.n_permutations;
        amplitudes[i].row =
            (uint32_t)((element * matrix.n_runs + run) * n_orbits + place % n_orbits);
    }
    matrix.runs = runs;
    sector.colour_sum = colour_sum_for(plan, &sector, &matrix);
    BGME_PUSH(&plan->budget, plan->sectors, sector);
    return sector.n_amplitudes;
}

static void add_minimal_sectors(bgme_plan *plan)
{
    const bgme_basis *basis = &plan->basis;
    const bgme_combinations *combinations = &plan->request->structure->combinations;
    const bool have_symmetry = bgme_symmetry_init(&plan->symmetry, basis);
    double *entries = plan->method.leading_colour ? bgme_leading_entries_create(basis)
                                                  : bgme_matrix_entries_create(basis);
    bgme_colour_run *runs = calloc(basis->n_topologies * (size_t)combinations->count, sizeof *runs);
    if (have_symmetry && entries && runs) {
        const bgme_colour_matrix matrix = {.basis = basis,
                                           .symmetry = &plan->symmetry,
                                           .entries = entries,
                                           .partners = combinations->partners};
        for (size_t first = 0; first < plan->amplitudes.count && plan->budget.status == BGME_OK;)
            first += add_sector(plan, first, matrix, runs);
    } else {
        bgme_budget_out_of_memory(&plan->budget);
    }
    free(entries);
    free(runs);
}

/* Flows and dressed amplitudes do not interfere, so all that is left to sum is the combinations of
 * coupling orders. A flow is chosen by its whole weight, even where the square's orders are
 * bounded. */
static void add_sum_over_combinations(bgme_plan *plan)
{
    bgme_combinations c = plan->request->structure->combinations;
    for (int i = 0; i < c.count && plan->method.chooses_flow; i++) c.partners[i] = UINT32_MAX;
    if (BGME_RESERVE(&plan->budget, plan->colour_sums, 1) &&
        !bgme_colour_sum_init_diagonal(&plan->colour_sums.items[plan->colour_sums.count++],
                                       (size_t)c.count, c.partners))
        bgme_budget_out_of_memory(&plan->budget);
}

/* Each flow is a group of rows, one for each combination. With sampled colours the flows carry
 * their colour factors, and all add up in one group. */
static void add_flow_sectors(bgme_plan *plan)
{
    const size_t n_combinations = (size_t)plan->request->structure->combinations.count;
    add_sum_over_combinations(plan);
    for (size_t i = 0; i < plan->amplitudes.count; i++) {
        bgme_amplitude *a = &plan->amplitudes.items[i];
        const bool new_sector = i == 0 || a->sector != a[-1].sector;
        if (new_sector)
            BGME_PUSH(&plan->budget, plan->sectors, (bgme_sector){.first_amplitude = i});
        if (plan->budget.status != BGME_OK) return;
        bgme_sector *sector = &plan->sectors.items[plan->sectors.count - 1];
        const bool new_flow =
            !new_sector && (a->topology != a[-1].topology || a->permutation != a[-1].permutation);
        if (new_sector || (new_flow && !plan->method.adds_orderings)) sector->n_groups++;
        sector->n_amplitudes++;
        a->row = (uint32_t)((sector->n_groups - 1) * n_combinations + a->combination);
    }
}

void bgme_plan_sectors(bgme_plan *plan)
{
    const bool minimal = plan->method.basis == BGME_MINIMAL_BASIS;
    qsort(plan->amplitudes.items, plan->amplitudes.count, sizeof(bgme_amplitude),
          minimal ? compare_for_minimal_basis : compare_for_flows);
    if (plan->method.keeps_amplitudes)
        bgme_plan_kept_rows(plan);
    else if (minimal)
        add_minimal_sectors(plan);
    else
        add_flow_sectors(plan);
}
