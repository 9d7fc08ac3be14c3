#include "lib/core/graph/lorentz_terms.h"

/* constant * head * scalar. The head is the vector or spinor with the open index, if there is one.
 */
typedef struct bgme_partial {
    double constant;
    bgme_node_id head, scalar;
    bool is_input; /* The scalar is a current, and not a node of one term that was made for this. */
} partial;

/* A term, as far as it has been contracted. */
typedef struct contraction {
    bgme_feynman *f;
    const bgme_junction *junction;
    const bgme_factor *factors;
    double constant;
    bgme_node_id vector[BGME_N_ARGUMENTS]; /* 0 for the open index, and those not yet summed. */
    unsigned done;                         /* A bit for each factor. */
    int n_scalars;
    bgme_node_id scalars[BGME_MAX_FACTORS + BGME_MAX_INPUTS]; /* Those of the fewest legs first. */
} contraction;

static const bgme_species *species_at(const contraction *c, int leg)
{
    return &c->f->rules->species.items[c->junction->at[leg].species];
}

static bgme_legset legs_at(const contraction *c, int leg)
{
    return bgme_graph_legs(c->f->graph, c->junction->at[leg].node);
}

static bool is_smaller(const contraction *c, bgme_node_id a, bgme_node_id b)
{
    const int difference = bgme_count_legs(bgme_graph_legs(c->f->graph, a)) -
                           bgme_count_legs(bgme_graph_legs(c->f->graph, b));
    return difference ? difference < 0 : a < b;
}

static bgme_node_id node_of(const contraction *c, bgme_kernel kernel, bgme_node_id a,
                            bgme_node_id b, int half)
{
    return bgme_graph_single(
        c->f->graph, (bgme_term){1, {a, b}, .kernel = (uint8_t)kernel, .half = (uint8_t)half});
}

static bgme_node_id dot(const contraction *c, bgme_node_id a, bgme_node_id b)
{
    return is_smaller(c, b, a) ? node_of(c, BGME_OP_DOT, b, a, 0)
                               : node_of(c, BGME_OP_DOT, a, b, 0);
}

static void add_scalar(contraction *c, bgme_node_id scalar)
{
    int place = c->n_scalars++;
    for (; place > 0 && is_smaller(c, scalar, c->scalars[place - 1]); place--)
        c->scalars[place] = c->scalars[place - 1];
    c->scalars[place] = scalar;
}

static int count_arguments(const bgme_factor *factor)
{
    int count = 0;
    while (factor->arguments[count]) count++;
    return count;
}

/* Epsilon without one of its arguments. The others are sorted, so that terms share the node. */
static bgme_node_id epsilon_without(contraction *c, const bgme_factor *factor, int gap)
{
    bgme_term term = {1, .kernel = BGME_OP_EPSILON};
    if (gap % 2 == 0) c->constant = -c->constant;
    for (int i = 0, n = 0; i < 4; i++) {
        if (i == gap) continue;
        const bgme_node_id vector = c->vector[factor->arguments[i]];
        int place = n++;
        for (; place > 0 && !is_smaller(c, term.operand[place - 1], vector); place--) {
            term.operand[place] = term.operand[place - 1];
            c->constant *= term.operand[place] == vector ? 0 : -1;
        }
        term.operand[place] = vector;
    }
    return c->constant != 0 ? bgme_graph_single(c->f->graph, term) : term.operand[0];
}

/* The Weyl half that a chain takes from its column, or after n gamma matrices from there. */
static int half_after(const bgme_factor *chain, int n)
{
    return (chain->kind == BGME_RIGHT_CHAIN) ^ (n & 1);
}

/* The row spinor times the first n gamma matrices. */
static bgme_node_id from_row(const contraction *c, const bgme_factor *chain, int n)
{
    bgme_node_id spinor = c->junction->at[chain->row - 1].node;
    for (int i = 0; i < n; i++)
        spinor = node_of(c, BGME_OP_SLASH, spinor, c->vector[chain->arguments[i]],
                         half_after(chain, count_arguments(chain) - i));
    return spinor;
}

/* The last n gamma matrices times the column spinor. */
static bgme_node_id from_column(const contraction *c, const bgme_factor *chain, int n)
{
    bgme_node_id spinor = c->junction->at[chain->column - 1].node;
    for (int i = 0; i < n; i++)
        spinor = node_of(c, BGME_OP_SLASH, spinor,
                         c->vector[chain->arguments[count_arguments(chain) - 1 - i]],
                         half_after(chain, i));
    return spinor;
}

static bgme_node_id vector_without(contraction *c, const bgme_factor *factor, int gap)
{
    if (factor->kind == BGME_DOT) return c->vector[factor->arguments[!gap]];
    if (factor->kind == BGME_EPSILON) return epsilon_without(c, factor, gap);
    const int n_after = count_arguments(factor) - 1 - gap;
    const bgme_node_id row = from_row(c, factor, gap), column = from_column(c, factor, n_after);
    return node_of(c, BGME_OP_CURRENT, row, column, half_after(factor, n_after));
}

/* A chain is walked from its smaller end, and the largest vector comes last. */
static bgme_node_id scalar_of(contraction *c, const bgme_factor *factor)
{
    const int n = count_arguments(factor);
    if (factor->kind >= BGME_LEFT_CHAIN) {
        const bgme_current *at = c->junction->at;
        const int n_first =
            is_smaller(c, at[factor->row - 1].node, at[factor->column - 1].node) ? n : 0;
        const bgme_node_id row = from_row(c, factor, n_first),
                           column = from_column(c, factor, n - n_first);
        return node_of(c, BGME_OP_PAIR, row, column, 0);
    }
    int last = 0;
    for (int i = 1; i < n; i++)
        if (is_smaller(c, c->vector[factor->arguments[last]], c->vector[factor->arguments[i]]))
            last = i;
    return dot(c, vector_without(c, factor, last), c->vector[factor->arguments[last]]);
}

static bool has_open_spinor(const contraction *c, const bgme_factor *factor)
{
    return factor->row == c->junction->open + 1 || factor->column == c->junction->open + 1;
}

/* Counts the arguments that have no vector yet, and gives the place of one; a summed index if any.
 */
static int find_gaps(const contraction *c, const bgme_factor *factor, int *gap)
{
    int count = 0;
    for (int i = 0; factor->arguments[i]; i++) {
        if (c->vector[factor->arguments[i]]) continue;
        if (!count++ || factor->arguments[i] > BGME_SUMMED_INDEX) *gap = i;
    }
    return count;
}

/* Contracts one more factor that does not have the open leg; false if none is ready. */
static bool contract_one(contraction *c)
{
    for (int i = 0, gap = 0; c->factors[i].kind; i++) {
        const bgme_factor *factor = &c->factors[i];
        const int n_gaps = find_gaps(c, factor, &gap);
        if (c->done >> i & 1 || has_open_spinor(c, factor) || n_gaps > 1 ||
            (n_gaps && factor->arguments[gap] < BGME_SUMMED_INDEX))
            continue;
        if (n_gaps)
            c->vector[factor->arguments[gap]] = vector_without(c, factor, gap);
        else
            add_scalar(c, scalar_of(c, factor));
        c->done |= 1U << i;
        return true;
    }
    return false;
}

static void add_partial(contraction *c, const bgme_factor *with_open_leg, int gap)
{
    partial p = {.scalar = c->n_scalars ? c->scalars[0] : 0};
    if (with_open_leg && with_open_leg->row == c->junction->open + 1)
        p.head = from_column(c, with_open_leg, count_arguments(with_open_leg));
    else if (with_open_leg && with_open_leg->column == c->junction->open + 1)
        p.head = from_row(c, with_open_leg, count_arguments(with_open_leg));
    else if (with_open_leg)
        p.head = vector_without(c, with_open_leg, gap);
    for (int i = 1; i < c->n_scalars; i++)
        p.scalar = node_of(c, BGME_OP_SCALE_SCALAR, c->scalars[i], p.scalar, 0);
    for (int leg = 0; leg < c->junction->n_legs; leg++)
        p.is_input |= p.scalar == c->junction->at[leg].node;
    p.constant = c->constant;
    if (p.constant != 0 && c->f->graph->budget->status == BGME_OK)
        BGME_PUSH(c->f->graph->budget, c->f->partials, p);
}

static void contract(contraction c)
{
    while (contract_one(&c)) continue;
    const bgme_factor *left = NULL;
    int gap = 0;
    for (int i = 0; c.factors[i].kind; i++) {
        if (c.done >> i & 1) continue;
        left = &c.factors[i];
        if (!find_gaps(&c, left, &gap) || left->arguments[gap] < BGME_SUMMED_INDEX) continue;
        for (uint8_t mu = 0; mu < 4 && c.f->graph->budget->status == BGME_OK; mu++) {
            contraction along = c;
            along.constant *= mu ? -1 : 1;
            along.vector[left->arguments[gap]] = bgme_graph_single(
                c.f->graph, (bgme_term){1, .kernel = BGME_OP_UNIT_VECTOR, .first_state = mu});
            contract(along);
        }
        return;
    }
    add_partial(&c, left, gap);
}

/* Checks the half at one end of a chain. Barred spinors are stored so that charge conjugation only
 * changes the sign of the right half; it is needed where a spinor is not of the kind that its place
 * asks for (Denner et al., Nucl. Phys. B 387 (1992) 467). The result stands in for the other end.
 */
static double end_of_chain(const contraction *c, int leg, bool is_row, int half, int result_half)
{
    const bool is_open = leg == c->junction->open;
    if (half != (is_open ? result_half : c->junction->at[leg].half)) return 0;
    return half && species_at(c, leg)->is_antiparticle == (is_row != is_open) ? -1 : 1;
}

/* The fermions stand chain by chain, with the row first. Bosons hold pairs of them. */
static double sign_of_fermions(const contraction *c, int result_half)
{
    double sign = 1;
    bgme_legset earlier = 0;
    for (const bgme_factor *chain = c->factors; chain->kind; chain++)
        for (int is_row = 1; is_row >= 0 && chain->kind >= BGME_LEFT_CHAIN; is_row--) {
            const int leg = (is_row ? chain->row : chain->column) - 1;
            sign *=
                end_of_chain(c, leg, is_row, half_after(chain, is_row ? count_arguments(chain) : 0),
                             result_half);
            sign *= bgme_fermi_sign(c->f, earlier, legs_at(c, leg));
            earlier |= legs_at(c, leg);
        }
    for (int leg = 0; leg < c->junction->n_legs; leg++) {
        sign *= bgme_fermi_sign(c->f, earlier, legs_at(c, leg) & ~earlier);
        earlier |= legs_at(c, leg);
    }
    return sign;
}

/* What flows out through the open leg is minus the sum of the other momenta. */
static void find_momenta(contraction *c)
{
    bgme_legset all = 0;
    for (int leg = 0; leg < c->junction->n_legs; leg++) all |= legs_at(c, leg);
    for (const bgme_factor *factor = c->factors; factor->kind; factor++)
        for (const uint8_t *argument = factor->arguments; *argument; argument++) {
            const int leg = *argument - BGME_MOMENTUM_OF - 1;
            if (leg < 0 || leg >= c->junction->n_legs) continue;
            const bool is_open = leg == c->junction->open;
            c->vector[*argument] =
                bgme_graph_momentum(c->f->graph, is_open ? all : legs_at(c, leg));
            c->constant *= is_open ? -1 : 1;
        }
}

static void add_term(bgme_feynman *f, const bgme_junction *j, const bgme_lorentz_term *term,
                     int half)
{
    contraction c = {f, j, term->factors, .constant = term->coefficient};
    c.constant *= sign_of_fermions(&c, half);
    if (c.constant == 0) return;
    for (int leg = 0; leg < j->n_legs; leg++) {
        c.vector[BGME_INDEX_OF + 1 + leg] = j->at[leg].node;
        if (leg != j->open && species_at(&c, leg)->spin == BGME_SCALAR)
            add_scalar(&c, j->at[leg].node);
    }
    find_momenta(&c);
    if (f->graph->budget->status == BGME_OK) contract(c);
}

/* The one term of a node that was made here, times a constant. */
static bgme_term unwrapped(const bgme_graph *graph, double constant, bgme_node_id node)
{
    bgme_term term = graph->terms.items[graph->nodes.items[node].first_term];
    term.constant = constant;
    return term;
}

/* Takes the partials from `first` on that have its head, and adds their scalars before multiplying.
 */
static bgme_term take_alike(bgme_feynman *f, partial *first)
{
    bgme_graph *graph = f->graph;
    partial *const end = f->partials.items + f->partials.count;
    const bgme_node_id head = first->head;
    int count = 0;
    for (const partial *p = first; p < end; p++) count += p->head == head && p->scalar;
    if (count == 1) return bgme_graph_scaled(graph, first->constant, head, first->scalar);
    const bgme_node_id one = bgme_graph_one(graph), sum = bgme_graph_begin(graph);
    for (partial *p = first; p < end && sum; p++) {
        if (p->head != head || !p->scalar) continue;
        const bgme_term term = p->is_input ? bgme_graph_scaled(graph, p->constant, p->scalar, one)
                                           : unwrapped(graph, p->constant, p->scalar);
        bgme_graph_add_term(graph, &term);
        p->constant = 0;
    }
    return bgme_graph_scaled(graph, 1, head, sum);
}

void bgme_lorentz_terms(bgme_feynman *f, const bgme_junction *junction,
                        const bgme_lorentz_tensor *tensor, int half)
{
    bgme_budget *budget = f->graph->budget;
    f->terms.count = f->partials.count = 0;
    if (half && f->rules->species.items[junction->at[junction->open].species].spin != BGME_SPINOR)
        return;
    for (int i = 0; i < tensor->n_terms; i++) add_term(f, junction, &tensor->terms[i], half);
    for (size_t i = 0; i < f->partials.count && budget->status == BGME_OK; i++) {
        partial *p = &f->partials.items[i];
        if (p->constant == 0) continue;
        const bgme_term term = p->head && p->scalar
                                   ? take_alike(f, p)
                                   : unwrapped(f->graph, p->constant, p->head | p->scalar);
        BGME_PUSH(budget, f->terms, term);
    }
}
