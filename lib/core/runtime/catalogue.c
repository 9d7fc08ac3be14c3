#include "lib/core/runtime/catalogue.h"

#include "lib/core/input/flavours.h"
#include "lib/core/runtime/engines.h"
#include "lib/core/support/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Programs take less than this for each diagram. While that much fits, no forecast is worth its
 * time. */
enum { MOST_BYTES_PER_DIAGRAM = 4096 };

/* Counting the diagrams of n legs takes about 3^n steps. A group may take this many, some seconds.
 */
static const double most_counting_steps = 2e9;

typedef struct surveyor {
    bgme_group *group;
    bgme_catalogue *catalogue;
    bgme_budget budget;
    bool only_checks;
    /* The entry at hand, what was there before it, and whether it has a subprocess with diagrams.
     */
    bgme_pattern pattern;
    bgme_catalogue_mark before_entry;
    bool found;
    bool has_extras, starts_again; /* See lower_weighted_orders(). */
    /* The families that this string has added, and of those the ones whose programs are forecast.
     */
    size_t first_family, n_forecast;
    double forecast_bytes;
} surveyor;

/* With external_widths=zero, a particle that is a leg has no width, and with widths=decays none
 * has. `pdg` ends with 0 or is full. */
static bgme_status theory_for(surveyor *s, const int pdg[BGME_MAX_LEGS], const bgme_theory **out)
{
    const bgme_options *options = &s->group->options;
    bgme_width_scheme widths = {.complex_masses = options->width_scheme == BGME_WIDTHS_COMPLEX,
                                .drops_all = options->widths == BGME_WIDTHS_IN_DECAYS};
    const bool drops_some =
        !widths.drops_all && options->external_widths == BGME_EXTERNAL_WIDTHS_ZERO;
    for (int leg = 0; leg < BGME_MAX_LEGS && pdg[leg] && drops_some; leg++)
        bgme_drop_width(&widths, bgme_particles_find(s->group->model->particles, pdg[leg])->width);

    bgme_catalogue *c = s->catalogue;
    for (size_t i = 0; i < c->theories.count; i++) {
        *out = c->theories.items[i];
        if (memcmp(&(*out)->evaluator.widths, &widths, sizeof widths) == 0) return BGME_OK;
    }
    bgme_budget unlimited = {.limit = SIZE_MAX};
    if (!BGME_RESERVE(&unlimited, c->theories, 1)) return unlimited.status;
    const bgme_status status =
        bgme_theory_create(&options->parameters, &widths, &c->theories.items[c->theories.count]);
    if (status == BGME_OK) *out = c->theories.items[c->theories.count++];
    return status;
}

/* Takes the survey's structure if it is the first of its kind. */
static bgme_family *family_for(surveyor *s, bgme_survey *survey)
{
    bgme_catalogue *c = s->catalogue;
    for (size_t i = 0; i < c->families.count; i++)
        if (bgme_structure_equal(&c->families.items[i]->structure, &survey->structure))
            return c->families.items[i];
    bgme_survey_finish(survey, &s->budget);
    bgme_family *family = BGME_RESERVE(&s->budget, c->families, 1)
                              ? bgme_budget_calloc(&s->budget, 1, sizeof *family)
                              : NULL;
    if (!family) return NULL;
    family->structure = survey->structure;
    survey->structure = (bgme_structure){0};
    return c->families.items[c->families.count++] = family;
}

static bgme_member *append_member(surveyor *s, const bgme_member *contents)
{
    bgme_catalogue *c = s->catalogue;
    const size_t count = c->members.count + 1;
    c->routes.count = c->targets.count = 0; /* They are filled anew once all members are there. */
    const bool has_room = BGME_RESERVE(&s->budget, c->members, 1) &&
                          BGME_RESERVE(&s->budget, c->routes, count) &&
                          BGME_RESERVE(&s->budget, c->targets, count);
    bgme_member *member = has_room ? bgme_budget_calloc(&s->budget, 1, sizeof *member) : NULL;
    if (!member) return NULL;
    *member = *contents;
    member->index = (int)c->members.count;
    return c->members.items[c->members.count++] = member;
}

static bgme_status add_member(surveyor *s, bgme_survey *survey)
{
    bgme_member contents = {.theory = survey->diagrams.request.theory,
                            .key = survey->key,
                            .subprocess = *survey->subprocess};
    contents.orders =
        bgme_budget_calloc(&s->budget, (size_t)s->group->model->n_orders, sizeof *contents.orders);
    if (contents.orders) s->budget.status = bgme_survey_orders(survey, contents.orders);
    if (s->budget.status == BGME_OK) contents.family = family_for(s, survey);
    const bgme_member *member =
        contents.family && BGME_RESERVE(&s->budget, contents.family->members, 1)
            ? append_member(s, &contents)
            : NULL;
    if (member) {
        member->family->members.items[member->family->members.count++] = member->index;
        survey->key = (bgme_rules_key){0};
    } else {
        free(contents.orders);
    }
    return s->budget.status;
}

static bgme_status add_swapped_member(surveyor *s)
{
    bgme_member contents = *s->catalogue->members.items[s->catalogue->members.count - 1];
    int pdg[BGME_MAX_LEGS];
    contents.swapped = true;
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++)
        pdg[leg] = contents.subprocess.pdg[bgme_family_leg(&contents, leg)];
    bgme_pattern_fill(&s->pattern, s->group->model, pdg, &contents.subprocess);
    append_member(s, &contents);
    return s->budget.status;
}

/* Fails a group whose programs will not fit, long before planning them would. */
static bgme_status forecast(surveyor *s)
{
    const bgme_catalogue *c = s->catalogue;
    double diagrams = 0;
    for (size_t i = s->first_family; i < c->families.count; i++)
        diagrams += c->families.items[i]->structure.diagrams;
    if (c->families.count < s->first_family + 2 ||
        (double)s->budget.used + diagrams * MOST_BYTES_PER_DIAGRAM < (double)s->budget.limit)
        return BGME_OK;
    bgme_status status = BGME_OK;
    for (; status == BGME_OK && s->first_family + s->n_forecast < c->families.count;
         s->n_forecast++)
        status = bgme_family_forecast(s->group, c->families.items[s->first_family + s->n_forecast],
                                      s->budget.used, &s->forecast_bytes);
    return status;
}

/* A step without orders keeps only the subprocesses of its least weighted order. Those of a higher
 * one are dropped here, and the bound keeps later ones from being found. A subprocess that needs
 * extra vertices lowers nothing, but may be within the new bound, so after one the entry starts
 * again. */
static void lower_weighted_orders(surveyor *s, const bgme_survey *survey)
{
    bool lowered = false;
    s->has_extras |= survey->needs_extra_vertices;
    if (survey->needs_extra_vertices) return;
    for (int step = 0; step < s->pattern.legs.chain.n_steps; step++) {
        bgme_powers *most = &s->pattern.conditions[step].orders.amplitude.most;
        lowered |= !bgme_same_powers(*most, survey->diagrams.steps[step].taken.most);
        *most = survey->diagrams.steps[step].taken.most;
    }
    if (!lowered || s->catalogue->members.count == s->before_entry.n_members) return;
    bgme_catalogue_go_back(s->catalogue, s->before_entry);
    s->n_forecast = 0;
    s->forecast_bytes = 0;
    s->starts_again = s->has_extras;
}

static bgme_status check_frame(uint32_t frame, const bgme_survey *survey, bool both_beam_orders)
{
    const bgme_count_request *r = &survey->diagrams.request;
    const char *fault = NULL;
    if (frame >> r->n_legs)
        fault = "has a leg that is not there";
    else if (bgme_count_legs(frame) == 1 &&
             bgme_is_massless(&r->theory->rules.species.items[r->species[bgme_lowest_leg(frame)]]))
        fault = "is a massless leg, which has no rest frame";
    else if (both_beam_orders && bgme_count_legs(frame & 3) == 1)
        fault = "has only one of two beams that a group exchanges";
    return fault ? BGME_FAIL(BGME_ERR_OPTION, "%s: me_frame %s", survey->subprocess->name, fault)
                 : BGME_OK;
}

/* The count of diagrams knows no helicities. The cheapest plan shows whether chirality leaves any
 * diagram with those that a process asks for. */
static bgme_status check_chirality(const surveyor *s, bgme_survey *survey)
{
    bgme_group *group = s->group;
    bgme_survey_finish(survey, &survey->diagrams.budget);
    if (survey->diagrams.budget.status != BGME_OK) return survey->diagrams.budget.status;
    const bgme_request request = {
        .structure = &survey->structure,
        .method = bgme_method_resolve(&group->options, BGME_FOR_LISTING, &survey->structure),
        .options = &group->options,
        .model = group->model,
        .subprocess = survey->subprocess};
    return bgme_plan_forecast(&request, &(double){0});
}

/* For a subprocess that has diagrams. */
static bgme_status examine(const surveyor *s, bgme_survey *survey, bool both_beam_orders)
{
    const bool polarised = bgme_is_polarised(&survey->subprocess->chain);
    bgme_status status = check_frame(s->group->options.frame, survey, both_beam_orders);
    if (status == BGME_OK) status = bgme_survey_restrict(survey);
    if (status == BGME_OK && BGME_SAMPLES_COLOURS(s->group->options.colour) &&
        !survey->structure.traits.is_standard)
        return BGME_FAIL(
            BGME_ERR_OPTION,
            "%s has other vertices than those of a gauge theory with Dirac fermions, so "
            "its colours cannot be sampled; use colour=co-summed or colour=lc",
            survey->subprocess->name);
    return status == BGME_OK && polarised ? check_chirality(s, survey) : status;
}

static bgme_status keep(surveyor *s, bgme_survey *survey, bool both_beam_orders)
{
    lower_weighted_orders(s, survey);
    if (s->starts_again) return BGME_OK;
    const size_t n_families = s->catalogue->families.count;
    bgme_status status = add_member(s, survey);
    if (status == BGME_OK && both_beam_orders) status = add_swapped_member(s);
    return status == BGME_OK && s->catalogue->families.count > n_families ? forecast(s) : status;
}

/* A subprocess without diagrams is an error only if it was asked for by name. */
static bgme_status visit(surveyor *s, const int *pdg, bool both_beam_orders)
{
    const bgme_theory *theory = NULL;
    bgme_status status = theory_for(s, pdg, &theory);
    if (status != BGME_OK) return status;
    bgme_subprocess subprocess;
    bgme_survey survey;
    bgme_pattern_fill(&s->pattern, s->group->model, pdg, &subprocess);
    status = bgme_survey_count(&survey, theory, &subprocess, &s->pattern);
    if (status == BGME_OK)
        status = survey.structure.combinations.count ? examine(s, &survey, both_beam_orders)
                 : s->pattern.has_labels             ? BGME_ERR_NO_DIAGRAM
                                                     : bgme_survey_explain_absence(&survey);
    s->found |= status == BGME_OK;
    if (status == BGME_OK && !s->only_checks) status = keep(s, &survey, both_beam_orders);
    if (status == BGME_ERR_NO_DIAGRAM && s->pattern.has_labels) status = BGME_OK;
    bgme_survey_release(&survey);
    return status;
}

static bgme_status visit_flavours(surveyor *s)
{
    const bgme_subprocess *legs = &s->pattern.legs;
    const bgme_theory *theory = NULL;
    bgme_flavour_list list = {0};
    bgme_status status = theory_for(s, (const int[BGME_MAX_LEGS]){0}, &theory);
    if (status == BGME_OK) status = bgme_list_flavours(&s->pattern, theory, &list);
    if (status == BGME_OK &&
        (double)list.choices.count * pow(3, legs->n_legs) > most_counting_steps)
        status = BGME_FAIL(
            BGME_ERR_LIMIT,
            "%zu choices of flavours are too many for %d legs; use fewer legs or flavours",
            list.choices.count, legs->n_legs);
    for (size_t i = 0;
         status == BGME_OK && i < list.choices.count && !(s->only_checks && s->found);) {
        status = visit(s, list.choices.items[i].pdg, list.choices.items[i].both_beam_orders);
        i = s->starts_again ? 0 : i + 1;
        s->starts_again = false;
    }
    free(list.choices.items);
    if (status == BGME_OK && !s->found)
        return BGME_FAIL(BGME_ERR_NO_DIAGRAM, "no subprocess of %s has a tree diagram", legs->name);
    return status;
}

static bgme_status append_name(char **name, const char *entry)
{
    const size_t used = *name ? strlen(*name) : 0, size = used + strlen("; ") + strlen(entry) + 1;
    char *longer = realloc(*name, size);
    if (!longer) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    snprintf(longer + used, size - used, "%s%s", used ? "; " : "", entry);
    *name = longer;
    return BGME_OK;
}

/* A list may end with a semicolon. */
static bgme_status visit_entries(surveyor *s, const char *text, char **name)
{
    bgme_status status = BGME_OK;
    do {
        s->before_entry = bgme_catalogue_mark_now(s->catalogue);
        s->found = s->has_extras = false;
        status = bgme_pattern_parse(&text, s->group->model, &s->pattern);
        if (status != BGME_OK) return status;
        status = s->pattern.has_labels ? visit_flavours(s) : visit(s, s->pattern.legs.pdg, false);
        if (status == BGME_ERR_LIMIT) bgme_error_prepend("%s: ", s->pattern.legs.name);
        if (status == BGME_OK && name) status = append_name(name, s->pattern.legs.name);
        if (*text == ';') text++;
    } while (status == BGME_OK && text[strspn(text, BGME_BLANKS)]);
    return status;
}

bgme_status bgme_catalogue_add(bgme_group *group, const char *text, char **name)
{
    bgme_catalogue *c = &group->catalogue;
    surveyor s = {group,
                  c,
                  {group->options.max_memory, c->kept_bytes[BGME_FOR_VALUES], BGME_OK},
                  .first_family = c->families.count};
    const bgme_status status = visit_entries(&s, text, name);
    c->kept_bytes[BGME_FOR_VALUES] = s.budget.used;
    return status;
}

bgme_status bgme_catalogue_check(bgme_group *group, const char *text)
{
    surveyor s = {group, &group->catalogue, .only_checks = true};
    return visit_entries(&s, text, NULL);
}

void bgme_catalogue_go_back(bgme_catalogue *catalogue, bgme_catalogue_mark mark)
{
    while (catalogue->members.count > mark.n_members) {
        bgme_member *member = catalogue->members.items[--catalogue->members.count];
        if (!member->swapped) {
            member->family->members.count--;
            bgme_rules_key_release(&member->key);
            free(member->orders);
        }
        free(member);
    }
    while (catalogue->families.count > mark.n_families) {
        bgme_family *family = catalogue->families.items[--catalogue->families.count];
        bgme_family_release_engines(family);
        bgme_structure_release(&family->structure);
        free(family->members.items);
        free(family);
    }
    catalogue->kept_bytes[BGME_FOR_VALUES] = mark.kept_bytes;
}

void bgme_catalogue_release(bgme_catalogue *catalogue)
{
    bgme_catalogue_go_back(catalogue, (bgme_catalogue_mark){0});
    for (size_t i = 0; i < catalogue->theories.count; i++)
        bgme_theory_destroy(catalogue->theories.items[i]);
    free((void *)catalogue->theories.items);
    free((void *)catalogue->families.items);
    free((void *)catalogue->members.items);
    free(catalogue->routes.items);
    free(catalogue->targets.items);
}
