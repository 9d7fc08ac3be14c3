#include "lib/core/model/traits.h"

int bgme_quantum_number_of(const bgme_model *model, const bgme_quantum_number *number, int pdg)
{
    const int8_t value =
        number->of_particle[bgme_particles_find(model->particles, pdg) - model->particles.items];
    return pdg > 0 ? value : -value;
}

bool bgme_conserves(const bgme_theory *theory, const bgme_quantum_number *number)
{
    const bgme_model *model = theory->model;
    for (const bgme_model_vertex *v = model->vertices; v < model->vertices + model->n_vertices;
         v++) {
        int sum = 0;
        for (int leg = 0; leg < bgme_vertex_legs(v); leg++)
            sum += bgme_quantum_number_of(model, number, v->pdg[leg]);
        if (sum && bgme_theory_has(theory, v)) return false;
    }
    return true;
}

static const bgme_species *leg_of(const bgme_rules *rules, const bgme_vertex *vertex, int leg)
{
    return &rules->species.items[vertex->species[leg]];
}

static int count_spin(const bgme_rules *rules, const bgme_vertex *vertex, bgme_spin spin)
{
    int count = 0;
    for (int leg = 0; leg < vertex->n_legs; leg++)
        count += leg_of(rules, vertex, leg)->spin == spin;
    return count;
}

static int count_colours(const bgme_rules *rules, const bgme_vertex *vertex, int colours)
{
    int count = 0;
    for (int leg = 0; leg < vertex->n_legs; leg++)
        count += leg_of(rules, vertex, leg)->colours == colours;
    return count;
}

static bool has_fermion_line(const bgme_rules *rules, const bgme_vertex *v, bgme_spin boson)
{
    const bgme_species *first = leg_of(rules, v, 0), *second = leg_of(rules, v, 1);
    return v->n_legs == 3 && first->spin == BGME_SPINOR && second->spin == BGME_SPINOR &&
           !first->is_antiparticle && second->is_antiparticle && leg_of(rules, v, 2)->spin == boson;
}

/* The recursion takes a vertex once for all exchanges of identical legs, so the structure has to be
 * symmetric under them. For gluons, the colour factor sees to that. */
static bool has_known_lorentz(const bgme_rules *rules, const bgme_vertex *v)
{
    const uint16_t *s = v->species;
    const int vectors = count_spin(rules, v, BGME_VECTOR);
    switch (v->lorentz) {
    case BGME_FFV: return has_fermion_line(rules, v, BGME_VECTOR);
    case BGME_FFS: return has_fermion_line(rules, v, BGME_SCALAR);
    case BGME_VVV:
        return v->n_legs == 3 && vectors == 3 &&
               (v->colour != BGME_COLOURLESS || (s[0] != s[1] && s[0] != s[2] && s[1] != s[2]));
    case BGME_VVVV:
        return vectors == 4 && (v->colour != BGME_COLOURLESS ||
                                (s[0] != s[2] && s[0] != s[3] && s[1] != s[2] && s[1] != s[3]));
    case BGME_CONTACT:
        return (vectors == 0 || vectors == 2) &&
               vectors + count_spin(rules, v, BGME_SCALAR) == v->n_legs;
    default: return false;
    }
}

static bool has_known_colour(const bgme_rules *rules, const bgme_vertex *v)
{
    const bool on_quark_line = v->n_legs == 3 && leg_of(rules, v, 0)->colours == 3 &&
                               leg_of(rules, v, 1)->colours == 3 &&
                               (v->lorentz == BGME_FFV || v->lorentz == BGME_FFS);
    switch (v->colour) {
    case BGME_COLOURLESS: return count_colours(rules, v, 1) == v->n_legs;
    case BGME_DELTA: return on_quark_line && leg_of(rules, v, 2)->colours == 1;
    case BGME_T:
        return on_quark_line && v->lorentz == BGME_FFV && leg_of(rules, v, 2)->colours == 8;
    case BGME_F: return v->lorentz == BGME_VVV && count_colours(rules, v, 8) == 3;
    case BGME_FF: return v->lorentz == BGME_VVVV && count_colours(rules, v, 8) == 4;
    default: return false;
    }
}

const char *bgme_vertex_obstacle(const bgme_rules *rules, const bgme_vertex *vertex)
{
    for (int leg = 0; leg < vertex->n_legs; leg++) {
        const bgme_species *species = leg_of(rules, vertex, leg);
        if (species->spin == BGME_SPINOR && species->anti == vertex->species[leg])
            return "has a Majorana fermion";
        if (species->colours == 8 &&
            (!bgme_is_massless(species) || species->mass[BGME_POLE] != BGME_COUPLING_ZERO))
            return "has a massive colour octet";
    }
    if (!has_known_lorentz(rules, vertex)) return "has a Lorentz structure that bgme lacks";
    if (!has_known_colour(rules, vertex)) return "has a colour structure that bgme lacks";
    /* The tensor of rules.h splits it into equal halves. */
    if (vertex->colour == BGME_FF &&
        (vertex->coupling[0] != BGME_COUPLING_ONE || (uint64_t)(vertex->powers & 1)))
        return "has another coupling than g_s^2";
    return NULL;
}

static bool is_real(const bgme_rules *rules, int coupling)
{
    return !(rules->parts.items[coupling] & BGME_HAS_IMAGINARY);
}

bgme_traits bgme_traits_of(const bgme_rules *rules, const bgme_chain *chain)
{
    bgme_traits t = {true, true, true, true, true};
    t.parity = !bgme_is_polarised(chain);
    /* Some of the diagrams alone obey no Ward identity. */
    t.vanishing_helicities = !bgme_selects_diagrams(chain);
    int n_octets = 0;
    for (const bgme_species *s = rules->species.items;
         s < rules->species.items + rules->species.count; s++) {
        t.parity &= is_real(rules, s->mass[BGME_POLE]) && is_real(rules, s->mass[BGME_DECAY_POLE]);
        t.vanishing_helicities &= s->spin != BGME_SCALAR && bgme_is_massless(s) &&
                                  s->mass[BGME_POLE] == BGME_COUPLING_ZERO;
        n_octets += s->colours == 8;
    }
    for (const bgme_vertex *v = rules->vertices.items;
         v < rules->vertices.items + rules->vertices.count; v++) {
        const bool has_gluon = count_colours(rules, v, 8) > 0;
        const bool on_line = v->lorentz == BGME_FFV || v->lorentz == BGME_FFS;
        const bool changes_flavour = on_line && leg_of(rules, v, 0)->anti != v->species[1];
        t.parity &= v->coupling[0] == v->coupling[1] && is_real(rules, v->coupling[0]);
        /* Gauge invariance of any other vertex is a matter of values, which are not known here. */
        t.vanishing_helicities &=
            has_gluon ? v->coupling[0] == BGME_COUPLING_ONE && v->coupling[1] == BGME_COUPLING_ONE
                      : on_line;
        t.vanishing_helicities &= !changes_flavour;
        t.minimal_basis &= has_known_colour(rules, v);
        t.keeps_flavour &= !changes_flavour || v->colour == BGME_COLOURLESS;
        t.counts_clusters &= v->powers[BGME_STRONG_SLOT] == (has_gluon ? v->n_legs - 2 : 0);
    }
    t.minimal_basis &= n_octets <= 1;
    return t;
}
