#include "lib/tool/support/ranks.h"

#include "lib/tool/support/mpi_module.h"
#include "lib/tool/support/report.h"
#include "lib/tool/support/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How many ranks a launcher says that it started. With PMIx, only MPI itself can tell. */
static long launched_ranks(void)
{
    const char *count = getenv("OMPI_COMM_WORLD_SIZE");
    if (!count) count = getenv("PMI_SIZE");
    return count ? strtol(count, NULL, 10) : 0;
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

bool ranks_start(struct ranks *ranks)
{
    *ranks = (struct ranks){.count = 1};
    if (!HAVE_MPI)
        return launched_ranks() <= 1 ||
               report_error("this bgme was built without MPI, so every rank would repeat the same "
                            "run; configure it with -Dmpi=enabled");
    if (launched_ranks() == 0 && !getenv("PMIX_RANK")) return true;
    if (!(ranks->mpi = open_module())) return report_error("cannot load MPI: %s", dlerror());
    ranks->mpi->start(ranks);
    return ranks->count >= launched_ranks() ||
           report_error("the launcher belongs to another MPI than the one bgme was built with");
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
