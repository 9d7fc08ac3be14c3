#include "lib/core/graph/feynman.h"

static const bgme_species *species_of(const bgme_feynman *f, bgme_current current)
{
    return &f->rules->species.items[current.species];
}

static bgme_spin spin_of(const bgme_feynman *f, bgme_current current)
{
    return species_of(f, current)->spin;
}

/* An outgoing fermion, as opposed to an antifermion, starts a line with a barred spinor. */
static bool is_barred(const bgme_feynman *f, bgme_current current)
{
    return !species_of(f, current)->is_antiparticle;
}

static int size_of(const bgme_feynman *f, bgme_current current)
{
    return bgme_count_legs(bgme_graph_legs(f->graph, current.node));
}

static bgme_node_id momentum_of(const bgme_feynman *f, bgme_current current)
{
    return bgme_graph_momentum(f->graph, bgme_graph_legs(f->graph, current.node));
}

void bgme_feynman_contribute(bgme_feynman *f, bgme_current to, int half, bgme_term term)
{
    to.half = half & 1;
    if (term.coupling != BGME_COUPLING_ZERO)
        BGME_PUSH(f->graph->budget, f->contributions, (bgme_contribution){to, term});
}

void bgme_feynman_share(bgme_feynman *f, bgme_current to, int half, bgme_term term,
                        bgme_shares shares)
{
    const double constant = term.constant;
    for (uint32_t i = shares.first; i < shares.first + shares.count; i++) {
        to.colour = f->colours->shares.items[i].index;
        term.constant = constant * f->colours->shares.items[i].coefficient;
        bgme_feynman_contribute(f, to, half, term);
    }
}

static bgme_term times(int coupling, bgme_term term)
{
    term.coupling = coupling;
    return term;
}

double bgme_fermi_sign(const bgme_feynman *f, bgme_legset first, bgme_legset second)
{
    int exchanges = 0;
    for (bgme_legset set = second & f->legs->fermions; set; set &= set - 1)
        exchanges += bgme_count_legs((first & f->legs->fermions) >> bgme_lowest_leg(set));
    return exchanges % 2 ? -1 : 1;
}

/* A barred half h pairs with half h of a spinor, and gamma^mu exchanges the halves. */
static void fermion_vertex(bgme_feynman *f, const bgme_vertex *vertex, bgme_current to,
                           bgme_current a, bgme_current b, double sign)
{
    if (spin_of(f, a) != BGME_SPINOR || (spin_of(f, b) == BGME_SPINOR && is_barred(f, b))) {
        const bgme_current old_a = a;
        a = b;
        b = old_a;
    }
    sign *=
        bgme_fermi_sign(f, bgme_graph_legs(f->graph, a.node), bgme_graph_legs(f->graph, b.node));
    const bool vector = vertex->lorentz == BGME_FFV;
    /* The projector takes the half of the unbarred spinor, which is what `a` is or will meet. */
    const int coupling = vertex->coupling[is_barred(f, a) && vector ? !a.half : a.half];
    if (spin_of(f, b) == BGME_SPINOR) {
        if ((a.half != b.half) == vector)
            bgme_feynman_contribute(f, to, 0,
                                    (bgme_term){sign,
                                                {a.node, b.node},
                                                coupling,
                                                .kernel = vector ? BGME_OP_CURRENT : BGME_OP_PAIR,
                                                .half = b.half});
    } else if (vector) {
        bgme_feynman_contribute(
            f, to, !a.half,
            (bgme_term){sign, {a.node, b.node}, coupling, .kernel = BGME_OP_SLASH, .half = a.half});
    } else {
        bgme_feynman_contribute(f, to, a.half,
                                times(coupling, bgme_graph_scaled(f->graph, sign, a.node, b.node)));
    }
}

/* Here and below, the largest operand goes last, where the kernel has its innermost loop. */
static bgme_term three_vectors(bgme_feynman *f, bgme_current a, bgme_current b, double factor)
{
    if (size_of(f, a) > size_of(f, b)) return three_vectors(f, b, a, -factor);
    const bgme_node_id momentum_a = momentum_of(f, a), momentum_b = momentum_of(f, b);
    return (bgme_term){factor, {a.node, b.node, momentum_a, momentum_b}, .kernel = BGME_OP_VVV};
}

/* The kernel needs to know which input shares a metric with the open leg in the structure's first
 * term. Among gluons that is the middle one of the colour order, so it is asked first. */
static bgme_term four_vectors(const bgme_feynman *f, const bgme_open_vertex *open,
                              const bgme_current *in, double factor)
{
    const int partner = open->vertex->species[open->open_leg ^ 1];
    const int opposite = in[1].species == partner ? 1 : in[0].species == partner ? 0 : 2;
    bgme_term term = {factor, .kernel = BGME_OP_VVVV};
    for (int i = 0; i < 3; i++) {
        int place = 0; /* In order of size. */
        for (int j = 0; j < 3; j++) {
            const int difference = size_of(f, in[j]) - size_of(f, in[i]);
            if (difference < 0 || (difference == 0 && j < i)) place++;
        }
        term.operand[place] = in[i].node;
        if (i == opposite) term.opposite = (uint8_t)place;
    }
    return term;
}

/* Vectors first: two of them contract to a scalar, one alone gives the result its index. */
static bgme_term contact(bgme_feynman *f, const bgme_current *in, int n, double factor)
{
    bgme_node_id node[3] = {0};
    int n_vectors = 0;
    for (int i = 0, last = n; i < n; i++)
        node[spin_of(f, in[i]) == BGME_VECTOR ? n_vectors++ : --last] = in[i].node;
    bgme_term term = bgme_graph_scaled(f->graph, 1, node[0], node[1]);
    if (n_vectors == 2) term.kernel = BGME_OP_DOT;
    if (n == 3) term = bgme_graph_scaled(f->graph, 1, bgme_graph_single(f->graph, term), node[2]);
    term.constant = factor;
    return term;
}

static bgme_term gluons_and_tensor(const bgme_feynman *f, bgme_current a, bgme_current b,
                                   double factor)
{
    if (spin_of(f, a) == BGME_TENSOR) return gluons_and_tensor(f, b, a, -factor);
    if (spin_of(f, b) == BGME_TENSOR)
        return (bgme_term){-factor, {a.node, b.node}, .kernel = BGME_OP_CONTRACT};
    return (bgme_term){factor, {a.node, b.node}, .kernel = BGME_OP_WEDGE};
}

bgme_term bgme_boson_vertex(bgme_feynman *f, const bgme_open_vertex *open, const bgme_current *in,
                            bool cyclic, double sign)
{
    const int n = open->vertex->n_legs - 1;
    bgme_legset earlier = 0;
    for (int i = 0; i < n; i++) {
        sign *= bgme_fermi_sign(f, earlier, bgme_graph_legs(f->graph, in[i].node));
        earlier |= bgme_graph_legs(f->graph, in[i].node);
    }
    switch (open->vertex->lorentz) {
    case BGME_VVV: return three_vectors(f, in[0], in[1], cyclic ? sign : -sign);
    case BGME_VVVV: return four_vectors(f, open, in, sign);
    case BGME_VVT: return gluons_and_tensor(f, in[0], in[1], sign);
    default: return contact(f, in, n, sign);
    }
}

static void ordered_vertex(bgme_feynman *f, const bgme_open_vertex *open,
                           const bgme_current *inputs, double sign)
{
    const bgme_vertex *vertex = open->vertex;
    const bgme_current to = bgme_joined_current(open, inputs);
    const bool cyclic = inputs[0].species == vertex->species[(open->open_leg + 1) % 3];
    if (vertex->lorentz != BGME_FFV && vertex->lorentz != BGME_FFS) {
        bgme_feynman_contribute(
            f, to, 0, times(vertex->coupling[0], bgme_boson_vertex(f, open, inputs, cyclic, sign)));
        return;
    }
    /* The colour-ordered vertex is positive in the cyclic order quark, gluon, antiquark. */
    if (vertex->colour == BGME_T && cyclic) sign = -sign;
    if (vertex->colour == BGME_T && f->matrix_gluons && open->open_leg == 2) sign /= 2;
    fermion_vertex(f, vertex, to, inputs[0], inputs[1], sign);
}

/* Whether two coloured currents have a matrix product in this order. */
static bool may_precede(const bgme_feynman *f, bgme_current first, bgme_current second)
{
    const bool row_first = f->graph->nodes.items[first.node].indices & BGME_RIGHT_INDEX;
    const bool column_second = f->graph->nodes.items[second.node].indices & BGME_LEFT_INDEX;
    return row_first == column_second;
}

/* A dressed vertex is the ordered one times the matrix product, summed over the orders. */
void bgme_feynman_vertex(bgme_feynman *f, const bgme_open_vertex *open, const bgme_current *inputs,
                         double sign)
{
    if (!f->dressed || (open->vertex->colour != BGME_T && open->vertex->colour != BGME_F)) {
        ordered_vertex(f, open, inputs, sign);
        return;
    }
    for (int first = 0; first < 2; first++) {
        const bgme_current ordered[3] = {inputs[first], inputs[!first]};
        const bool quark_first = spin_of(f, ordered[0]) == BGME_SPINOR && is_barred(f, ordered[0]);
        if (!may_precede(f, ordered[0], ordered[1]) ||
            (quark_first && spin_of(f, ordered[1]) == BGME_SPINOR))
            continue;
        const size_t before = f->contributions.count;
        ordered_vertex(f, open, ordered, sign);
        if (f->contributions.count == before) continue;
        bgme_term *term = &f->contributions.items[before].term;
        term->colour_product = term->operand[0] == ordered[0].node ? BGME_JOIN_AB : BGME_JOIN_BA;
    }
}

/* Without a width to tame it, a propagator that has two legs on either side is taken from those. */
static bgme_term denominator_of(const bgme_feynman *f, bgme_current source)
{
    bgme_legset legs = bgme_graph_legs(f->graph, source.node);
    const bgme_mass_form pole = bgme_decay_into(f->legs->chain, legs) ? BGME_DECAY_POLE : BGME_POLE;
    bgme_term term = {1, .coupling = species_of(f, source)->mass[pole],
                      .kernel = BGME_OP_DENOMINATOR};
    if (bgme_count_legs(legs) != 2) legs ^= f->legs->all;
    if (bgme_count_legs(legs) == 2 && !(f->graph->parts[term.coupling] & BGME_HAS_IMAGINARY)) {
        term.operand[0] = bgme_graph_momentum(f->graph, legs & -legs);
        term.operand[1] = bgme_graph_momentum(f->graph, legs & (legs - 1));
    } else {
        term.operand[0] = momentum_of(f, source);
    }
    return term;
}

/* Whether these legs are two massless fermions, whose current is conserved at a standard vertex. */
static bool is_massless_pair(const bgme_feynman *f, bgme_legset legs)
{
    return !f->colours && bgme_count_legs(legs) == 2 && !(legs & ~f->legs->fermions) &&
           !(legs & f->legs->massive);
}

void bgme_feynman_propagator(bgme_feynman *f, bgme_current source)
{
    bgme_graph *graph = f->graph;
    const bgme_species *species = species_of(f, source);
    const bgme_node_id p = momentum_of(f, source);
    const bgme_node_id inverse = bgme_graph_single(graph, denominator_of(f, source));
    const bgme_legset legs = bgme_graph_legs(graph, source.node);
    const bgme_chain *chain = f->legs->chain;
    const bgme_polarisation polarisation = chain->steps[bgme_decay_into(chain, legs)].polarisation;
    if (polarisation) {
        bgme_feynman_polarised(f, source, inverse, bgme_polarised_states(polarisation, 3, false));
        return;
    }
    const bgme_node_id p_over_d = bgme_graph_single(graph, bgme_graph_scaled(graph, 1, p, inverse));
    switch (species->spin) {
    case BGME_TENSOR: break;
    case BGME_SCALAR:
        bgme_feynman_contribute(f, source, 0, bgme_graph_scaled(graph, -1, source.node, inverse));
        break;
    case BGME_SPINOR:
        /* p flows out through the legs, which for an antifermion is against the line's arrow. */
        bgme_feynman_contribute(f, source, !source.half,
                                (bgme_term){is_barred(f, source) ? -1 : 1,
                                            {source.node, p_over_d},
                                            .kernel = BGME_OP_SLASH,
                                            .half = source.half});
        bgme_feynman_contribute(f, source, source.half,
                                times(species->mass[BGME_SCHEME_MASS],
                                      bgme_graph_scaled(graph, -1, source.node, inverse)));
        break;
    case BGME_VECTOR:
        /* The singlet gluon is the second term of T^a_ij T^a_kl = (d_il d_kj - d_ij d_kl / N) / 2.
         */
        bgme_feynman_contribute(
            f, source, 0,
            bgme_graph_scaled(graph,
                              species->stands_for != source.species ? -0.5 / BGME_COLOURS : 1,
                              source.node, inverse));
        const int inverse_mass2 = species->mass[BGME_INVERSE_MASS2];
        if (inverse_mass2 == BGME_COUPLING_ZERO || is_massless_pair(f, legs) ||
            is_massless_pair(f, legs ^ f->legs->all))
            break;
        const bgme_node_id along_p =
            bgme_graph_single(graph, (bgme_term){1, {p, source.node}, .kernel = BGME_OP_DOT});
        bgme_feynman_contribute(
            f, source, 0, times(inverse_mass2, bgme_graph_scaled(graph, -1, p_over_d, along_p)));
    }
}

void bgme_feynman_contract(bgme_feynman *f, bgme_current current, bgme_current amputated,
                           double sign)
{
    static const uint8_t kernels[] = {[BGME_SCALAR] = BGME_OP_SCALE_SCALAR,
                                      [BGME_SPINOR] = BGME_OP_PAIR,
                                      [BGME_VECTOR] = BGME_OP_DOT,
                                      [BGME_TENSOR] = BGME_OP_TENSOR_DOT};
    if (species_of(f, current)->anti != amputated.species || current.half != amputated.half) return;
    if ((current.marks | amputated.marks) != f->legs->chain->steps[BGME_PRODUCTION].marks) return;
    if (f->matrix_gluons && species_of(f, current)->colours == 8) sign *= 2;
    /* Two Majorana currents are both barred, so one is conjugated; see lorentz_terms.c. */
    if (current.species == amputated.species && current.half) sign = -sign;
    /* For fermions, exchanging the two changes the sign of both the pairing and the sorting. */
    sign *= bgme_fermi_sign(f, bgme_graph_legs(f->graph, current.node),
                            bgme_graph_legs(f->graph, amputated.node));
    const bgme_current to = {.sector = current.sector | amputated.sector,
                             .powers = current.powers + amputated.powers};
    const bgme_term term = {
        sign, {current.node, amputated.node}, .kernel = kernels[spin_of(f, current)]};
    if (f->colours)
        bgme_feynman_share(f, to, 0, term,
                           bgme_colours_close(f->colours, current.colour, amputated.colour));
    else
        bgme_feynman_contribute(f, to, 0, term);
}
