/* bgme generate: unweighted events. */
#include "lib/tool/commands/state.h"
#include "lib/tool/formats/lheh5.h"

static bool open_destination(struct destination *destination, const char *path)
{
    return output_open(&destination->output, path) &&
           (!names_lheh5(path) || output_path(&destination->output) ||
            report_error("cannot write %s: LHEH5 needs a plain file", path));
}

static bool write_events(const struct collision *c, const char *path)
{
    struct destination destination = {0};
    const bool writes = c->ranks.rank == 0;
    bool ok = ranks_first(&c->ranks, writes && !open_destination(&destination, path)) < 0;
    if (ok) {
        const bgme_status status =
            names_lheh5(path)
                ? bgme_generator_write_lheh5(c->generator, c->n_events,
                                             writes ? output_path(&destination.output) : "")
                : bgme_generator_write_lhe(c->generator, c->n_events, write_bytes, &destination);
        ok = !destination.failed && collision_check(c, status);
    }
    if (!writes) return ok;
    /* A run that was stopped before its first event leaves an existing file alone. */
    const bool has_events = collision_result(c, "events") > 0;
    return output_close(&destination.output, ok && has_events) || (ok && !has_events);
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *path = flag_text(arguments, "output");
    if (!path) usage_error(arguments, "name the file with --output, or - for standard output");
    const bool streams = output_is_stdout(path);
    if (streams && flag_text(arguments, "json"))
        usage_error(arguments, "--json and the events cannot both go to standard output");
    const uint64_t n_events = flag_integer(arguments, "events", 1, 1ULL << 53, 10000);

    struct collision collision;
    const bool ok =
        collision_start(&collision, arguments, n_events) && state_save(&collision) &&
        (collision_result(&collision, "stopped") != 0 || write_events(&collision, path));
    return collision_end(&collision, ok, streams ? stderr : stdout);
}

const struct command generate_command = {
    .name = "generate",
    .summary = "write unweighted events",
    .synopsis = "--sqrt-s GEV -o FILE [FLAG...] PROCESS",
    .description = "Compute the cross section of a process, then write unweighted events. Ctrl-C\n"
                   "leaves a well-formed file of the events so far.\n",
    .flags =
        (const struct flag[]){
            {.name = "output",
             .letter = 'o',
             .value = "FILE",
             .help = "an LHE file, gzipped if it ends in .gz; LHEH5 if it\n"
                     "ends in .h5 or .hdf5; - for standard output"},
            {.name = "events", .letter = 'n', .value = "N", .help = "how many (default: 10000)"},
            {.name = "overweight",
             .value = "X",
             .help = "the share of the cross section that may lie above the\n"
                     "unit weight (default: 0.001)"},
            {.name = "weighted", .help = "write every point, with its weight"},
            {.name = "scale-weights", .help = "add weights for the seven-point variation"},
            {.name = "pdf-weights", .help = "add weights for all members of the PDF's set"},
            COLLISION_FLAGS,
            {0},
        },
    .run = run,
};
