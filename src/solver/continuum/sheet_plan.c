#include "solver/continuum/sheet_plan.h"

#include "model/damping_coupling.h"
#include "model/part_kind.h"
#include "model/stringing.h"
#include "solver/continuum/basis_factory.h"
#include "solver/continuum/mesh_basis.h"

/* At normal quality: the most modes of one part; of its modes times the joints and contacts on it,
 * each of which reads them all at every step, and of which there count as at least so many; and of
 * the unknowns in a dense eigenproblem. */
static const double most_modes = 8000.0;
static const double most_readings = 80000.0;
static const double fewest_joints = 20.0;
static const double most_dense = 600.0;
/* A part under a bridge has so many modes times the bridge's ports, or else this many modes. That
 * keeps a piano faster than real time. */
static const double most_bridge_readings = 24000.0;
static const double fewest_bridged_modes = 1000.0;
/* Radians of the shortest wave along a sheet's length. */
static const double most_waves = 1200.0;
/* The fewest modes, by the estimate, of a plate with a grain that is joined to beads. */
static const double fewest_grained_modes = 500.0;
/* The relative change in a low mode's frequency that a load at rest may make: 2 cents. */
static const double most_preload = 1.2e-3;
/* The highest that a residual vector rings, over the top of the band. It is then unheard, and turns
 * by under a third of a cycle in a tick. */
static const double residual_reach = 1.25;

static size_t count_joints(const BeadSystem *system, const Part *part)
{
    size_t count = 0;
    for (size_t s = 0; s < system->support_count; s++) {
        const Support *support = &system->supports[s];
        count +=
            !support->whole_body && !support->on_bridge && bs_port_touches(&support->port, part);
    }
    for (size_t c = 0; c < system->contact_count; c++) {
        count += bs_port_touches(&system->contacts[c].ports[0], part);
    }
    return count;
}

/* At normal quality. */
static double affordable_modes(const BeadSystem *system, const Part *part)
{
    const double joints = (double)count_joints(system, part);
    const double ports = (double)bs_system_bridge_ports(system, part);
    const double modes =
        fmin(most_modes, most_readings / (joints > 0.0 ? fmax(joints, fewest_joints) : 1.0));
    return ports > 0.0 ? fmin(modes, fmax(most_bridge_readings / ports, fewest_bridged_modes))
                       : modes;
}

/* The bases are those of sheets at rest without load. A load changes a bending mode's stiffness by
 * about the mean strain over the square of the thickness to the width, and a membrane's by that
 * strain over its own. */
static bool is_preloaded(const Body *body, const Part *part)
{
    const BeadSystem *system = body->system;
    const Continuum *continuum = part->continuum;
    double strain = 0.0;
    double count = 0.0;
    for (const Edge *edge = system->edges; body->load && edge < system->edges + system->edge_count;
         edge++) {
        if (bs_part_has(part, edge->ends[0])) {
            const Vec3 span = bs_span(system, edge->ends[0], edge->ends[1]);
            const Vec3 change = bs_sub(body->settled[edge->ends[1]], body->settled[edge->ends[0]]);
            strain += bs_dot(change, bs_add_scaled(span, 0.5, change)) / bs_dot(span, span);
            count++;
        }
    }
    const double thickness = bs_continuum_thickness(continuum);
    const double scale = continuum->tension / (continuum->material.young * thickness) +
                         thickness * thickness / bs_continuum_area(continuum);
    return count > 0.0 && 0.5 * fabs(strain) / count > most_preload * scale;
}

/* A flat plate's basis is rigid in its plane to a port. */
static bool is_held_in_plane(const BeadSystem *system, const Part *part)
{
    const Continuum *continuum = part->continuum;
    bool found = false;
    for (const Support *support = system->supports;
         support < system->supports + system->support_count; support++) {
        const double sideways = bs_length(bs_across(support->port.direction, part->frame.axes[2]));
        found = found || (support->stiffness * sideways * sideways >
                              0.1 * continuum->material.young * continuum->thickness &&
                          bs_port_touches(&support->port, part));
    }
    return found;
}

static bool is_landed_on(const BeadSystem *system, size_t part)
{
    bool found = false;
    for (size_t l = 0; l < system->contact_pair_count; l++) {
        found = found || system->contact_pairs[l].sheet == part;
    }
    return found;
}

/* Wood shears so easily that most of a soundboard's modes lie in the top octave, and a joint reads
 * them all at each of the strings' short steps. So it reaches only as high as the strings do. */
static double grained_reach(const BeadSystem *system, const Part *part)
{
    double hz = 0.0;
    for (const Part *other = system->parts; other < system->parts + system->part_count; other++) {
        hz = fmax(hz, bs_part_kind(system, other) == BS_BEAD_PART && !other->stringing
                          ? other->bandwidth
                          : 0.0);
    }
    return hz > 0.0
               ? fmax(2.0 * M_PI * hz, bs_continuum_omega_of(part->continuum, fewest_grained_modes))
               : HUGE_VAL;
}

static BasisReach reach_of(const SheetPlan *plan, const Part *part)
{
    const Continuum *continuum = part->continuum;
    const double joints = (double)count_joints(plan->body->system, part);
    const double modes = plan->options.effort * affordable_modes(plan->body->system, part);
    double omega = fmin(2.0 * M_PI * plan->options.top_hz, bs_continuum_omega_of(continuum, modes));
    const double length = bs_continuum_is_turned(continuum)
                              ? bs_profile_length(continuum->profile)
                              : fmax(continuum->length, continuum->width);
    while (length * bs_continuum_wavenumber(continuum, bs_continuum_thickness(continuum), omega) >
           most_waves) {
        omega *= 0.9;
    }
    if (joints > 0.0 && !bs_material_is_isotropic(&continuum->material)) {
        omega = fmin(omega, grained_reach(plan->body->system, part));
    }
    const size_t dense = (size_t)(most_dense * sqrt(plan->options.effort));
    omega = bs_sheet_basis_limit(continuum, (BasisReach){omega, omega, dense});
    return (BasisReach){omega, omega, dense};
}

/* The modal engine solves such a body as one eigenproblem. */
static bool has_modes_as_a_whole(const BeadSystem *system)
{
    return (bs_system_is_all(system, BS_SHEET_PART) || bs_system_is_all(system, BS_STIFF_PART)) &&
           !bs_system_rattles(system) && !bs_system_damping_couples(system);
}

/* Whether the body has a sheet, a solid or a rod with no continuum, or a dropped part, and must be
 * played part by part. A plate whose continuum is refused then takes its mesh's modes too. */
static bool needs_mesh_bases(const SheetPlan *plan)
{
    const BeadSystem *system = plan->body->system;
    bool meshes = false;
    bool continua = false;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        meshes = meshes || part->drop ||
                 (!part->continuum && bs_part_kind(system, part) != BS_BEAD_PART);
        continua = continua || part->continuum;
    }
    return plan->options.meshes && meshes && (continua || !has_modes_as_a_whole(system));
}

/* Only modes can be trimmed. So a trimmed part has its mesh's for a basis where it would otherwise
 * be beads, unless the modal engine can play the whole body and no part loses a basis by that. The
 * mesh of a part that joints have unpinned has other modes than its own. */
static bool trims_need_mesh(const SheetPlan *plan, const Part *trimmed)
{
    const BeadSystem *system = plan->body->system;
    bool apart = bs_system_rattles(system) || bs_system_damping_couples(system);
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        apart =
            apart || part->drop || part->stringing || (part->continuum && system->part_count > 1);
    }
    return plan->options.meshes && trimmed->trims.count > 0 && !trimmed->drop &&
           !bs_part_is_unpinned(system, trimmed) && (apart || needs_mesh_bases(plan));
}

/* Why it can have no basis of either kind. */
static const char *refusal_of(const SheetPlan *plan, size_t index)
{
    const BeadSystem *system = plan->body->system;
    if (bs_part_kind(system, &system->parts[index]) == BS_BEAD_PART) {
        return "it is no plate, shell or membrane";
    }
    if (system->parts[index].drop) {
        return "it is dropped";
    }
    const bool *kept = plan->options.kept_as_beads;
    return kept && kept[index] ? "it is played too hard" : NULL;
}

static const char *continuum_refusal(const SheetPlan *plan, const Part *part)
{
    const BeadSystem *system = plan->body->system;
    const Continuum *continuum = part->continuum;
    if (!continuum) {
        return "it is no plate, shell or membrane";
    }
    if (is_landed_on(system, (size_t)(part - system->parts))) {
        return "a chain or a cloth can land anywhere on it";
    }
    if (!bs_continuum_is_turned(continuum)) {
        if (continuum->waves[0].size > 0.0) {
            return "it is a flat plate with asymmetry";
        }
        if (is_held_in_plane(system, part)) {
            return "it is a flat plate with a joint as stiff as it is in its own plane";
        }
    }
    return is_preloaded(plan->body, part) ? "the load on it at rest changes its stiffness" : NULL;
}

static void plan_mesh(SheetPlan *plan, PlannedSheet *own)
{
    const bool stiff = bs_part_kind(plan->body->system, own->part) == BS_STIFF_PART;
    const double top_hz = fmin(plan->options.top_hz, stiff ? own->part->bandwidth : HUGE_VAL);
    *own = (PlannedSheet){.part = own->part, .mesh = true, .reach.resolved = 2.0 * M_PI * top_hz};
    plan->mesh_count++;
    plan->basis_count++;
}

static bool plan_part(SheetPlan *plan, size_t index, Error *error)
{
    PlannedSheet *own = &plan->parts[index];
    *own = (PlannedSheet){.part = &plan->body->system->parts[index],
                          .refusal = refusal_of(plan, index)};
    if (own->refusal) {
        return true;
    }
    own->refusal = continuum_refusal(plan, own->part);
    if (own->refusal) {
        if (needs_mesh_bases(plan)) {
            plan_mesh(plan, own);
        }
        return true;
    }
    own->reach = reach_of(plan, own->part);
    /* Beads lack the shear that sets the pitch of wood, however high they reach. */
    if (!plan->options.insists && bs_material_is_isotropic(&own->part->continuum->material) &&
        own->reach.resolved <
            2.0 * M_PI * fmin(own->part->bandwidth, 0.99 * plan->options.top_hz)) {
        own->refusal = "its beads reach higher";
        return true;
    }
    Error reason;
    if (!bs_sheet_basis_check(own->part->continuum, own->reach, &reason)) {
        own->refusal = bs_arena_print(&plan->arena, "%s", reason.message);
        return reason.status == BS_BAD_INPUT || BS_FAIL_MEMORY(error);
    }
    plan->basis_count++;
    return true;
}

/* Sine modes meet only exciters and a bridge. */
static bool can_be_sines(const SheetPlan *plan, size_t index)
{
    const BeadSystem *system = plan->body->system;
    const Part *part = &system->parts[index];
    const bool *kept = plan->options.kept_as_beads;
    bool can = plan->options.meshes && part->stringing && !(kept && kept[index]) &&
               count_joints(system, part) == 0;
    for (size_t p = 0; p < system->part_count; p++) {
        can = can && !system->parts[p].drop;
    }
    return can;
}

static void plan_sines(SheetPlan *plan, size_t index)
{
    const bool can = can_be_sines(plan, index);
    if (can && !plan->sines) {
        plan->sines = BS_NEW(&plan->arena, bool, plan->body->system->part_count);
    }
    if (plan->sines) {
        plan->sines[index] = can;
    }
}

bool bs_sheet_plan_create(SheetPlan *plan, const Body *body, SheetOptions options, Error *error)
{
    *plan = (SheetPlan){.body = body, .options = options};
    const size_t count = options.top_hz > 0.0 ? body->system->part_count : 0;
    plan->parts = BS_NEW(&plan->arena, PlannedSheet, count);
    bool ok = bs_arena_ok(&plan->arena, error);
    for (size_t p = 0; ok && p < count; p++) {
        plan_sines(plan, p);
        ok = plan_part(plan, p, error);
        if (ok && plan->parts[p].refusal && trims_need_mesh(plan, plan->parts[p].part)) {
            plan_mesh(plan, &plan->parts[p]);
        }
    }
    return ok && bs_arena_ok(&plan->arena, error);
}

bool bs_sheet_plan_copy(SheetPlan *plan, const SheetPlan *model, const Body *body, double top_hz,
                        Error *error)
{
    Arena arena = {0};
    bool *as_beads = BS_NEW(&arena, bool, body->system->part_count);
    for (size_t p = 0; as_beads && p < body->system->part_count; p++) {
        as_beads[p] = !bs_sheet_plan_has(model, p) || model->parts[p].mesh;
    }
    *plan = (SheetPlan){0};
    const SheetOptions options = {.top_hz = top_hz,
                                  .effort = model->options.effort,
                                  .insists = true,
                                  .kept_as_beads = as_beads};
    const bool ok = bs_arena_ok(&arena, error) && bs_sheet_plan_create(plan, body, options, error);
    bs_arena_adopt(&plan->arena, &arena);
    return ok;
}

static void forget(PlannedSheet *own)
{
    for (size_t c = 0; c < BS_MAX_COUPLINGS; c++) {
        if (own->couplings[c]) {
            bs_arena_free(&own->couplings[c]->arena);
            own->couplings[c] = NULL;
        }
    }
    if (own->mesh) {
        bs_mesh_basis_destroy((MeshBasis *)own->basis);
    } else {
        bs_sheet_basis_destroy(own->basis);
    }
    own->basis = NULL;
}

void bs_sheet_plan_free(SheetPlan *plan)
{
    for (size_t p = 0; plan->basis_count > 0 && p < plan->body->system->part_count; p++) {
        forget(&plan->parts[p]);
    }
    bs_arena_free(&plan->arena);
    *plan = (SheetPlan){0};
}

Support bs_sheet_plan_link(const SheetPlan *plan, const Support *support)
{
    const BeadSystem *system = plan->body->system;
    const Part *part = bs_system_part_of(system, support->port.nodes[0]);
    bool included = bs_sheet_plan_has_mesh(plan, (size_t)(part - system->parts));
    for (size_t i = 0; i < support->port.count; i++) {
        included = included && bs_part_has(part, support->port.nodes[i]);
    }
    Support link = *support;
    link.stiffness = included ? 0.0 : link.stiffness;
    return link;
}

const SheetBasis *bs_sheet_plan_basis(SheetPlan *plan, size_t part, double omega, Error *error)
{
    PlannedSheet *own = &plan->parts[part];
    BasisReach reach = own->reach;
    reach.ceiling = fmin(omega, reach.resolved);
    if (own->mesh) {
        own->basis =
            own->basis
                ? own->basis
                : bs_mesh_basis_create(plan->body, part, reach.resolved,
                                       2.0 * M_PI * residual_reach * plan->options.top_hz, error);
    } else if (!own->basis || own->basis->top_omega < reach.ceiling) {
        forget(own);
        own->basis = bs_sheet_basis_create(own->part->continuum, reach, error);
        if (own->basis &&
            !bs_sheet_basis_number(own->basis, own->part->trims, reach.resolved, error)) {
            forget(own);
        }
    }
    if (!own->basis && error->status == BS_BAD_INPUT) {
        own->outgrown = bs_arena_print(&plan->arena, "%s", error->message);
        bs_error_prefix(error, "a part has no basis, since ");
    }
    return own->basis;
}

const Coupling *bs_sheet_plan_coupling(SheetPlan *plan, size_t part, size_t index,
                                       CouplingReach reach, Error *error)
{
    PlannedSheet *own = &plan->parts[part];
    if (!own->couplings[index]) {
        Coupling *coupling = BS_NEW(&plan->arena, Coupling, 1);
        if (!bs_arena_ok(&plan->arena, error)) {
            return NULL;
        }
        if (!bs_coupling_create(coupling, (const Revolution *)own->basis, reach, error)) {
            bs_arena_free(&coupling->arena);
            return NULL;
        }
        own->couplings[index] = coupling;
    }
    return own->couplings[index];
}
