#include "solver/leapfrog/corotation.h"

#include "model/mass.h"
#include "model/rigid.h"

typedef struct {
    size_t indices[3]; /* in the rows */
    Vec3 moment;       /* its mass times its arm */
} TurningBead;

typedef struct TurningPart {
    TurningBead *beads;
    size_t count;
    RigidMotions rigid;
    Frame frame;
    Vec3 turn; /* in the last tick, in its own axes */
} TurningPart;

static TurningPart turning_part(const BeadSystem *system, const Part *part, const ModeTiles *tiles,
                                Arena *arena)
{
    TurningPart own = {.beads = BS_NEW(arena, TurningBead, part->count),
                       .rigid = bs_rigid_motions(system, part),
                       .frame.axes = {bs_axis(0), bs_axis(1), bs_axis(2)}};
    for (size_t i = part->first; own.beads && i < part->first + part->count; i++) {
        const size_t *indices = tiles->indices + 3 * i;
        const Vec3 arm = bs_sub(system->nodes[i].position, own.rigid.centre);
        if (indices[0] != BS_NONE) {
            own.beads[own.count++] = (TurningBead){{indices[0], indices[1], indices[2]},
                                                   bs_scale(bs_mass_diagonal(system, i), arm)};
        }
    }
    return own;
}

Corotation bs_corotation_create(const BeadSystem *system, const ModeTiles *tiles, Arena *arena)
{
    Corotation corotation = {.parts = BS_NEW(arena, TurningPart, system->part_count)};
    for (size_t p = 0; !tiles->level && !arena->failed && p < system->part_count; p++) {
        if (!system->parts[p].pbd && bs_part_is_loose(system, &system->parts[p])) {
            corotation.parts[corotation.count++] =
                turning_part(system, &system->parts[p], tiles, arena);
        }
    }
    return corotation;
}

static Vec3 get(const float *rows, const TurningBead *bead)
{
    return (Vec3){(double)rows[bead->indices[0]], (double)rows[bead->indices[1]],
                  (double)rows[bead->indices[2]]};
}

static void set(float *rows, const TurningBead *bead, Vec3 value)
{
    rows[bead->indices[0]] = (float)value.x;
    rows[bead->indices[1]] = (float)value.y;
    rows[bead->indices[2]] = (float)value.z;
}

/* In the frame of the middle of a tick, a finite turn's travel is a linear rigid motion. */
static void follow(TurningPart *part, bool steady, float *travels)
{
    Frame middle = part->frame;
    bs_frame_rotate(&middle, bs_frame_turn(&middle, bs_scale(steady ? 0.5 : 0.0, part->turn)));
    Vec3 moment = {0};
    for (const TurningBead *bead = part->beads; bead < part->beads + part->count; bead++) {
        const Vec3 travel = bs_frame_unturn(&middle, get(travels, bead));
        moment = bs_add(moment, bs_cross(bead->moment, travel));
        set(travels, bead, travel);
    }
    Vec3 turn = {0};
    for (size_t m = 3; m < part->rigid.count; m++) {
        turn = bs_add_scaled(turn, bs_dot(part->rigid.turns[m], moment), part->rigid.turns[m]);
    }
    bs_frame_rotate(&part->frame, bs_frame_turn(&middle, turn));
    part->turn = steady ? turn : part->turn;
}

void bs_corotation_follow(const Corotation *corotation, bool steady, float *travels)
{
    for (size_t p = 0; p < corotation->count; p++) {
        follow(&corotation->parts[p], steady, travels);
    }
}

void bs_corotation_turn(const Corotation *corotation, float *kicks)
{
    for (size_t p = 0; p < corotation->count; p++) {
        const TurningPart *part = &corotation->parts[p];
        const Frame frame = part->frame;
        for (const TurningBead *bead = part->beads; bead < part->beads + part->count; bead++) {
            set(kicks, bead, bs_frame_turn(&frame, get(kicks, bead)));
        }
    }
}
