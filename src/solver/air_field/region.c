#include "solver/air_field/region.h"

#include "base/lapack.h"

/* A field is solved at least this far, in steps between samples, from a resonance that is sharper
 * than that. The sound outside sealed air is there the ratio of two vanishing numbers. */
static const double clearance = 0.02;
/* A resonance's correction fades beyond this share of its frequency to either side. */
static const double correction_band = 0.15;

bool bs_region_create(AirRegion *region, const ShapeRequest *request, Error *error)
{
    *region = (AirRegion){.surfaces = request->surfaces};
    return bs_ring_shapes_apply(request) ? bs_ring_shapes_create(&region->shapes, request, error)
                                         : bs_panel_shapes_create(&region->shapes, request, error);
}

/* Sealed air's pressure is the inverse root of its volume, and is nothing outside. */
static bool find_sealed_gain(const AirRegion *region, const Resonance *sealed, double *gain,
                             Error *error)
{
    const BeadSystem *system = region->surfaces.system;
    const Boundary *boundary = region->shapes.boundary;
    const BoundaryField field = {.wavenumber = 1e-3 * boundary->step, .jump = sealed->jump};
    for (size_t w = 0; w < system->wall_count; w++) {
        const Wall *wall = &system->walls[w];
        if (!region->surfaces.walls[w] || wall->volume == 0.0) {
            continue;
        }
        Vec3 middle = {0};
        for (size_t i = 0; i < wall->surface.point_count; i++) {
            middle = bs_add_scaled(middle, 1.0 / (double)wall->surface.point_count,
                                   wall->surface.points[i]);
        }
        double complex pressure[2];
        if (!boundary->methods->receive(boundary, middle, &field, 1, &pressure, error)) {
            return false;
        }
        const double volume = pow(BS_AIR_DENSITY / cabs(pressure[0]), 2);
        *gain = volume < pow(boundary->diameter, 3) ? volume / wall->volume : *gain;
    }
    return true;
}

bool bs_region_solve(AirRegion *region, ResponseShape *ranges, double reach, Error *error)
{
    AirShapes *shapes = &region->shapes;
    for (size_t s = 0; s < shapes->count; s++) {
        ranges[s].block = shapes->shapes[s].block;
        ranges[s].source = shapes->shapes[s].source;
    }
    region->response = bs_response_create(shapes->boundary, ranges, shapes->count, reach, error);
    if (!region->response) {
        return false;
    }
    size_t count = 0;
    const Resonance *resonances = bs_response_resonances(region->response, 0, &count);
    region->sealed_gains = BS_NEW(&shapes->boundary->arena, double, count);
    bool ok = bs_arena_ok(&shapes->boundary->arena, error);
    for (size_t j = 0; ok && j < count; j++) {
        region->sealed_gains[j] = 1.0;
        ok = resonances[j].wavenumber > 0.0 ||
             find_sealed_gain(region, &resonances[j], &region->sealed_gains[j], error);
    }
    return ok;
}

void bs_region_free(AirRegion *region)
{
    bs_response_destroy(region->response);
    bs_boundary_destroy(region->shapes.boundary);
}

static size_t length_of(const AirRegion *region, size_t block)
{
    return bs_block_length(&region->shapes.boundary->blocks[block]);
}

static double dot(size_t length, const float *a, const float *b)
{
    return (double)cblas_sdot((int)length, a, 1, b, 1);
}

static double gain_of(const AirRegion *region, size_t block, size_t resonance)
{
    return block == 0 ? region->sealed_gains[resonance] : 1.0;
}

/* A boundary layer slows a wave by as much as it damps it. */
static double wavenumber_of(const Resonance *resonance)
{
    return resonance->wavenumber / (1.0 + 0.5 * resonance->wall_loss);
}

double bs_resonance_omega(const Resonance *resonance)
{
    return BS_SOUND_SPEED * wavenumber_of(resonance);
}

double bs_region_product(const AirRegion *region, size_t shape, const float *solution)
{
    const AirShape *own = &region->shapes.shapes[shape];
    return BS_AIR_DENSITY * dot(length_of(region, own->block), own->source, solution);
}

double bs_region_coupling(const AirRegion *region, size_t shape, size_t resonance)
{
    const size_t block = region->shapes.shapes[shape].block;
    size_t count = 0;
    const Resonance *own = bs_response_resonances(region->response, block, &count) + resonance;
    return BS_SOUND_SPEED * sqrt(gain_of(region, block, resonance) / BS_AIR_DENSITY) *
           bs_region_product(region, shape, own->vector);
}

static float *source_of(const AirRegion *region, AirMotion motion, Arena *arena)
{
    const size_t length = length_of(region, motion.block);
    float *source = BS_NEW(arena, float, length);
    for (size_t s = 0; source && s < motion.count; s++) {
        cblas_saxpy((int)length, (float)motion.weights[s],
                    region->shapes.shapes[motion.shapes[s]].source, 1, source, 1);
    }
    return source;
}

static float complex *smooth_of(const AirRegion *region, AirMotion motion, double k, Arena *arena)
{
    float complex *solution = BS_NEW(arena, float complex, length_of(region, motion.block));
    for (size_t s = 0; solution && s < motion.count; s++) {
        bs_response_add_smooth(region->response, motion.shapes[s], k, motion.weights[s], solution);
    }
    return solution;
}

static float *real_part(const float complex *values, size_t length, Arena *arena)
{
    float *real = BS_NEW(arena, float, length);
    for (size_t i = 0; real && values && i < length; i++) {
        real[i] = crealf(values[i]);
    }
    return real;
}

float *bs_region_smooth(const AirRegion *region, size_t shape, double omega, Arena *arena)
{
    const AirMotion motion = {region->shapes.shapes[shape].block, &shape, &(double){1.0}, 1, NULL};
    return real_part(smooth_of(region, motion, omega / BS_SOUND_SPEED, arena),
                     length_of(region, motion.block), arena);
}

/* 1 / (pole^2 - k^2) for a resonance that no oscillator stands for. Its width takes in the
 * coupling, so that it moves a mode no further than their avoided crossing would. */
static double complex lossy_pole(const Resonance *resonance, double drive, double k)
{
    const double pole = wavenumber_of(resonance);
    const double width = pole > 0.0 ? hypot(resonance->width + 0.5 * resonance->wall_loss * pole,
                                            0.5 * sqrt(BS_AIR_DENSITY) * drive)
                                    : 0.0;
    return 1.0 / bs_complex(pole * pole - k * k, 2.0 * width * k);
}

static bool has_oscillator(AirMotion motion, size_t resonance)
{
    return motion.extensions && !isnan(motion.extensions[resonance]);
}

AirLoad bs_region_load(const AirRegion *region, AirMotion motion, double omega, Arena *scratch)
{
    const double k = omega / BS_SOUND_SPEED;
    const size_t length = length_of(region, motion.block);
    const float *source = source_of(region, motion, scratch);
    const float *smooth = real_part(smooth_of(region, motion, k, scratch), length, scratch);
    if (scratch->failed) {
        return (AirLoad){0};
    }
    AirLoad load = {.mass = BS_AIR_DENSITY * dot(length, source, smooth)};
    size_t count = 0;
    const Resonance *all = bs_response_resonances(region->response, motion.block, &count);
    for (size_t j = 0; j < count; j++) {
        if (!has_oscillator(motion, j)) {
            const double drive = dot(length, source, all[j].vector);
            const double complex pole = lossy_pole(&all[j], drive, k);
            const double strength =
                BS_AIR_DENSITY * gain_of(region, motion.block, j) * drive * drive;
            load.mass += strength * creal(pole);
            load.absorbed +=
                strength * all[j].wall_loss * all[j].wavenumber * k * pow(cabs(pole), 2);
        }
    }
    return load;
}

static double distance_to_sharp(const Resonance *all, size_t count, double k, double room)
{
    double least = HUGE_VAL;
    for (size_t j = 0; j < count; j++) {
        least = all[j].wavenumber > room ? fmin(least, hypot(k - all[j].wavenumber, all[j].width))
                                         : least;
    }
    return least;
}

/* The nearest wavenumber that is clear of them all, or else the clearest one near. */
static double clear_wavenumber(const Resonance *all, size_t count, double k, double step)
{
    enum { TRIES = 9 };
    const double room = clearance * step;
    double best = k;
    for (int t = 1; t < TRIES && distance_to_sharp(all, count, best, room) < room; t++) {
        const int rooms = t % 2 == 1 ? (t + 1) / 2 : -t / 2;
        const double other = k + 0.7 * room * rooms;
        if (other > 0.0 && distance_to_sharp(all, count, other, room) >
                               distance_to_sharp(all, count, best, room)) {
            best = other;
        }
    }
    return best;
}

/* The field is that of lossless walls, which is the true one outside them. The corrections then
 * give each resonance the amplitude that its loss or its oscillator leaves it. */
AirSolution bs_region_solution(const AirRegion *region, AirMotion motion, double omega,
                               Arena *arena)
{
    const Boundary *boundary = region->shapes.boundary;
    const size_t length = length_of(region, motion.block);
    size_t count = 0;
    const Resonance *all = bs_response_resonances(region->response, motion.block, &count);
    const double k = omega / BS_SOUND_SPEED;
    const double clear = clear_wavenumber(all, count, k, boundary->step);
    const float *source = source_of(region, motion, arena);
    float complex *jump = smooth_of(region, motion, clear, arena);
    const AirSolution solution = {
        {motion.block, clear, source, jump}, k, BS_NEW(arena, double complex, count)};
    for (size_t j = 0; !arena->failed && j < count; j++) {
        const double drive = dot(length, source, all[j].vector);
        const double complex pole = bs_complex(all[j].wavenumber, all[j].width);
        const float *parts = (const float *)all[j].jump;
        const double complex lossless =
            bs_complex(drive, (double)cblas_sdot((int)length, source, 1, parts + 1, 2)) /
            (pole * pole - clear * clear);
        const float complex factor = (float complex)lossless;
        cblas_caxpy((int)boundary->blocks[motion.block].size, &factor, all[j].jump, 1, jump, 1);
        const double gain = gain_of(region, motion.block, j);
        const double complex wanted = has_oscillator(motion, j)
                                          ? BS_SOUND_SPEED * sqrt(gain / BS_AIR_DENSITY) *
                                                motion.extensions[j] / (omega * omega)
                                          : gain * drive * lossy_pole(&all[j], drive, k);
        const double away =
            creal(pole) > 0.0 ? (k - creal(pole)) / (correction_band * creal(pole)) : 0.0;
        solution.corrections[j] = (wanted - lossless) / (1.0 + pow(away, 4));
    }
    return solution;
}
