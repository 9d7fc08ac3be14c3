/* The kernels' own generator and elementary functions, one lane at a time. */
#include "tests/oracle/random.h"
#include "tests/support/check.h"

#include <stdbool.h>

#define BGME_KERNEL static inline
#define square_root sqrt
#define choose(mask, if_true, if_false) ((mask) ? (if_true) : (if_false))
typedef double lane;
typedef uint64_t lane_bits;

#include "lib/core/kernels/philox.h"
#include "lib/sampling/kernels/functions.h"

/* The known answers that come with Random123. */
TEST(philox_is_philox4x32_10)
{
    const philox_block got[] = {
        philox(0, 0, 0, 0), philox(UINT64_MAX, UINT64_MAX, UINT32_MAX, UINT32_MAX),
        philox(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3, 0x243f6a88)};
    static const uint32_t want[][4] = {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                       {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
                                       {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};
    assert_memory_equal(got, want, sizeof want);
}

TEST(uniform_numbers_leave_out_both_ends)
{
    assert_true(uniform_from_bits(0, 52) == 0x1p-53);
    assert_true(uniform_from_bits(UINT64_MAX, 52) == 1 - 0x1p-53);
    assert_true(uniform_from_bits(UINT64_MAX - 1, 2) == 0.625);
}

TEST(the_functions_agree_with_libm)
{
    oracle_random random = {1};
    assert_true(log_one_plus(0) == 0 && exp_minus_one(0) == 0);
    for (int i = 0; i < 20000; i++) {
        const double u = oracle_random_uniform(&random), x = exp((i % 2 ? 8 : 120) * (u - 0.5));
        assert_close("log", log_one_plus(x), log1p(x), 1e-15);
        assert_close("exp", exp_minus_one(log1p(x)), expm1(log1p(x)), 1e-15);
        assert_within("sine", full_turn(u).sine, sin(2 * M_PI * (u - 0.5)), 3e-15);
        assert_within("cosine", full_turn(u).cosine, cos(2 * M_PI * (u - 0.5)), 3e-15);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_is_philox4x32_10),
        cmocka_unit_test(uniform_numbers_leave_out_both_ends),
        cmocka_unit_test(the_functions_agree_with_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
