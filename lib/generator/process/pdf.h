/* The parton densities of the proton, and the alpha_s that goes with them. */
#ifndef BGME_GENERATOR_PDF_H
#define BGME_GENERATOR_PDF_H

#include <bgme/bgme.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BGME_PDF_FLAVOURS = 13 };

typedef struct bgme_pdf bgme_pdf;

/* `name` is a set, "set/member", or a number in LHAPDF's index. */
bgme_status bgme_pdf_open(const char *name, bgme_pdf **out);
void bgme_pdf_close(bgme_pdf *pdf);

/* The number of the member in LHAPDF's index; 0 if it has none. */
int bgme_pdf_id(const bgme_pdf *pdf);

/* Whether it has a density for this quark or for the gluon. */
bool bgme_pdf_has(const bgme_pdf *pdf, int pdg);

/* Whether its grid reaches this point. Beyond, LHAPDF extrapolates. */
bool bgme_pdf_covers(const bgme_pdf *pdf, double x, double scale);

/* The quarks in the order of their codes, with the gluon in the middle. */
static inline int bgme_pdf_column(int pdg)
{
    return 6 + pdg % 21;
}

/* xf[beam][column] = x f(x, scale) */
bgme_status bgme_pdf_evaluate(bgme_pdf *pdf, const double x[2], double scale,
                              double xf[2][BGME_PDF_FLAVOURS], double *alpha_s);

#ifdef __cplusplus
}
#endif

#endif
