#include "lib/tool/support/mpi_module.h"

#include <mpi.h>

static void start(struct ranks *ranks)
{
    int provided;
    MPI_Comm machine;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks->count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &ranks->rank_on_machine);
    MPI_Comm_free(&machine);
}

static void end(void)
{
    MPI_Finalize();
}

static int minimum(int mine)
{
    int least;
    MPI_Allreduce(&mine, &least, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return least;
}

static int gather(void *context, const void *mine, size_t size, void *all)
{
    (void)context;
    return MPI_Allgather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, MPI_COMM_WORLD) !=
           MPI_SUCCESS;
}

const struct mpi_module bgme_mpi_module = {start, end, minimum, gather};
