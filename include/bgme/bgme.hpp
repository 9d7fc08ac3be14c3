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
#include <utility>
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

/// A handle that something else owns, such as a group's subprocess. Threads may share it.
class ProcessView
{
  public:
    explicit ProcessView(const bgme_process *process = nullptr) noexcept : process_(process) {}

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

    std::size_t ordering_count() const noexcept { return bgme_process_ordering_count(get()); }

    /// The coloured legs of one colour ordering.
    std::vector<int> ordering(std::size_t index) const
    {
        std::vector<int> row(static_cast<std::size_t>(legs()));
        check(bgme_process_ordering(get(), index, row.data()));
        while (!row.empty() && row.back() < 0) row.pop_back();
        return row;
    }

    /// The matrix between the amplitudes, as [ordering_count()][ordering_count()].
    std::vector<double> colour_matrix() const
    {
        std::vector<double> matrix(ordering_count() * ordering_count());
        check(bgme_process_colour_matrix(get(), matrix.data()));
        return matrix;
    }

    /// The lowest and highest power of alpha_s in |M|^2.
    std::pair<int, int> alpha_s_powers() const
    {
        std::pair<int, int> powers;
        check(bgme_process_alpha_s_powers(get(), &powers.first, &powers.second));
        return powers;
    }

    int subprocess_count() const noexcept { return bgme_process_subprocess_count(get()); }
    int equivalent(int index) const noexcept { return bgme_process_equivalent(get(), index); }

    /// It lives as long as the group.
    ProcessView subprocess(int index) const
    {
        const bgme_process *member = bgme_process_subprocess(get(), index);
        if (!member) throw Error(BGME_ERR_ARGUMENT, "no subprocess " + std::to_string(index));
        return ProcessView(member);
    }

    /// The subprocess with these PDG codes, or -1. Its leg l is the caller's leg (*order)[l].
    int find(int n_incoming, const std::vector<int> &codes, std::vector<int> *order = nullptr) const
    {
        if (order) order->resize(codes.size());
        return bgme_process_find(get(), n_incoming, static_cast<int>(codes.size()), codes.data(),
                                 order ? order->data() : nullptr);
    }

    double parameter(const std::string &key) const
    {
        double value = 0;
        check(bgme_process_get_parameter(get(), key.c_str(), &value));
        return value;
    }

    /// The handle, for the rest of the C interface.
    const bgme_process *get() const noexcept { return process_; }

  private:
    const bgme_process *process_;
};

/// A planned process or group. It can be moved but not copied; threads may share its const members.
class Process : public ProcessView
{
  public:
    explicit Process(const std::string &process, const std::string &options = "")
    {
        bgme_process *created = nullptr;
        check(bgme_process_create(process.c_str(), options.c_str(), &created));
        own(created);
    }

    Process(Process &&other) noexcept { own(other.release()); }

    Process &operator=(Process &&other) noexcept
    {
        own(other.release());
        return *this;
    }

    /// Append subprocesses.
    void add(const std::string &more) { check(bgme_process_add(handle_.get(), more.c_str())); }

    void set_parameter(const std::string &key, double value)
    {
        check(bgme_process_set_parameter(handle_.get(), key.c_str(), value));
    }

    /// Set several at once, as in {{"MW", 80.4}, {"Gf", 1.166e-5}}.
    void set_parameters(const std::vector<std::pair<std::string, double>> &parameters)
    {
        std::vector<const char *> keys;
        std::vector<double> values;
        for (const auto &pair : parameters) {
            keys.push_back(pair.first.c_str());
            values.push_back(pair.second);
        }
        check(bgme_process_set_parameters(handle_.get(), keys.size(), keys.data(), values.data()));
    }

  private:
    void own(bgme_process *process) noexcept
    {
        handle_.reset(process);
        ProcessView::operator=(ProcessView(process));
    }

    bgme_process *release() noexcept
    {
        ProcessView::operator=(ProcessView());
        return handle_.release();
    }

    struct Destroy {
        void operator()(bgme_process *process) const noexcept { bgme_process_destroy(process); }
    };
    std::unique_ptr<bgme_process, Destroy> handle_;
};

} // namespace bgme

#endif
