/* Model files: a refusal names a line, and whatever is accepted can be planned and evaluated. */
#include "lib/core/input/model_file.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static int crossed(const bgme_model *model, int pdg)
{
    return bgme_particles_find(model->particles, -pdg) ? -pdg : pdg;
}

/* The first four legs of a vertex, or three and a gluon. */
static void try_vertex(const bgme_model *model, const bgme_model_vertex *vertex,
                       const char *options)
{
    static const double momenta[] = {500, 0,   0, 500, 500, 0,    0, -500,
                                     500, 300, 0, 400, 500, -300, 0, -400};
    const int *pdg = vertex->pdg;
    char text[64];
    snprintf(text, sizeof text, "%d %d -> %d %d", crossed(model, pdg[0]), crossed(model, pdg[1]),
             pdg[2], pdg[3] ? pdg[3] : BGME_PDG_GLUON);
    bgme_process *process = NULL;
    double me2 = NAN;
    if (bgme_process_create(text, options, &process) != BGME_OK)
        REQUIRE(*bgme_last_error());
    else if (bgme_evaluate(process, 1, momenta, &me2) == BGME_OK)
        REQUIRE(isfinite(me2));
    bgme_process_destroy(process);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_string(data, size), options[96];
    bgme_loaded_model *loaded = NULL;
    const bgme_status status = bgme_model_parse(text, bgme_span_of("input"), &loaded);
    REQUIRE(status == BGME_OK ||
            (status == BGME_ERR_FILE && strncmp(bgme_last_error(), "line ", 5) == 0));
    snprintf(options, sizeof options, "model=%s momenta=repair max_memory=64M",
             fuzz_file(text, strlen(text)));
    for (int i = 0; loaded && i < loaded->model.n_vertices && i < 8; i++)
        try_vertex(&loaded->model, &loaded->vertices[i], options);
    bgme_loaded_model_destroy(loaded);
    free(text);
    return 0;
}
