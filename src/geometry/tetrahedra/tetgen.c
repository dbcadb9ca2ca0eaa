#include "geometry/tetrahedra/tetgen.h"

#include "base/folder.h"
#include "base/isolation.h"
#include "geometry/remeshing/patches.h"
#include "geometry/triangle.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { LEAST_CPU_SECONDS = 5, TRIANGLES_PER_CPU_SECOND = 2000, LINE_SIZE = 256 };

static const char remedy[] = "look for faces that overlap or nearly touch, or try another spacing";

/* Lengths in the files are in spacings. */
typedef struct {
    const Surface *surface;
    double spacing;
    char *input;
    const char *points, *cells;
} Job;

/* TetGen empties each cavity from a point inside it. */
static void write_cavities(FILE *file, const Job *job, const Patches *shells)
{
    size_t count = 0;
    for (size_t i = 0; i < shells->count; i++) {
        count += shells->volumes[i] < 0.0;
    }
    fprintf(file, "%zu\n", count);
    for (size_t i = 0, written = 0; i < shells->count; i++) {
        if (shells->volumes[i] < 0.0) {
            const Triangle t = bs_surface_triangle(job->surface, shells->largest[i]);
            const Vec3 p = bs_add_scaled(bs_scale(1.0 / job->spacing, bs_triangle_centre(t)), 1e-5,
                                         bs_triangle_normal(t));
            fprintf(file, "%zu %.17g %.17g %.17g\n", written++, p.x, p.y, p.z);
        }
    }
}

static bool write_input(const Job *job, Arena *arena, Error *error)
{
    const Surface *surface = job->surface;
    Patches shells;
    if (!bs_patches_find(surface, NULL, 0, &shells, arena, error)) {
        return false;
    }
    FILE *file = fopen(job->input, "w");
    if (file) {
        fprintf(file, "%zu 3 0 0\n", surface->point_count);
        for (size_t i = 0; i < surface->point_count; i++) {
            const Vec3 p = bs_scale(1.0 / job->spacing, surface->points[i]);
            fprintf(file, "%zu %.17g %.17g %.17g\n", i, p.x, p.y, p.z);
        }
        fprintf(file, "%zu 0\n", surface->triangle_count);
        for (size_t i = 0; i < surface->triangle_count; i++) {
            const size_t *corners = surface->triangles[i];
            fprintf(file, "3 %zu %zu %zu\n", corners[0], corners[1], corners[2]);
        }
        write_cavities(file, job, &shells);
        fputs("0\n", file);
        const bool written = !ferror(file);
        if (fclose(file) == 0 && written) {
            return true;
        }
    }
    return BS_FAIL(error, BS_CANNOT_WRITE, "cannot write %s (%s); set TMPDIR to another folder",
                   job->input, strerror(errno));
}

/* The switches: fill a surface (p) and keep its triangles (Y, M) and points (J); bound the cells'
 * radius-edge ratio (q), volume (a) and dihedral angles (o/); count from 0 (z); write no faces (F)
 * or messages (Q). */
static bool run(const void *context, FILE *out, Error *error)
{
    (void)out;
    const Job *job = context;
    char program[] = "tetgen", switches[] = "-pYMJq1.4a0.3o/150zFQ";
    char *const arguments[] = {program, switches, job->input, NULL};
    pid_t child = 0;
    const int failure = posix_spawnp(&child, program, NULL, NULL, arguments, environ);
    if (failure != 0) {
        return BS_FAIL(error, BS_SIMULATION_FAILED,
                       "a solid needs the program tetgen, which cannot be run (%s); install the "
                       "package tetgen, as scripts/setup does",
                       strerror(failure));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return (WIFEXITED(status) && WEXITSTATUS(status) == 0) ||
           BS_FAIL(error, BS_BAD_INPUT, "TetGen could not fill the surface; %s", remedy);
}

/* Reads the first `count` numbers of the next line. */
static bool read_row(FILE *file, double *numbers, size_t count)
{
    char line[LINE_SIZE];
    char *at = file ? fgets(line, sizeof line, file) : NULL;
    for (size_t i = 0; at && i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(at, &end);
        at = end > at && isfinite(numbers[i]) ? end : NULL;
    }
    return at != NULL;
}

static bool read_count(FILE *file, size_t *count)
{
    double number = 0.0;
    const bool ok = read_row(file, &number, 1) && number >= 1.0 && number < 1e9;
    *count = ok ? (size_t)number : 0;
    return ok;
}

static bool read_points(FILE *file, const Job *job, Tetrahedra *result, Arena *arena)
{
    bool ok =
        read_count(file, &result->point_count) && result->point_count >= job->surface->point_count;
    result->points = BS_NEW(arena, Vec3, result->point_count);
    for (size_t i = 0; ok && i < result->point_count; i++) {
        double row[4];
        ok = result->points && read_row(file, row, 4);
        if (ok) {
            result->points[i] = i < job->surface->point_count
                                    ? job->surface->points[i]
                                    : bs_scale(job->spacing, (Vec3){row[1], row[2], row[3]});
        }
    }
    return ok;
}

static bool read_cells(FILE *file, Tetrahedra *result, Arena *arena)
{
    bool ok = read_count(file, &result->cell_count);
    result->cells = bs_arena_take(arena, result->cell_count, sizeof(*result->cells));
    for (size_t i = 0; ok && i < result->cell_count; i++) {
        double row[5];
        ok = result->cells && read_row(file, row, 5);
        for (size_t j = 0; ok && j < 4; j++) {
            ok = row[j + 1] >= 0.0 && row[j + 1] < (double)result->point_count;
            result->cells[i][j] = ok ? (size_t)row[j + 1] : 0;
        }
    }
    return ok;
}

/* TetGen still lists the points that it added inside and then took out again. */
static bool drop_unused_points(Tetrahedra *mesh, size_t surface_points, Arena *arena)
{
    size_t *index = BS_NEW(arena, size_t, mesh->point_count);
    if (!index) {
        return false;
    }
    for (size_t use = 0; use < 4 * mesh->cell_count; use++) {
        index[mesh->cells[use / 4][use % 4]] = 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < mesh->point_count; i++) {
        if (index[i] > 0 || i < surface_points) {
            mesh->points[kept] = mesh->points[i];
            index[i] = kept++;
        }
    }
    mesh->point_count = kept;
    for (size_t use = 0; use < 4 * mesh->cell_count; use++) {
        mesh->cells[use / 4][use % 4] = index[mesh->cells[use / 4][use % 4]];
    }
    return true;
}

static bool read_output(const Job *job, Tetrahedra *result, Arena *arena, Error *error)
{
    FILE *files[2] = {fopen(job->points, "r"), fopen(job->cells, "r")};
    const bool ok = read_points(files[0], job, result, arena) &&
                    read_cells(files[1], result, arena) &&
                    drop_unused_points(result, job->surface->point_count, arena);
    for (size_t i = 0; i < 2; i++) {
        if (files[i]) {
            fclose(files[i]);
        }
    }
    return bs_arena_ok(arena, error) &&
           (ok || BS_FAIL(error, BS_BAD_INPUT, "TetGen wrote no whole mesh; %s", remedy));
}

bool bs_tetgen_fill(const Surface *surface, double spacing, Tetrahedra *result, Arena *arena,
                    Error *error)
{
    Arena scratch = {0};
    const char *folder = bs_temporary_folder(&scratch, error);
    bool ok = folder != NULL;
    if (ok) {
        const char *input = bs_arena_print(&scratch, "%s/solid.smesh", folder);
        const Job job = {surface, spacing, bs_arena_copy(&scratch, input, strlen(input), 1, 1),
                         bs_arena_print(&scratch, "%s/solid.1.node", folder),
                         bs_arena_print(&scratch, "%s/solid.1.ele", folder)};
        const size_t seconds =
            LEAST_CPU_SECONDS + surface->triangle_count / TRIANGLES_PER_CPU_SECOND;
        const IsolatedWork work = {"TetGen", remedy, (unsigned)seconds, &job, run};
        size_t size = 0;
        ok = bs_arena_ok(&scratch, error) && write_input(&job, &scratch, error) &&
             bs_isolation_run(&work, &size, &scratch, error) &&
             read_output(&job, result, arena, error);
        bs_temporary_folder_remove(folder);
    }
    bs_arena_free(&scratch);
    return ok;
}
