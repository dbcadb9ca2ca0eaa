#include "model/rigid.h"

#include "base/lapack.h"

static void add_turns(RigidMotions *motions, const Node *nodes, size_t count)
{
    double inertia[3][3] = {{0}};
    for (size_t i = 0; i < count; i++) {
        const Vec3 arm = bs_sub(nodes[i].position, motions->centre);
        for (size_t a = 0; a < 3; a++) {
            for (size_t b = 0; b < 3; b++) {
                inertia[a][b] +=
                    nodes[i].mass * bs_dot(bs_cross(bs_axis(a), arm), bs_cross(bs_axis(b), arm));
            }
        }
    }
    double moments[3];
    double work[16];
    const lapack_int info = LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'U', 3, &inertia[0][0], 3,
                                               moments, work, BS_COUNT_OF(work));
    for (size_t a = 0; a < 3 && info == 0 && count > 1; a++) {
        if (moments[a] > 1e-12 * moments[2]) {
            const Vec3 axis = {inertia[a][0], inertia[a][1], inertia[a][2]};
            motions->turns[motions->count++] = bs_scale(1.0 / sqrt(moments[a]), axis);
        }
    }
}

RigidMotions bs_rigid_motions(const BeadSystem *system, const Part *part)
{
    const Node *nodes = system->nodes + part->first;
    double mass = 0.0;
    Vec3 moment = {0};
    for (size_t i = 0; i < part->count; i++) {
        mass += nodes[i].mass;
        moment = bs_add_scaled(moment, nodes[i].mass, nodes[i].position);
    }
    RigidMotions motions = {.count = 3, .centre = bs_scale(1.0 / mass, moment)};
    for (size_t a = 0; a < 3; a++) {
        motions.shifts[a] = bs_scale(1.0 / sqrt(mass), bs_axis(a));
    }
    add_turns(&motions, nodes, part->count);
    return motions;
}

double bs_rigid_amount(const BeadSystem *system, const Part *part, const RigidMotions *motions,
                       size_t index, const Vec3 *field)
{
    double amount = 0.0;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        const Node *node = &system->nodes[i];
        amount += node->mass * bs_dot(field[i], bs_rigid_shape(motions, index, node->position));
    }
    return amount;
}

bool bs_part_is_loose(const BeadSystem *system, const Part *part)
{
    for (size_t i = part->first; i < part->first + part->count; i++) {
        if (system->nodes[i].kind != BS_FREE) {
            return false;
        }
    }
    return true;
}

bool bs_part_floats(const BeadSystem *system, const Part *part)
{
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        if (!support->whole_body && support->stiffness > 0.0 &&
            bs_port_touches(&support->port, part)) {
            return false;
        }
    }
    return bs_part_is_loose(system, part);
}

bool bs_part_is_hung(const BeadSystem *system, const Part *part)
{
    for (size_t s = 0; s < system->support_count; s++) {
        if (system->supports[s].whole_body && system->supports[s].port.nodes[0] == part->first) {
            return true;
        }
    }
    return false;
}

/* The rigid motion in a field: it moves the bead at x by shift + turn x (x - centre). */
typedef struct {
    const BeadSystem *system;
    const Part *part;
    RigidMotions motions;
    Vec3 shift, turn;
} RigidPart;

static RigidPart rigid_part_of(const BeadSystem *system, const Part *part)
{
    const bool floats = bs_part_floats(system, part);
    return (RigidPart){.system = system,
                       .part = part,
                       .motions = floats ? bs_rigid_motions(system, part) : (RigidMotions){0}};
}

static void measure_motion(RigidPart *rigid, const Vec3 *field)
{
    rigid->shift = rigid->turn = (Vec3){0};
    for (size_t m = 0; m < rigid->motions.count; m++) {
        const double amount =
            bs_rigid_amount(rigid->system, rigid->part, &rigid->motions, m, field);
        rigid->shift = bs_add_scaled(rigid->shift, amount, rigid->motions.shifts[m]);
        rigid->turn = bs_add_scaled(rigid->turn, amount, rigid->motions.turns[m]);
    }
}

static Vec3 arm_of(const RigidPart *rigid, size_t node)
{
    return bs_sub(rigid->system->nodes[node].position, rigid->motions.centre);
}

static void add_motion(const RigidPart *rigid, Vec3 shift, Vec3 turn, Vec3 *field)
{
    for (size_t i = rigid->part->first; i < rigid->part->first + rigid->part->count; i++) {
        field[i] = bs_add(field[i], bs_add(shift, bs_cross(turn, arm_of(rigid, i))));
    }
}

/* Rotates the displaced part about its centre, by Rodrigues' formula without cancellation. */
static void rotate(const RigidPart *rigid, Vec3 turn, Vec3 *displacement, Vec3 *velocity)
{
    const Vec3 axis = bs_unit(turn);
    const double sine = sin(bs_length(turn));
    const double versine = 2.0 * pow(sin(bs_length(turn) / 2.0), 2);
    for (size_t i = rigid->part->first; i < rigid->part->first + rigid->part->count; i++) {
        Vec3 *const fields[2] = {&displacement[i], velocity ? &velocity[i] : NULL};
        for (size_t f = 0; f < 2 && fields[f]; f++) {
            const Vec3 across =
                bs_cross(axis, f == 0 ? bs_add(arm_of(rigid, i), *fields[f]) : *fields[f]);
            *fields[f] = bs_add_scaled(bs_add_scaled(*fields[f], sine, across), versine,
                                       bs_cross(axis, across));
        }
    }
}

double bs_rigid_remove(const BeadSystem *system, Vec3 *field)
{
    double largest = 0.0;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        RigidPart rigid = rigid_part_of(system, part);
        measure_motion(&rigid, field);
        add_motion(&rigid, bs_scale(-1.0, rigid.shift), bs_scale(-1.0, rigid.turn), field);
        largest = fmax(largest, bs_length(rigid.turn));
    }
    return largest;
}

void bs_rigid_make_finite(const BeadSystem *system, Vec3 *displacement, Vec3 *velocity)
{
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        RigidPart rigid = rigid_part_of(system, part);
        measure_motion(&rigid, displacement);
        add_motion(&rigid, bs_scale(-1.0, rigid.shift), bs_scale(-1.0, rigid.turn), displacement);
        rotate(&rigid, rigid.turn, displacement, velocity);
        add_motion(&rigid, rigid.shift, (Vec3){0}, displacement);
    }
}

/* A finite rotation is measured by its linear part, so it is removed by iteration. */
enum { UNDOING_PASSES = 4 };

/* Takes the part's rigid motion out of its state, and returns the shift. */
static Vec3 undo_motion(RigidPart *rigid, Vec3 *displacement, Vec3 *velocity,
                        Vec3 turns[UNDOING_PASSES])
{
    Vec3 shift = {0};
    for (size_t pass = 0; pass < UNDOING_PASSES; pass++) {
        measure_motion(rigid, displacement);
        add_motion(rigid, bs_scale(-1.0, rigid->shift), (Vec3){0}, displacement);
        rotate(rigid, bs_scale(-1.0, rigid->turn), displacement, velocity);
        shift = bs_add(shift, rigid->shift);
        turns[pass] = rigid->turn;
    }
    return shift;
}

void bs_rigid_make_linear(const BeadSystem *system, Vec3 *displacement, Vec3 *velocity)
{
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        RigidPart rigid = rigid_part_of(system, part);
        if (rigid.motions.count > 0) {
            Vec3 turns[UNDOING_PASSES];
            add_motion(&rigid, undo_motion(&rigid, displacement, velocity, turns), (Vec3){0},
                       displacement);
            for (size_t pass = 0; pass < UNDOING_PASSES; pass++) {
                add_motion(&rigid, (Vec3){0}, turns[pass], displacement);
            }
        }
    }
}

void bs_rigid_turn_along(const BeadSystem *system, Vec3 *displacement, Vec3 *field)
{
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        RigidPart rigid = rigid_part_of(system, part);
        if (rigid.motions.count > 0) {
            Vec3 turns[UNDOING_PASSES];
            undo_motion(&rigid, displacement, NULL, turns);
            for (size_t pass = UNDOING_PASSES; pass-- > 0;) {
                rotate(&rigid, turns[pass], displacement, field);
            }
        }
    }
}

bool bs_support_softly(BeadSystem *system, const Part *part, Error *error)
{
    const RigidMotions motions = bs_rigid_motions(system, part);
    Support *supports = BS_APPEND(system, support, motions.count);
    size_t *nodes = BS_NEW(&system->arena, size_t, part->count);
    Vec3 *weights = BS_NEW(&system->arena, Vec3, motions.count * part->count);
    if (!supports || !nodes || !weights) {
        return BS_FAIL_MEMORY(error);
    }
    const double omega = BS_SUPPORT_OMEGA;
    for (size_t m = 0; m < motions.count; m++) {
        const Port port = {
            .count = part->count, .nodes = nodes, .weights = weights + m * part->count};
        for (size_t i = 0; i < part->count; i++) {
            const Node *node = &system->nodes[part->first + i];
            nodes[i] = part->first + i;
            port.weights[i] = bs_scale(node->mass, bs_rigid_shape(&motions, m, node->position));
        }
        supports[m] = (Support){.port = port,
                                .stiffness = omega * omega,
                                .dashpot = 2.0 * BS_SUPPORT_DAMPING_RATIO * omega,
                                .whole_body = true};
    }
    return true;
}
