// What all of the plug-in's suppliers share: a process in Sherpa's terms, planned on first use.
#ifndef BGME_SHERPA_AMPLITUDE_HPP
#define BGME_SHERPA_AMPLITUDE_HPP

#include <bgme/bgme.hpp>

#include <PHASIC++/Process/External_ME_Args.H>

#include <ATOOLS/Math/Vector.H>

namespace bgme_sherpa
{

/// Sherpa also asks for every clustering of a process, at orders that may be negative, so a process
/// that does not exist is no reason for a message.
bool can_supply(const PHASIC::External_ME_Args &args);

class Amplitude
{
  public:
    /// Correlators need exact sums, whatever BGME_OPTIONS choose for the trees.
    Amplitude(const PHASIC::External_ME_Args &args, bool correlated);

    /// Fills the outputs of a batch of one event, and returns the factor that they still need for
    /// alpha. That is 0 for a bad event, whose outputs are not to be read.
    double evaluate(const ATOOLS::Vec4D_Vector &momenta, double alpha_s, double alpha,
                    bgme_batch event) const;

  private:
    const bgme::Process &process() const;

    std::string name_;
    double order_ew_, planned_alpha_;
    bool correlated_;
    mutable const bgme::Process *process_ = nullptr;
};

} // namespace bgme_sherpa

#endif
