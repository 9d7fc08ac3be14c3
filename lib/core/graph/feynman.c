#include "lib/core/graph/feynman.h"

static const bgme_species *species_of(const bgme_feynman *f, bgme_current current)
{
    return &f->model->species[current.species];
}

static bgme_spin spin_of(const bgme_feynman *f, bgme_current current)
{
    return species_of(f, current)->particle->spin;
}

/* An outgoing fermion, as opposed to an antifermion, starts a line with a barred spinor. */
static bool is_barred(const bgme_feynman *f, bgme_current current)
{
    return species_of(f, current)->pdg > 0;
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
    if (term.factor != 0)
        BGME_PUSH(f->graph->budget, f->contributions, (bgme_contribution){to, term});
}

/* A current holds its external fermions in ascending order. This is the sign of sorting those of
 * `first` followed by those of `second`; it matters which is first only for two fermion currents.
 */
static double fermi_sign(const bgme_feynman *f, bgme_legset first, bgme_legset second)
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
    sign *= fermi_sign(f, bgme_graph_legs(f->graph, a.node), bgme_graph_legs(f->graph, b.node));
    const bool vector = vertex->lorentz == BGME_FFV;
    const double complex factor = sign * vertex->coupling[is_barred(f, a) ? !a.half : a.half];
    if (spin_of(f, b) == BGME_SPINOR) {
        if ((a.half != b.half) == vector)
            bgme_feynman_contribute(f, to, 0,
                                    (bgme_term){factor,
                                                {a.node, b.node},
                                                .kernel = vector ? BGME_OP_CURRENT : BGME_OP_PAIR,
                                                .half = b.half});
    } else if (vector) {
        bgme_feynman_contribute(
            f, to, !a.half,
            (bgme_term){factor, {a.node, b.node}, .kernel = BGME_OP_SLASH, .half = a.half});
    } else {
        bgme_feynman_contribute(f, to, a.half, bgme_graph_scaled(f->graph, factor, a.node, b.node));
    }
}

/* Here and below, the largest operand goes last, where the kernel has its innermost loop. */
static bgme_term three_vectors(bgme_feynman *f, bgme_current a, bgme_current b,
                               double complex factor)
{
    if (size_of(f, a) > size_of(f, b)) return three_vectors(f, b, a, -factor);
    const bgme_node_id momentum_a = momentum_of(f, a), momentum_b = momentum_of(f, b);
    return (bgme_term){factor, {a.node, b.node, momentum_a, momentum_b}, .kernel = BGME_OP_VVV};
}

static bgme_term four_vectors(const bgme_feynman *f, const bgme_open_vertex *open,
                              const bgme_current *in, double complex factor)
{
    const int partner = open->vertex->species[open->open_leg ^ 1];
    const int opposite = in[1].species == partner ? 1 : in[0].species == partner ? 0 : 2;
    bgme_term term = {factor, .kernel = BGME_OP_VVVV};
    for (int i = 0; i < 3; i++) {
        int place = 0;
        for (int j = 0; j < 3; j++) place += size_of(f, in[j]) < size_of(f, in[i]) + (j < i);
        term.operand[place] = in[i].node;
        if (i == opposite) term.opposite = (uint8_t)place;
    }
    return term;
}

/* Vectors first: two of them contract to a scalar, one alone gives the result its index. */
static bgme_term contact(bgme_feynman *f, const bgme_current *in, int n, double complex factor)
{
    bgme_node_id node[3] = {0};
    int n_vectors = 0;
    for (int i = 0, last = n; i < n; i++)
        node[spin_of(f, in[i]) == BGME_VECTOR ? n_vectors++ : --last] = in[i].node;
    bgme_term term = bgme_graph_scaled(f->graph, 1, node[0], node[1]);
    if (n_vectors == 2) term.kernel = BGME_OP_DOT;
    if (n == 3) term = bgme_graph_scaled(f->graph, 1, bgme_graph_single(f->graph, term), node[2]);
    term.factor = factor;
    return term;
}

static bgme_term gluons_and_tensor(const bgme_feynman *f, bgme_current a, bgme_current b,
                                   double complex factor)
{
    if (spin_of(f, a) == BGME_TENSOR) return gluons_and_tensor(f, b, a, -factor);
    if (spin_of(f, b) == BGME_TENSOR)
        return (bgme_term){-factor, {a.node, b.node}, .kernel = BGME_OP_CONTRACT};
    return (bgme_term){factor, {a.node, b.node}, .kernel = BGME_OP_WEDGE};
}

static void ordered_vertex(bgme_feynman *f, const bgme_open_vertex *open,
                           const bgme_current *inputs, double sign)
{
    const bgme_vertex *vertex = open->vertex;
    const int n = vertex->n_legs - 1;
    bgme_current to = {.species = (uint8_t)open->result, .qed_order = vertex->qed_order};
    for (int i = 0; i < n; i++) {
        to.sector |= inputs[i].sector;
        to.qed_order += inputs[i].qed_order;
    }
    if (to.qed_order > f->max_qed_order) return;
    const bool cyclic = inputs[0].species == vertex->species[(open->open_leg + 1) % 3];

    if (vertex->lorentz == BGME_FFV || vertex->lorentz == BGME_FFS) {
        /* The colour-ordered vertex is positive in the cyclic order quark, gluon, antiquark. */
        const bool gluon = f->model->species[vertex->species[2]].pdg == BGME_PDG_GLUON;
        if (gluon && cyclic) sign = -sign;
        if (gluon && f->matrix_gluons && open->open_leg == 2) sign /= 2;
        fermion_vertex(f, vertex, to, inputs[0], inputs[1], sign);
        return;
    }
    bgme_legset earlier = 0;
    for (int i = 0; i < n; i++) {
        sign *= fermi_sign(f, earlier, bgme_graph_legs(f->graph, inputs[i].node));
        earlier |= bgme_graph_legs(f->graph, inputs[i].node);
    }
    const double complex factor = sign * vertex->coupling[0];
    if (vertex->lorentz == BGME_VVV)
        bgme_feynman_contribute(f, to, 0,
                                three_vectors(f, inputs[0], inputs[1], cyclic ? factor : -factor));
    else if (vertex->lorentz == BGME_VVVV)
        bgme_feynman_contribute(f, to, 0, four_vectors(f, open, inputs, factor));
    else if (vertex->lorentz == BGME_VVT)
        bgme_feynman_contribute(f, to, 0, gluons_and_tensor(f, inputs[0], inputs[1], factor));
    else
        bgme_feynman_contribute(f, to, 0, contact(f, inputs, n, factor));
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
    bool all_coloured = f->dressed;
    for (int leg = 0; leg < 3; leg++)
        all_coloured &= f->model->species[open->vertex->species[leg]].particle->colours > 1;
    if (!all_coloured) {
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
    bgme_term term = {species_of(f, source)->pole, .kernel = BGME_OP_DENOMINATOR};
    bgme_legset legs = bgme_graph_legs(f->graph, source.node);
    if (bgme_count_legs(legs) != 2) legs ^= f->legs->all;
    if (bgme_count_legs(legs) == 2 && cimag(term.factor) == 0) {
        term.operand[0] = bgme_graph_momentum(f->graph, legs & -legs);
        term.operand[1] = bgme_graph_momentum(f->graph, legs & (legs - 1));
    } else {
        term.operand[0] = momentum_of(f, source);
    }
    return term;
}

/* Whether these legs are two massless fermions, whose current is conserved. */
static bool is_massless_pair(const bgme_feynman *f, bgme_legset legs)
{
    if (bgme_count_legs(legs) != 2 || (legs & ~f->legs->fermions)) return false;
    for (; legs; legs &= legs - 1)
        if (f->model->species[f->legs->species[bgme_lowest_leg(legs)]].mass != 0) return false;
    return true;
}

void bgme_feynman_propagator(bgme_feynman *f, bgme_current source)
{
    bgme_graph *graph = f->graph;
    const bgme_species *species = species_of(f, source);
    const double complex mass = species->rules_mass;
    const bgme_node_id p = momentum_of(f, source);
    const bgme_node_id inverse = bgme_graph_single(graph, denominator_of(f, source));
    const bgme_node_id p_over_d = bgme_graph_single(graph, bgme_graph_scaled(graph, 1, p, inverse));
    switch (species->particle->spin) {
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
                                bgme_graph_scaled(graph, -mass, source.node, inverse));
        break;
    case BGME_VECTOR:
        /* T^a_ij T^a_kl = (delta_il delta_kj - delta_ij delta_kl / N) / 2 */
        bgme_feynman_contribute(
            f, source, 0,
            bgme_graph_scaled(graph, species->pdg == BGME_PDG_SINGLET ? -0.5 / BGME_COLOURS : 1,
                              source.node, inverse));
        const bgme_legset legs = bgme_graph_legs(graph, source.node);
        if (mass == 0 || is_massless_pair(f, legs) || is_massless_pair(f, legs ^ f->legs->all))
            break;
        const bgme_node_id along_p =
            bgme_graph_single(graph, (bgme_term){1, {p, source.node}, .kernel = BGME_OP_DOT});
        bgme_feynman_contribute(f, source, 0,
                                bgme_graph_scaled(graph, -1 / (mass * mass), p_over_d, along_p));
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
    if (f->matrix_gluons && species_of(f, current)->particle->colours == 8) sign *= 2;
    /* For fermions, exchanging the two changes the sign of both the pairing and the sorting. */
    sign *= fermi_sign(f, bgme_graph_legs(f->graph, current.node),
                       bgme_graph_legs(f->graph, amputated.node));
    bgme_feynman_contribute(
        f,
        (bgme_current){.sector = current.sector | amputated.sector,
                       .qed_order = current.qed_order + amputated.qed_order},
        0,
        (bgme_term){sign, {current.node, amputated.node}, .kernel = kernels[spin_of(f, current)]});
}
