/* The Binoth Les Houches Accord 2 (Alioli et al., arXiv:1308.3462), for trees and their
 * correlators. Hosts declare these functions themselves. A status of 1 means success. */
#ifndef BGME_BLHA_H
#define BGME_BLHA_H

#include <bgme/bgme.h>

/* Answers an order file. The accord leaves this step to a program of the provider's. */
BGME_API void OLP_Order(const char *order, const char *contract, int *status);

/* Takes a contract, or an order file as it is. */
BGME_API void OLP_Start(const char *contract, int *status);

BGME_API void OLP_Info(char name[15], char version[15], char message[255]);

/* The status is 2 for a parameter that is ignored. */
BGME_API void OLP_SetParameter(const char *name, const double *real, const double *imaginary,
                               int *status);

BGME_API void OLP_PrintParameter(const char *path);

/* `momenta` are [leg][E, px, py, pz, m]. */
BGME_API void OLP_EvalSubProcess2(const int *label, const double *momenta, const double *scale,
                                  double *results, double *accuracy);

/* eps_+(p) with the reference vector q, as [mu][real, imaginary]. */
BGME_API void OLP_Polvec(const double *p, const double *q, double *polarisation);

#endif
