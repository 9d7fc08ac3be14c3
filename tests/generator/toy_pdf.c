/* Stands in for LHAPDF, with densities whose integrals a test can do. toy_proton.py has the same.
 */
#include "lib/generator/process/pdf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N_X = 200, N_SCALES = 40, N_MEMBERS = 3 };

struct bgme_pdf {
    int n_quarks; /* That it claims to have. */
    double xs[N_X], scales[N_SCALES];
    bgme_pdf_facts facts;
};

bgme_status bgme_pdf_open(const char *name, bgme_pdf **out)
{
    bgme_pdf *pdf = *out = malloc(sizeof **out);
    if (!pdf) return BGME_ERR_MEMORY;
    pdf->n_quarks = strcmp(name, "toy4") == 0 ? 4 : 5;
    for (int i = 0; i < N_X; i++) pdf->xs[i] = pow(0.01 + 0.99 * i / (N_X - 1), 3);
    for (int i = 0; i < N_SCALES; i++) pdf->scales[i] = pow(1.3, i);
    const char *slash = strchr(name, '/');
    pdf->facts =
        (bgme_pdf_facts){0,         slash ? slash[1] - '0' : 0, N_MEMBERS,      "toy", "replicas",
                         -INFINITY, {pdf->xs, pdf->scales},     {N_X, N_SCALES}};
    return BGME_OK;
}

bgme_status bgme_pdf_open_member(const bgme_pdf *pdf, int member, bgme_pdf **out)
{
    (void)pdf;
    return bgme_pdf_open((const char[]){'/', (char)('0' + member), 0}, out);
}

void bgme_pdf_close(bgme_pdf *pdf)
{
    free(pdf);
}

const bgme_pdf_facts *bgme_pdf_facts_of(const bgme_pdf *pdf)
{
    return &pdf->facts;
}

bool bgme_pdf_has(const bgme_pdf *pdf, int pdg)
{
    return pdg == 21 || (pdg != 0 && abs(pdg) <= pdf->n_quarks);
}

/* Each further member has a tenth more gluons, and the last a larger alpha_s. */
bgme_status bgme_pdf_evaluate(bgme_pdf *pdf, double x, double scale, double xf[BGME_PDF_FLAVOURS])
{
    static const double size[BGME_PDF_FLAVOURS] = {0,   0.05, 0.1,  0.2,  0.3,  0.4, 2,
                                                   0.7, 1.2,  0.25, 0.15, 0.05, 0};
    const double soft = pow(1 - x, 3) * pow(scale / 100, 0.1);
    for (int i = 0; i < BGME_PDF_FLAVOURS; i++)
        xf[i] = size[i] * soft * (i > 6 ? 1 : (1 - x) * (1 - x));
    xf[6] *= 1 + 0.1 * pdf->facts.member;
    return BGME_OK;
}

bgme_status bgme_pdf_alpha_s(bgme_pdf *pdf, double scale, double *alpha_s)
{
    *alpha_s = (pdf->facts.member == N_MEMBERS - 1 ? 0.13 : 0.12) * pow(scale / 100, -0.15);
    return BGME_OK;
}
