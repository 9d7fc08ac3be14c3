/* An LHEH5 file holds, in the layout that Sherpa reads, the events of the same seed's LHE file. */
#include "tests/generator/runs.h"

#include <errno.h>
#include <hdf5.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EVENTS = 2500, LEGS = 5 };

static double *read_table(hid_t file, const char *name, hssize_t count)
{
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
    assert_int_equal(H5Sget_simple_extent_npoints(space), count);
    double *values = calloc(count, sizeof *values);
    assert_true(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Sclose(space);
    H5Dclose(dataset);
    return values;
}

static int write_to(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) != size;
}

/* The numbers after the next `tag`, or after the last ones if that is "". */
static void read_numbers(char **cursor, const char *tag, double *values, int count)
{
    *cursor = strstr(*cursor, tag) + strlen(tag);
    for (int i = 0; i < count; i++) values[i] = strtod(*cursor, cursor);
}

static void assert_row(const char *what, const double *got, const double *want, int count)
{
    for (int i = 0; i < count; i++) assert_close(what, got[i], want[i], 1e-10);
}

static void compare(hid_t file, char *lhe)
{
    double *version = read_table(file, "version", 3), *init = read_table(file, "init", 10);
    double *process = read_table(file, "procInfo", 6);
    double *events = read_table(file, "events", EVENTS * 10);
    double *particles = read_table(file, "particles", EVENTS * LEGS * 13), v[14];
    assert_row("version", version, (const double[]){2, 0, 1}, 3);
    read_numbers(&lhe, "<init>", v, 14);
    assert_row("init", init, v, 10);
    assert_row("procInfo", process, (const double[]){1, LEGS, -1, v[10], v[11], v[12]}, 6);
    for (int e = 0; e < EVENTS; e++) {
        read_numbers(&lhe, "<event>", v, 6);
        const double want[] = {1, LEGS, e * LEGS, 1, v[3], v[3], v[3], v[4], v[5], v[2]};
        assert_row("event", events + 10 * e, want, 10);
        for (int leg = 0; leg < LEGS; leg++) {
            read_numbers(&lhe, "", v, 13);
            assert_row("particle", particles + 13 * (e * LEGS + leg), v, 13);
        }
    }
    double *const tables[] = {version, init, process, events, particles};
    for (size_t i = 0; i < COUNT(tables); i++) free(tables[i]);
}

TEST(test_the_events_are_those_of_the_lhe_file)
{
    char path[] = "lheh5-XXXXXX", *lhe = NULL;
    size_t size;
    close(mkstemp(path));
    bgme_generator *g = generator("p p > t t~ j", CUTS "pdf=toy", NULL);
    assert_ran(bgme_generator_write_lheh5(g, EVENTS, path));
    assert_refused(bgme_generator_write_lheh5(g, 1, path), BGME_ERR_FILE, "new or empty");
    bgme_generator_destroy(g);
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    unlink(path);

    FILE *stream = open_memstream(&lhe, &size);
    g = generator("p p > t t~ j", CUTS "pdf=toy", NULL);
    assert_ran(bgme_generator_write_lhe(g, EVENTS, write_to, stream));
    bgme_generator_destroy(g);
    fclose(stream);
    compare(file, lhe);
    free(lhe);
    H5Fclose(file);
}

/* From now on, the kernel answers this program as it would on NFS 3. */
static void take_fallocate_away(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fallocate, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog program = {COUNT(filter), filter};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        skip();
}

TEST(test_a_file_system_without_fallocate)
{
    take_fallocate_away();
    test_the_events_are_those_of_the_lhe_file(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_events_are_those_of_the_lhe_file),
        cmocka_unit_test(test_a_file_system_without_fallocate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
