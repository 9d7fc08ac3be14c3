#include "colour/flow.h"

#include <math.h>

typedef struct expansion {
    const bgme_ordering *ordering;
    bgme_partons partons;
    bgme_flow_visitor *visit;
    void *context;
} expansion;

/* One term, part way along the ordering. */
typedef struct term {
    bgme_flow flow;
    double coefficient;
    int n_singlets, depth;
    uint8_t
        end[BGME_ORDERING_CAPACITY]; /* By open line: the last leg of the string that runs on it. */
} term;

static term appended(term t, int line, int leg)
{
    t.flow = bgme_legmap_set(t.flow, t.end[line], leg);
    t.end[line] = (uint8_t)leg;
    return t;
}

/* Johansson and Ochirov, arXiv:1507.00332: a gluon attaches to each open line in turn, and so does
 * the gluon that brings in a new line, with T^a x T^a = (swap - 1/N) / 2 and a sign per line. */
static void expand_lines(const expansion *e, int position, term t)
{
    if (position == e->ordering->length) {
        e->visit(e->context, t.flow, t.coefficient, t.n_singlets);
        return;
    }
    const int leg = e->ordering->leg[position];
    if (bgme_has_leg(e->partons.gluons, leg)) {
        for (int line = 0; line < t.depth; line++)
            expand_lines(e, position + 1, appended(t, line, leg));
        return;
    }
    if (bgme_has_leg(e->partons.antiquarks, leg)) {
        t.depth--;
        expand_lines(e, position + 1, appended(t, t.depth, leg));
        return;
    }
    const int enclosing = t.depth++;
    t.end[enclosing] = (uint8_t)leg;
    if (enclosing > 0) t.coefficient *= -0.5;
    for (int line = 0; line < enclosing; line++) {
        term swapped = t;
        swapped.end[enclosing] = t.end[line];
        swapped.end[line] = (uint8_t)leg;
        expand_lines(e, position + 1, swapped);
    }
    if (enclosing > 0) {
        t.coefficient *= enclosing;
        t.n_singlets++;
    }
    expand_lines(e, position + 1, t);
}

/* Del Duca, Dixon and Maltoni's chain of f^abc is a trace of commutators,
 * Tr([..[[T^1, T^2], T^3]..] T^n): each inner gluon joins the string at its right or left end. */
static void expand_commutators(const expansion *e, double coefficient)
{
    const int n = e->ordering->length;
    for (uint32_t to_left = 0; to_left < 1U << (n - 2); to_left++) {
        int left = e->ordering->leg[0], right = left;
        bgme_flow flow = 0;
        for (int i = 1; i < n; i++) {
            const int leg = e->ordering->leg[i];
            if (to_left >> (i - 1) & 1) {
                flow = bgme_legmap_set(flow, leg, left);
                left = leg;
            } else {
                flow = bgme_legmap_set(flow, right, leg);
                right = leg;
            }
        }
        e->visit(e->context, bgme_legmap_set(flow, right, left),
                 __builtin_parity(to_left) ? -coefficient : coefficient, 0);
    }
}

void bgme_ordering_expand(const bgme_ordering *ordering, bgme_partons partons,
                          bgme_flow_visitor *visit, void *context)
{
    const expansion e = {ordering, partons, visit, context};
    /* The Feynman rules have generators with Tr(T^a T^b) = delta^ab / 2, so J^a S^a = 2 Tr(J S). */
    const double generators = pow(0.5, 0.5 * bgme_count_legs(partons.gluons));
    if (partons.gluons && !partons.quarks)
        expand_commutators(&e, 2 * generators);
    else
        expand_lines(&e, 0, (term){.coefficient = generators});
}

/* Appends a string or a trace, unless it is a trace with a lower leg than `first`. */
static void append_from(bgme_ordering *ordering, bgme_flow flow, bgme_partons partons, int first)
{
    bgme_ordering longer = *ordering;
    const bool is_ring = bgme_has_leg(partons.gluons, first);
    int leg = first;
    do {
        if (is_ring && (leg < first || !bgme_has_leg(partons.gluons, leg))) return;
        longer.leg[longer.length++] = (uint8_t)leg;
    } while (!bgme_has_leg(partons.antiquarks, leg) && (leg = bgme_legmap_get(flow, leg)) != first);
    *ordering = longer;
}

bgme_ordering bgme_flow_ordering(bgme_flow flow, bgme_partons partons)
{
    bgme_ordering ordering = {0};
    for (bgme_legset set = partons.quarks; set; set &= set - 1)
        append_from(&ordering, flow, partons, bgme_lowest_leg(set));
    for (int leg = BGME_ORDERING_CAPACITY; leg-- > 0;)
        if (bgme_has_leg(partons.gluons, leg)) append_from(&ordering, flow, partons, leg);
    return ordering;
}

bgme_flow bgme_flow_detach(bgme_flow flow, bgme_partons partons, int gluon)
{
    for (bgme_legset set = partons.quarks | partons.gluons; set; set &= set - 1) {
        const int leg = bgme_lowest_leg(set);
        if (bgme_legmap_get(flow, leg) == gluon)
            flow = bgme_legmap_set(flow, leg, bgme_legmap_get(flow, gluon));
    }
    return bgme_legmap_set(flow, gluon, gluon);
}

/* The lines that end in x and in y exchange their ends. */
static bgme_flow exchange_ends(bgme_flow flow, bgme_partons partons, int x, int y)
{
    for (bgme_legset set = partons.quarks | partons.gluons; set; set &= set - 1) {
        const int leg = bgme_lowest_leg(set), end = bgme_legmap_get(flow, leg);
        if (end == x || end == y) flow = bgme_legmap_set(flow, leg, x + y - end);
    }
    return flow;
}

/* A quark or gluon starts a line, and an antiquark or gluon ends one. A gluon of U(N) between two
 * lines exchanges their ends, and one from a line to itself gives N; each comes with 1/2, and with
 * a minus for each end that it attaches to. The singlet is then taken away, which only quarks emit.
 */
int bgme_flow_correlate(bgme_flow flow, bgme_partons partons, int a, int b, bgme_flow *flows,
                        double *coefficients)
{
    int count = 0;
    for (int at_ends = 0; at_ends < 4; at_ends++) {
        const bool a_ends = at_ends & 1, b_ends = at_ends & 2;
        if (bgme_has_leg(a_ends ? partons.quarks : partons.antiquarks, a) ||
            bgme_has_leg(b_ends ? partons.quarks : partons.antiquarks, b))
            continue;
        const int x = a_ends ? a : bgme_legmap_get(flow, a),
                  y = b_ends ? b : bgme_legmap_get(flow, b);
        flows[count] = exchange_ends(flow, partons, x, y);
        coefficients[count++] = (a_ends == b_ends ? 0.5 : -0.5) * (x == y ? BGME_COLOURS : 1);
    }
    if (count > 1) return count;
    const bool alike = bgme_has_leg(partons.quarks, a) == bgme_has_leg(partons.quarks, b);
    flows[count] = flow;
    coefficients[count++] = (alike ? -0.5 : 0.5) / BGME_COLOURS;
    return count;
}
