/* The size of a node is the sum of the squares of its components, over all its states, as it would
 * be if nothing cancelled. Nodes that differ only in the order, flavours or chiralities of their
 * legs form a class and share the mean of their sizes, so the table is far smaller than the graph.
 */
#include "lib/core/plan/plan.h"

#include <math.h>
#include <stdlib.h>

/* Until the sums are put in order, a size is known by its place in `sizes`. */
typedef struct size {
    bool is_measure;
    uint32_t place; /* Among the measures, and later among all results. */
    /* A sum depends only on those with fewer legs, or with as many and a lower depth. */
    int n_legs, depth;
    double n_nodes;
    uint32_t n_terms, last_term; /* Its terms are a list; the index counts from 1. */
} size;

/* weight |coupling|^2 a b (c + d), or with the coupling's modulus alone. */
typedef struct size_term {
    double weight;
    int coupling;
    bgme_entry_part part;
    uint32_t operand[4];
    uint32_t previous;
} size_term;

typedef struct builder {
    bgme_plan *plan;
    bgme_budget *budget;
    BGME_ARRAY(size) sizes;
    BGME_ARRAY(size_term) terms;
    bgme_memo size_by_key, term_by_key;
    uint32_t *size_of; /* By node; 0 until it is known. */
    uint32_t last[BGME_N_LAST_SUMS];
} builder;

enum { ZERO = BGME_SIZE_ZERO, ONE = BGME_SIZE_ONE };
enum { MEASURE_KEY, LEG_KEY, RESONANCE_KEY, PRODUCT_KEY, SPECIAL_KEY, COLOUR_KEY, LAST_KEY };

/* The size of a product over those of its operands, if they point in random directions. */
static const double of_kernel[BGME_OP_ADD_MOMENTA] = {
    [BGME_OP_SCALE_SCALAR] = 1, [BGME_OP_SCALE_VECTOR] = 1, [BGME_OP_SCALE_SPINOR] = 1,
    [BGME_OP_DOT] = 0.25,       [BGME_OP_PAIR] = 0.5,       [BGME_OP_SLASH] = 1,
    [BGME_OP_CURRENT] = 2,      [BGME_OP_VVV] = 1,          [BGME_OP_VVVV] = 1.5,
    [BGME_OP_WEDGE] = 0.75,     [BGME_OP_CONTRACT] = 0.5,   [BGME_OP_TENSOR_DOT] = 1.0 / 6,
    [BGME_OP_EPSILON] = 0.375};

static uint32_t find_size(builder *b, bgme_key key, size if_new)
{
    uint32_t index = ZERO;
    if (bgme_memo_find(&b->size_by_key, key, &index)) return index;
    if (!BGME_RESERVE(b->budget, b->sizes, 1)) return ZERO;
    b->sizes.items[b->sizes.count] = if_new;
    bgme_memo_add(&b->size_by_key, b->budget, key, (uint32_t)b->sizes.count);
    return (uint32_t)b->sizes.count++;
}

static uint32_t measure_of(builder *b, bgme_node_id node, uint32_t n_squares)
{
    bgme_rounding_table *table = &b->plan->rounding;
    const size_t before = b->sizes.count;
    const uint32_t index = find_size(b, (bgme_key){{MEASURE_KEY, node, n_squares}},
                                     (size){true, .place = (uint32_t)table->measures.count});
    if (b->sizes.count > before)
        BGME_PUSH(b->budget, table->measures, (bgme_measure){node, n_squares});
    return index;
}

static void add_term(builder *b, uint32_t sum, size_term term)
{
    uint32_t *o = term.operand;
    if (o[0] == ZERO || o[1] == ZERO) return;
    for (int i = 0; i < 4; i += 2) {
        const uint32_t first = o[i];
        if (first < o[i + 1]) o[i] = o[i + 1], o[i + 1] = first;
    }
    const bgme_key key = {{(uint64_t)sum << 32 | (uint32_t)term.coupling,
                           (uint64_t)o[0] << 32 | o[1], (uint64_t)o[2] << 32 | o[3]}};
    uint32_t index = 0;
    if (bgme_memo_find(&b->term_by_key, key, &index)) {
        b->terms.items[index].weight += term.weight;
        return;
    }
    if (b->budget->status != BGME_OK || !BGME_RESERVE(b->budget, b->terms, 1)) return;
    bgme_memo_add(&b->term_by_key, b->budget, key, (uint32_t)b->terms.count);
    term.previous = b->sizes.items[sum].last_term;
    b->terms.items[b->terms.count++] = term;
    b->sizes.items[sum].last_term = (uint32_t)b->terms.count;
    b->sizes.items[sum].n_terms++;
}

static size_term product_of(double weight, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return (size_term){weight, BGME_COUPLING_ONE, BGME_SQUARED_MODULUS, {a, b, c, d}, 0};
}

/* The square of the relative error of 1/D, over epsilon^2. A momentum p carries the errors of the
 * beams, so D is off by epsilon |p| |beams|. For two legs, it is off by less than their energies'
 * product. */
static uint32_t size_of_denominator(builder *b, bgme_node_id id, const bgme_term *term)
{
    const bgme_graph *graph = &b->plan->graph;
    const bool has_width = graph->nodes.items[id].is_complex;
    const uint32_t inverse = measure_of(b, id, has_width ? 2 : 1),
                   p = measure_of(b, term->operand[0], 4);
    const size_term error =
        term->operand[1]
            ? product_of(1.0 / 16, inverse, p, measure_of(b, term->operand[1], 4), ZERO)
            : product_of(1.0 / 16, inverse, p, measure_of(b, 1, 4), measure_of(b, 2, 4));
    add_term(b, b->last[BGME_SUM_POLES], error);
    if (!term->operand[1] && !has_width) add_term(b, b->last[BGME_SUM_SHARP_POLES], error);
    return inverse;
}

/* A half of a spinor has the size 2E, a transverse state 1, and a longitudinal one |p|^2 / M^2. */
static uint32_t size_of_leg(builder *b, const bgme_term *term)
{
    const bgme_legs *legs = &b->plan->legs;
    const bgme_node_id momentum = term->leg + 1U;
    if (term->kernel == BGME_OP_LEG_SCALAR || term->kernel == BGME_OP_UNIT_VECTOR) return ONE;
    const bool spinor = term->kernel == BGME_OP_LEG_SPINOR;
    const int n_states = legs->n_states[term->leg];
    const bool longitudinal = !spinor && term->first_state + n_states == 3;
    const uint32_t sum =
        find_size(b, (bgme_key){{LEG_KEY, term->leg, longitudinal}}, (size){.n_legs = 1});
    b->sizes.items[sum].n_nodes++;
    if (spinor || n_states > longitudinal)
        add_term(b, sum,
                 spinor ? product_of(2, measure_of(b, momentum, 0), ONE, ONE, ZERO)
                        : product_of(n_states - longitudinal, ONE, ONE, ONE, ZERO));
    if (!longitudinal) return sum;
    const size_term boost = {
        1,
        b->plan->rules.species.items[legs->species[term->leg]].mass[BGME_ON_SHELL_MASS],
        BGME_INVERSE_SQUARE,
        {measure_of(b, momentum, 4), ONE, ONE, ZERO},
        0};
    add_term(b, sum, boost);
    add_term(b, b->last[BGME_SUM_BOOSTS], boost);
    return sum;
}

static uint32_t size_of_resonance_state(builder *b, bgme_node_id id, const bgme_term *term)
{
    const bgme_graph *graph = &b->plan->graph;
    const bool spinor = term->kernel == BGME_OP_LEG_SPINOR;
    if (!spinor && term->first_state < 2) return ONE;
    const bgme_term *inverse_mass2 =
        &graph->terms.items[graph->nodes.items[term->operand[1]].first_term];
    const bgme_node_id momentum = inverse_mass2->operand[0];
    const uint32_t sum = find_size(b, (bgme_key){{RESONANCE_KEY, id}}, (size){.n_nodes = 1});
    add_term(b, sum,
             spinor ? product_of(2, measure_of(b, momentum, 0), ONE, ONE, ZERO)
                    : product_of(1, measure_of(b, momentum, 4), measure_of(b, term->operand[1], 0),
                                 ONE, ZERO));
    return sum;
}

static uint32_t size_of_node(builder *b, bgme_node_id id);

static size_term plain_product(builder *b, const bgme_term *term, double weight)
{
    int summed[2];
    bgme_graph_summed_indices(&b->plan->graph, term, summed);
    weight *= term->constant * term->constant * of_kernel[term->kernel];
    size_term product = product_of(weight / bgme_colour_states(summed[0]), 0, 0, ONE, ZERO);
    product.coupling = term->coupling;
    for (int i = 0; i < 4 && term->operand[i]; i++)
        product.operand[i] = size_of_node(b, term->operand[i]);
    return product;
}

/* The term -p (p.J) / M^2 of a massive vector's propagator is huge by its lengths, but the Ward
 * identity makes it act as a Goldstone boson, which couples only to mass. So it counts in full only
 * where either end is a vertex with a Higgs boson. It counts as p J / M if a leg is a massive
 * fermion, and else not at all. General vertices promise no such identity. */
typedef enum special_terms { GOLDSTONE_TERMS, HIGGS_TERMS } special_terms;

static bool is_special(const bgme_plan *plan, const bgme_term *term, special_terms which)
{
    const bgme_graph *graph = &plan->graph;
    if (plan->method.is_general) return false;
    const bool leg_in_a = bgme_graph_legs(graph, term->operand[0]),
               leg_in_b = bgme_graph_legs(graph, term->operand[1]);
    if (term->kernel != BGME_OP_SCALE_VECTOR || !leg_in_b) return false;
    if (leg_in_a) return which == HIGGS_TERMS;
    /* A polarised resonance has one of its states there, in place of p / D. */
    const bgme_term *vector = &graph->terms.items[graph->nodes.items[term->operand[0]].first_term];
    return which == GOLDSTONE_TERMS && vector->kernel != BGME_OP_LEG_VECTOR;
}

/* The size of those terms alone, or ZERO if the node has none. */
static uint32_t size_of_special(builder *b, bgme_node_id id, special_terms which)
{
    const bgme_graph *graph = &b->plan->graph;
    const bgme_node *node = &graph->nodes.items[id];
    uint32_t sum = ZERO;
    for (uint32_t t = node->first_term; node->n_terms && t < node->first_term + node->n_terms;
         t++) {
        if (!is_special(b->plan, &graph->terms.items[t], which)) continue;
        if (sum == ZERO) {
            const uint32_t whole = size_of_node(b, id);
            const size like = b->sizes.items[whole];
            sum = find_size(b, (bgme_key){{SPECIAL_KEY, whole, which}},
                            (size){.n_legs = like.n_legs, .depth = like.depth});
            b->sizes.items[sum].n_nodes++;
        }
        add_term(b, sum, plain_product(b, &graph->terms.items[t], 1));
    }
    return sum;
}

static void add_goldstone(builder *b, uint32_t sum, const bgme_term *term)
{
    const bgme_graph *graph = &b->plan->graph;
    const bgme_term *along_p = &graph->terms.items[graph->nodes.items[term->operand[1]].first_term];
    size_term product = product_of(of_kernel[BGME_OP_DOT], size_of_node(b, term->operand[0]),
                                   size_of_special(b, along_p->operand[1], HIGGS_TERMS),
                                   size_of_node(b, along_p->operand[0]), ZERO);
    product.coupling = term->coupling;
    add_term(b, sum, product);
    product.part = BGME_MODULUS;
    product.operand[1] = size_of_node(b, along_p->operand[1]);
    product.operand[2] = ONE;
    if (b->plan->legs.fermions & b->plan->legs.massive) add_term(b, sum, product);
}

static void add_product(builder *b, uint32_t sum, const bgme_term *term, double weight)
{
    const bgme_graph *graph = &b->plan->graph;
    const bgme_legset of_a = bgme_graph_legs(graph, term->operand[0]),
                      of_b = bgme_graph_legs(graph, term->operand[1]);
    /* Two three-gluon vertices and their propagator are never smaller than one of four. */
    if (term->kernel == BGME_OP_VVVV && term->coupling == BGME_COUPLING_ONE) return;
    if (is_special(b->plan, term, GOLDSTONE_TERMS)) {
        add_goldstone(b, sum, term);
        return;
    }
    const size_term product = plain_product(b, term, weight);
    add_term(b, sum, product);
    /* Two vectors are contracted either by a vertex with a Higgs boson, or to end the amplitude. */
    if (!is_special(b->plan, term, HIGGS_TERMS) && !(term->kernel == BGME_OP_DOT && of_a && of_b))
        return;
    for (int i = 0; i < 2; i++) {
        size_term more = product;
        more.operand[i] = size_of_special(b, term->operand[i], GOLDSTONE_TERMS);
        if (more.operand[i] != ZERO && (of_a | of_b) == b->plan->legs.all)
            more.operand[!i] = size_of_special(b, term->operand[!i], HIGGS_TERMS);
        add_term(b, sum, more);
    }
}

static uint64_t scrambled(uint32_t operand, const bgme_term *term)
{
    uint64_t x = ((uint64_t)operand << 32 | (uint64_t)term->coupling << 5 | term->kernel) *
                 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 31) * 0xBF58476D1CE4E5B9U;
    return x ^ x >> 29;
}

/* A propagator leaves the legs as they are, so its nodes are told from the amputated ones by their
 * depth, and from each other by their denominators. General vertices make nodes of any dimension,
 * which share a size only if all their operands do. */
static uint32_t size_of_product(builder *b, const bgme_node *node)
{
    const bgme_graph *graph = &b->plan->graph;
    const bgme_term *terms = graph->terms.items + node->first_term;
    size own = {.n_legs = bgme_count_legs(node->legs)};
    const bool is_general = b->plan->method.is_general;
    uint64_t factors = 0;
    for (uint32_t t = 0; t < node->n_terms; t++)
        for (int i = 0; i < (is_general ? 4 : 2) && terms[t].operand[i]; i++) {
            const bgme_legset legs = bgme_graph_legs(graph, terms[t].operand[i]);
            if (legs && legs != node->legs && !is_general) continue;
            const uint32_t operand = size_of_node(b, terms[t].operand[i]);
            if (legs == node->legs && b->sizes.items[operand].depth >= own.depth)
                own.depth = b->sizes.items[operand].depth + 1;
            if (is_general)
                factors += scrambled(operand, &terms[t]);
            else if (t == 0)
                factors = factors << 32 | operand;
        }
    const uint64_t kind = (uint64_t)own.depth << 32 | (uint64_t)node->legs << 8 | node->spin;
    const uint32_t sum = find_size(b, (bgme_key){{PRODUCT_KEY, kind, factors}}, own);
    b->sizes.items[sum].n_nodes++;
    for (uint32_t t = 0; t < node->n_terms; t++) add_product(b, sum, &terms[t], 1);
    return sum;
}

static uint32_t size_of_node(builder *b, bgme_node_id id)
{
    const bgme_graph *graph = &b->plan->graph;
    const bgme_node *node = &graph->nodes.items[id];
    if (b->size_of[id] || b->budget->status != BGME_OK) return b->size_of[id];
    const bgme_term *term = node->n_terms ? &graph->terms.items[node->first_term] : NULL;
    uint32_t found;
    if (!term && node->indices) {
        found = find_size(b, (bgme_key){{COLOUR_KEY, node->indices}}, (size){0});
        b->sizes.items[found].n_nodes++;
        add_term(b, found, product_of(bgme_colour_states(node->indices), ONE, ONE, ONE, ZERO));
    } else if (!term || term->kernel == BGME_OP_ADD_MOMENTA) {
        found = measure_of(b, id, node->spin == BGME_VECTOR ? 4 : 1U + node->is_complex);
    } else if (term->kernel == BGME_OP_STRONG_ROOT) {
        found = measure_of(b, term->operand[0], 0);
    } else if (term->kernel == BGME_OP_DENOMINATOR) {
        found = size_of_denominator(b, id, term);
    } else if (term->kernel < BGME_OP_ADD_MOMENTA) {
        found = size_of_product(b, node);
    } else {
        found = bgme_is_resonance_state(term) ? size_of_resonance_state(b, id, term)
                                              : size_of_leg(b, term);
    }
    return b->size_of[id] = found;
}

/* The mean of the colour matrix's diagonal. The Walsh-Hadamard transform is not normalised. */
static double colour_weight(const bgme_plan *plan, const bgme_colour_sum *sum)
{
    double trace = 0;
    for (const bgme_colour_block *block = sum->blocks; block < sum->blocks + sum->n_blocks; block++)
        for (size_t i = 0; i < block->rank * block->side; i++)
            trace +=
                (double)block->n_copies *
                (sum->indefinite ? fabs(block->matrix[i]) : block->matrix[i] * block->matrix[i]);
    return trace / (double)sum->n_rows * fmax(plan->symmetry.n_signs, 1);
}

static void add_amplitudes(builder *b)
{
    bgme_plan *plan = b->plan;
    for (const bgme_sector *sector = plan->sectors.items;
         sector < plan->sectors.items + plan->sectors.count; sector++) {
        const bgme_colour_sum *sum = &plan->colour_sums.items[sector->colour_sum];
        const double weight = colour_weight(plan, sum);
        plan->signature.rounding.indefinite |= sum->indefinite;
        for (size_t i = 0; i < sector->n_amplitudes; i++) {
            const bgme_node *node =
                &plan->graph.nodes.items[plan->amplitudes.items[sector->first_amplitude + i].node];
            for (uint32_t t = node->first_term; t < node->first_term + node->n_terms; t++)
                add_product(b, b->last[BGME_SUM_DIAGRAMS], &plan->graph.terms.items[t], weight);
        }
    }
}

static int compare_sums(const void *left, const void *right, void *sizes)
{
    const size *a = (const size *)sizes + *(const uint32_t *)left,
               *b = (const size *)sizes + *(const uint32_t *)right;
    if (a->n_legs != b->n_legs) return a->n_legs - b->n_legs;
    return a->depth != b->depth ? a->depth - b->depth : (a > b) - (a < b);
}

/* Weights are rounded to powers of the root of 2, so that the coupling table needs few. */
static void write_sum(builder *b, const size *sum)
{
    bgme_plan *plan = b->plan;
    BGME_PUSH(b->budget, plan->words, sum->n_terms);
    for (uint32_t t = sum->last_term; t; t = b->terms.items[t - 1].previous) {
        const size_term *term = &b->terms.items[t - 1];
        const double weight = exp2(round(2 * log2(term->weight / sum->n_nodes)) / 2);
        const uint32_t entry =
            bgme_layout_entry(&plan->layout, weight, term->coupling, term->part, b->budget);
        BGME_PUSH(b->budget, plan->words, entry);
        for (int i = 0; i < 4; i++)
            BGME_PUSH(b->budget, plan->words, b->sizes.items[term->operand[i]].place);
    }
}

static void write_sums(builder *b)
{
    bgme_rounding_table *table = &b->plan->rounding;
    uint32_t *order = bgme_budget_calloc(b->budget, b->sizes.count, sizeof *order);
    if (!order) return;
    for (uint32_t i = BGME_FIRST_MEASURE; i < b->sizes.count; i++) {
        if (b->sizes.items[i].is_measure)
            b->sizes.items[i].place += BGME_FIRST_MEASURE;
        else
            order[table->n_sums++] = i;
    }
    qsort_r(order, table->n_sums, sizeof *order, compare_sums, b->sizes.items);
    table->first_word = (uint32_t)b->plan->words.count;
    for (uint32_t i = 0; i < table->n_sums; i++) {
        b->sizes.items[order[i]].place = BGME_FIRST_MEASURE + (uint32_t)table->measures.count + i;
        write_sum(b, &b->sizes.items[order[i]]);
    }
    free(order);
}

void bgme_plan_rounding(bgme_plan *plan)
{
    const bgme_method *method = &plan->method;
    /* The orderings of sampled colours cancel as diagrams do, and are added in the colour sum. */
    const bool single_terms =
        method->single_currents || (method->single_colour_sum && method->adds_orderings);
    const bool polarised = bgme_is_polarised(&plan->request->structure->chain);
    plan->signature.rounding = (bgme_rounding_check){
        .single_currents = single_terms,
        .single_colour_sum = method->single_colour_sum,
        .is_coarse =
            method->single_colour_sum || plan->request->options->rescue == BGME_RESCUE_COARSE,
        .is_part = method->one_state || method->draws_colours || polarised,
        .may_vanish = method->helicity == BGME_HELICITY_FIXED || method->adds_orderings ||
                      polarised || plan->request->structure->traits.mixes_flavours};
    if (!method->estimates_rounding) return;
    plan->signature.rounding.cells = plan->graph.n_input_cells;
    plan->graph.n_input_cells += BGME_ROUNDING_CELLS;

    builder b = {plan, &plan->budget,
                 .size_of =
                     bgme_budget_calloc(&plan->budget, plan->graph.nodes.count, sizeof *b.size_of)};
    BGME_PUSH(b.budget, b.sizes, (size){true, .place = ZERO});
    BGME_PUSH(b.budget, b.sizes, (size){true, .place = ONE});
    for (int i = 0; i < BGME_N_LAST_SUMS; i++)
        b.last[i] = find_size(&b, (bgme_key){{LAST_KEY, (uint64_t)i}},
                              (size){.n_legs = BGME_MAX_LEGS + 1, .depth = i, .n_nodes = 1});
    if (b.budget->status == BGME_OK) add_amplitudes(&b);
    if (b.budget->status == BGME_OK) write_sums(&b);
    free(b.sizes.items);
    free(b.terms.items);
    free(b.size_of);
    bgme_memo_release(&b.size_by_key);
    bgme_memo_release(&b.term_by_key);
}
