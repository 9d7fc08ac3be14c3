/* Permutations of 0 ... n-1, numbered in lexicographic order. */
#ifndef BGME_COLOUR_PERMUTATION_H
#define BGME_COLOUR_PERMUTATION_H

#include "colour/ordering.h"

typedef struct bgme_permutation {
    uint8_t image[BGME_ORDERING_CAPACITY];
} bgme_permutation;

static inline size_t bgme_factorial(int n)
{
    size_t product = 1;
    for (int i = 2; i <= n; i++) product *= (size_t)i;
    return product;
}

static inline size_t bgme_permutation_index(const bgme_permutation *p, int n)
{
    size_t index = 0;
    for (int i = 0; i < n; i++) {
        size_t smaller_later = 0;
        for (int j = i + 1; j < n; j++) smaller_later += p->image[j] < p->image[i];
        index = index * (size_t)(n - i) + smaller_later;
    }
    return index;
}

static inline bgme_permutation bgme_permutation_of_index(size_t index, int n)
{
    bgme_permutation p = {{0}};
    for (int i = n - 1; i >= 0; i--) {
        p.image[i] = (uint8_t)(index % (size_t)(n - i));
        index /= (size_t)(n - i);
        for (int j = i + 1; j < n; j++) p.image[j] += p.image[j] >= p.image[i];
    }
    return p;
}

#endif
