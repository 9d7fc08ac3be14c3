// LHAPDF is C++, and no exception of it may reach C.
#include "lib/generator/process/pdf.h"

#include "lib/generator/process/lhapdf.hpp"

extern "C" {
#include "lib/core/support/error.h"
}

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <mutex>

struct bgme_pdf {
    std::unique_ptr<lhapdf::Member> member;
    std::vector<double> values;
    std::vector<double> scales;
    std::string set, error_type;
    int most_quarks = 0; // A set may list the heavier ones too, with a density of zero.
    bgme_pdf_facts facts = {};
};

static int number_of(const lhapdf::Member &member, const char *key, int fallback)
{
    const std::string text = member.entry(key, "");
    char *end = nullptr;
    const long value = std::strtol(text.c_str(), &end, 10);
    return end == text.c_str() ? fallback : static_cast<int>(value);
}

static void describe(bgme_pdf &pdf, const lhapdf::Name &name)
{
    const lhapdf::Member &grid = *pdf.member;
    pdf.most_quarks = number_of(grid, "NumFlavors", 6);
    pdf.set = name.first;
    pdf.error_type = grid.entry("ErrorType", "unknown");
    for (char &letter : pdf.error_type)
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    for (const double square : grid.q2_knots()) pdf.scales.push_back(std::sqrt(square));
    const int positive = number_of(grid, "ForcePositive", 0);
    const int first_id = number_of(grid, "SetIndex", 0);
    pdf.facts = {first_id > 0 ? first_id + name.second : 0,
                 name.second,
                 number_of(grid, "NumMembers", 1),
                 pdf.set.c_str(),
                 pdf.error_type.c_str(),
                 positive == 0   ? -HUGE_VAL
                 : positive == 1 ? 0
                                 : 1e-10,
                 {grid.x_knots().data(), pdf.scales.data()},
                 {static_cast<int>(grid.x_knots().size()), static_cast<int>(pdf.scales.size())}};
}

static lhapdf::Name look_up(const char *name)
{
    if (!*name || name[std::strspn(name, "0123456789")] != '\0') return lhapdf::look_up(name);
    lhapdf::Name found = std::strlen(name) < 10 ? lhapdf::look_up(std::stoi(name)) : lhapdf::Name();
    if (found.first.empty())
        throw std::runtime_error("its index has no such number; `lhapdf update` renews the index");
    return found;
}

bgme_status bgme_pdf_open(const char *name, bgme_pdf **out)
{
    static std::mutex global_state_of_lhapdf;
    *out = nullptr;
    try {
        const std::lock_guard<std::mutex> lock(global_state_of_lhapdf);
        lhapdf::start();
        const lhapdf::Name found = look_up(name);
        const char *set = found.first.c_str();
        if (lhapdf::find_file(found.first + "/" + set + ".info").empty())
            return BGME_FAIL(BGME_ERR_FILE,
                             "LHAPDF does not find the set '%s'; get it with `lhapdf install %s`, "
                             "or add the folder that holds it to LHAPDF_DATA_PATH",
                             set, set);
        auto pdf = std::make_unique<bgme_pdf>();
        pdf->member = lhapdf::open(found);
        if (number_of(*pdf->member, "Particle", 2212) != 2212)
            return BGME_FAIL(BGME_ERR_OPTION, "the PDF '%s' is not that of a proton", name);
        describe(*pdf, found);
        *out = pdf.release();
        return BGME_OK;
    } catch (const lhapdf::Missing &error) {
        return BGME_FAIL(BGME_ERR_BACKEND,
                         "PDFs need LHAPDF 6.5 or later; get it with `conda install -c conda-forge "
                         "lhapdf`, or add the folder of its library to LD_LIBRARY_PATH (%s)",
                         error.what());
    } catch (const std::exception &error) {
        return BGME_FAIL(BGME_ERR_FILE, "LHAPDF cannot load '%s': %s", name, error.what());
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
    return is_active && pdf->member->has(pdg);
}

bgme_status bgme_pdf_evaluate(bgme_pdf *pdf, double x, double scale, double xf[BGME_PDF_FLAVOURS])
try {
    pdf->member->xf(x, scale * scale, pdf->values);
    std::copy_n(pdf->values.begin(), BGME_PDF_FLAVOURS, xf);
    return BGME_OK;
} catch (const std::exception &error) {
    return BGME_FAIL(BGME_ERR_FILE, "LHAPDF fails at x = %g, Q = %g GeV: %s", x, scale,
                     error.what());
}

bgme_status bgme_pdf_alpha_s(bgme_pdf *pdf, double scale, double *alpha_s)
try {
    *alpha_s = pdf->member->alpha_s(scale * scale);
    return BGME_OK;
} catch (const std::exception &error) {
    return BGME_FAIL(BGME_ERR_FILE, "LHAPDF has no alpha_s at %g GeV: %s", scale, error.what());
}
