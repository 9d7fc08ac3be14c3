/* A program may keep its amplitudes instead of squaring them, for outputs that need more than their
 * sum. They then take the place of the squares, as [sector][row][column]. A row is a colour
 * ordering; where the square's orders are bounded, each combination of orders has its own rows. */
#ifndef BGME_FORMAT_KEPT_H
#define BGME_FORMAT_KEPT_H

#include "lib/core/format/strategy.h"

typedef enum bgme_kept_use {
    BGME_KEPT_FOR_NOTHING,
    BGME_KEPT_FOR_CORRELATORS, /* With linear polarisations; see kernels/correlators.h. */
    BGME_KEPT_FOR_AMPLITUDES,  /* With helicities; see kernels/amplitudes.h. */
    /* These rows are followed by as many for the derivative in each variable; see
     * kernels/polynomial.h. */
    BGME_KEPT_FOR_SLOPES,
    BGME_KEPT_FOR_POLYNOMIAL
} bgme_kept_use;

typedef struct bgme_kept_amplitudes {
    uint32_t use;
    uint32_t n_sectors, n_orderings;
    uint32_t n_rows, row_stride; /* Empty rows fill up the last tile. */
    uint32_t cells;              /* The first of those that the kernels work in. */
    uint32_t vectors;            /* The legs that are gluons or photons. */
    /* For correlators, the words are bilinear forms and the numbers are the colour operators, as
     * [tile on or above the diagonal][operator][row][row]. For amplitudes, the words are a sector
     * and a column for each row of the helicity table, and the numbers are the colour matrix. */
    uint32_t words, numbers;
    uint32_t count; /* Of the forms, the helicities, or the variables. */
    uint32_t n_operators;
    /* With variables, the words are a list for each sector: how many sets of rows are not zero, and
     * their numbers. The numbers are the colour matrix of one set. */
    uint32_t rows_in_set, n_columns;
    uint32_t strong_set; /* That of the derivative in the logarithm of alpha_s, or 0. */
} bgme_kept_amplitudes;

enum { BGME_KEPT_TILE = 4, BGME_NO_SECTOR = 0xFFFF, BGME_MAX_DENSITY_STATES = 32 };

/* The working cells for correlators: a result for each pair of legs, then for each leg and partner
 * the four parts of S_ab, then for each leg its two polarisation vectors. */
enum { BGME_S11, BGME_S22, BGME_REAL_S12, BGME_IMAGINARY_S12, BGME_N_SPIN_PARTS };
#define BGME_PAIR_INDEX(a, b) ((a) < (b) ? (a) + (b) * ((b)-1) / 2 : (b) + (a) * ((a)-1) / 2)
#define BGME_SPIN_CELL(n, leg, partner)                                                            \
    ((n) * ((n)-1) / 2 + BGME_N_SPIN_PARTS * ((leg) * (n) + (partner)))
#define BGME_POLARISATION_CELL(n, leg) (BGME_SPIN_CELL(n, n, 0) + 8 * (leg))

/* Those with variables: the product of each two sets of rows i <= j, and then one more set. */
#define BGME_PRODUCT_INDEX(i, j) ((i) + (j) * ((j) + 1) / 2)

/* Those for amplitudes, all complex: a phase for each leg and state, the density matrix, and a
 * number for each row. */
enum {
    BGME_DENSITY_CELLS = 2 * 3 * BGME_MAX_LEGS,
    BGME_ROW_CELLS = BGME_DENSITY_CELLS + 2 * BGME_MAX_DENSITY_STATES * BGME_MAX_DENSITY_STATES
};

#endif
