/* Derivatives and polynomials in parameters, against values at other parameters. */
#include "tests/support/check.h"
#include "tests/support/table.h"

#include <bgme/inspect.h>

enum { MOST = 12, MOST_COEFFICIENTS = (MOST + 1) * (MOST + 2) / 2 };

typedef struct example {
    const char *model, *process, *variables, *more;
} example;

static bgme_process *create_with(example e, bool with_variables, const char *more)
{
    char options[1024], model[600];
    snprintf(model, sizeof model, strlen(e.model) > 4 ? "\"%s/models/%s.bgme\"" : "%.0s%s",
             reference_folder(), e.model);
    snprintf(options, sizeof options, "model=%s %s%s %s %s", model,
             with_variables ? "variables=" : "", with_variables ? e.variables : "", e.more, more);
    return create(e.process, options);
}

static bgme_batch batch_of(const double *momenta, double *me2)
{
    return (bgme_batch){.size = sizeof(bgme_batch), .n_events = 1, .momenta = momenta, .me2 = me2};
}

/* Of eighth order, from values in double-double precision. */
static double difference(bgme_process *plain, const char *name, const double *momenta,
                         double *scale)
{
    static const double weights[] = {4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280};
    double x = NAN, sum = 0;
    assert_ok(bgme_process_get_parameter(plain, name, &x));
    *scale = x != 0 ? fabs(x) : 1;
    const double step = ldexp(1, ilogb(*scale) - 10);
    for (int i = 0; i < 8; i++) {
        const int side = i % 2 ? -1 : 1, distance = i / 2 + 1;
        assert_ok(bgme_process_set_parameter(plain, name, x + side * distance * step));
        sum += side * weights[i / 2] * value_at(plain, momenta);
    }
    assert_ok(bgme_process_set_parameter(plain, name, x));
    return sum / step;
}

TEST(derivatives_agree_with_differences)
{
    static const example examples[] = {
        {"sm", "e+ e- > mu+ mu- a", "MZ+WZ+Gf+aEWM1", ""},
        {"sm", "u d~ > e+ ve g", "MW+WW+MZ+Gf+Vud+ImVud+aS", "MW=80.4 Gf=1.16e-5"},
        {"sm", "u b > d t h QED=3", "lamWS+AWS+rhoWS+etaWS+ymt+ymb+aEWM1",
         "lamWS=0.22 AWS=0.8 rhoWS=0.1 etaWS=0.3 MW=80"},
        {"sm", "u s~ > e+ ve", "cabi", "cabi=0.2"},
        {"sm", "g g > t t~, t > b w+, t~ > b~ e- ve~", "MT+WT+aS", "widths=decays"},
        {"sm", "u u~ > e+ e- b b~ QED=4", "MZ+WZ+MH+WH+WW+aS", "width_scheme=complex"},
        {"qed", "e+ e- > a a a", "aEWM1", ""},
        {"abc", "a b > a b", "MC+gABC", "MC=0.3"},
        {"heft", "g g > b b~ QED=1 HIG=1", "MH+WH+MT+Gf+ymb+aS", ""},
        {"effective", "g g > t t~ g HIG=0 NP<=2", "cG+cGdual+cT+cTdual+Lambda+aS", "cT=0 cG=0"},
        {"effective", "e+ e- > x x~ z QED<=3 NP<=1 NP^2<=1", "cE+MY+WY+aEWM1", ""},
        {"partners", "u u > su su QED<=2 NP=0", "Mn2+Wn2+Mgo+N1x2+N2x1+angle+yN+aS", ""},
    };
    for (size_t i = 0; i < COUNT(examples); i++) {
        bgme_process *handle = create_with(examples[i], true, ""),
                     *plain = create_with(examples[i], false, "precision=double-double");
        double *p = draw_events(handle, i, 1), me2, gradient[MOST], scale;
        bgme_batch batch = batch_of(p, &me2);
        batch.parameter_gradient = gradient;
        assert_ok(bgme_evaluate_batch(handle, &batch));
        assert_close(examples[i].process, me2, value_at(plain, p), 1e-11);
        const char *name;
        for (int k = 0; (name = bgme_process_variable_name(handle, k)); k++) {
            const double want = difference(plain, name, p, &scale);
            char what[128];
            snprintf(what, sizeof what, "%s, in %s", examples[i].process, name);
            assert_within(what, gradient[k], want, 1e-9 * fabs(want) + 1e-11 * fabs(me2) / scale);
        }
        free(p);
        bgme_process_destroy(handle);
        bgme_process_destroy(plain);
    }
}

static const example linear[] = {
    {"effective", "g g > t t~ g HIG=0 NP<=1", "cG+cGdual+cT+cTdual+cV",
     "cG=0 cGdual=0 cT=0 cTdual=0"},
    {"effective", "u u~ > t t~ g QED<=2 HIG=0 NP<=1", "cV+cS+cTensor+cU+cT+cA+cG", "cS=0"},
    {"effective", "g g > t t~ HIG=0 NP<=1 NP^2==1", "cG+cT", ""},
    {"effective", "g g > h g HIG<=1 NP=0", "cH+cHdual", "precision=float"},
    {"effective", "g g > h g HIG<=1 NP=0, h > t t~", "cH", "MH=420 precision=double-double"},
    {"sm", "e+ e- > t t~ h", "ymt", "ymt=0"},
};

TEST(sets_of_parameters_have_the_values_of_handles_with_them)
{
    enum { N_SETS = 4 };
    for (size_t i = 0; i < COUNT(linear); i++) {
        bgme_process *handle = create_with(linear[i], true, ""),
                     *plain = create_with(linear[i], false, "precision=double");
        const char *names[MOST];
        size_t n = 0;
        while ((names[n] = bgme_process_variable_name(handle, (int)n))) n++;
        double *p = draw_events(handle, i, 1), me2, sets[N_SETS * MOST], values[N_SETS],
               coefficients[MOST_COEFFICIENTS];
        for (size_t k = 0; k < N_SETS * n; k++) sets[k] = 3 * sin(1.0 + (double)(k * k));
        bgme_batch batch = batch_of(p, &me2);
        batch.n_parameter_sets = N_SETS, batch.parameter_sets = sets, batch.set_values = values;
        assert_ok(bgme_evaluate_batch(handle, &batch));
        batch.set_values = NULL, batch.polynomial = coefficients;
        assert_ok(bgme_evaluate_batch(handle, &batch));
        for (size_t set = 0; set < N_SETS; set++) {
            const double *c = sets + set * n;
            double sum = 0;
            for (size_t b = 0; b <= n; b++)
                for (size_t a = 0; a <= b; a++)
                    sum +=
                        coefficients[a + b * (b + 1) / 2] * (a ? c[a - 1] : 1) * (b ? c[b - 1] : 1);
            assert_ok(bgme_process_set_parameters(plain, n, names, c));
            assert_close(linear[i].process, values[set], value_at(plain, p), 1e-10);
            assert_close("from the coefficients", sum, values[set], 1e-12);
        }
        free(p);
        bgme_process_destroy(handle);
        bgme_process_destroy(plain);
    }
}

TEST(a_group_routes_them_and_a_setter_refills_them)
{
    enum { N = 3 };
    const example e = {"sm", "p p > z j", "aEWM1+aS", ""};
    bgme_process *group = create_with(e, true, "");
    assert_ok(bgme_process_set_parameter(group, "aEWM1", 128));
    double *p = draw_events(bgme_process_subprocess(group, 0), 1, N), me2[N], gradient[N][2],
           own[2], value;
    const int32_t which[N] = {5, -1, bgme_process_subprocess_count(group) - 1};
    bgme_batch batch = batch_of(p, me2);
    batch.n_events = N, batch.subprocess = which, batch.parameter_gradient = gradient[0];
    assert_error(bgme_evaluate_batch(group, &batch), BGME_ERR_EVENT, "subprocess -1");
    assert_true(isnan(gradient[1][0]) && isnan(gradient[1][1]));
    for (size_t i = 0; i < N; i += 2) {
        bgme_process *alone = create(bgme_process_name(bgme_process_subprocess(group, which[i])),
                                     "variables=aEWM1+aS aEWM1=128");
        batch = batch_of(p + 16 * i, &value);
        batch.parameter_gradient = own;
        assert_ok(bgme_evaluate_batch(alone, &batch));
        assert_close("aEWM1", gradient[i][0], own[0], 1e-12);
        assert_close("aS", gradient[i][1], me2[i] / 0.118, 1e-12);
        bgme_process_destroy(alone);
    }
    free(p);
    bgme_process_destroy(group);
}

TEST(what_has_no_polynomial_or_derivative_is_refused)
{
    static const struct {
        example example;
        const char *words;
    } at_a_batch[] = {
        {{"effective", "g g > t t~ HIG=0 NP<=2", "cT", ""}, "linear"},
        {{"effective", "g g > t t~ HIG=0 NP<=1", "cT+Lambda", "cT=0"}, "linear"},
        {{"sm", "e+ e- > mu+ mu-", "WZ", ""}, "linear"},
        {{"sm", "g g > g g", "aS", ""}, "linear"},
        {{"sm", "g g > t t~ h", "ymt", "helicity=sampled"}, "helicity=summed"},
        {{"sm", "g g > t t~ h", "+", ""}, "the option `variables`"},
    };
    for (size_t i = 0; i < COUNT(at_a_batch); i++) {
        bgme_process *handle = create_with(at_a_batch[i].example, true, "");
        double *p = draw_events(handle, 1, 1), me2, coefficients[MOST_COEFFICIENTS];
        bgme_batch batch = batch_of(p, &me2);
        batch.polynomial = coefficients;
        assert_error(bgme_evaluate_batch(handle, &batch), BGME_ERR_ARGUMENT, at_a_batch[i].words);
        free(p);
        bgme_process_destroy(handle);
    }
    static const char *const options[][2] = {{"variables=MT+x", "no parameter 'x'"},
                                             {"variables=MT+mt", "twice"},
                                             {"variables=MW", "cannot be a variable"},
                                             {"variables=MH WT=auto", "WT=auto"}};
    for (size_t i = 0; i < COUNT(options); i++)
        assert_error(bgme_process_check("g g > g g", options[i][0]), BGME_ERR_OPTION,
                     options[i][1]);
    assert_error(bgme_process_check("e+ e- > w+ w-", "variables=Gf"), BGME_ERR_PROCESS,
                 "Gf changes the mass of the leg w+");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_agree_with_differences),
        cmocka_unit_test(sets_of_parameters_have_the_values_of_handles_with_them),
        cmocka_unit_test(a_group_routes_them_and_a_setter_refills_them),
        cmocka_unit_test(what_has_no_polynomial_or_derivative_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
