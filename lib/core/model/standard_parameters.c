/* The parameters of the built-in models. */
#include "lib/core/model/parameters.h"
#include "lib/core/support/error.h"

#include <complex.h>
#include <math.h>

/* clang-format off */
const bgme_parameter_info bgme_built_in_parameters[] = {
    [BGME_ZERO] = {"0", 0, .kind = BGME_ANY_SIGN},
    [BGME_AS] = {"aS", 0.118, .kind = BGME_NOT_NEGATIVE},
    [BGME_AEWM1] = {"aEWM1", 132.507, .kind = BGME_POSITIVE},
    [BGME_GF] = {"Gf", 1.16639e-5, .kind = BGME_POSITIVE},
    [BGME_MZ] = {"MZ", 91.188, .kind = BGME_POSITIVE},
    [BGME_MW] = {"MW", 0, .kind = BGME_POSITIVE},
    [BGME_MH] = {"MH", 125, .kind = BGME_NOT_NEGATIVE},
    [BGME_MD] = {"MD", 0, .kind = BGME_NOT_NEGATIVE},
    [BGME_MU] = {"MU", 0, .kind = BGME_NOT_NEGATIVE},
    [BGME_MS] = {"MS", 0, .kind = BGME_NOT_NEGATIVE},
    [BGME_MC] = {"MC", 0, .kind = BGME_NOT_NEGATIVE},
    [BGME_MB] = {"MB", 4.7, .kind = BGME_NOT_NEGATIVE},
    [BGME_MT] = {"MT", 173, .kind = BGME_NOT_NEGATIVE},
    [BGME_ME] = {"Me", 0, .kind = BGME_NOT_NEGATIVE},
    [BGME_MM] = {"MM", 0, .kind = BGME_NOT_NEGATIVE},
    [BGME_MTA] = {"MTA", 1.777, .kind = BGME_NOT_NEGATIVE},
    [BGME_WZ] = {"WZ", 2.441404, .kind = BGME_WIDTH},
    [BGME_WW] = {"WW", 2.0476, .kind = BGME_WIDTH},
    [BGME_WH] = {"WH", 0.006382339, .kind = BGME_WIDTH},
    [BGME_WT] = {"WT", 1.4915, .kind = BGME_WIDTH},
    [BGME_WTAU] = {"WTau", 0, .kind = BGME_WIDTH},
    [BGME_YMDO] = {"ymdo", 0, .kind = BGME_ANY_SIGN},
    [BGME_YMUP] = {"ymup", 0, .kind = BGME_ANY_SIGN},
    [BGME_YMS] = {"yms", 0, .kind = BGME_ANY_SIGN},
    [BGME_YMC] = {"ymc", 0, .kind = BGME_ANY_SIGN},
    [BGME_YMB] = {"ymb", 4.7, .kind = BGME_ANY_SIGN},
    [BGME_YMT] = {"ymt", 173, .kind = BGME_ANY_SIGN},
    [BGME_YME] = {"yme", 0, .kind = BGME_ANY_SIGN},
    [BGME_YMM] = {"ymm", 0, .kind = BGME_ANY_SIGN},
    [BGME_YMTAU] = {"ymtau", 1.777, .kind = BGME_ANY_SIGN},
    [BGME_LAMWS] = {"lamWS", 0, .kind = BGME_ANY_SIGN},
    [BGME_AWS] = {"AWS", 0, .kind = BGME_ANY_SIGN},
    [BGME_RHOWS] = {"rhoWS", 0, .kind = BGME_ANY_SIGN},
    [BGME_ETAWS] = {"etaWS", 0, .kind = BGME_ANY_SIGN},
    [BGME_CABI] = {"cabi", 0, .kind = BGME_ANY_SIGN},
    [BGME_CKM_RE] =
        {"Vud", 0, .kind = BGME_ANY_SIGN}, {"Vus", 0, .kind = BGME_ANY_SIGN}, {"Vub", 0, .kind = BGME_ANY_SIGN},
        {"Vcd", 0, .kind = BGME_ANY_SIGN}, {"Vcs", 0, .kind = BGME_ANY_SIGN}, {"Vcb", 0, .kind = BGME_ANY_SIGN},
        {"Vtd", 0, .kind = BGME_ANY_SIGN}, {"Vts", 0, .kind = BGME_ANY_SIGN}, {"Vtb", 0, .kind = BGME_ANY_SIGN},
    [BGME_CKM_IM] =
        {"ImVud", 0, .kind = BGME_ANY_SIGN}, {"ImVus", 0, .kind = BGME_ANY_SIGN}, {"ImVub", 0, .kind = BGME_ANY_SIGN},
        {"ImVcd", 0, .kind = BGME_ANY_SIGN}, {"ImVcs", 0, .kind = BGME_ANY_SIGN}, {"ImVcb", 0, .kind = BGME_ANY_SIGN},
        {"ImVtd", 0, .kind = BGME_ANY_SIGN}, {"ImVts", 0, .kind = BGME_ANY_SIGN}, {"ImVtb", 0, .kind = BGME_ANY_SIGN},
    [BGME_ABC_MA] = {"MA", 1, .kind = BGME_NOT_NEGATIVE},
    [BGME_ABC_MB] = {"MB", 1, .kind = BGME_NOT_NEGATIVE},
    [BGME_ABC_MC] = {"MC", 0, .kind = BGME_NOT_NEGATIVE},
    [BGME_ABC_G] = {"gABC", 1, .kind = BGME_ANY_SIGN},
};
/* clang-format on */

bgme_parameter bgme_parameters_dependent(const bgme_parameters *parameters)
{
    if (!parameters->given[BGME_MW]) return BGME_MW;
    return parameters->given[BGME_GF] && !parameters->given[BGME_AEWM1] ? BGME_AEWM1 : BGME_GF;
}

/* Solves MW^2 (1 - MW^2 / MZ^2) = pi alpha / (sqrt2 Gf). */
static bgme_status derive_electroweak(bgme_parameters *parameters)
{
    double *v = parameters->value;
    const double mz2 = v[BGME_MZ] * v[BGME_MZ];
    const bgme_parameter dependent = bgme_parameters_dependent(parameters);
    if (dependent == BGME_MW) {
        const double root2 = mz2 * mz2 / 4 - M_PI * mz2 / (M_SQRT2 * v[BGME_GF] * v[BGME_AEWM1]);
        if (!(root2 >= 0))
            return BGME_FAIL(BGME_ERR_OPTION,
                             "no W mass follows from MZ=%g, aEWM1=%g and Gf=%g; give MW as well",
                             v[BGME_MZ], v[BGME_AEWM1], v[BGME_GF]);
        v[BGME_MW] = sqrt(mz2 / 2 + sqrt(root2));
    }
    if (!(v[BGME_MW] < v[BGME_MZ]))
        return BGME_FAIL(BGME_ERR_OPTION, "MW=%g must be below MZ=%g", v[BGME_MW], v[BGME_MZ]);
    const double mw2 = v[BGME_MW] * v[BGME_MW];
    const double gf_over_alpha = M_PI / (M_SQRT2 * mw2 * (1 - mw2 / mz2));
    if (dependent == BGME_GF) v[BGME_GF] = gf_over_alpha / v[BGME_AEWM1];
    if (dependent == BGME_AEWM1) v[BGME_AEWM1] = gf_over_alpha / v[BGME_GF];
    return BGME_OK;
}

/* Wolfenstein's form up to lambda^3, as MadGraph's cards mean it. FeynRules' cards have
 * Cabibbo's angle instead, which mixes the first two generations exactly. */
static double complex ckm_part(const double complex *inputs, int element, bool imaginary)
{
    const double complex l = inputs[0], a2 = inputs[1] * l * l, a3 = a2 * l;
    const double complex rho = inputs[2], eta = inputs[3], angle = inputs[4];
    if (imaginary) return element == 2 || element == 6 ? -a3 * eta : 0;
    const double complex s = angle != 0 ? csin(angle) : l,
                         c = angle != 0 ? ccos(angle) : 1 - l * l / 2;
    const double complex real[9] = {c, s, a3 * rho, -s, c, a2, a3 * (1 - rho), -a2, 1};
    return real[element];
}

/* Each part is a real function, so f(x + i h) = f(x) + i h f'(x) to all digits if h is tiny. With
 * `variable` BGME_ZERO this gives the values, and else the slopes. */
static void derive_ckm(const bgme_parameters *parameters, bgme_parameter variable, double *out)
{
    const double h = 0x1p-200;
    double complex inputs[5];
    for (int i = 0; i < 5; i++)
        inputs[i] = parameters->value[BGME_LAMWS + i] + (variable == BGME_LAMWS + i ? I * h : 0);
    for (int i = 0; i < 18; i++) {
        if (parameters->given[BGME_CKM_RE + i] || variable == BGME_CKM_RE + i) continue;
        const double complex part = ckm_part(inputs, i % 9, i >= 9);
        out[BGME_CKM_RE + i] = variable == BGME_ZERO ? creal(part) : cimag(part) / h;
    }
}

/* MW^2 (1 - MW^2 / MZ^2) Gf aEWM1 is constant, so the changes of its logarithm add up to zero. */
void bgme_standard_slopes(const bgme_parameters *parameters, bgme_parameter variable, double *slope)
{
    const double *v = parameters->value;
    const double ratio =
        v[BGME_MW] * v[BGME_MW] / ((v[BGME_MZ] - v[BGME_MW]) * (v[BGME_MZ] + v[BGME_MW]));
    const double power[BGME_MW + 1] = {
        [BGME_GF] = 1, [BGME_AEWM1] = 1, [BGME_MZ] = 2 * ratio, [BGME_MW] = 2 - 2 * ratio};
    const bgme_parameter dependent = bgme_parameters_dependent(parameters);
    if (variable >= BGME_GF && variable <= BGME_MW)
        slope[dependent] = -power[variable] / v[variable] * v[dependent] / power[dependent];
    derive_ckm(parameters, variable, slope);
}

bgme_status bgme_standard_derive(bgme_parameters *parameters, bgme_complex_quad *unused)
{
    (void)unused;
    derive_ckm(parameters, BGME_ZERO, parameters->value);
    const bgme_status status = derive_electroweak(parameters);
    for (int p = 0; status == BGME_OK && p < BGME_ABC_MA; p++)
        if (!isfinite(parameters->value[p]))
            return BGME_FAIL(BGME_ERR_OPTION, "%s follows from the other parameters, but overflows",
                             bgme_built_in_parameters[p].name);
    return status;
}
