/* An estimate of an event's rounding error, from the sizes of what cancels in it.
 *
 * Rounding disturbs each term of each current by about epsilon times its size. If those errors are
 * independent, the amplitude's is epsilon times the root of the sum of all diagrams' squares, with
 * every vector counted by its Euclidean length. That sum obeys the recursion of the currents, but
 * has one number for each set of legs in place of all orderings and polarisations, so it is cheap.
 * plan/rounding.c makes its table. */
#ifndef BGME_KERNELS_ROUNDING_H
#define BGME_KERNELS_ROUNDING_H

#include "lib/core/kernels/algebra.h"

#include <float.h>

/* What a rounding does to a value, times a margin. The margins and the limits are such that the
 * manual's bounds, 1e-8 and 1e-3, hold on the events of tests/benchmark/rounding.c. */
#define BGME_DOUBLE_ERROR (4 * 0x1p-53)
#define BGME_SINGLE_ERROR (4 * 0x1p-24)
#define BGME_DOUBLE_LIMIT 2e-9
#define BGME_SINGLE_LIMIT 1.5e-4
/* The sizes are means over all states, so one draw can be further from its estimate. */
#define BGME_MARGIN_FOR_PARTS 4
/* Two runs can agree by chance, but seldom to a hundredth of their error. */
#define BGME_SECOND_OPINION_LIMIT 1e-10

/* All are squares. */
typedef struct rounding {
    lane noise; /* Of the amplitudes, in the units of the sum of squares. */
    lane floor; /* The relative error from the denominators, which no cancellation enlarges. */
    lane worst; /* The most that the noise can be, relative to the sum over all helicities. */
} rounding;

/* A measure is two words: a cell, and how many squares from there on it adds, or 0 for the cell's
 * magnitude. */
BGME_KERNEL lane measure(const uint32_t *words, const cell *arena)
{
    const cell *at = arena + words[0];
    const lane first = load(at);
    if (words[1] < 2) return words[1] ? first * first : magnitude(first);
    const lane two = mul_add(load(at + 1), load(at + 1), first * first);
    if (words[1] == 2) return two;
    return mul_add(load(at + 3), load(at + 3), mul_add(load(at + 2), load(at + 2), two));
}

/* A sum is its number of terms, and for each the words (weight, a, b, c, d) of
 * weight a b (c + d). The weight is in the coupling table, and the others are earlier results. */
BGME_KERNEL void estimate_rounding(const bgme_program *program, const bgme_rows_op *op, cell *arena)
{
    cell *size = arena + op->at, *sums = size + BGME_FIRST_MEASURE + op->rank;
    store(size + BGME_SIZE_ZERO, splat(0));
    store(size + BGME_SIZE_ONE, splat(1));
    for (uint32_t i = 0; i < op->rank; i++)
        store(size + BGME_FIRST_MEASURE + i, measure(program->maps + op->map + 2 * i, arena));
    const uint32_t *words = program->maps + op->matrix;
    for (uint32_t i = 0; i < op->count; i++) {
        lane sum = splat(0);
        const uint32_t n_terms = *words++;
        for (uint32_t t = 0; t < n_terms; t++, words += BGME_SIZE_TERM_WORDS)
            sum = mul_add(splat(program->couplings[words[0]]) * load(size + words[1]),
                          load(size + words[2]) * (load(size + words[3]) + load(size + words[4])),
                          sum);
        store(sums + i, sum);
    }

    const bgme_signature *signature = &program->signature;
    const cell *last = sums + op->count - BGME_N_LAST_SUMS;
    const double fine = BGME_DOUBLE_ERROR * BGME_DOUBLE_ERROR,
                 coarse = BGME_SINGLE_ERROR * BGME_SINGLE_ERROR;
    const lane own = splat(signature->rounding.single_currents ? coarse : fine);
    /* Denominators are always in double precision. Diagrams with different ones cancel each other,
     * so the errors of those with many legs and no width are enlarged like the terms' own. */
    const lane each = mul_add(splat(fine), load(last + BGME_SUM_SHARP_POLES), own);
    const lane steepness = splat(1) + load(last + BGME_SUM_POLES) + load(last + BGME_SUM_BOOSTS);
    lane worst = own;
    for (int i = 3; signature->rounding.may_vanish && i < signature->n_legs; i++)
        worst = worst * steepness;
    cell *out = arena + signature->rounding.cells;
    store(out, each * load(last + BGME_SUM_DIAGRAMS));
    store(out + 1, mul_add(splat(fine), load(last + BGME_SUM_POLES),
                           splat(signature->rounding.single_colour_sum ? 4 * coarse : 4 * fine)));
    store(out + 2, worst);
}

/* Without a check, the cells hold something else, which nothing looks at. */
BGME_KERNEL rounding load_rounding(const bgme_signature *signature, const cell *arena)
{
    const cell *at = arena + signature->rounding.cells;
    const rounding r = {load(at), load(at + 1), load(at + 2)};
    return r;
}

/* What has become of an event by the time that its squares are added up. */
typedef struct judgement {
    lane status;
    lane error2; /* The square of the value's relative error. */
} judgement;

/* A good event whose error may be too large gets BGME_EVENT_IMPRECISE. So does one that is out of
 * range in single precision; in double precision, that is a pole.
 *
 * A zero has no digit in any precision. Where a value may vanish, it passes if it is mere noise,
 * and the kinematics leave no room for that noise to matter in the sum. */
BGME_KERNEL judgement judge_rounding(const bgme_signature *signature, rounding r, lane sum,
                                     lane status)
{
    const bgme_rounding_check *check = &signature->rounding;
    judgement v = {status, splat(0)};
    if (!check->cells) return v;
    const lane size = magnitude(sum);
    lane ratio = r.noise / size;
    /* Where squares cancel each other, they may be as large as all diagrams together. */
    if (check->indefinite) {
        const double error = check->single_currents ? BGME_SINGLE_ERROR : BGME_DOUBLE_ERROR;
        const double sums = check->single_colour_sum ? BGME_SINGLE_ERROR : BGME_DOUBLE_ERROR;
        ratio = mul_add(ratio, ratio * splat(sums * sums / (error * error * error * error)), ratio);
    }
    v.error2 = ratio + r.floor;
    const double limit = (check->is_coarse ? BGME_SINGLE_LIMIT : BGME_DOUBLE_LIMIT) /
                         (check->is_part ? BGME_MARGIN_FOR_PARTS : 1);
    const lane doubted = splat(BGME_EVENT_IMPRECISE);
    lane outcome = choose(v.error2 <= splat(limit * limit), status, doubted);
    if (check->may_vanish && !check->single_colour_sum)
        outcome = choose((size <= r.noise) & (r.worst <= splat(limit)), status, outcome);
    outcome = choose(size <= splat(DBL_MAX), outcome, check->single_colour_sum ? doubted : status);
    v.status = choose(status == splat(BGME_EVENT_OK), outcome, status);
    return v;
}

#endif
