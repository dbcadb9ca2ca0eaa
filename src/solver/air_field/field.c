#include "solver/air_field/field.h"

#include "solver/air_field/clusters.h"

/* A mode's frequency in the air lies within these shares of the short-wave estimate. */
static const double lowest_share = 0.85;
static const double highest_share = 1.12;

static size_t number_of(const AirField *field, size_t group, size_t index)
{
    for (size_t g = 0; g < group; g++) {
        index += field->groups[g].count;
    }
    return index;
}

static bool is_wanted(const void *context, const Boundary *boundary, size_t group, size_t index)
{
    const AirField *field = context;
    const FieldMode *mode = &field->modes[number_of(field, group, index)];
    return mode->omega < fmin(field->highest, BS_SOUND_SPEED * boundary->top) &&
           (boundary->hears_short_waves || mode->wavenumber < boundary->resolved);
}

static void estimate_mode(FieldMode *mode, const ShortWaves *waves)
{
    enum { PASSES = 3 };
    mode->omega = mode->vacuum_omega;
    mode->wavenumber = mode->omega > 0.0 ? bs_short_wave_number(waves, mode->index) : 0.0;
    for (int pass = 0; pass < PASSES; pass++) {
        mode->mass = creal(bs_short_wave_mass(waves, mode->index, mode->omega));
        mode->omega = mode->vacuum_omega / sqrt(1.0 + mode->mass);
    }
}

static bool list_modes(AirField *field, Error *error)
{
    for (size_t g = 0; g < field->group_count; g++) {
        field->mode_count += field->groups[g].count;
    }
    field->waves = (ShortWaves **)bs_arena_take(&field->arena, field->group_count, sizeof(void *));
    field->unmixed = BS_NEW(&field->arena, bool, field->group_count);
    FieldMode *mode = field->modes = BS_NEW(&field->arena, FieldMode, field->mode_count);
    bool ok = bs_arena_ok(&field->arena, error);
    for (size_t g = 0; ok && g < field->group_count; g++) {
        const AirGroup *group = &field->groups[g];
        field->unmixed[g] = true;
        field->waves[g] = bs_short_waves_create(field->system, group, &field->arena, error);
        ok = field->waves[g] != NULL;
        for (size_t m = 0; ok && m < group->count; m++, mode++) {
            *mode = (FieldMode){.group = g,
                                .index = m,
                                .vacuum_omega = bs_group_omega(group, m),
                                .twin = BS_NONE,
                                .local_share = 1.0};
            estimate_mode(mode, field->waves[g]);
        }
    }
    return ok;
}

static void add_terms(AirField *field, size_t region, size_t index)
{
    const AirShapes *shapes = &field->regions[region].shapes;
    const AirShape *shape = &shapes->shapes[index];
    field->unmixed[shape->group] = shapes->unmixed;
    size_t first = BS_NONE;
    for (size_t p = 0; p < 2; p++) {
        if (shape->modes[p] == BS_NONE) {
            continue;
        }
        const size_t number = number_of(field, shape->group, shape->modes[p]);
        FieldMode *mode = &field->modes[number];
        mode->terms =
            bs_arena_copy(&field->arena, mode->terms, mode->term_count, 1, sizeof(ShapeTerm));
        if (!mode->terms) {
            mode->term_count = 0;
            return;
        }
        mode->terms[mode->term_count++] =
            (ShapeTerm){region, index, {shape->weights[p][0], shape->weights[p][1]}};
        const double fineness = mode->wavenumber / shapes->boundary->resolved;
        mode->resolved = fineness < 1.0;
        mode->local_share = mode->resolved ? shapes->boundary->shortfall * pow(fineness, 3) : 1.0;
        mode->twin = first;
        first = number;
    }
}

/* A shape that may be coupled to others is wanted at any frequency. */
static ResponseShape range_of(const AirField *field, const AirShape *shape, double top)
{
    const size_t index = shape->modes[0] == BS_NONE ? shape->modes[1] : shape->modes[0];
    const FieldMode *mode = &field->modes[number_of(field, shape->group, index)];
    const double k = mode->omega / BS_SOUND_SPEED;
    return mode->resolved
               ? (ResponseShape){.high = top}
               : (ResponseShape){.low = lowest_share * k, .high = fmin(highest_share * k, top)};
}

static bool solve_region(AirField *field, size_t index, Error *error)
{
    AirRegion *region = &field->regions[index];
    const AirShapes *shapes = &region->shapes;
    const double top = fmin(shapes->boundary->top, highest_share * field->highest / BS_SOUND_SPEED);
    ResponseShape *ranges = BS_NEW(&field->arena, ResponseShape, shapes->count);
    for (size_t s = 0; ranges && s < shapes->count; s++) {
        add_terms(field, index, s);
        ranges[s] = range_of(field, &shapes->shapes[s], top);
    }
    return bs_arena_ok(&field->arena, error) && bs_region_solve(region, ranges, top, error);
}

/* The lighter a mode, the further above it lie those that it is coupled to. */
static double with_margin(const AirField *field, double highest)
{
    double mass = 0.0;
    for (size_t m = 0; m < field->mode_count; m++) {
        mass = field->modes[m].omega > 0.0 ? fmax(mass, field->modes[m].mass) : mass;
    }
    return highest * (1.15 + fmin(3.0, 20.0 * mass));
}

static bool has_moving_part(const AirField *field, AirSurfaces surfaces)
{
    bool found = false;
    for (const AirGroup *group = field->groups; group < field->groups + field->group_count;
         group++) {
        for (size_t p = 0; p < field->system->part_count; p++) {
            found = found || (surfaces.parts[p] && bs_group_has_part(group, p));
        }
    }
    return found;
}

bool bs_air_field_create(AirField *field, const BeadSystem *system, const AirGroup *groups,
                         size_t group_count, BoundaryReach reach, double highest, Error *error)
{
    *field = (AirField){.system = system, .groups = groups, .group_count = group_count};
    size_t count = 0;
    const AirSurfaces *clusters = bs_air_clusters(system, &count, &field->arena);
    field->regions = BS_NEW(&field->arena, AirRegion, count);
    field->solutions = (AirSolution **)bs_arena_take(&field->arena, count, sizeof(void *));
    bool ok = bs_arena_ok(&field->arena, error) && list_modes(field, error);
    field->highest = ok ? with_margin(field, highest) : 0.0;
    for (size_t c = 0; ok && c < count; c++) {
        const ShapeRequest request = {clusters[c], groups, group_count, reach, is_wanted, field};
        if (has_moving_part(field, clusters[c])) {
            const size_t index = field->region_count++;
            ok = bs_region_create(&field->regions[index], &request, error) &&
                 solve_region(field, index, error);
        }
    }
    return ok;
}

void bs_air_field_free(AirField *field)
{
    for (size_t r = 0; r < field->region_count; r++) {
        bs_region_free(&field->regions[r]);
    }
    bs_arena_free(&field->arena);
}
