/* The public functions for parton densities. */
#include "lib/core/support/fpenv.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/pdf.h"

#include <bgme/generator.h>
#include <stdlib.h>

/* The handle is the bgme_pdf itself, under its public name. */

bgme_status bgme_generator_pdf_create(const char *name, bgme_generator_pdf **out)
{
    if (out) *out = NULL;
    if (!name || !out)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the name or the pointer for the PDF is NULL");
    bgme_pdf *pdf = NULL;
    const bgme_fpenv host = bgme_fpenv_enter();
    const bgme_status status = bgme_pdf_open(name, &pdf);
    bgme_fpenv_leave(host);
    *out = (bgme_generator_pdf *)pdf;
    return status;
}

void bgme_generator_pdf_destroy(bgme_generator_pdf *pdf)
{
    bgme_pdf_close((bgme_pdf *)pdf);
}

static bgme_status evaluate(bgme_pdf *pdf, int pdg, double x, double scale, double *xf,
                            double *alpha_s)
{
    if (!bgme_pdf_has(pdf, pdg))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the PDF has no density for particle %d", pdg);
    if (!(x > 0 && x <= 1 && scale > 0))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "a PDF has no value at x = %g and a scale of %g GeV", x,
                         scale);
    double all[BGME_PDF_FLAVOURS];
    bgme_status status = bgme_pdf_evaluate(pdf, x, scale, all);
    if (status == BGME_OK) status = bgme_pdf_alpha_s(pdf, scale, alpha_s);
    if (status == BGME_OK) *xf = all[bgme_pdf_column(pdg)];
    return status;
}

bgme_status bgme_generator_pdf_evaluate(bgme_generator_pdf *pdf, int pdg, double x, double scale,
                                        double *xf, double *alpha_s)
{
    if (!pdf || !xf || !alpha_s)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the PDF or a pointer for its values is NULL");
    const bgme_fpenv host = bgme_fpenv_enter();
    const bgme_status status = evaluate((bgme_pdf *)pdf, pdg, x, scale, xf, alpha_s);
    bgme_fpenv_leave(host);
    return status;
}
