#include "colour/symmetry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct group {
    int runs_of_four, runs_of_three, n_swaps, n_signs, order;
    double cost; /* Of the whole colour sum, in multiply-adds for each amplitude. */
} group;

/* A level of the transform costs its mean radix, and two more for its trip to memory. A block of a
 * representation of dimension d is triangular, with a side of d n_orderings / order. */
static group group_with(const bgme_basis *basis, int runs_of_four, int runs_of_three)
{
    /* Below four gluons, reversal leaves so many places empty that it gains nothing. */
    const bool reversal = basis->n_free > 3 && bgme_count_legs(basis->partons.quarks) <= 1 &&
                          !basis->has_fixed_gluons;
    const int n_swaps = (basis->n_free - 4 * runs_of_four - 3 * runs_of_three) / 2;
    const int n_signs = 1 << (n_swaps + reversal);
    const double order = n_signs * pow(24, runs_of_four) * pow(6, runs_of_three);
    const double mean_dimension = pow(64.0 / 24, runs_of_four) * pow(10.0 / 6, runs_of_three);
    const double n_orderings = (double)basis->n_topologies * (double)basis->n_permutations;
    return (group){runs_of_four,
                   runs_of_three,
                   n_swaps,
                   n_signs,
                   (int)order,
                   18 * runs_of_four + 9 * runs_of_three + 1.5 * (n_swaps + reversal) +
                       mean_dimension * n_orderings / order / 2};
}

static group cheapest_group(const bgme_basis *basis)
{
    group best = group_with(basis, 0, 0);
    for (int fours = 0; 4 * fours <= basis->n_free; fours++)
        for (int threes = 0; 4 * fours + 3 * threes <= basis->n_free; threes++) {
            const group other = group_with(basis, fours, threes);
            if (other.cost < best.cost) best = other;
        }
    return best;
}

int bgme_symmetry_order(const bgme_basis *basis)
{
    return cheapest_group(basis).order;
}

bgme_permutation bgme_symmetry_apply(const bgme_symmetry *symmetry, int element,
                                     const bgme_permutation *p)
{
    const int n = symmetry->n_free;
    const bool reversed = element >= symmetry->fourier.order << symmetry->n_swaps;
    bgme_permutation result = {{0}};
    for (int i = 0; i < n; i++)
        result.image[reversed ? n - 1 - i : i] = symmetry->relabellings[element].image[p->image[i]];
    return result;
}

static void list_relabellings(bgme_symmetry *symmetry)
{
    const bgme_fourier *f = &symmetry->fourier;
    for (int element = 0; element < symmetry->order; element++) {
        const int signs = element / f->order, swaps = signs & ((1 << symmetry->n_swaps) - 1);
        uint8_t *image =
            symmetry->relabellings[signs * f->order + (int)f->slot[element % f->order]].image;
        for (int label = 0; label < f->n_letters; label++)
            image[label] = (uint8_t)bgme_fourier_image(f, element % f->order, label);
        for (int i = 0; f->n_letters + i < symmetry->n_free; i++)
            image[f->n_letters + i] = (uint8_t)(f->n_letters + (i ^ (swaps >> i / 2 & 1)));
    }
}

bool bgme_symmetry_init(bgme_symmetry *symmetry, const bgme_basis *basis)
{
    const size_t count = basis->n_permutations;
    const group g = cheapest_group(basis);
    *symmetry = (bgme_symmetry){.n_free = basis->n_free,
                                .n_swaps = g.n_swaps,
                                .n_signs = g.n_signs,
                                .order = g.order,
                                .relabellings = calloc((size_t)g.order, sizeof(bgme_permutation)),
                                .representatives = malloc(count * sizeof(bgme_permutation)),
                                .place = malloc(count * sizeof(uint32_t))};
    if (!symmetry->relabellings || !symmetry->representatives || !symmetry->place ||
        !bgme_fourier_init(&symmetry->fourier, g.runs_of_four, g.runs_of_three))
        return false;
    list_relabellings(symmetry);

    /* The number of orbits is known only at the end, so first store orbit * order + element. */
    uint32_t *place = memset(symmetry->place, 0xFF, count * sizeof *place);
    const uint32_t order = (uint32_t)symmetry->order;
    for (size_t index = 0; index < count; index++) {
        if (place[index] != UINT32_MAX) continue;
        const bgme_permutation p = bgme_permutation_of_index(index, basis->n_free);
        for (uint32_t element = order; element-- > 0;) {
            const bgme_permutation image = bgme_symmetry_apply(symmetry, (int)element, &p);
            place[bgme_permutation_index(&image, basis->n_free)] =
                (uint32_t)symmetry->n_orbits * order + element;
        }
        symmetry->representatives[symmetry->n_orbits++] = p;
    }
    for (size_t index = 0; index < count; index++)
        place[index] = place[index] % order * (uint32_t)symmetry->n_orbits + place[index] / order;
    return true;
}

void bgme_symmetry_release(bgme_symmetry *symmetry)
{
    bgme_fourier_release(&symmetry->fourier);
    free(symmetry->relabellings);
    free(symmetry->representatives);
    free(symmetry->place);
    *symmetry = (bgme_symmetry){0};
}
