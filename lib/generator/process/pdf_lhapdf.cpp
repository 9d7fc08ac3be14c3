// LHAPDF is C++, and no exception of it may reach C.
#include "lib/generator/process/pdf.h"

extern "C" {
#include "lib/core/support/error.h"
}

#include <LHAPDF/GridPDF.h>
#include <LHAPDF/LHAPDF.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

struct bgme_pdf {
    std::unique_ptr<LHAPDF::PDF> member;
    std::vector<double> values;
    std::vector<int> flavours;
    std::vector<double> scales;
    std::string set, error_type;
    int most_quarks = 0; // A set may list the heavier ones too, with a density of zero.
    bgme_pdf_facts facts = {};
};

static void describe(bgme_pdf &pdf)
{
    const auto &grid = dynamic_cast<const LHAPDF::GridPDF &>(*pdf.member);
    pdf.flavours = grid.flavors();
    pdf.most_quarks = grid.info().get_entry_as<int>("NumFlavors", 6);
    pdf.set = grid.set().name();
    pdf.error_type = grid.set().errorType();
    for (const double square : grid.q2Knots()) pdf.scales.push_back(std::sqrt(square));
    const int positive = grid.forcePositive();
    pdf.facts = {grid.set().lhapdfID() > 0 ? grid.lhapdfID() : 0,
                 grid.memberID(),
                 static_cast<int>(grid.set().size()),
                 pdf.set.c_str(),
                 pdf.error_type.c_str(),
                 positive == 0   ? -HUGE_VAL
                 : positive == 1 ? 0
                                 : 1e-10,
                 {grid.xKnots().data(), pdf.scales.data()},
                 {static_cast<int>(grid.xKnots().size()), static_cast<int>(pdf.scales.size())}};
}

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
        describe(*pdf);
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

bgme_status bgme_pdf_open_member(const bgme_pdf *pdf, int member, bgme_pdf **out)
try {
    return bgme_pdf_open((pdf->set + "/" + std::to_string(member)).c_str(), out);
} catch (const std::bad_alloc &) {
    return BGME_FAIL(BGME_ERR_MEMORY, "out of memory");
}

const bgme_pdf_facts *bgme_pdf_facts_of(const bgme_pdf *pdf)
{
    return &pdf->facts;
}

bool bgme_pdf_has(const bgme_pdf *pdf, int pdg)
{
    const bool is_active =
        pdg == 21 || (pdg != 0 && std::abs(pdg) <= std::min(pdf->most_quarks, 6));
    return is_active && std::count(pdf->flavours.begin(), pdf->flavours.end(), pdg) > 0;
}

bgme_status bgme_pdf_evaluate(bgme_pdf *pdf, double x, double scale, double xf[BGME_PDF_FLAVOURS])
try {
    pdf->member->xfxQ(x, scale, pdf->values);
    std::copy_n(pdf->values.begin(), BGME_PDF_FLAVOURS, xf);
    return BGME_OK;
} catch (const std::exception &error) {
    return BGME_FAIL(BGME_ERR_FILE, "LHAPDF fails at x = %g, Q = %g GeV: %s", x, scale,
                     error.what());
}

bgme_status bgme_pdf_alpha_s(bgme_pdf *pdf, double scale, double *alpha_s)
try {
    *alpha_s = pdf->member->alphasQ(scale);
    return BGME_OK;
} catch (const std::exception &error) {
    return BGME_FAIL(BGME_ERR_FILE, "LHAPDF has no alpha_s at %g GeV: %s", scale, error.what());
}
