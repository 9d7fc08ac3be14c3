// bgme for C++11 and later: a handle that frees itself, and exceptions in place of statuses.
// SPDX-License-Identifier: MIT
#ifndef BGME_BGME_HPP
#define BGME_BGME_HPP

#include <bgme/bgme.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace bgme
{

/// A failed call, with the library's message.
class Error : public std::runtime_error
{
  public:
    Error(bgme_status status, const std::string &message)
        : std::runtime_error(message), status_(status)
    {
    }
    bgme_status status() const noexcept { return status_; }

  private:
    bgme_status status_;
};

/// Throw if a call of the C interface failed.
inline void check(bgme_status status)
{
    if (status != BGME_OK) throw Error(status, bgme_last_error());
}

/// Whether a process has a tree diagram. Throws for a process or options that cannot be read.
inline bool exists(const std::string &process, const std::string &options = "")
{
    const bgme_status status = bgme_process_check(process.c_str(), options.c_str());
    if (status != BGME_ERR_NO_DIAGRAM) check(status);
    return status == BGME_OK;
}

/// A batch with its size set and every optional field at its default.
inline bgme_batch batch(std::size_t n_events, const double *momenta, double *me2) noexcept
{
    bgme_batch result = bgme_batch();
    result.size = sizeof result;
    result.n_events = n_events;
    result.momenta = momenta;
    result.me2 = me2;
    return result;
}

/// A planned process. It can be moved but not copied; threads may share its const members.
class Process
{
  public:
    explicit Process(const std::string &process, const std::string &options = "")
    {
        bgme_process *created = nullptr;
        check(bgme_process_create(process.c_str(), options.c_str(), &created));
        handle_.reset(created);
    }

    /// A bad event throws, once the others are computed, unless `events.status` receives it.
    void evaluate(const bgme_batch &events) const
    {
        const bgme_status status = bgme_evaluate_batch(get(), &events);
        if (status != BGME_ERR_EVENT || !events.status) check(status);
    }

    /// |M|^2 of one event, given as [legs()][E, px, py, pz].
    double evaluate(const double *momenta) const
    {
        double me2 = 0;
        evaluate(batch(1, momenta, &me2));
        return me2;
    }

    /// |M|^2 of each event, given as [event][legs()][E, px, py, pz].
    std::vector<double> evaluate(const std::vector<double> &momenta) const
    {
        const std::size_t per_event = 4 * static_cast<std::size_t>(legs());
        if (per_event == 0 || momenta.size() % per_event != 0)
            throw Error(BGME_ERR_ARGUMENT, "the momenta are not a whole number of events");
        std::vector<double> me2(momenta.size() / per_event);
        evaluate(batch(me2.size(), momenta.data(), me2.data()));
        return me2;
    }

    std::string name() const { return bgme_process_name(get()); }
    std::string backend() const { return bgme_process_backend(get()); }
    int legs() const noexcept { return bgme_process_legs(get()); }
    int incoming() const noexcept { return bgme_process_incoming(get()); }
    int pdg(int leg) const noexcept { return bgme_process_pdg(get(), leg); }
    double mass(int leg) const noexcept { return bgme_process_mass(get(), leg); }
    int randoms() const noexcept { return bgme_process_randoms(get()); }
    std::size_t helicity_count() const noexcept { return bgme_process_helicity_count(get()); }
    std::uint64_t flow_count() const noexcept { return bgme_process_flow_count(get()); }

    /// A row of the helicity table, as [legs()].
    std::vector<std::int8_t> helicities(std::size_t index) const
    {
        std::vector<std::int8_t> row(static_cast<std::size_t>(legs()));
        check(bgme_process_helicities(get(), index, row.data()));
        return row;
    }

    /// A row of the colour-flow table, as [legs()][colour, anticolour].
    std::vector<std::int32_t> flow(std::uint64_t index) const
    {
        std::vector<std::int32_t> tags(2 * static_cast<std::size_t>(legs()));
        check(bgme_process_flow(get(), index, tags.data()));
        return tags;
    }

    double parameter(const std::string &key) const
    {
        double value = 0;
        check(bgme_process_get_parameter(get(), key.c_str(), &value));
        return value;
    }

    void set_parameter(const std::string &key, double value)
    {
        check(bgme_process_set_parameter(handle_.get(), key.c_str(), value));
    }

    /// The handle, for the rest of the C interface.
    const bgme_process *get() const noexcept { return handle_.get(); }

  private:
    struct Destroy {
        void operator()(bgme_process *process) const noexcept { bgme_process_destroy(process); }
    };
    std::unique_ptr<bgme_process, Destroy> handle_;
};

} // namespace bgme

#endif
