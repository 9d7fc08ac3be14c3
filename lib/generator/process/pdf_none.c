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

bgme_status bgme_pdf_open_member(const bgme_pdf *pdf, int member, bgme_pdf **out)
{
    (void)pdf, (void)member;
    return bgme_pdf_open("", out);
}

const bgme_pdf_facts *bgme_pdf_facts_of(const bgme_pdf *pdf)
{
    (void)pdf;
    return NULL;
}

bool bgme_pdf_has(const bgme_pdf *pdf, int pdg)
{
    (void)pdf, (void)pdg;
    return false;
}

bgme_status bgme_pdf_evaluate(bgme_pdf *pdf, double x, double scale, double xf[BGME_PDF_FLAVOURS])
{
    (void)pdf, (void)x, (void)scale, (void)xf;
    return refuse();
}

bgme_status bgme_pdf_alpha_s(bgme_pdf *pdf, double scale, double *alpha_s)
{
    (void)pdf, (void)scale, (void)alpha_s;
    return refuse();
}
