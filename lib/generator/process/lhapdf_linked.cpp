// LHAPDF through its headers, which suits any release from 6.2 on.
#include "lib/generator/process/lhapdf.hpp"

#include <LHAPDF/GridPDF.h>
#include <LHAPDF/LHAPDF.h>

namespace lhapdf
{
namespace
{

class Linked : public Member
{
    std::unique_ptr<LHAPDF::PDF> pdf;
    const LHAPDF::GridPDF &grid;

  public:
    explicit Linked(const Name &name)
        : pdf(LHAPDF::mkPDF(name.first, name.second)),
          grid(dynamic_cast<const LHAPDF::GridPDF &>(*pdf))
    {
    }
    std::string entry(const std::string &key, const std::string &fallback) const override
    {
        return grid.info().get_entry(key, fallback);
    }
    const std::vector<double> &x_knots() const override { return grid.xKnots(); }
    const std::vector<double> &q2_knots() const override { return grid.q2Knots(); }
    bool has(int pdg) const override { return grid.hasFlavor(pdg); }
    void xf(double x, double q2, std::vector<double> &values) const override
    {
        grid.xfxQ2(x, q2, values);
    }
    double alpha_s(double q2) const override { return grid.alphasQ2(q2); }
};

} // namespace

void start()
{
    LHAPDF::setVerbosity(0);
}

Name look_up(int id)
{
    return LHAPDF::lookupPDF(id);
}

Name look_up(const std::string &set_and_member)
{
    return LHAPDF::lookupPDF(set_and_member);
}

std::string find_file(const std::string &path)
{
    return LHAPDF::findFile(path);
}

std::unique_ptr<Member> open(const Name &name)
{
    return std::make_unique<Linked>(name);
}

} // namespace lhapdf
