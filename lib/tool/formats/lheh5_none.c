/* Stands in for the other files of lheh5.h where HDF5 is missing. No input is LHEH5 then. */
#include "lib/tool/formats/lheh5.h"

bool events_open(struct input *input, const char *path)
{
    return input_open(input, path);
}

bool lheh5_copy_open(struct lheh5_copy **copy, const struct input *input, struct output *output,
                     const struct new_weights *weights)
{
    (void)copy, (void)input, (void)weights;
    return report_error("cannot write %s: this bgme was built without HDF5", output->name);
}

bool lheh5_copy_add(struct lheh5_copy *copy, const double *weights, size_t n_events)
{
    (void)copy, (void)weights, (void)n_events;
    return false;
}

bool lheh5_copy_close(struct lheh5_copy *copy)
{
    return !copy;
}
