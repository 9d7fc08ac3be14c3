/* bgme_process_emit(). A handle does not keep its plan, so this makes it again. */
#include "lib/core/emit/emit.h"

#include "lib/core/runtime/catalogue.h"
#include "lib/core/runtime/engines.h"
#include "lib/core/support/fpenv.h"
#include "lib/core/support/pairs.h"

#include <bgme/inspect.h>
#include <stdlib.h>

enum { MAX_NAME_LENGTH = 63 };

static const char *const languages[] = {"c", "cuda", "dot", "slha", NULL};
enum { SLHA = 3 };
static bgme_status (*const writers[])(bgme_plan *, const char *,
                                      char **) = {bgme_emit_c, bgme_emit_cuda, bgme_emit_graphviz};

typedef struct settings {
    int language;
    char name[MAX_NAME_LENGTH + 1];
} settings;

/* The name goes into source, so nothing but an identifier may pass. */
static bgme_status read_name(pair p, char *name)
{
    if (p.value.length > MAX_NAME_LENGTH || !strspn(p.value.start, BGME_LETTERS) ||
        strspn(p.value.start, BGME_LETTERS "0123456789_") != p.value.length)
        return bad_value(p, "a letter, then up to 62 letters, digits and underscores");
    snprintf(name, MAX_NAME_LENGTH + 1, "%.*s", (int)p.value.length, p.value.start);
    return BGME_OK;
}

static bgme_status read_settings(const char *text, settings *r)
{
    pair p;
    bgme_status status;
    while ((status = next_pair(&text, &p)) == BGME_OK && p.key.length) {
        if (bgme_span_is(p.key, "language"))
            status = pick_keyword(p, languages, &r->language);
        else if (bgme_span_is(p.key, "name"))
            status = read_name(p, r->name);
        else
            status =
                BGME_FAIL(BGME_ERR_OPTION, "unknown option '%.*s'; the options are language name",
                          BGME_SPAN_ARGS(p.key));
        if (status != BGME_OK) break;
    }
    return status;
}

static bgme_status emit_member(bgme_group *group, const bgme_member *member, const settings *r,
                               char **text)
{
    const bgme_request request = bgme_member_request(group, member, BGME_FOR_TEXT);
    bgme_plan *plan = NULL;
    bgme_status status = bgme_plan_create(&request, &plan);
    if (status == BGME_OK) status = writers[r->language](plan, r->name, text);
    if (status == BGME_ERR_LIMIT) bgme_error_prepend("%s: ", member->subprocess.name);
    bgme_plan_destroy(plan);
    return status;
}

static bgme_status emit(const bgme_process *process, const settings *r, char **text)
{
    bgme_group *group = process->group;
    if (r->language == SLHA) return bgme_emit_card(&group->options.parameters, text);
    if (!process->only)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "%.200s has several subprocesses, and a file holds one, such as %s",
                         group->name, group->catalogue.members.items[0]->subprocess.name);
    if (!process->only->swapped) return emit_member(group, process->only, r, text);

    /* Its family's plan has the beams in the other order, so it is surveyed on its own. */
    bgme_group *alone = NULL;
    bgme_status status = bgme_group_create_like(&group->options, &alone);
    if (status == BGME_OK) status = bgme_catalogue_add(alone, process->only->subprocess.name, NULL);
    if (status == BGME_OK) status = emit_member(alone, alone->catalogue.members.items[0], r, text);
    bgme_group_destroy(alone);
    return status;
}

bgme_status bgme_process_emit(const bgme_process *process, const char *options, char **text)
{
    if (text) *text = NULL;
    if (!process || !text)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle or the pointer for the text is NULL");
    settings r = {.name = "matrix_element"};
    bgme_status status = read_settings(options ? options : "", &r);
    if (status != BGME_OK) return status;
    const bgme_fpenv host = bgme_fpenv_enter();
    status = emit(process, &r, text);
    bgme_fpenv_leave(host);
    return status;
}

void bgme_text_destroy(char *text)
{
    free(text);
}
