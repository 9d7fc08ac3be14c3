#include "lib/core/plan/method.h"

/* The strategies and the precision that serve a purpose. */
static bgme_options adapt(bgme_options o, bgme_purpose purpose)
{
    switch (purpose) {
    case BGME_FOR_FIXED_HELICITIES: o.helicity = BGME_HELICITY_FIXED; break;
    case BGME_FOR_ALL_HELICITIES: o.helicity = BGME_HELICITY_RESOLVED; break;
    case BGME_FOR_FLOWS:
        o.helicity = BGME_HELICITY_FIXED;
        if (o.colour != BGME_COLOUR_LEADING_SAMPLED) o.colour = BGME_COLOUR_LEADING;
        break;
    case BGME_FOR_AMPLITUDES:
    case BGME_FOR_CORRELATORS:
    case BGME_FOR_SLOPES:
    case BGME_FOR_POLYNOMIAL:
    case BGME_FOR_GRADIENTS:
    case BGME_FOR_GRADIENTS_AT_FIXED_HELICITIES:
        if (purpose == BGME_FOR_AMPLITUDES) o.helicity = BGME_HELICITY_RESOLVED;
        if (purpose == BGME_FOR_GRADIENTS_AT_FIXED_HELICITIES) o.helicity = BGME_HELICITY_FIXED;
        if (o.precision != BGME_PRECISION_DOUBLE_DOUBLE) o.precision = BGME_PRECISION_DOUBLE;
        break;
    case BGME_FOR_LISTING:
        /* What chirality allows does not depend on the order of the gluons, so one ordering shows
         * it. */
        o.helicity = BGME_HELICITY_RESOLVED;
        o.colour = BGME_COLOUR_LEADING_SAMPLED;
        break;
    case BGME_FOR_TRIAL:
        o.helicity = BGME_HELICITY_FIXED;
        o.colour = BGME_COLOUR_LEADING_SAMPLED;
        o.momenta = BGME_MOMENTA_REPAIR;
        o.precision = BGME_PRECISION_DOUBLE;
        break;
    case BGME_FOR_TEXT:
        /* Sampled helicities have the graph of given ones, which needs no table to draw from. */
        if (o.helicity == BGME_HELICITY_SAMPLED) o.helicity = BGME_HELICITY_FIXED;
        break;
    default: break;
    }
    return o;
}

static int count_legs_with(const bgme_structure *structure, int colours)
{
    int count = 0;
    for (int leg = 0; leg < structure->n_legs; leg++)
        count += structure->rules.species.items[structure->species[leg]].colours == colours;
    return count;
}

static void resolve_colour(bgme_method *m, const bgme_structure *structure)
{
    const int quark_lines = count_legs_with(structure, 3) / 2;
    /* Gluons alone have n - 1 times as many flows as orderings in the minimal basis, so their
     * leading sum uses the latter. */
    const bool only_gluons = !quark_lines && count_legs_with(structure, 8);
    const bool minimal =
        m->colour == BGME_COLOUR_SUMMED ||
        (m->colour == BGME_COLOUR_LEADING && only_gluons && !m->chooses_flow && !m->is_general);
    m->basis = minimal                            ? BGME_MINIMAL_BASIS
               : m->colour == BGME_COLOUR_DRESSED ? BGME_DRESSED
                                                  : BGME_FLOW_BASIS;
    m->leading_colour =
        m->colour == BGME_COLOUR_LEADING || m->colour == BGME_COLOUR_LEADING_SAMPLED;
    m->draws_colours = BGME_SAMPLES_COLOURS(m->colour);
    m->adds_orderings = m->colour == BGME_COLOUR_SAMPLED;
    /* The singlet can only run from one quark line to another. */
    m->singlet_gluon = m->draws_colours && !m->leading_colour && quark_lines > 1;
}

static void resolve_helicity(bgme_method *m, const bgme_structure *structure)
{
    const bool summed = m->helicity == BGME_HELICITY_SUMMED;
    m->circular = m->helicity == BGME_HELICITY_RESOLVED;
    m->continuous = m->helicity == BGME_HELICITY_CONTINUOUS;
    m->real_polarisations = summed || m->continuous;
    m->draws_helicities = m->helicity == BGME_HELICITY_SAMPLED;
    m->one_state = !summed && !m->circular;
    const bool lists_parts = m->circular && m->colour == BGME_COLOUR_SUMMED && !m->keeps_amplitudes;
    m->uses_parity = (summed || lists_parts) && structure->traits.parity;
    m->keeps_squares = m->chooses_flow || m->circular || m->keeps_amplitudes;
}

static bgme_kept_use kept_use_of(bgme_purpose purpose)
{
    switch (purpose) {
    case BGME_FOR_CORRELATORS: return BGME_KEPT_FOR_CORRELATORS;
    case BGME_FOR_AMPLITUDES: return BGME_KEPT_FOR_AMPLITUDES;
    case BGME_FOR_SLOPES: return BGME_KEPT_FOR_SLOPES;
    case BGME_FOR_POLYNOMIAL: return BGME_KEPT_FOR_POLYNOMIAL;
    default: return BGME_KEPT_FOR_NOTHING;
    }
}

bgme_method bgme_method_resolve(const bgme_options *options, bgme_purpose purpose,
                                const bgme_structure *structure)
{
    bgme_options o = adapt(*options, purpose);
    const bool is_general = !structure->traits.is_standard;
    if (is_general && BGME_SAMPLES_COLOURS(o.colour)) o.colour = BGME_COLOUR_SUMMED;
    const bool differentiates =
        purpose == BGME_FOR_GRADIENTS || purpose == BGME_FOR_GRADIENTS_AT_FIXED_HELICITIES;
    bgme_method method = {.colour = o.colour,
                          .helicity = o.helicity,
                          .momenta_policy = o.momenta,
                          .frame = o.frame,
                          .is_general = is_general,
                          .chooses_flow = purpose == BGME_FOR_FLOWS,
                          .keeps_amplitudes = kept_use_of(purpose),
                          .differentiates = differentiates,
                          .single_currents = o.precision == BGME_PRECISION_FLOAT,
                          .single_colour_sum = o.precision == BGME_PRECISION_FLOAT ||
                                               o.precision == BGME_PRECISION_MIXED,
                          .double_double = o.precision == BGME_PRECISION_DOUBLE_DOUBLE,
                          .estimates_rounding =
                              o.rescue != BGME_OFF && o.precision != BGME_PRECISION_DOUBLE_DOUBLE &&
                              (purpose <= BGME_FOR_ALL_HELICITIES || differentiates),
                          .average = o.average == BGME_ON,
                          .symmetry_factor = o.symmetry_factor == BGME_ON,
                          .timelike_widths_only = o.spacelike_widths == BGME_OFF};
    resolve_colour(&method, structure);
    resolve_helicity(&method, structure);
    return method;
}
