// Trees and their correlators for Sherpa 3, through `ME_GENERATORS: [External]`.
#include "amplitude.hpp"

#include <ATOOLS/Org/Message.H>
#include <PHASIC++/Process/Color_Correlated_ME2.H>
#include <PHASIC++/Process/Spin_Color_Correlated_ME2.H>
#include <PHASIC++/Process/Tree_ME2_Base.H>

#include <algorithm>
#include <optional>
#include <utility>

using ATOOLS::Vec4D_Vector;
using PHASIC::Color_Correlated_ME2;
using PHASIC::External_ME_Args;
using PHASIC::Spin_Color_Correlated_ME2;
using PHASIC::Tree_ME2_Base;

namespace bgme_sherpa
{
namespace
{

constexpr std::size_t most_pairs = BGME_MAX_LEGS * (BGME_MAX_LEGS - 1) / 2;

std::size_t pair_index(std::size_t i, std::size_t j)
{
    return std::min(i, j) + std::max(i, j) * (std::max(i, j) - 1) / 2;
}

// A dipole asks for its Born without orders, just after its real emission has asked for a tree.
std::optional<External_ME_Args> last_tree;

External_ME_Args with_born_orders(const External_ME_Args &args)
{
    if (args.m_orders.size() > 1 && args.m_orders[0] < 0 && last_tree &&
        last_tree->m_outflavs.size() == args.m_outflavs.size() + 1)
        return {args.m_inflavs,
                args.m_outflavs,
                {last_tree->m_orders[0] - 1, last_tree->m_orders[1]},
                args.m_source};
    return args;
}

void warn_of_heavy_quarks(const External_ME_Args &args)
{
    static bool warned = false;
    for (const ATOOLS::Flavour &flavour : args.m_outflavs)
        if (flavour.Strong() && flavour.IsMassive() && !std::exchange(warned, true))
            msg_Error()
                << "bgme: Sherpa's external interface has no dipoles for massive quarks, so "
                   "the NLO parts of a process with "
                << flavour << " are incomplete.\n";
}

} // namespace

class MatrixElement final : public Tree_ME2_Base
{
  public:
    explicit MatrixElement(const External_ME_Args &args)
        : Tree_ME2_Base(args), amplitude_(args, false), orders_(args.m_orders)
    {
    }

    int OrderQCD(const int & /*id*/) const override { return static_cast<int>(orders_[0]); }
    int OrderEW(const int & /*id*/) const override { return static_cast<int>(orders_[1]); }

    double Calc(const Vec4D_Vector &momenta) override
    {
        double me2 = 0;
        const double factor =
            amplitude_.evaluate(momenta, AlphaQCD(), AlphaQED(), bgme::batch(1, nullptr, &me2));
        return factor != 0 ? factor * me2 : 0;
    }

  private:
    Amplitude amplitude_;
    std::vector<double> orders_;
};

class ColourCorrelator final : public Color_Correlated_ME2
{
  public:
    explicit ColourCorrelator(const External_ME_Args &args)
        : Color_Correlated_ME2(args), amplitude_(args, true), flavours_(args.Flavours())
    {
    }

    void Calc(const Vec4D_Vector &momenta) override
    {
        bgme_batch event = bgme::batch(1, nullptr, &born_);
        event.colour_correlations = pairs_;
        factor_ = amplitude_.evaluate(momenta, AlphaQCD(), AlphaQED(), event);
    }

    double GetBorn2() const override { return factor_ != 0 ? factor_ * born_ : 0; }

    double GetValue(const size_t &i, const size_t &j) const override
    {
        if (i != j) return factor_ != 0 ? factor_ * pairs_[pair_index(i, j)] : 0;
        return GetBorn2() * (flavours_[i].IsGluon() ? 3 : flavours_[i].Strong() ? 4.0 / 3 : 0);
    }

  private:
    Amplitude amplitude_;
    ATOOLS::Flavour_Vector flavours_;
    double factor_ = 0, born_ = 0, pairs_[most_pairs] = {};
};

// Whatever the comments in Sherpa's header say, its dipoles divide by the Casimir themselves.
class SpinColourCorrelator final : public Spin_Color_Correlated_ME2
{
  public:
    explicit SpinColourCorrelator(const External_ME_Args &args)
        : Spin_Color_Correlated_ME2(args), amplitude_(args, true),
          n_legs_(args.m_inflavs.size() + args.m_outflavs.size())
    {
    }

    double CalcColorCorrelator(const Vec4D_Vector &momenta, const size_t &emitter,
                               const size_t &spectator) const override
    {
        double born = 0, pairs[most_pairs];
        bgme_batch event = bgme::batch(1, nullptr, &born);
        event.colour_correlations = pairs;
        const double factor = amplitude_.evaluate(momenta, AlphaQCD(), AlphaQED(), event);
        return factor != 0 ? factor * pairs[pair_index(emitter, spectator)] : 0;
    }

    double CalcSpinCorrelator(const Vec4D_Vector &momenta, const ATOOLS::Vec4D &vector,
                              const size_t &emitter, const size_t &spectator) const override
    {
        double born = 0, vectors[BGME_MAX_LEGS][4] = {}, results[BGME_MAX_LEGS * BGME_MAX_LEGS];
        for (int mu = 0; mu < 4; mu++) vectors[emitter][mu] = vector[mu];
        bgme_batch event = bgme::batch(1, nullptr, &born);
        event.spin_vectors = vectors[0];
        event.spin_correlations = results;
        const double factor = amplitude_.evaluate(momenta, AlphaQCD(), AlphaQED(), event);
        return factor != 0 ? factor * results[emitter * n_legs_ + spectator] / vector.Abs2() : 0;
    }

  private:
    Amplitude amplitude_;
    std::size_t n_legs_;
};

template <class Correlator> Correlator *correlator_for(const External_ME_Args &args)
{
    if (!can_supply(args)) return nullptr;
    warn_of_heavy_quarks(args);
    return new Correlator(args);
}

} // namespace bgme_sherpa

// Sherpa asks its suppliers in descending order of their tags, and its built-in 2 -> 2 formulas
// (up to "yy_bobo") would otherwise answer first.
DECLARE_TREEME2_GETTER(bgme_sherpa::MatrixElement, "zz_bgme")
DECLARE_COLORCORRELATEDME2_GETTER(bgme_sherpa::ColourCorrelator, "zz_bgme")
DECLARE_SPINCOLORCORRELATEDME2_GETTER(bgme_sherpa::SpinColourCorrelator, "zz_bgme")

Tree_ME2_Base *
ATOOLS::Getter<Tree_ME2_Base, External_ME_Args, bgme_sherpa::MatrixElement>::operator()(
    const External_ME_Args &args) const
{
    if (!bgme_sherpa::can_supply(args)) return nullptr;
    bgme_sherpa::last_tree.emplace(args);
    return new bgme_sherpa::MatrixElement(args);
}

Color_Correlated_ME2 *
ATOOLS::Getter<Color_Correlated_ME2, External_ME_Args, bgme_sherpa::ColourCorrelator>::operator()(
    const External_ME_Args &args) const
{
    return bgme_sherpa::correlator_for<bgme_sherpa::ColourCorrelator>(args);
}

Spin_Color_Correlated_ME2 *
ATOOLS::Getter<Spin_Color_Correlated_ME2, External_ME_Args,
               bgme_sherpa::SpinColourCorrelator>::operator()(const External_ME_Args &args) const
{
    return bgme_sherpa::correlator_for<bgme_sherpa::SpinColourCorrelator>(
        bgme_sherpa::with_born_orders(args));
}
