#include "lib/core/model/heft.h"

#include "lib/core/support/error.h"

#include <math.h>

enum { PHOTONS = BGME_FIRST_HEFT_COUPLING, GLUONS };

typedef bgme_lorentz_term term;

/* clang-format off */
#define E(leg) (BGME_INDEX_OF + (leg))
#define P(leg) (BGME_MOMENTUM_OF + (leg))
#define DOTS(sign, a, b, c, d) {sign, {{BGME_DOT, 0, 0, {a, b}}, {BGME_DOT, 0, 0, {c, d}}}}

/* g^ab (p_a - p_b)^c, and g^ad g^bc - g^ac g^bd. */
#define THREE(a, b, c) DOTS(1, E(a), E(b), P(a), E(c)), DOTS(-1, E(a), E(b), P(b), E(c))
#define FOUR(a, b, c, d) \
    {2, (const term[]){DOTS(1, E(a), E(d), E(b), E(c)), DOTS(-1, E(a), E(c), E(b), E(d))}}

static const bgme_lorentz_tensor
    two = {2, (const term[]){DOTS(1, P(1), P(2), E(1), E(2)), DOTS(-1, P(1), E(2), E(1), P(2))}},
    three = {6, (const term[]){THREE(1, 2, 3), THREE(2, 3, 1), THREE(3, 1, 2)}},
    four[] = {FOUR(1, 2, 3, 4), FOUR(1, 3, 2, 4), FOUR(1, 4, 2, 3)};

static const bgme_colour_tensor same_octet = {1, &(const bgme_colour_term){2, {2, 1}}};

const bgme_piece bgme_higgs_to_photons[]      = {{&bgme_tensor_one, &two, PHOTONS, 0}},
                 bgme_higgs_to_two_gluons[]   = {{&same_octet, &two, GLUONS, 0}},
                 bgme_higgs_to_three_gluons[] = {{&bgme_tensor_f, &three, GLUONS, 0}},
                 bgme_higgs_to_four_gluons[]  = {{&bgme_tensors_ff[0], &four[0], GLUONS, 0},
                                                 {&bgme_tensors_ff[1], &four[1], GLUONS, 0},
                                                 {&bgme_tensors_ff[2], &four[2], GLUONS, 0}};
/* clang-format on */

/* Those of MadGraph's heft. */
const bgme_default bgme_heft_defaults[] = {
    {BGME_YMB, 4.2}, {BGME_YMT, 164.5}, {BGME_WH, 0.00638233934}, {BGME_ZERO, 0}};

bgme_status bgme_heft_derive(bgme_parameters *parameters, bgme_complex_quad *room)
{
    if (parameters->value[BGME_MT] > 1e-3 * parameters->value[BGME_MH])
        return bgme_standard_derive(parameters, room);
    return BGME_FAIL(BGME_ERR_OPTION, "model=heft expands in MH/MT, so MT cannot be %g",
                     parameters->value[BGME_MT]);
}

/* The loops as series in (MH / MT)^2 and (MH / MW)^2, to the same orders as in MadGraph's heft. */
void bgme_heft_evaluate(const double *parameter, bgme_quad e, bgme_complex_quad vev,
                        bgme_complex_quad *coupling)
{
    static const double of_w[] = {33.0 / 470,    57.0 / 6580,  87.0 / 65800,
                                  41.0 / 180950, 5.0 / 119756, 213.0 / 26346320};
    const bgme_quad mh = parameter[BGME_MH], over_t = mh / parameter[BGME_MT],
                    over_w = mh / parameter[BGME_MW];
    const bgme_quad t = over_t * over_t, w = over_w * over_w;
    bgme_quad photons = 0;
    for (int i = 5; i >= 0; i--) photons = w * (of_w[i] + photons);
    photons += 1 - t * (14.0 / 705 + t * 2 / 987);
    const bgme_quad gluons = 1 + t * (7.0 / 120 + t * (1.0 / 168 + t * 13 / 16800));
    coupling[PHOTONS] = 47 * e * e * photons / (72 * M_PI * M_PI * vev);
    coupling[GLUONS] = -gluons / (12 * M_PI * M_PI * vev);
}
