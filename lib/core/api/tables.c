/* The tables of helicities, colour flows and orderings. Their rows are worked out when they are
 * asked for. */
#include "colour/operators.h"
#include "colour/permutation.h"
#include "lib/core/runtime/group.h"
#include "lib/core/support/error.h"

#define BGME_KERNEL static inline
#include "lib/core/kernels/codes.h"

int bgme_process_randoms(const bgme_process *process)
{
    return process ? (int)process->rows.randoms : 0;
}

size_t bgme_process_helicity_count(const bgme_process *process)
{
    return process ? process->rows.helicities : 0;
}

static bgme_status check_row(const bgme_process *process, const void *out, uint64_t index,
                             uint64_t count)
{
    if (!process || !out)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle or the array for the row is NULL");
    if (!process->only)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "each subprocess has its own table; see bgme_process_subprocess()");
    if (index >= count)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "there is no row %ju in a table of %ju",
                         (uintmax_t)index, (uintmax_t)count);
    return BGME_OK;
}

bgme_status bgme_process_helicities(const bgme_process *process, size_t index, int8_t *helicities)
{
    const bgme_status status =
        check_row(process, helicities, index, bgme_process_helicity_count(process));
    if (status != BGME_OK) return status;
    for (int leg = bgme_process_legs(process); leg-- > 0;) {
        const int n_spins =
            process->only->family->signature.strategy.n_spins[bgme_family_leg(process->only, leg)];
        helicities[leg] = (int8_t)helicity_of_digit(n_spins, (int)(index % (size_t)n_spins));
        index /= (size_t)n_spins;
    }
    return BGME_OK;
}

/* The strings stand in the order of their quarks, so a flow is which antiquark ends the last one,
 * and the order of the other antiquarks and the gluons. A ring starts with its lowest gluon. */
static uint64_t count_flows(const bgme_strategy *s)
{
    return (uint64_t)(s->quarks ? set_size(s->quarks) : 1) *
           bgme_factorial(set_size(s->antiquarks | s->gluons) - 1);
}

uint64_t bgme_process_flow_count(const bgme_process *process)
{
    uint64_t most = 0;
    for (int i = 0; i < bgme_process_subprocess_count(process); i++) {
        const uint64_t count =
            count_flows(&bgme_members_of(process).items[i]->family->signature.strategy);
        if (count > most) most = count;
    }
    return most;
}

static int nth_leg(bgme_legset legs, uint64_t n)
{
    while (n--) legs &= legs - 1;
    return bgme_lowest_leg(legs);
}

static bgme_ordering flow_number(const bgme_strategy *s, uint64_t index)
{
    bgme_ordering ordering = {0};
    bgme_legset quarks = s->quarks, others = s->antiquarks | s->gluons;
    if (!others) return ordering;
    const int n = set_size(others) - 1;
    const int fixed =
        quarks ? nth_leg(s->antiquarks, index / bgme_factorial(n)) : bgme_lowest_leg(others);
    const bgme_permutation order = bgme_permutation_of_index(index % bgme_factorial(n), n);
    others ^= 1U << fixed;
    if (!quarks) ordering.leg[ordering.length++] = (uint8_t)fixed;
    for (int i = 0; i < n + (s->quarks != 0); i++) {
        if (quarks && (i == 0 || in_set(s->antiquarks, ordering.leg[ordering.length - 1]))) {
            ordering.leg[ordering.length++] = (uint8_t)bgme_lowest_leg(quarks);
            quarks &= quarks - 1;
        }
        ordering.leg[ordering.length++] =
            (uint8_t)(i < n ? nth_leg(others, order.image[i]) : fixed);
    }
    return ordering;
}

bgme_status bgme_process_flow(const bgme_process *process, uint64_t index, int32_t *tags)
{
    const bgme_status status = check_row(process, tags, index, bgme_process_flow_count(process));
    if (status != BGME_OK) return status;
    const bgme_signature *signature = &process->only->family->signature;
    const bgme_ordering ordering = flow_number(&signature->strategy, index);
    int32_t of_family[BGME_MAX_LEGS][2] = {{0}};
    flow_tags(signature, bgme_ordering_code(&ordering), (int32_t *)of_family);
    for (int k = 0; k < 2 * signature->n_legs; k++)
        tags[k] = of_family[bgme_family_leg(process->only, k / 2)][k % 2];
    return BGME_OK;
}

size_t bgme_process_ordering_count(const bgme_process *process)
{
    return process ? process->rows.orderings : 0;
}

static bgme_status check_ordering(const bgme_process *process, const void *out, size_t index)
{
    if (process && process->group->options.colour != BGME_COLOUR_SUMMED)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "only colour=co-summed has a table of orderings");
    return check_row(process, out, index, bgme_process_ordering_count(process));
}

bgme_status bgme_process_ordering(const bgme_process *process, size_t index, int *legs)
{
    const bgme_status status = check_ordering(process, legs, index);
    if (status != BGME_OK) return status;
    const bgme_basis *basis = &process->only->family->basis;
    if (basis->terms && basis->n_topologies > 1)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "with this process's vertices, the amplitudes belong to "
                         "colour tensors that are no orderings");
    const bgme_ordering ordering =
        bgme_basis_ordering(basis, index / basis->n_permutations, index % basis->n_permutations);
    for (int i = 0; i < bgme_process_legs(process); i++)
        legs[i] = i < ordering.length ? bgme_family_leg(process->only, ordering.leg[i]) : -1;
    return BGME_OK;
}

bgme_status bgme_process_colour_matrix(const bgme_process *process, double *matrix)
{
    const bgme_status status = check_ordering(process, matrix, 0);
    if (status != BGME_OK) return status;
    const size_t side = bgme_process_ordering_count(process);
    bgme_operators unit;
    const bool made = bgme_operators_init(&unit, &process->only->family->basis, false);
    for (size_t i = 0; made && i < side * side; i++)
        bgme_operators_between(&unit, i / side, i % side, &matrix[i]);
    bgme_operators_release(&unit);
    return made ? BGME_OK : BGME_FAIL(BGME_ERR_MEMORY, "no memory for the colour matrix");
}
