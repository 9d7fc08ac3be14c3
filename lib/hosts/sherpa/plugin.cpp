// Tree matrix elements for Sherpa 3, through `ME_GENERATORS: [External]`.
#include "model.hpp"

#include <bgme/bgme.hpp>

#include <ATOOLS/Math/Random.H>
#include <ATOOLS/Org/Exception.H>
#include <ATOOLS/Org/Message.H>
#include <PHASIC++/Process/External_ME_Args.H>
#include <PHASIC++/Process/Tree_ME2_Base.H>

#include <cmath>
#include <cstdint>
#include <iostream>
#include <optional>
#include <set>

using PHASIC::External_ME_Args;
using PHASIC::Tree_ME2_Base;

namespace bgme_sherpa
{
namespace
{

// Sherpa never deletes a matrix element and has no hook for the end of a run, so the totals are
// printed when the plug-in is unloaded. Sherpa's own output stream is gone by then.
struct Totals {
    std::uint64_t processes = 0, calls = 0, bad_events = 0;
    bool wanted = false;

    ~Totals()
    {
        if (!wanted) return;
        std::cout << "bgme " << bgme_version() << ": " << calls << " calls, " << processes
                  << " processes, " << bad_events << " bad events\n";
    }
} totals;

// Sherpa counts powers of alpha_s and alpha in |M|^2, bgme those of g_s and e.
std::string process_string(const External_ME_Args &args)
{
    std::string text;
    for (const ATOOLS::Flavour &flavour : args.m_inflavs)
        text += std::to_string(static_cast<long>(flavour)) + " ";
    text += "->";
    for (const ATOOLS::Flavour &flavour : args.m_outflavs)
        text += " " + std::to_string(static_cast<long>(flavour));
    return text + " QCD^2==" + std::to_string(std::lround(2 * args.m_orders[0])) +
           " QED^2==" + std::to_string(std::lround(2 * args.m_orders[1]));
}

// Sherpa also asks for every clustering of a process, at orders that may be negative, so a
// process that does not exist is no reason for a message.
bool can_supply(const External_ME_Args &args)
{
    if (!args.m_source.empty() && args.m_source != "bgme") return false;
    if (args.m_orders.size() < 2 || args.m_orders[0] < 0 || args.m_orders[1] < 0) return false;

    if (const std::string missing = missing_feature(args.m_orders[1] > 0); !missing.empty()) {
        static std::set<std::string> reported;
        if (reported.insert(missing).second)
            msg_Error() << "bgme declines: it does not support " << missing << ".\n";
        return false;
    }
    const bgme_status status = bgme_process_check(process_string(args).c_str(), options().c_str());
    if (status == BGME_ERR_OPTION || status == BGME_ERR_FILE || status == BGME_ERR_MEMORY)
        THROW(fatal_error, std::string("bgme: ") + bgme_last_error());
    if (status == BGME_ERR_LIMIT) msg_Error() << "bgme declines: " << bgme_last_error() << ".\n";
    return status == BGME_OK;
}

} // namespace

class MatrixElement final : public Tree_ME2_Base
{
  public:
    explicit MatrixElement(const External_ME_Args &args)
        : Tree_ME2_Base(args), name_(process_string(args)), order_qcd_(args.m_orders[0]),
          order_ew_(args.m_orders[1]), planned_alpha_(MODEL::s_model->ScalarConstant("alpha_QED"))
    {
    }

    int OrderQCD(const int & /*id*/) const override { return static_cast<int>(order_qcd_); }
    int OrderEW(const int & /*id*/) const override { return static_cast<int>(order_ew_); }

    double Calc(const ATOOLS::Vec4D_Vector &momenta) override
    {
        try {
            return evaluate(momenta);
        } catch (const bgme::Error &error) {
            if (error.status() != BGME_ERR_EVENT)
                THROW(fatal_error, "bgme, " + name_ + ": " + error.what());
            totals.bad_events++;
            msg_Error() << "bgme, " << name_ << ": " << error.what() << "; weight set to 0.\n";
            return 0;
        }
    }

  private:
    double evaluate(const ATOOLS::Vec4D_Vector &momenta)
    {
        // Planned on first use, since Sherpa makes most of these objects only to see if it can.
        if (!process_) {
            if (order_ew_ > 0) check_yukawa_couplings(name_);
            process_.emplace(name_, seed_option() + options());
            totals.processes++;
            totals.wanted = msg_LevelIsInfo();
        }
        totals.calls++;

        double components[BGME_MAX_LEGS][4], me2 = 0;
        for (std::size_t leg = 0; leg < m_flavs.size(); leg++)
            for (int mu = 0; mu < 4; mu++) components[leg][mu] = momenta[leg][mu];
        const double alpha_s = AlphaQCD();
        bgme_batch event = bgme::batch(1, components[0], &me2);
        event.alpha_s = &alpha_s;
        process_->evaluate(event);
        // At fixed masses, every electroweak vertex scales with e.
        return me2 * std::pow(AlphaQED() / planned_alpha_, order_ew_);
    }

    // With sampled colours or helicities, runs that differ in Sherpa's seed must not share draws.
    static std::string seed_option()
    {
        const auto seed = static_cast<std::uint64_t>(ATOOLS::ran->Get() * 0x1p53);
        return "seed=" + std::to_string(seed) + " ";
    }

    std::string name_;
    double order_qcd_, order_ew_, planned_alpha_;
    std::optional<bgme::Process> process_;
};

} // namespace bgme_sherpa

// Sherpa asks its suppliers in descending order of their tags, and its built-in 2 -> 2 formulas
// (up to "yy_bobo") would otherwise answer first.
DECLARE_TREEME2_GETTER(bgme_sherpa::MatrixElement, "zz_bgme")

Tree_ME2_Base *
ATOOLS::Getter<Tree_ME2_Base, External_ME_Args, bgme_sherpa::MatrixElement>::operator()(
    const External_ME_Args &args) const
{
    return bgme_sherpa::can_supply(args) ? new bgme_sherpa::MatrixElement(args) : nullptr;
}
