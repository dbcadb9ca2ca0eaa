#include "solver/analysis/modes.h"

#include "model/elements/dashpot.h"
#include "model/mass.h"
#include "model/rigid.h"
#include "solver/sparse/eigen.h"

/* Bytes of mode shapes beyond which a search is refused. */
static const double max_shape_bytes = 4e9;

/* A solid's factor is too large to count modes with. Its bandwidth holds about one for this many.
 */
enum { UNKNOWNS_PER_MODE = 100 };

static double square(double value)
{
    return value * value;
}

/* Each part's damping counts by its share of the mode's mass. */
static void set_frequency(const BeadSystem *system, Mode *mode, double eigenvalue)
{
    double extra = bs_dashpots_dissipation(system, mode->shape);
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        if (mode->rigid || !support->whole_body) {
            const double share = square(bs_port_read(&support->port, mode->shape));
            extra += 0.5 * support->dashpot * share;
            eigenvalue += support->whole_body ? support->stiffness * share : 0.0;
        }
    }
    mode->omega = sqrt(eigenvalue);
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        const double share = bs_part_mass_product(system, part, mode->shape, mode->shape);
        const double complex root = bs_damping_root(&part->damping, mode->omega, extra);
        const bool swings = cimag(root) > 1e-3 * mode->omega && mode->omega > 0.0;
        mode->hz += swings ? share * cimag(root) / (2.0 * M_PI) : 0.0;
        mode->rate += share * (swings ? fabs(creal(root))
                                      : bs_damping_rate(&part->damping, mode->omega) + extra);
    }
}

/* Twice the energy that a shape stores in local supports and closed contacts. */
static double stored_in_mounts(const Body *body, const Vec3 *shape)
{
    const BeadSystem *system = body->system;
    double stored = 0.0;
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        if (!support->whole_body) {
            stored += support->stiffness * square(bs_port_read(&support->port, shape));
        }
    }
    for (size_t c = 0; c < system->contact_count; c++) {
        const Contact *contact = &system->contacts[c];
        const double depth = bs_port_read(&contact->ports[0], body->settled) - contact->gap;
        if (depth > 0.0) {
            stored += contact->law.exponent * bs_contact_force(&contact->law, depth) / depth *
                      square(bs_port_read(&contact->ports[0], shape));
        }
    }
    return stored;
}

/* The middle of the nodes that a port has in a part, along an axis; NAN if it has none. */
static double place_along(const BeadSystem *system, const Part *part, const Port *port, Vec3 axis)
{
    double moment = 0.0;
    double total = 0.0;
    for (size_t i = 0; i < port->count; i++) {
        const double weight = bs_part_has(part, port->nodes[i]) ? bs_length(port->weights[i]) : 0.0;
        moment += weight * bs_dot(system->nodes[port->nodes[i]].position, axis);
        total += weight;
    }
    return total > 0.0 ? moment / total : (double)NAN;
}

/* Whether the supports hold a length of the part that lies wholly on one side of its centre. The
 * lowest modes of such a part are musical ones, however soft the supports are. */
static bool is_cantilever(const BeadSystem *system, const Part *part, const RigidMotions *motions)
{
    if (motions->count < 6) {
        return false;
    }
    const Vec3 axis = bs_unit(motions->turns[3]); /* of the least inertia */
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        if (!support->whole_body && support->stiffness > 0.0) {
            const double place =
                place_along(system, part, &support->port, axis) - bs_dot(motions->centre, axis);
            low = fmin(low, place);
            high = fmax(high, place);
        }
    }
    return low * high > 0.0 && high - low > 0.05 * fabs(high + low);
}

/* On soft enough mounts, six modes are nearly the rigid motions. On stiff ones a mode can be close
 * to a rigid turn too, but it is then the body that bends and stores the energy. */
bool bs_mode_swings_on_mounts(const Body *body, const Vec3 *shape, double eigenvalue)
{
    const BeadSystem *system = body->system;
    double rigid_share = 0.0;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        const bool mounted = bs_part_is_loose(system, part) && !bs_part_floats(system, part);
        const RigidMotions motions = mounted ? bs_rigid_motions(system, part) : (RigidMotions){0};
        const size_t count = is_cantilever(system, part, &motions) ? 0 : motions.count;
        for (size_t m = 0; m < count; m++) {
            rigid_share += square(bs_rigid_amount(system, part, &motions, m, shape));
        }
    }
    return rigid_share > 0.95 && stored_in_mounts(body, shape) > 0.75 * eigenvalue;
}

static bool describe(const Body *body, const Factor *factor, const Eigenpairs *pairs, size_t wanted,
                     double ceiling, Modes *modes, Error *error)
{
    const BeadSystem *system = body->system;
    bs_arena_free(&modes->arena);
    modes->count = 0;
    modes->modes = BS_NEW(&modes->arena, Mode, pairs->count);
    for (size_t m = 0, listed = 0;
         modes->modes && m < pairs->count && listed < wanted && pairs->values[m] < ceiling; m++) {
        Vec3 *shape = BS_NEW(&modes->arena, Vec3, system->node_count);
        if (!shape) {
            break;
        }
        bs_factor_expand(factor, pairs->vectors + m * bs_factor_size(factor), shape);
        Mode *mode = &modes->modes[modes->count++];
        mode->shape = shape;
        mode->rigid = pairs->values[m] < BS_ZERO_EIGENVALUE * bs_factor_scale(factor);
        mode->listed = !mode->rigid && !bs_mode_swings_on_mounts(body, shape, pairs->values[m]);
        set_frequency(system, mode, mode->rigid ? 0.0 : pairs->values[m]);
        listed += mode->listed;
    }
    return bs_arena_ok(&modes->arena, error);
}

bool bs_modes_fit_in_memory(const Body *body, size_t count)
{
    return 2.0 * (double)count * (double)body->system->node_count * sizeof(Vec3) <= max_shape_bytes;
}

bool bs_modes_check_memory(const Body *body, size_t count, Error *error)
{
    return bs_modes_fit_in_memory(body, count) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "%zu modes of %zu beads would take over %.0f GB; use fewer beads, fewer modes, "
                   "or --engine leapfrog",
                   count, bs_system_beads(body->system), max_shape_bytes / 1e9);
}

static bool check_size(const Body *body, Factor *factor, size_t wanted, double ceiling,
                       Error *error)
{
    size_t count = wanted < bs_factor_size(factor) ? wanted : bs_factor_size(factor);
    if (bs_factor_work(factor).solid && isfinite(ceiling)) {
        count = count < bs_factor_size(factor) / UNKNOWNS_PER_MODE
                    ? count
                    : bs_factor_size(factor) / UNKNOWNS_PER_MODE;
    } else if (!bs_modes_fit_in_memory(body, count) && isfinite(ceiling) &&
               !bs_factor_shift(factor, ceiling, &count, error)) {
        return false;
    }
    return bs_modes_check_memory(body, count, error);
}

bool bs_modes_find(const Body *body, size_t wanted, double top_hz, Modes *modes, Error *error)
{
    *modes = (Modes){0};
    const double ceiling = square(2.0 * M_PI * top_hz);
    size_t spare = 0;
    for (size_t s = 0; s < body->system->support_count && wanted != BS_NONE; s++) {
        spare = body->system->supports[s].whole_body ? spare : 6 * body->system->part_count;
    }
    Factor *factor = bs_factor_create(body->system, &body->stiffness, BS_MANY_SOLVES, error);
    Eigenpairs pairs = {0};
    const bool ok = factor && check_size(body, factor, wanted, ceiling, error) &&
                    bs_eigen_lowest(factor, wanted + spare, ceiling, &pairs, error) &&
                    describe(body, factor, &pairs, wanted, ceiling, modes, error);
    bs_eigen_free(&pairs);
    bs_factor_destroy(factor);
    return ok;
}

const Mode *bs_modes_numbered(const Modes *modes, size_t number)
{
    for (size_t m = 0; m < modes->count; m++) {
        if (modes->modes[m].listed && --number == 0) {
            return &modes->modes[m];
        }
    }
    return NULL;
}

size_t bs_modes_cluster_end(const Modes *modes, size_t first)
{
    size_t end = first + 1;
    while (end < modes->count && modes->modes[first].listed && modes->modes[end].listed &&
           bs_same_frequency(modes->modes[end - 1].omega, modes->modes[end].omega)) {
        end++;
    }
    return end;
}
