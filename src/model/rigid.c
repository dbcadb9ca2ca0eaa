#include "model/rigid.h"

#include "base/lapack.h"

static const double support_hz = 2.5;
static const double support_damping_ratio = 0.7;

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
    const int order = 3;
    const int work_size = BS_COUNT_OF(work);
    int info = 0;
    dsyev_("V", "U", &order, &inertia[0][0], &order, moments, work, &work_size, &info, 1, 1);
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

bool bs_part_floats(const BeadSystem *system, const Part *part)
{
    for (size_t i = part->first; i < part->first + part->count; i++) {
        if (system->nodes[i].kind != BS_FREE) {
            return false;
        }
    }
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        if (!support->whole_body && support->stiffness > 0.0 &&
            support->port.nodes[0] - part->first < part->count) {
            return false;
        }
    }
    return true;
}

void bs_rigid_remove(const BeadSystem *system, Vec3 *field)
{
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        const RigidMotions motions =
            bs_part_floats(system, part) ? bs_rigid_motions(system, part) : (RigidMotions){0};
        for (size_t m = 0; m < motions.count; m++) {
            double amount = 0.0;
            for (size_t i = part->first; i < part->first + part->count; i++) {
                const Node *node = &system->nodes[i];
                amount +=
                    node->mass * bs_dot(field[i], bs_rigid_shape(&motions, m, node->position));
            }
            for (size_t i = part->first; i < part->first + part->count; i++) {
                const Vec3 shape = bs_rigid_shape(&motions, m, system->nodes[i].position);
                field[i] = bs_add_scaled(field[i], -amount, shape);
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
    const double omega = 2.0 * M_PI * support_hz;
    for (size_t m = 0; m < motions.count; m++) {
        const Port port = {part->count, nodes, weights + m * part->count};
        for (size_t i = 0; i < part->count; i++) {
            const Node *node = &system->nodes[part->first + i];
            nodes[i] = part->first + i;
            port.weights[i] = bs_scale(node->mass, bs_rigid_shape(&motions, m, node->position));
        }
        supports[m] = (Support){.port = port,
                                .stiffness = omega * omega,
                                .dashpot = 2.0 * support_damping_ratio * omega,
                                .whole_body = true};
    }
    return true;
}
