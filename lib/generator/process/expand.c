#include "lib/generator/process/expand.h"

#include "lib/core/support/text.h"
#include "lib/generator/process/core.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MEMBERS = 11, MAX_PROCESS_LENGTH = 500, GLUON = 21 };

typedef struct group {
    const char *name;
    int n_members, pdg[MAX_MEMBERS];
} group;

static const group lepton_groups[] = {{"l+", 2, {-11, -13}},
                                      {"l-", 2, {11, 13}},
                                      {"vl", 3, {12, 14, 16}},
                                      {"vl~", 3, {-12, -14, -16}}};

/* A word of the process, or one leg of a group. */
typedef struct slot {
    bgme_span word;
    const group *group;
    int choice;
} slot;

typedef struct pattern {
    const bgme_expansion *expansion;
    group partons;
    slot slots[BGME_MAX_LEGS];
    int n_slots, n_incoming;
    const char *orders;
} pattern;

static const char *find_orders(const char *process)
{
    for (; *process; process++) {
        const bgme_span word = {process, strnlen(process, 3)};
        if (bgme_span_is(word, "QED") || bgme_span_is(word, "QCD")) break;
    }
    return process;
}

bool bgme_has_orders(const char *process)
{
    return *find_orders(process);
}

static const group *group_named(const pattern *p, bgme_span name)
{
    if (bgme_span_is(name, "p") || bgme_span_is(name, "j")) return &p->partons;
    for (size_t i = 0; i < sizeof lepton_groups / sizeof *lepton_groups; i++)
        if (bgme_span_is(name, lepton_groups[i].name)) return &lepton_groups[i];
    return NULL;
}

/* A group may have a count, as in "3j". False if there are too many legs. */
static bool add_word(pattern *p, bgme_span word)
{
    const bgme_span count = {word.start, strspn(word.start, "0123456789")};
    const group *g =
        group_named(p, (bgme_span){word.start + count.length, word.length - count.length});
    int copies = 1;
    if (g && count.length && !bgme_span_to_int(count, &copies)) return false;
    if (copies > BGME_MAX_LEGS - p->n_slots) return false;
    while (copies-- > 0) p->slots[p->n_slots++] = (slot){word, g, 0};
    return true;
}

static bool read_pattern(pattern *p, const char *text)
{
    p->orders = find_orders(text);
    while ((text += strspn(text, BGME_BLANKS)) < p->orders) {
        if (*text == '>' && !p->n_incoming) {
            p->n_incoming = p->n_slots;
            text++;
            continue;
        }
        bgme_span word = bgme_take_until(&text, p->n_incoming ? BGME_BLANKS : BGME_BLANKS ">");
        if (*text == '>' && (bgme_span_is(word, "-") || bgme_span_is(word, "p-"))) word.length--;
        if (word.length && !add_word(p, word)) return false;
    }
    return true;
}

static bgme_status find_partons(pattern *p)
{
    static const char *const masses[] = {"MD", "MU", "MS", "MC", "MB"};
    bgme_process *probe = NULL;
    const bgme_status status = bgme_core_probe("g g > g g", p->expansion->options, &probe);
    p->partons = (group){"j", 1, {GLUON}};
    for (int sign = 1; status == BGME_OK && sign >= -1; sign -= 2)
        for (int quark = 1; quark <= 5; quark++)
            if (bgme_core_parameter(probe, masses[quark - 1]) == 0)
                p->partons.pdg[p->partons.n_members++] = sign * quark;
    bgme_process_destroy(probe);
    return status;
}

static int pdg_in(const slot *s)
{
    return s->group ? s->group->pdg[s->choice] : 0;
}

/* The beams' flavours first and gluons last. Subprocesses that differ only by the names of their
 * quarks then have their legs in the same order, and can share a plan. */
static int jet_rank(const pattern *p, int pdg)
{
    int flavour = 2 + abs(pdg);
    for (int beam = 1; beam >= 0 && pdg != GLUON; beam--)
        if (abs(pdg) == abs(pdg_in(&p->slots[beam]))) flavour = beam;
    return 2 * flavour + (pdg < 0);
}

static bgme_status visit_choice(const pattern *p)
{
    int pdg[BGME_MAX_LEGS] = {0};
    for (int i = 0; i < p->n_slots; i++) {
        pdg[i] = pdg_in(&p->slots[i]);
        for (int k = p->n_incoming; k < i && p->slots[i].group == &p->partons; k++)
            if (p->slots[k].group == &p->partons && jet_rank(p, pdg[k]) > jet_rank(p, pdg[i])) {
                const int later = pdg[k];
                pdg[k] = pdg[i];
                pdg[i] = later;
            }
    }
    char text[2 * MAX_PROCESS_LENGTH];
    char *end = text;
    for (int i = 0; i < p->n_slots; i++) {
        if (i == p->n_incoming) end = stpcpy(end, "> ");
        end += pdg[i] ? sprintf(end, "%d ", pdg[i])
                      : sprintf(end, "%.*s ", BGME_SPAN_ARGS(p->slots[i].word));
    }
    stpcpy(end, p->orders);
    const bool mirrored = p->slots[0].group && p->slots[1].group && pdg[0] != pdg[1];
    return p->expansion->visit(p->expansion->context, text, mirrored, false);
}

/* The slots of one group on one side choose in rising order, so each set comes up once. */
static bgme_status choose_from(pattern *p, int index)
{
    if (index == p->n_slots) return visit_choice(p);
    slot *s = &p->slots[index];
    if (!s->group) return choose_from(p, index + 1);
    s->choice = 0;
    for (int i = index < p->n_incoming ? 0 : p->n_incoming; i < index; i++)
        if (p->slots[i].group == s->group) s->choice = p->slots[i].choice;
    bgme_status status = BGME_OK;
    for (; s->choice < s->group->n_members && status == BGME_OK; s->choice++)
        status = choose_from(p, index + 1);
    return status;
}

bgme_status bgme_expand(const bgme_expansion *expansion)
{
    pattern p = {.expansion = expansion};
    if (strlen(expansion->process) > MAX_PROCESS_LENGTH || !read_pattern(&p, expansion->process))
        return BGME_FAIL(BGME_ERR_LIMIT, "a process may have at most %d legs and %d characters",
                         BGME_MAX_LEGS, MAX_PROCESS_LENGTH);
    bool has_groups = false, has_partons = false;
    for (int i = 0; i < p.n_slots; i++) {
        const group *g = p.slots[i].group;
        if (g && i < p.n_incoming && g != &p.partons)
            return BGME_FAIL(BGME_ERR_PROCESS, "the group %s cannot be a beam", g->name);
        if (g && i < p.n_incoming && !expansion->hadronic)
            return BGME_FAIL(BGME_ERR_OPTION, "proton beams need a PDF: set pdf to an LHAPDF set");
        has_groups |= g != NULL;
        has_partons |= g == &p.partons;
    }
    if (!has_groups) return expansion->visit(expansion->context, expansion->process, false, true);
    if (p.n_incoming != 2 || p.n_slots == 2)
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "write two beams, '>' and the outgoing particles, as in 'p p > t t~ j'");
    const bgme_status status = has_partons ? find_partons(&p) : BGME_OK;
    return status == BGME_OK ? choose_from(&p, 0) : status;
}
