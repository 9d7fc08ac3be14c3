#include "lib/tool/commands/state.h"

#include <errno.h>
#include <string.h>

/* The largest states, of thousands of channels, have a tenth of this. */
#define MOST_BYTES ((size_t)1 << 30)

int write_bytes(void *context, const char *bytes, size_t size)
{
    struct destination *destination = context;
    destination->failed = !output_write(&destination->output, (struct span){bytes, size});
    return destination->failed;
}

/* Returns why it fails, or NULL. */
static const char *load_file(bgme_generator *generator, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) return strerror(errno);
    struct text bytes = {0};
    char piece[1 << 16];
    for (size_t size; bytes.length < MOST_BYTES && (size = fread(piece, 1, sizeof piece, file));)
        text_add(&bytes, (struct span){piece, size});
    const char *fault = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    if (!fault && bgme_generator_load(generator, text_string(&bytes), bytes.length) != BGME_OK)
        fault = bgme_generator_last_error();
    text_free(&bytes);
    return fault;
}

bool state_load(const struct collision *c)
{
    const char *path = flag_text(c->arguments, "load");
    if (!path) return true;
    const char *fault = load_file(c->generator, path);
    const int first_to_fail = ranks_first(&c->ranks, fault);
    if (first_to_fail == c->ranks.rank) report_error("cannot load %s: %s", path, fault);
    return first_to_fail < 0;
}

/* The file is opened first, so that a bad name costs no training. */
bool state_save(const struct collision *c)
{
    const char *path = flag_text(c->arguments, "save");
    if (!path) return true;
    struct destination destination = {0};
    const bool writes = c->ranks.rank == 0;
    bool ok = ranks_first(&c->ranks, writes && !output_open(&destination.output, path)) < 0 &&
              collision_check(c, bgme_generator_integrate(c->generator));
    const bool is_stopped = collision_result(c, "stopped") != 0;
    if (ok && writes && !is_stopped) {
        const bgme_status status = bgme_generator_save(c->generator, write_bytes, &destination);
        ok = !destination.failed && collision_check(c, status);
    }
    if (writes) ok &= output_close(&destination.output, ok && !is_stopped) || is_stopped;
    return ranks_first(&c->ranks, !ok) < 0;
}
