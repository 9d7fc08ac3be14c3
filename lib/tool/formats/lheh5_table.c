#include "lib/tool/formats/lheh5_table.h"

#include <stdlib.h>
#include <string.h>

/* A damaged file must not make us allocate without bound. */
enum { MAX_COLUMNS = 1 << 14 };

void h5_keep_quiet(void)
{
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

bool h5_table_open(struct h5_table *table, hid_t file, const char *name, hsize_t least_columns)
{
    hsize_t size[2] = {1, 0};
    table->dataset = H5Dopen2(file, name, H5P_DEFAULT);
    const hid_t space = H5Dget_space(table->dataset);
    const int rank = H5Sget_simple_extent_ndims(space);
    if (rank == 1 || rank == 2) H5Sget_simple_extent_dims(space, size + 2 - rank, NULL);
    H5Sclose(space);
    table->n_rows = size[0], table->n_columns = size[1];
    return size[1] >= least_columns && size[1] <= MAX_COLUMNS;
}

static bool transfer(const struct h5_table *table, hsize_t first, hsize_t count, double *into,
                     const double *from)
{
    const hsize_t start[2] = {first, 0}, size[2] = {count, table->n_columns};
    const hid_t stored = H5Dget_space(table->dataset), held = H5Screate_simple(2, size, NULL);
    const int skipped = 2 - H5Sget_simple_extent_ndims(stored);
    const bool ok =
        skipped <= 1 &&
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, start + skipped, NULL, size + skipped, NULL) >=
            0 &&
        (into ? H5Dread(table->dataset, H5T_NATIVE_DOUBLE, held, stored, H5P_DEFAULT, into)
              : H5Dwrite(table->dataset, H5T_NATIVE_DOUBLE, held, stored, H5P_DEFAULT, from)) >= 0;
    H5Sclose(held);
    H5Sclose(stored);
    return ok;
}

bool h5_table_read(const struct h5_table *table, hsize_t first, hsize_t count, double *rows)
{
    return count == 0 || transfer(table, first, count, rows, NULL);
}

bool h5_table_write(const struct h5_table *table, hsize_t first, hsize_t count, const double *rows)
{
    return count == 0 || transfer(table, first, count, NULL, rows);
}

static struct text *add_name(struct h5_names *names)
{
    names->items = resize(names->items, names->count + 1, sizeof *names->items);
    names->items[names->count] = (struct text){0};
    return &names->items[names->count++];
}

struct h5_names h5_names_of(hid_t attribute)
{
    struct h5_names names = {0};
    const hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    if (H5Tget_class(type) == H5T_STRING && count > 0 && count <= MAX_COLUMNS) {
        const bool are_pointers = H5Tis_variable_str(type) > 0;
        const size_t size = are_pointers ? sizeof(char *) : H5Tget_size(type);
        char **pointers = resize(NULL, count, size);
        const bool ok = H5Aread(attribute, type, pointers) >= 0;
        for (hssize_t i = 0; ok && i < count; i++) {
            const char *name = are_pointers ? pointers[i] : (char *)pointers + i * size;
            text_printf(add_name(&names), "%.*s", are_pointers ? -1 : (int)size, name ? name : "");
            if (are_pointers) H5free_memory(pointers[i]);
        }
        free(pointers);
    }
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
    return names;
}

struct h5_names h5_event_columns(const struct h5_table *events)
{
    static const char *const usual[] = {"pid",    "nparticles", "start", "trials", "scale",
                                        "fscale", "rscale",     "aqed",  "aqcd",   "NOMINAL"};
    struct h5_names names = h5_names_of(H5Aopen_by_idx(events->dataset, ".", H5_INDEX_NAME,
                                                       H5_ITER_INC, 0, H5P_DEFAULT, H5P_DEFAULT));
    if (names.count == events->n_columns) return names;
    h5_names_free(&names);
    for (size_t i = 0; i < events->n_columns; i++)
        if (i <= NOMINAL)
            text_add_words(add_name(&names), usual[i]);
        else
            text_printf(add_name(&names), "weight_%zu", i - NOMINAL);
    return names;
}

void h5_names_free(struct h5_names *names)
{
    for (size_t i = 0; i < names->count; i++) text_free(&names->items[i]);
    free(names->items);
    *names = (struct h5_names){0};
}
