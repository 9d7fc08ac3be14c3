#include "lib/tool/support/ranks.h"

#include "lib/tool/support/mpi_module.h"
#include "lib/tool/support/report.h"
#include "lib/tool/support/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The variables in which launchers tell a program its rank and, if they do, the number of ranks.
 * Batch systems come last, as a launcher may run inside one. Slurm's other counts are also set for
 * the script of a job, which runs once. */
static const struct launcher {
    const char *rank, *count;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"}, /* MPICH, Intel MPI, and Slurm or Flux with PMI */
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PMI_ID", NULL}, /* MPICH with -pmi-port */
    {"PMIX_RANK", NULL},
    {"PALS_RANKID", NULL}, /* HPE Cray */
    {"ALPS_APP_PE", NULL},
    {"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE"}, /* IBM's jsrun */
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

static long number_in(const char *variable)
{
    const char *value = variable ? getenv(variable) : NULL;
    return value ? strtol(value, NULL, 10) : -1;
}

/* The fewest ranks that there must be. `is_open` tells whether only MPI itself knows how many. */
static long launched_ranks(bool *is_open)
{
    *is_open = false;
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        const long rank = number_in(launchers[i].rank), count = number_in(launchers[i].count);
        if (rank < 0 && count < 0) continue;
        *is_open = !launchers[i].count;
        return count > rank ? count : rank + 1;
    }
    return 1;
}

/* It lies beside the tool in the build tree, and among the libraries once installed. */
static const struct mpi_module *open_module(void)
{
    char *folder = realpath("/proc/self/exe", NULL);
    if (folder) *strrchr(folder, '/') = 0;
    struct text built = {0}, installed = {0};
    text_printf(&built, "%s/libbgme-mpi.so", folder ? folder : "");
    text_printf(&installed, "%s/../%s/libbgme-mpi.so", folder ? folder : "", LIBDIR);
    const char *path = text_string(access(text_string(&built), F_OK) == 0 ? &built : &installed);
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    free(folder);
    text_free(&built);
    text_free(&installed);
    return module ? dlsym(module, "bgme_mpi_module") : NULL;
}

bool ranks_start(struct ranks *ranks, bool alone)
{
    *ranks = (struct ranks){.count = 1};
    bool is_open;
    const long launched = launched_ranks(&is_open);
    if (alone || (launched <= 1 && !(HAVE_MPI && is_open))) return true;
    if (HAVE_MPI) {
        if (!(ranks->mpi = open_module())) return report_error("cannot load MPI: %s", dlerror());
        ranks->mpi->start(ranks);
    }
    return ranks->count >= launched ||
           report_error("every rank would repeat the same run, because %s. For separate runs, give "
                        "each its own --seed, and --no-mpi",
                        HAVE_MPI
                            ? "the launcher did not start the MPI that bgme was built with"
                            : "this bgme was built without MPI; configure it with -Dmpi=enabled");
}

void ranks_end(const struct ranks *ranks)
{
    if (ranks->mpi) ranks->mpi->end();
}

int ranks_first(const struct ranks *ranks, bool claim)
{
    const int mine = claim ? ranks->rank : ranks->count;
    const int first = ranks->mpi ? ranks->mpi->minimum(mine) : mine;
    return first < ranks->count ? first : -1;
}

bgme_status ranks_join(const struct ranks *ranks, bgme_generator *generator)
{
    return bgme_generator_set_ranks(generator, ranks->rank, ranks->count,
                                    ranks->mpi ? ranks->mpi->gather : NULL, NULL);
}
