/* Stands in for LHAPDF, with densities whose integrals a test can do. toy_proton.py has the same.
 */
#include "lib/generator/process/pdf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct bgme_pdf {
    int n_quarks; /* That it claims to have. */
};

bgme_status bgme_pdf_open(const char *name, bgme_pdf **out)
{
    *out = malloc(sizeof **out);
    if (*out) (*out)->n_quarks = strcmp(name, "toy4") == 0 ? 4 : 5;
    return *out ? BGME_OK : BGME_ERR_MEMORY;
}

void bgme_pdf_close(bgme_pdf *pdf)
{
    free(pdf);
}

int bgme_pdf_id(const bgme_pdf *pdf)
{
    (void)pdf;
    return 0;
}

bool bgme_pdf_has(const bgme_pdf *pdf, int pdg)
{
    return pdg == 21 || (pdg != 0 && abs(pdg) <= pdf->n_quarks);
}

bool bgme_pdf_covers(const bgme_pdf *pdf, double x, double scale)
{
    (void)pdf;
    return x >= 1e-6 && scale >= 1;
}

bgme_status bgme_pdf_evaluate(bgme_pdf *pdf, const double x[2], double scale,
                              double xf[2][BGME_PDF_FLAVOURS], double *alpha_s)
{
    (void)pdf;
    static const double size[BGME_PDF_FLAVOURS] = {0,   0.05, 0.1,  0.2,  0.3,  0.4, 2,
                                                   0.7, 1.2,  0.25, 0.15, 0.05, 0};
    for (int beam = 0; beam < 2; beam++)
        for (int i = 0; i < BGME_PDF_FLAVOURS; i++)
            xf[beam][i] = size[i] * pow(1 - x[beam], i > 6 ? 3 : 5) * pow(scale / 100, 0.1);
    *alpha_s = 0.12 * pow(scale / 100, -0.15);
    return BGME_OK;
}
