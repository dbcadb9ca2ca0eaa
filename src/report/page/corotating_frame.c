#include "report/page/corotating_frame.h"
#include "model/drop.h"
#include "model/mass.h"

/* A body may have turned far since the last call. The iteration ends with a correction under
 * `small_turn`, rad. */
enum { MOST_ITERATIONS = 100 };
static const double small_turn = 1e-9;

static void invert_inertia(CorotatingFrame *frame)
{
    Vec3 rows[3] = {{0}};
    for (size_t i = 0; i < frame->system->node_count; i++) {
        const Vec3 arm = bs_sub(frame->rest[i], frame->rest_centre);
        for (size_t a = 0; a < 3; a++) {
            /* The small addition gives beads in a straight line an inertia about that line. */
            const Vec3 along = bs_scale((1.0 + 1e-6) * bs_dot(arm, arm), bs_axis(a));
            rows[a] = bs_add_scaled(rows[a], bs_mass_diagonal(frame->system, i),
                                    bs_add_scaled(along, -bs_component(arm, a), arm));
        }
    }
    const double determinant = bs_dot(rows[0], bs_cross(rows[1], rows[2]));
    for (size_t a = 0; a < 3 && determinant > 0.0; a++) {
        frame->inverse_inertia[a] =
            bs_scale(1.0 / determinant, bs_cross(rows[(a + 1) % 3], rows[(a + 2) % 3]));
    }
}

static Vec3 centre_of(const CorotatingFrame *frame, const Vec3 *positions)
{
    Vec3 centre = {0};
    for (size_t i = 0; i < frame->system->node_count; i++) {
        centre =
            bs_add_scaled(centre, bs_mass_diagonal(frame->system, i) / frame->mass, positions[i]);
    }
    return centre;
}

CorotatingFrame bs_corotating_start(const BeadSystem *system, const Vec3 *rest)
{
    CorotatingFrame frame = {.system = system,
                             .rest = rest,
                             .floating =
                                 system->node_count > 1 &&
                                 system->contact_count + bs_system_dropped_parts(system) == 0,
                             .axes = {bs_axis(0), bs_axis(1), bs_axis(2)}};
    for (size_t i = 0; i < system->node_count; i++) {
        frame.floating = frame.floating && system->nodes[i].kind == BS_FREE;
        frame.mass += bs_mass_diagonal(system, i);
    }
    if (frame.floating) {
        frame.rest_centre = frame.centre = centre_of(&frame, rest);
        invert_inertia(&frame);
    }
    return frame;
}

static Vec3 times(const Vec3 rows[3], Vec3 vector)
{
    return (Vec3){bs_dot(rows[0], vector), bs_dot(rows[1], vector), bs_dot(rows[2], vector)};
}

/* The turn is given along the frame's own axes. */
static void turn_by(CorotatingFrame *frame, Vec3 turn)
{
    Vec3 in_space = {0};
    for (size_t a = 0; a < 3; a++) {
        in_space = bs_add_scaled(in_space, bs_component(turn, a), frame->axes[a]);
    }
    for (size_t a = 0; a < 3; a++) {
        frame->axes[a] = bs_add(frame->axes[a], bs_turn_change(frame->axes[a], in_space));
    }
}

/* Newton's method on the condition in the header. */
void bs_corotating_follow(CorotatingFrame *frame, const Vec3 *positions)
{
    if (!frame->floating) {
        return;
    }
    frame->centre = centre_of(frame, positions);
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        Vec3 moment = {0};
        for (size_t i = 0; i < frame->system->node_count; i++) {
            const Vec3 moved = bs_sub(bs_corotating_view(frame, positions[i]), frame->rest[i]);
            moment = bs_add_scaled(moment, bs_mass_diagonal(frame->system, i),
                                   bs_cross(bs_sub(frame->rest[i], frame->rest_centre), moved));
        }
        const Vec3 turn = times(frame->inverse_inertia, moment);
        turn_by(frame, turn);
        if (bs_length(turn) < small_turn) {
            break;
        }
    }
}

Vec3 bs_corotating_view(const CorotatingFrame *frame, Vec3 point)
{
    return bs_add(frame->rest_centre, times(frame->axes, bs_sub(point, frame->centre)));
}
