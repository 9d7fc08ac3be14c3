/* Stands in for pdf_lhapdf.cpp where LHAPDF is missing. */
#include "lib/core/support/error.h"
#include "lib/generator/process/pdf.h"

static bgme_status refuse(void)
{
    return BGME_FAIL(BGME_ERR_BACKEND, "this bgme was built without LHAPDF, so it has no PDFs; "
                                       "configure it with -Dlhapdf=enabled");
}

bgme_status bgme_pdf_open(const char *name, bgme_pdf **out)
{
    (void)name;
    *out = NULL;
    return refuse();
}

void bgme_pdf_close(bgme_pdf *pdf)
{
    (void)pdf;
}

int bgme_pdf_id(const bgme_pdf *pdf)
{
    (void)pdf;
    return 0;
}

bool bgme_pdf_has(const bgme_pdf *pdf, int pdg)
{
    (void)pdf, (void)pdg;
    return false;
}

bool bgme_pdf_covers(const bgme_pdf *pdf, double x, double scale)
{
    (void)pdf, (void)x, (void)scale;
    return false;
}

bgme_status bgme_pdf_evaluate(bgme_pdf *pdf, const double x[2], double scale,
                              double xf[2][BGME_PDF_FLAVOURS], double *alpha_s)
{
    (void)pdf, (void)x, (void)scale, (void)xf, (void)alpha_s;
    return refuse();
}
