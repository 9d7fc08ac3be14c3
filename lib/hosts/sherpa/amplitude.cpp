#include "amplitude.hpp"

#include "model.hpp"

#include <ATOOLS/Math/Random.H>
#include <ATOOLS/Org/Exception.H>
#include <ATOOLS/Org/Message.H>
#include <MODEL/Main/Model_Base.H>

#include <cmath>
#include <cstdint>
#include <iostream>
#include <map>
#include <set>

using PHASIC::External_ME_Args;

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

// With sampled colours or helicities, runs that differ in Sherpa's seed must not share draws.
std::string seed_option()
{
    const auto seed = static_cast<std::uint64_t>(ATOOLS::ran->Get() * 0x1p53);
    return "seed=" + std::to_string(seed) + " ";
}

} // namespace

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

Amplitude::Amplitude(const External_ME_Args &args, bool correlated)
    : name_(process_string(args)), order_ew_(args.m_orders[1]),
      planned_alpha_(MODEL::s_model->ScalarConstant("alpha_QED")), correlated_(correlated)
{
}

// Sherpa makes most suppliers only to see if it can, and one for each of the dipoles of a Born.
const bgme::Process &Amplitude::process() const
{
    static std::map<std::pair<std::string, bool>, bgme::Process> planned;
    if (process_) return *process_;
    auto found = planned.find({name_, correlated_});
    if (found == planned.end()) {
        if (order_ew_ > 0) check_yukawa_couplings(name_);
        const std::string all = correlated_ ? options() + " colour=co-summed helicity=summed"
                                            : seed_option() + options();
        found = planned.try_emplace({name_, correlated_}, name_, all).first;
        totals.processes++;
        totals.wanted = msg_LevelIsInfo();
    }
    return *(process_ = &found->second);
}

double Amplitude::evaluate(const ATOOLS::Vec4D_Vector &momenta, double alpha_s, double alpha,
                           bgme_batch event) const
try {
    double components[BGME_MAX_LEGS][4];
    for (int leg = 0; leg < bgme_process_legs(process().get()); leg++)
        for (int mu = 0; mu < 4; mu++) components[leg][mu] = momenta[leg][mu];
    event.momenta = components[0];
    event.alpha_s = &alpha_s;
    totals.calls++;
    process().evaluate(event);
    // At fixed masses, every electroweak vertex scales with e.
    return std::pow(alpha / planned_alpha_, order_ew_);
} catch (const bgme::Error &error) {
    if (error.status() != BGME_ERR_EVENT)
        THROW(fatal_error, "bgme, " + name_ + ": " + error.what());
    totals.bad_events++;
    msg_Error() << "bgme, " << name_ << ": " << error.what() << "; weight set to 0.\n";
    return 0;
}

} // namespace bgme_sherpa
