/* The cross section of g g > t t~ g, and with an argument also 100 events in a file of that name.
 *
 *     cc cross_section.c $(pkg-config --cflags --libs bgme-generator) */
#include <bgme/generator.h>

#include <stdio.h>

static int write_to(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) != size || fflush(stream) != 0;
}

int main(int argc, char **argv)
{
    FILE *file = argc > 1 ? fopen(argv[1], "w") : NULL;
    if (argc > 1 && !file) {
        perror(argv[1]);
        return 1;
    }

    bgme_generator *generator;
    bgme_status status = bgme_generator_create(
        "g g > t t~ g", "sqrt_s=1000 pt_min=20 eta_max=2.5 rel_error=0.005", "MT=173", &generator);
    if (status == BGME_OK) status = bgme_generator_integrate(generator);
    if (status == BGME_OK && file)
        status = bgme_generator_write_lhe(generator, 100, write_to, file);

    double pb = 0, error = 0, bad_points = 0;
    if (status == BGME_OK) status = bgme_generator_result(generator, "cross_section_pb", &pb);
    if (status == BGME_OK) status = bgme_generator_result(generator, "error_pb", &error);
    if (status == BGME_OK) status = bgme_generator_result(generator, "bad_points", &bad_points);

    if (status == BGME_OK)
        printf("%.2f +- %.2f pb\n", pb, error);
    else
        fprintf(stderr, "%s\n", bgme_generator_last_error());
    if (bad_points > 0)
        fprintf(stderr, "%.0f points count as zero, so this may be too low\n", bad_points);
    bgme_generator_destroy(generator);
    if (file) fclose(file);
    return status != BGME_OK || bad_points > 0;
}
