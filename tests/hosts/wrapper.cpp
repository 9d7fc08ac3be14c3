// The C++ wrapper. Built with AddressSanitizer, which also finds a handle freed twice or never.
#include <bgme/bgme.hpp>

#include <cmath>
#include <cstdio>
#include <type_traits>
#include <utility>

namespace
{

int failures = 0;

void expect(bool holds, int line)
{
    if (holds) return;
    std::fprintf(stderr, "wrapper.cpp:%d failed\n", line);
    failures++;
}
#define EXPECT(condition) expect(condition, __LINE__)

template <typename Call> bgme_status thrown_by(Call call)
{
    try {
        call();
    } catch (const bgme::Error &error) {
        EXPECT(*error.what() != '\0');
        return error.status();
    }
    return BGME_OK;
}

static_assert(!std::is_copy_constructible<bgme::Process>::value, "a handle has one owner");
static_assert(std::is_nothrow_move_constructible<bgme::Process>::value, "vectors must move it");

void test_facts_and_errors()
{
    bgme::Process process("21 21 -> 6 -6", "MT=170");
    EXPECT(process.name() == "g g > t t~" && process.backend() == "cpu");
    EXPECT(process.legs() == 4 && process.incoming() == 2 && process.pdg(3) == -6);
    process.set_parameter("MT", 175);
    EXPECT(process.mass(2) == 175 && process.parameter("mt") == 175);
    EXPECT(bgme::exists("u u~ > g g") && !bgme::exists("g g > e+ e-"));

    EXPECT(thrown_by([] { bgme::Process("g g > e+ e-").legs(); }) == BGME_ERR_NO_DIAGRAM);
    EXPECT(thrown_by([] { bgme::exists("g g > squark g"); }) == BGME_ERR_PROCESS);
    EXPECT(thrown_by([&] { process.parameter("Mstop"); }) == BGME_ERR_OPTION);
    EXPECT(thrown_by([&] { process.set_parameter("Mstop", 1); }) == BGME_ERR_OPTION);
}

void test_evaluation_after_a_move()
{
    bgme::Process process("u u~ > d d~"), gluons("g g > g g");
    process = std::move(gluons);
    std::vector<double> momenta = {1, 0, 0, 1, 1, 0, 0, -1, 1, 1, 0, 0, 1, -1, 0,  0,
                                   1, 0, 0, 1, 1, 0, 0, -1, 1, 0, 1, 0, 1, 0,  -1, 0};
    const double g2 = 4 * std::acos(-1.0) * 0.118, at_right_angles = g2 * g2 * 243 / 16;
    const double value = process.evaluate(momenta.data());
    EXPECT(std::abs(value / at_right_angles - 1) < 1e-12);
    const std::vector<double> both = process.evaluate(momenta);
    EXPECT(both.size() == 2 && both[0] == value && std::abs(both[1] / value - 1) < 1e-12);
    EXPECT(process.evaluate(std::vector<double>()).empty());
    EXPECT(thrown_by([&] { process.evaluate(std::vector<double>(17)); }) == BGME_ERR_ARGUMENT);

    momenta[16] = NAN;
    EXPECT(thrown_by([&] { process.evaluate(momenta); }) == BGME_ERR_EVENT);
    double me2[2];
    int32_t status[2];
    bgme_batch batch = bgme::batch(2, momenta.data(), me2);
    batch.status = status;
    process.evaluate(batch);
    EXPECT(me2[0] == value && std::isnan(me2[1]) && status[1] == BGME_EVENT_NOT_FINITE);
    batch.me2 = nullptr;
    EXPECT(thrown_by([&] { process.evaluate(batch); }) == BGME_ERR_ARGUMENT);
}

// In u u~ > d d~, each pair has opposite helicities and the colour goes from u to d.
void test_tables_and_choices()
{
    const bgme::Process process("u u~ > d d~");
    EXPECT(process.randoms() == 2 && process.helicity_count() == 16 && process.flow_count() == 2);
    EXPECT((process.helicities(1) == std::vector<std::int8_t>{-1, -1, -1, 1}));
    EXPECT(thrown_by([&] { process.helicities(16); }) == BGME_ERR_ARGUMENT);
    EXPECT(thrown_by([&] { process.flow(2); }) == BGME_ERR_ARGUMENT);

    const double momenta[] = {1, 0, 0, 1, 1, 0, 0, -1, 1, 1, 0, 0, 1, -1, 0, 0};
    double me2 = 0;
    std::vector<std::int8_t> chosen(4);
    std::vector<std::int32_t> tags(8);
    bgme_batch batch = bgme::batch(1, momenta, &me2);
    batch.chosen_helicities = chosen.data();
    batch.colour_tags = tags.data();
    process.evaluate(batch);
    EXPECT(chosen[0] * chosen[1] == -1 && chosen[2] * chosen[3] == -1);
    EXPECT(tags[0] == tags[4] && (tags == process.flow(0)) != (tags == process.flow(1)));
}

void test_groups_and_amplitudes()
{
    bgme::Process first("u u~ > g g; d d~ > g g");
    first.add("g g > g g");
    first.set_parameters({{"MT", 170}, {"aS", 0.2}});
    const bgme::Process group(std::move(first));
    EXPECT(group.subprocess_count() == 3 && group.equivalent(1) == 0);
    EXPECT(group.parameter("aS") == 0.2 && group.alpha_s_powers() == std::make_pair(2, 2));
    std::vector<int> order;
    EXPECT(group.find(2, {-1, 1, 21, 21}, &order) == 1 && order[0] == 1 && order[1] == 0);
    EXPECT(group.find(2, {5, -5, 21, 21}) == -1);
    EXPECT(thrown_by([&] { group.subprocess(3); }) == BGME_ERR_ARGUMENT);

    const bgme::ProcessView gluons = group.subprocess(2);
    EXPECT(gluons.name() == "g g > g g" && gluons.ordering(1).size() == 4);
    const double momenta[] = {1, 0, 0, 1, 1, 0, 0, -1, 1, 1, 0, 0, 1, -1, 0, 0};
    const std::int32_t which = 2;
    const std::size_t n = group.ordering_count();
    std::vector<double> amplitudes(group.helicity_count() * n * 2);
    double me2 = 0, sum = 0;
    bgme_batch batch = bgme::batch(1, momenta, &me2);
    batch.subprocess = &which;
    batch.amplitudes = amplitudes.data();
    group.evaluate(batch);
    const std::vector<double> matrix = gluons.colour_matrix();
    for (std::size_t row = 0; row < amplitudes.size(); row += 2 * n)
        for (std::size_t i = 0; i < 2 * n; i++)
            for (std::size_t j = i % 2; j < 2 * n; j += 2)
                sum += amplitudes[row + i] * matrix[i / 2 * n + j / 2] * amplitudes[row + j];
    EXPECT(me2 == gluons.evaluate(momenta) && std::abs(sum / me2 - 1) < 1e-12);
}

} // namespace

int main()
{
    EXPECT(thrown_by(test_facts_and_errors) == BGME_OK);
    EXPECT(thrown_by(test_evaluation_after_a_move) == BGME_OK);
    EXPECT(thrown_by(test_tables_and_choices) == BGME_OK);
    EXPECT(thrown_by(test_groups_and_amplitudes) == BGME_OK);
    return failures != 0;
}
