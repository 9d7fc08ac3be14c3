// What the generator uses of LHAPDF, which is either linked or opened at run time. Failures throw.
#ifndef BGME_GENERATOR_LHAPDF_HPP
#define BGME_GENERATOR_LHAPDF_HPP

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace lhapdf
{

// The library itself cannot be opened.
struct Missing : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// A set, and the number of a member within it.
using Name = std::pair<std::string, int>;

struct Member {
    virtual ~Member() = default;
    // The member's metadata, else the set's, else that of LHAPDF's configuration.
    virtual std::string entry(const std::string &key, const std::string &fallback) const = 0;
    virtual const std::vector<double> &x_knots() const = 0;
    virtual const std::vector<double> &q2_knots() const = 0;
    virtual bool has(int pdg) const = 0;
    virtual void xf(double x, double q2, std::vector<double> &values) const = 0;
    virtual double alpha_s(double q2) const = 0;
};

// Comes before the others. It silences LHAPDF, which would print for each set and again at exit.
void start();

// The set is empty if the index lacks the number.
Name look_up(int id);
Name look_up(const std::string &set_and_member);

// Empty if no data folder has it.
std::string find_file(const std::string &path);

std::unique_ptr<Member> open(const Name &name);

} // namespace lhapdf

#endif
