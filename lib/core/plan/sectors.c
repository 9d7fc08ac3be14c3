/* Groups the amplitudes into sectors and gives each its colour sum. */
#include "colour/matrix.h"
#include "lib/core/plan/plan.h"

#include <stdlib.h>

static int compare_amplitudes(const void *left, const void *right)
{
    const bgme_amplitude *a = left, *b = right;
    if (a->sector != b->sector) return a->sector < b->sector ? -1 : 1;
    if (a->topology != b->topology) return a->topology < b->topology ? -1 : 1;
    if (a->permutation != b->permutation) return a->permutation < b->permutation ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

/* Two orderings' powers of e add up to a constant plus twice the sum of their cluster counts. */
static uint32_t interfering_cluster_sums(const bgme_plan *plan)
{
    const int colourless =
        plan->request->legs.count - bgme_count_legs(bgme_coloured_legs(plan->basis.partons));
    uint32_t sums = 0;
    for (uint32_t orders = plan->request->squared_orders; orders; orders &= orders - 1)
        sums |= 1U << (__builtin_ctz(orders) / 2 + 2 - colourless);
    return sums;
}

static bool same_orderings(const bgme_plan *plan, const bgme_sector *a, const bgme_sector *b)
{
    const bgme_amplitude *all = plan->amplitudes.items;
    if (a->n_amplitudes != b->n_amplitudes) return false;
    for (size_t i = 0; i < a->n_amplitudes; i += plan->basis.n_permutations)
        if (all[a->first_amplitude + i].topology != all[b->first_amplitude + i].topology)
            return false;
    return true;
}

static size_t colour_sum_for(bgme_plan *plan, const bgme_sector *sector,
                             const bgme_colour_matrix *matrix)
{
    for (size_t i = 0; i < plan->sectors.count; i++)
        if (same_orderings(plan, &plan->sectors.items[i], sector))
            return plan->sectors.items[i].colour_sum;
    const double side = (double)(matrix->n_topologies * matrix->symmetry->n_orbits);
    if (!bgme_budget_spend(&plan->budget, side * side * matrix->symmetry->order * sizeof(double)) ||
        !BGME_RESERVE(&plan->budget, plan->colour_sums, 1))
        return 0;
    if (!bgme_colour_sum_init(&plan->colour_sums.items[plan->colour_sums.count++], matrix))
        bgme_budget_out_of_memory(&plan->budget);
    return plan->colour_sums.count - 1;
}

/* Adds the sector that starts at amplitude `first`; returns its size. A topology has diagrams for
 * all permutations of its gluons or for none. */
static size_t add_sector(bgme_plan *plan, size_t first, bgme_colour_matrix matrix,
                         uint32_t *topologies)
{
    bgme_amplitude *amplitudes = plan->amplitudes.items + first;
    bgme_sector sector = {.first_amplitude = first, .n_groups = 1};
    while (first + sector.n_amplitudes < plan->amplitudes.count &&
           amplitudes[sector.n_amplitudes].sector == amplitudes[0].sector) {
        topologies[matrix.n_topologies++] = amplitudes[sector.n_amplitudes].topology;
        sector.n_amplitudes += plan->basis.n_permutations;
    }
    const size_t n_orbits = matrix.symmetry->n_orbits;
    for (size_t i = 0; i < sector.n_amplitudes; i++) {
        const size_t place = matrix.symmetry->place[amplitudes[i].permutation];
        const size_t element = place / n_orbits, topology = i / plan->basis.n_permutations;
        amplitudes[i].row =
            (uint32_t)((element * matrix.n_topologies + topology) * n_orbits + place % n_orbits);
    }
    matrix.topologies = topologies;
    sector.colour_sum = colour_sum_for(plan, &sector, &matrix);
    BGME_PUSH(&plan->budget, plan->sectors, sector);
    return sector.n_amplitudes;
}

static void add_minimal_sectors(bgme_plan *plan)
{
    const bgme_basis *basis = &plan->basis;
    const bool exact = plan->request->options->colour == BGME_COLOUR_SUMMED;

    const bool have_symmetry = bgme_symmetry_init(&plan->symmetry, basis);
    double *entries =
        exact ? bgme_matrix_entries_create(basis) : bgme_leading_entries_create(basis);
    uint32_t *topologies = calloc(basis->n_topologies, sizeof *topologies);
    if (have_symmetry && entries && topologies) {
        const bgme_colour_matrix matrix = {.basis = basis,
                                           .symmetry = &plan->symmetry,
                                           .entries = entries,
                                           .cluster_sums = interfering_cluster_sums(plan)};
        for (size_t first = 0; first < plan->amplitudes.count && plan->budget.status == BGME_OK;)
            first += add_sector(plan, first, matrix, topologies);
    } else {
        bgme_budget_out_of_memory(&plan->budget);
    }

    free(entries);
    free(topologies);
}

/* Flows and dressed amplitudes do not interfere, so all that is left to sum is a few coupling
 * orders. A flow is chosen by its whole weight, even where only one order of the square is asked
 * for. */
static void add_sum_over_orders(bgme_plan *plan)
{
    const bgme_request *request = plan->request;
    int order[BGME_MAX_LEGS] = {0};
    size_t count = 0;
    for (uint32_t left = request->amplitude_orders; left; left &= left - 1)
        order[count++] = __builtin_ctz(left);
    if (BGME_RESERVE(&plan->budget, plan->colour_sums, 1) &&
        !bgme_colour_sum_init_orders(
            &plan->colour_sums.items[plan->colour_sums.count++], count, order,
            request->options->choose_flow ? UINT32_MAX : request->squared_orders))
        bgme_budget_out_of_memory(&plan->budget);
}

/* Each flow is a group of rows, one for each order. With sampled colours they all add up. */
static void add_flow_sectors(bgme_plan *plan)
{
    const uint32_t orders = plan->request->amplitude_orders;
    const bool one_group = plan->request->options->colour == BGME_COLOUR_SAMPLED;
    add_sum_over_orders(plan);
    for (size_t i = 0; i < plan->amplitudes.count; i++) {
        bgme_amplitude *a = &plan->amplitudes.items[i];
        if (i == 0 || a->sector != a[-1].sector)
            BGME_PUSH(&plan->budget, plan->sectors, (bgme_sector){.first_amplitude = i});
        if (plan->budget.status != BGME_OK) return;
        bgme_sector *sector = &plan->sectors.items[plan->sectors.count - 1];
        sector->n_groups +=
            sector->n_amplitudes++ == 0 ||
            (!one_group && (a->topology != a[-1].topology || a->permutation != a[-1].permutation));
        a->row = (uint32_t)((sector->n_groups - 1) * __builtin_popcount(orders) +
                            __builtin_popcount(orders & ((1U << a->qed_order) - 1)));
    }
}

void bgme_plan_sectors(bgme_plan *plan)
{
    qsort(plan->amplitudes.items, plan->amplitudes.count, sizeof(bgme_amplitude),
          compare_amplitudes);
    if (bgme_plan_is_minimal(plan))
        add_minimal_sectors(plan);
    else
        add_flow_sectors(plan);
}
