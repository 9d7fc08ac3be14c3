/* The colour and Lorentz tensors of a general vertex, as docs/model-file.md describes them. Legs
 * count from 1 here, so that 0 ends every list. */
#ifndef BGME_MODEL_TENSORS_H
#define BGME_MODEL_TENSORS_H

#include <stdint.h>

enum { BGME_MAX_VERTEX_LEGS = 6, BGME_MAX_FACTORS = 8, BGME_MAX_GAMMAS = 8, BGME_MAX_SUMMED = 4 };

/* A product of strings (T^a T^b ...)_ij and traces, with Tr(T^a T^b) = delta^ab / 2. */
typedef struct bgme_colour_term {
    double coefficient;
    uint8_t next[BGME_MAX_VERTEX_LEGS]; /* What follows each triplet or octet. */
} bgme_colour_term;

typedef struct bgme_colour_tensor {
    int n_terms;
    const bgme_colour_term *terms;
} bgme_colour_tensor;

/* An argument of a Lorentz factor is one of these plus the number of a leg or a summed index. */
enum { BGME_INDEX_OF = 8, BGME_MOMENTUM_OF = 16, BGME_SUMMED_INDEX = 24, BGME_N_ARGUMENTS = 32 };

typedef enum bgme_factor_kind {
    BGME_NO_FACTOR,
    BGME_DOT,
    BGME_EPSILON,
    BGME_LEFT_CHAIN, /* row (each argument slashed) P_L column */
    BGME_RIGHT_CHAIN
} bgme_factor_kind;

typedef struct bgme_factor {
    uint8_t kind, row, column;
    uint8_t arguments[BGME_MAX_GAMMAS + 1];
} bgme_factor;

typedef struct bgme_lorentz_term {
    double coefficient;
    bgme_factor factors[BGME_MAX_FACTORS + 1];
} bgme_lorentz_term;

typedef struct bgme_lorentz_tensor {
    int n_terms;
    const bgme_lorentz_term *terms;
} bgme_lorentz_tensor;

/* A general vertex is a sum of these products. They are compared bytewise. */
typedef struct bgme_piece {
    const bgme_colour_tensor *colour;
    const bgme_lorentz_tensor *lorentz;
    int coupling, unused;
} bgme_piece;

/* The colour tensors of the standard vertices: 1, delta_12, T^3_12, i f^123, and the three products
 * f^12e f^34e, f^13e f^24e and f^14e f^23e. */
extern const bgme_colour_tensor bgme_tensor_one, bgme_tensor_delta, bgme_tensor_t, bgme_tensor_f,
    bgme_tensors_ff[3];

#endif
