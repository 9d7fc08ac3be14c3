/* The Higgs boson's effective couplings to gluons and photons, -c/4 H F_mu_nu F^mu^nu, which loops
 * of top quarks and W bosons leave at low energies. standard.c makes a model with them. */
#ifndef BGME_MODEL_HEFT_H
#define BGME_MODEL_HEFT_H

#include "lib/core/model/model.h"

enum { BGME_FIRST_HEFT_COUPLING = 53, BGME_N_HEFT_COUPLINGS = BGME_FIRST_HEFT_COUPLING + 2 };

extern const bgme_piece bgme_higgs_to_photons[1], bgme_higgs_to_two_gluons[1],
    bgme_higgs_to_three_gluons[1], bgme_higgs_to_four_gluons[3];

extern const bgme_default bgme_heft_defaults[];

bgme_status bgme_heft_derive(bgme_parameters *parameters, bgme_complex_quad *room);

void bgme_heft_evaluate(const double *parameter, bgme_quad e, bgme_complex_quad vev,
                        bgme_complex_quad *coupling);

#endif
