// LHAPDF is C++, and no exception of it may reach C.
#include "lib/generator/process/pdf.h"

extern "C" {
#include "lib/core/support/error.h"
}

#include <LHAPDF/LHAPDF.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

struct bgme_pdf {
    std::unique_ptr<LHAPDF::PDF> member;
    std::vector<double> values;
    std::vector<int> flavours;
    double least_x = 0, least_scale = 0, greatest_scale = 0;
    int most_quarks = 0; // A set may list the heavier ones too, with a density of zero.
    int id = 0;
};

bgme_status bgme_pdf_open(const char *name, bgme_pdf **out)
{
    static std::mutex global_state_of_lhapdf;
    *out = nullptr;
    try {
        const std::lock_guard<std::mutex> lock(global_state_of_lhapdf);
        LHAPDF::setVerbosity(0); // It would print when it loads a set, and again at exit.
        auto pdf = std::make_unique<bgme_pdf>();
        const bool is_number = *name && name[std::strspn(name, "0123456789")] == '\0';
        pdf->member.reset(is_number ? LHAPDF::mkPDF(std::stoi(name)) : LHAPDF::mkPDF(name));
        if (pdf->member->info().get_entry_as<int>("Particle", 2212) != 2212)
            return BGME_FAIL(BGME_ERR_OPTION, "the PDF '%s' is not that of a proton", name);
        pdf->id = std::max(pdf->member->lhapdfID(), 0);
        pdf->flavours = pdf->member->flavors();
        const LHAPDF::PDFInfo &info = pdf->member->info();
        pdf->least_x = info.get_entry_as<double>("XMin", 0.0);
        pdf->least_scale = info.get_entry_as<double>("QMin", 0.0);
        pdf->greatest_scale = info.get_entry_as<double>("QMax", HUGE_VAL);
        pdf->most_quarks = info.get_entry_as<int>("NumFlavors", 6);
        *out = pdf.release();
        return BGME_OK;
    } catch (const std::exception &error) {
        return BGME_FAIL(BGME_ERR_FILE,
                         "LHAPDF cannot load '%s' (is it installed, or in LHAPDF_DATA_PATH?): %s",
                         name, error.what());
    }
}

void bgme_pdf_close(bgme_pdf *pdf)
{
    delete pdf;
}

int bgme_pdf_id(const bgme_pdf *pdf)
{
    return pdf->id;
}

bool bgme_pdf_has(const bgme_pdf *pdf, int pdg)
{
    const bool is_active =
        pdg == 21 || (pdg != 0 && std::abs(pdg) <= std::min(pdf->most_quarks, 6));
    return is_active && std::count(pdf->flavours.begin(), pdf->flavours.end(), pdg) > 0;
}

bool bgme_pdf_covers(const bgme_pdf *pdf, double x, double scale)
{
    return x >= pdf->least_x && scale >= pdf->least_scale && scale <= pdf->greatest_scale &&
           pdf->member->inRangeXQ(x, scale);
}

bgme_status bgme_pdf_evaluate(bgme_pdf *pdf, const double x[2], double scale,
                              double xf[2][BGME_PDF_FLAVOURS], double *alpha_s)
{
    try {
        for (int beam = 0; beam < 2; beam++) {
            pdf->member->xfxQ(x[beam], scale, pdf->values);
            std::copy_n(pdf->values.begin(), BGME_PDF_FLAVOURS, xf[beam]);
        }
        *alpha_s = pdf->member->alphasQ(scale);
        return BGME_OK;
    } catch (const std::exception &error) {
        return BGME_FAIL(BGME_ERR_FILE, "LHAPDF fails at x = %g and %g, Q = %g GeV: %s", x[0], x[1],
                         scale, error.what());
    }
}
