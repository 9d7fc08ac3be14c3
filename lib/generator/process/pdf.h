/* The parton densities of the proton, and the alpha_s that goes with them. */
#ifndef BGME_GENERATOR_PDF_H
#define BGME_GENERATOR_PDF_H

#include "lib/generator/integrand/luminosity.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bgme_pdf bgme_pdf;

/* `name` is a set, "set/member", or a number in LHAPDF's index. */
bgme_status bgme_pdf_open(const char *name, bgme_pdf **out);
/* Another member of its set. */
bgme_status bgme_pdf_open_member(const bgme_pdf *pdf, int member, bgme_pdf **out);
void bgme_pdf_close(bgme_pdf *pdf);

typedef struct bgme_pdf_facts {
    int id; /* The member's number in LHAPDF's index; 0 if it has none. */
    int member, n_members;
    const char *set, *error_type;
    double least_xf;
    /* The knots of its grid in x and in Q. Where two parts of the grid meet, one comes twice. */
    const double *knots[2];
    int n_knots[2];
} bgme_pdf_facts;

/* They live as long as the PDF. */
const bgme_pdf_facts *bgme_pdf_facts_of(const bgme_pdf *pdf);

/* Whether it has a density for this quark or for the gluon. */
bool bgme_pdf_has(const bgme_pdf *pdf, int pdg);

static inline int bgme_pdf_column(int pdg)
{
    return 6 + pdg % 21;
}

/* xf[column] = x f(x, scale) */
bgme_status bgme_pdf_evaluate(bgme_pdf *pdf, double x, double scale, double xf[BGME_PDF_FLAVOURS]);
bgme_status bgme_pdf_alpha_s(bgme_pdf *pdf, double scale, double *alpha_s);

#ifdef __cplusplus
}
#endif

#endif
