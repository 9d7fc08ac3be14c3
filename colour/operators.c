#include "colour/operators.h"

#include "colour/matrix.h"
#include "colour/permutation.h"

#include <stdlib.h>

bool bgme_operators_init(bgme_operators *operators, const bgme_basis *basis, bool with_pairs)
{
    bgme_operators *o = operators;
    *o = (bgme_operators){basis, 1, .entries = {bgme_matrix_entries_create(basis)}};
    const bgme_legset coloured = with_pairs ? bgme_coloured_legs(basis->partons) : 0;
    for (int b = 0; coloured >> b; b++)
        for (int a = 0; a < b && o->entries[o->count - 1]; a++) {
            if (!bgme_has_leg(coloured, a) || !bgme_has_leg(coloured, b)) continue;
            o->legs[o->count][0] = (uint8_t)a;
            o->legs[o->count][1] = (uint8_t)b;
            o->of_pair[a][b] = o->of_pair[b][a] = (uint8_t)o->count;
            o->entries[o->count++] = bgme_correlator_entries_create(basis, a, b);
        }
    return o->entries[o->count - 1];
}

void bgme_operators_release(bgme_operators *operators)
{
    for (int i = 0; i < operators->count; i++) free(operators->entries[i]);
    operators->count = 0;
}

/* Relabels the free gluons so that v becomes a topology. The operator's legs go along. */
void bgme_operators_between(const bgme_operators *operators, size_t v, size_t w, double *entries)
{
    const bgme_basis *basis = operators->basis;
    const size_t n = basis->n_permutations;
    const bgme_permutation of_v = bgme_permutation_of_index(v % n, basis->n_free);
    bgme_permutation inverse = {{0}}, relative = bgme_permutation_of_index(w % n, basis->n_free);
    uint8_t label[BGME_ORDERING_CAPACITY];
    for (int leg = 0; leg < BGME_ORDERING_CAPACITY; leg++) label[leg] = (uint8_t)leg;
    for (int i = 0; i < basis->n_free; i++) {
        inverse.image[of_v.image[i]] = (uint8_t)i;
        label[basis->free_gluon[of_v.image[i]]] = basis->free_gluon[i];
    }
    for (int i = 0; i < basis->n_free; i++) relative.image[i] = inverse.image[relative.image[i]];
    const size_t place = (v / n * basis->n_topologies + w / n) * n +
                         bgme_permutation_index(&relative, basis->n_free);
    for (int i = 0; i < operators->count; i++) {
        const uint8_t *legs = operators->legs[i];
        entries[i] = operators->entries[operators->of_pair[label[legs[0]]][label[legs[1]]]][place];
    }
}
