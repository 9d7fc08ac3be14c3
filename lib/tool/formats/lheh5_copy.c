/* The file is copied whole, so that all that we do not know survives, and its table of events is
 * then replaced by a wider one. */
#include "lib/tool/formats/lheh5.h"

#include "lib/tool/formats/lheh5_table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct lheh5_copy {
    const char *name;
    hid_t file;
    struct h5_table old, wide;
    hsize_t n_written;
};

static bool check(const struct lheh5_copy *copy, bool ok)
{
    return ok ||
           report_error("cannot write %s: HDF5 reports an error (is the disk full?)", copy->name);
}

static bool copy_bytes(const char *path, struct output *output)
{
    FILE *file = fopen(path, "rb");
    char block[1 << 16];
    bool ok = true;
    for (size_t length; file && ok && (length = fread(block, 1, sizeof block, file));)
        ok = output_write(output, (struct span){block, length});
    if (!file || ferror(file)) ok = report_error("cannot read %s: %s", path, strerror(errno));
    if (file) fclose(file);
    return ok;
}

static bool name_columns(const struct lheh5_copy *copy, const struct new_weights *weights)
{
    struct h5_names old = h5_event_columns(&copy->old);
    const char **names = resize(NULL, copy->wide.n_columns, sizeof *names);
    for (size_t i = 0; i < copy->wide.n_columns; i++)
        names[i] = text_string(i < old.count ? &old.items[i] : &weights->items[i - old.count].id);
    const hid_t type = H5Tcopy(H5T_C_S1), space = H5Screate_simple(1, &copy->wide.n_columns, NULL);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    const hid_t attribute =
        H5Acreate2(copy->wide.dataset, "events", type, space, H5P_DEFAULT, H5P_DEFAULT);
    const bool ok = H5Awrite(attribute, type, names) >= 0 && H5Aclose(attribute) >= 0;
    H5Sclose(space);
    H5Tclose(type);
    free(names);
    h5_names_free(&old);
    return ok;
}

bool lheh5_copy_open(struct lheh5_copy **copy, const struct input *input, struct output *output,
                     const struct new_weights *weights)
{
    if (!output_path(output))
        return report_error("cannot write %s: LHEH5 needs a plain file", output->name);
    if (!copy_bytes(input->name, output)) return false;
    struct lheh5_copy *c = *copy = resize(NULL, 1, sizeof *c);
    *c = (struct lheh5_copy){.name = output->name,
                             .file = H5Fopen(output_path(output), H5F_ACC_RDWR, H5P_DEFAULT)};
    /* An open dataset outlasts its name. */
    if (!h5_table_open(&c->old, c->file, "events", NOMINAL + 1) ||
        H5Ldelete(c->file, "events", H5P_DEFAULT) < 0)
        return check(c, false);
    c->wide = (struct h5_table){0, c->old.n_rows, c->old.n_columns + weights->count};
    const hid_t space = H5Screate_simple(2, (hsize_t[]){c->wide.n_rows, c->wide.n_columns}, NULL);
    c->wide.dataset = H5Dcreate2(c->file, "events", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT,
                                 H5P_DEFAULT, H5P_DEFAULT);
    H5Sclose(space);
    return check(c, name_columns(c, weights));
}

bool lheh5_copy_add(struct lheh5_copy *copy, const double *weights, size_t n_events)
{
    const size_t n_old = copy->old.n_columns, n_all = copy->wide.n_columns, n_new = n_all - n_old;
    double *old = resize(NULL, n_events, (n_old + n_all) * sizeof *old),
           *wide = old + n_events * n_old;
    bool ok = h5_table_read(&copy->old, copy->n_written, n_events, old);
    for (size_t i = 0; ok && i < n_events; i++) {
        memcpy(wide + i * n_all, old + i * n_old, n_old * sizeof *old);
        memcpy(wide + i * n_all + n_old, weights + i * n_new, n_new * sizeof *weights);
    }
    ok = ok && h5_table_write(&copy->wide, copy->n_written, n_events, wide);
    copy->n_written += n_events;
    free(old);
    return check(copy, ok);
}

bool lheh5_copy_close(struct lheh5_copy *copy)
{
    if (!copy) return true;
    H5Dclose(copy->old.dataset);
    const bool ok = copy->wide.dataset <= 0 || /* The failure to make it has been reported. */
                    check(copy, H5Dclose(copy->wide.dataset) >= 0 && H5Fclose(copy->file) >= 0);
    free(copy);
    return ok;
}
