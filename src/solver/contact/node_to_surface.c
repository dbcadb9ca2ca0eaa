#include "solver/contact/node_to_surface.h"

#include "model/pbd.h"

/* Steps between looks at a bead that is beside the sheet. */
enum { ASIDE_WAIT = 8 };
/* A bead that starts further in than this share of its radius was laid through the sheet. */
static const double deepest_start = 0.05;

static double read_along(double (*read)(const Engine *, const Port *), const Engine *engine,
                         size_t node, Vec3 weight)
{
    return read(engine, &(Port){.count = 1, .nodes = &node, .weights = &weight});
}

/* The depth's gradient gives the first port, so its force is that of a potential. */
static void aim_ports(NodeSurfaceContact *contact, Vec3 gradient)
{
    const Vec3 normal = bs_unit(gradient);
    const Vec3 first = bs_unit(bs_across(contact->field->part->frame.axes[0], normal));
    contact->weights[0][0] = bs_scale(-contact->side, gradient);
    contact->weights[1][0] = first;
    contact->weights[2][0] = bs_cross(normal, first);
    for (size_t c = 0; c < 3; c++) {
        const size_t node = contact->foot.triangle->nodes[c];
        const double share = contact->foot.shares[c];
        contact->nodes[c + 1] = node;
        contact->weights[0][c + 1] =
            bs_scale(contact->side * share, bs_height_field_lift(contact->field, node));
        contact->weights[1][c + 1] = bs_scale(-share, contact->weights[1][0]);
        contact->weights[2][c + 1] = bs_scale(-share, contact->weights[2][0]);
    }
}

/* Returns the depth, or NAN if the bead can touch nothing where it is. One that comes from beside
 * the sheet takes a side once it is no more than `allowed` deep. */
static double measure(NodeSurfaceContact *contact, const Engine *engine, double allowed)
{
    const HeightField *field = contact->field;
    const size_t node = contact->nodes[0];
    const Vec3 point = engine->beads->place(engine, node);
    if (!bs_height_field_find(field, point, &contact->foot)) {
        contact->side = 0.0;
        return NAN;
    }
    double rises[3];
    for (size_t c = 0; c < 3; c++) {
        const size_t corner = contact->foot.triangle->nodes[c];
        rises[c] = read_along(engine->methods->position, engine, corner,
                              bs_height_field_lift(field, corner));
    }
    Vec3 gradient;
    const double height = bs_height_field_height(field, &contact->foot, point, rises, &gradient);
    if (contact->side == 0.0 && contact->radius - fabs(height) > allowed) {
        return NAN;
    }
    contact->side = contact->side == 0.0 ? copysign(1.0, height) : contact->side;
    const double depth = contact->radius - contact->side * height;
    if (depth > 0.0) {
        aim_ports(contact, gradient);
    }
    return depth;
}

void bs_node_surface_start(NodeSurfaceContact *contact, const HeightField *field,
                           const ContactPair *pair, size_t node, const ContactContext *context)
{
    *contact = (NodeSurfaceContact){.state = {.ports = contact->ports, .law = &pair->law},
                                    .field = field,
                                    .radius = field->system->parts[pair->pbd].pbd->radius,
                                    .nodes = {node}};
    for (size_t a = 0; a < 3; a++) {
        contact->ports[a] =
            (Port){.count = 4, .nodes = contact->nodes, .weights = contact->weights[a]};
    }
    contact->state.depth =
        fmax(measure(contact, context->engine, deepest_start * contact->radius), -contact->radius);
}

double bs_node_surface_energy(const NodeSurfaceContact *contact)
{
    const ContactState *state = &contact->state;
    return bs_contact_energy(state->law, bs_contact_force(state->law, state->depth), state->depth);
}

void bs_node_surface_apply_normal(NodeSurfaceContact *contact, ContactContext *context)
{
    const Engine *engine = context->engine;
    ContactState *state = &contact->state;
    bs_penalty_read_slip(state, context);
    const double depth = measure(contact, engine, 0.0);
    if (isnan(depth)) { /* What the contact held as the bead left the rim is lost. */
        context->heat += bs_node_surface_energy(contact);
        bs_penalty_reset(state, -contact->radius);
        state->wait = ASIDE_WAIT;
        return;
    }
    const Vec3 up = contact->field->part->frame.axes[2];
    const double falling =
        depth > 0.0
            ? 0.0
            : fabs(read_along(engine->methods->free_increment, engine, contact->nodes[0], up));
    bs_penalty_apply_normal(state, context, depth,
                            BS_FASTEST_SURFACE + 2.0 * falling / context->engine->dt);
}

void bs_node_surface_rebase(NodeSurfaceContact *contact, const ContactContext *context)
{
    bs_penalty_reset(&contact->state,
                     fmax(measure(contact, context->engine, 0.0), -contact->radius));
}
