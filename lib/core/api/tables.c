/* The tables of helicities and colour flows. Their rows are worked out when they are asked for. */
#include "colour/permutation.h"
#include "lib/core/runtime/handle.h"
#include "lib/core/support/error.h"

#define BGME_KERNEL static inline
#include "lib/core/kernels/codes.h"

int bgme_process_randoms(const bgme_process *process)
{
    if (!process) return 0;
    const int n_legs = process->subprocess.n_legs;
    const int per_spin =
        process->options.helicity == BGME_HELICITY_CONTINUOUS ? BGME_RANDOMS_PER_SPIN : 0;
    return BGME_FIRST_COLOUR_RANDOM + BGME_COLOUR_RANDOMS(process->options.colour, n_legs) +
           n_legs * per_spin;
}

size_t bgme_process_helicity_count(const bgme_process *process)
{
    if (!process) return 0;
    size_t count = 1;
    for (int leg = 0; leg < process->subprocess.n_legs; leg++)
        count *= process->description.signature.strategy.n_spins[leg];
    return count;
}

static bgme_status check_row(const bgme_process *process, const void *out, uint64_t index,
                             uint64_t count)
{
    if (!process || !out)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle or the array for the row is NULL");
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
    for (int leg = process->subprocess.n_legs; leg-- > 0;) {
        const int n_spins = process->description.signature.strategy.n_spins[leg];
        const int digit = (int)(index % (size_t)n_spins);
        helicities[leg] = (int8_t)(n_spins == 1 ? 0 : 2 * digit / (n_spins - 1) - 1);
        index /= (size_t)n_spins;
    }
    return BGME_OK;
}

/* The strings stand in the order of their quarks, so a flow is which antiquark ends the last one,
 * and the order of the other antiquarks and the gluons. A ring starts with its lowest gluon. */
uint64_t bgme_process_flow_count(const bgme_process *process)
{
    if (!process) return 0;
    const bgme_strategy *s = &process->description.signature.strategy;
    return (uint64_t)(s->quarks ? set_size(s->quarks) : 1) *
           bgme_factorial(set_size(s->antiquarks | s->gluons) - 1);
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
    const bgme_signature *signature = &process->description.signature;
    const bgme_ordering ordering = flow_number(&signature->strategy, index);
    flow_tags(signature, bgme_ordering_code(&ordering), tags);
    return BGME_OK;
}
