#include "instruments/common/joints.h"

#include "instruments/common/bridge_joint.h"
#include "model/cavity_wall.h"
#include "model/drop.h"
#include "model/mass.h"
#include "model/merge.h"
#include "model/mesh/bridge.h"
#include "model/mesh/mesh.h"
#include "model/mesh/string_mesh.h"
#include "model/ordering.h"
#include "model/patch.h"
#include "model/pbd.h"

/* A port that a joint has made, and which must be able to move. */
typedef struct {
    Port port;
    size_t joint;
} JointPort;

/* Errors start after the joint's path and its dot. */
typedef struct {
    Tagged whole;
    BeadSystem *system;
    const JointSpec *joint;
    size_t index; /* of `joint` */
    JointPort *ports;
    size_t port_count;
    Cavity *cavities;
    size_t cavity_count;
    Error *error;
} Joining;

static bool find_part(const Joining *joining, const char *name, const char *key, size_t *rank)
{
    if (!bs_member_find(&joining->whole, name, rank, joining->error)) {
        bs_error_prefix(joining->error, "%s", key);
        return false;
    }
    return true;
}

static bool locate_end(const Joining *joining, const JointEnd *end, const char *key, size_t number,
                       Patch *patch)
{
    const size_t count = joining->joint->count;
    const bool row = bs_place_given(&end->until);
    if (row && !(bs_place_check_line(&end->at, &end->until, joining->error) &&
                 (count > 1 || BS_FAIL(joining->error, BS_BAD_INPUT,
                                       " is given, and `count` is 1; expected 2 or more")))) {
        bs_error_prefix(joining->error, "%s.until", key);
        return false;
    }
    const Place place =
        bs_place_between(end->at, &end->until, row ? (double)number / (double)(count - 1) : 0.0);
    if (!bs_assembly.locate(joining->whole.spec, joining->system, &place, 0.0, patch,
                            &joining->system->arena, joining->error)) {
        bs_error_prefix(joining->error, "%s.%s", key, number > 0 ? "until" : "at");
        return false;
    }
    return true;
}

static bool locate_nearest(const Joining *joining, size_t rank, const Patch *other, Patch *patch)
{
    const Part *part = &joining->system->parts[rank];
    const Vec3 point = bs_frame_inside(&part->frame, bs_patch_place(joining->system, other));
    if (!bs_patch_nearest(part->alone, point, patch, &joining->system->arena, joining->error)) {
        return false;
    }
    bs_patch_carry(part, patch);
    return true;
}

/* The second patch is empty for the ground. */
static bool locate_ends(const Joining *joining, size_t number, Patch patches[2])
{
    static const char *const keys[2][2] = {{"from", "from.part"}, {"to", "to.part"}};
    const JointEnd *const ends[2] = {&joining->joint->from, &joining->joint->to};
    const size_t count = bs_joint_is_grounded(joining->joint) ? 1 : 2;
    size_t ranks[2];
    patches[0] = patches[1] = (Patch){0};
    for (size_t e = 0; e < count; e++) {
        const bool placed = bs_place_given(&ends[e]->at) || bs_place_given(&ends[e]->until);
        if (!find_part(joining, ends[e]->at.part, keys[e][1], &ranks[e]) ||
            (placed && !locate_end(joining, ends[e], keys[e][0], number, &patches[e]))) {
            return false;
        }
    }
    if (patches[0].count + patches[1].count == 0 && joining->system->parts[ranks[0]].count > 1) {
        return BS_FAIL(joining->error, BS_BAD_INPUT,
                       "from.at is missing; expected a place on one of the two parts at least, or "
                       "for a contact a part with a `velocity`, which lands anywhere");
    }
    for (size_t e = 0; e < count; e++) {
        if (patches[e].count == 0 &&
            !locate_nearest(joining, ranks[e], &patches[1 - e], &patches[e])) {
            return false;
        }
    }
    return true;
}

static bool note_port(Joining *joining, const Port *port)
{
    const Vec3 direction = joining->joint->direction;
    joining->ports[joining->port_count++] = (JointPort){*port, joining->index};
    return bs_arena_ok(&joining->system->arena, joining->error) &&
           (isnan(direction.x) || bs_length(direction) > 0.0 ||
            BS_FAIL(joining->error, BS_BAD_INPUT,
                    "direction has no length; expected a vector that points somewhere"));
}

/* Checks that every joint's port can move. This waits until all are added, because a later one may
 * free a fixed end. */
static bool check_ports(Joining *joining)
{
    for (size_t p = 0; p < joining->port_count; p++) {
        if (!(bs_port_mobility(joining->system, &joining->ports[p].port) > 0.0)) {
            joining->index = joining->ports[p].joint;
            return BS_FAIL(
                joining->error, BS_BAD_INPUT,
                "from joins places that cannot move apart; expected one at least that is not held");
        }
    }
    return true;
}

/* Frees a string's or a chain's fixed end, for a spring joint to carry. */
static void free_fixed_end(BeadSystem *system, size_t index)
{
    const Part *part = bs_system_part_of(system, index);
    if (part->pbd && part->pbd->anchors[index - part->first] != BS_NONE) {
        part->pbd->anchors[index - part->first] = BS_JOINED;
    }
    bs_string_free_end(system, index);
}

static bool add_spring(Joining *joining, const Patch patches[2])
{
    BeadSystem *system = joining->system;
    const JointSpec *joint = joining->joint;
    const bool all_ways = isnan(joint->direction.x);
    if (all_ways && patches[0].count == 1) {
        free_fixed_end(system, patches[0].nodes[0]);
    }
    /* A spring is the same from either end, so the lesser is always taken first. */
    const bool swap = patches[1].count > 0 && bs_patch_compare(&patches[1], &patches[0]) < 0;
    const Patch both = bs_patch_difference(&patches[swap], &patches[!swap], &system->arena);
    for (size_t axis = 0; axis < (all_ways ? 3U : 1U); axis++) {
        system->supports[system->support_count++] = (Support){
            .port = bs_port_along(&both, all_ways ? bs_axis(axis) : bs_unit(joint->direction),
                                  &system->arena),
            .stiffness = joint->stiffness,
            .dashpot = joint->dashpot};
    }
    return note_port(joining, &system->supports[system->support_count - 1].port);
}

/* Constant forces on the same port balance the contact's, so the parts rest where they are placed.
 */
static void preload_contact(BeadSystem *system, Contact *contact, double force)
{
    const Port *port = &contact->ports[0];
    contact->gap = -pow(force / contact->law.stiffness, 1.0 / contact->law.exponent);
    for (size_t i = 0; i < port->count && !system->arena.failed; i++) {
        Node *node = &system->nodes[port->nodes[i]];
        node->force = bs_add_scaled(node->force, force, port->weights[i]);
    }
}

static bool add_contact(Joining *joining, const Patch patches[2])
{
    BeadSystem *system = joining->system;
    const JointSpec *joint = joining->joint;
    const bool grounded = patches[1].count == 0;
    const Vec3 apart =
        grounded ? (Vec3){0}
                 : bs_sub(bs_patch_place(system, &patches[1]), bs_patch_place(system, &patches[0]));
    const Vec3 up = patches[!grounded].up;
    const Vec3 closing = isnan(joint->direction.x)
                             ? bs_scale(bs_dot(apart, up) > 1e-12 ? 1.0 : -1.0, up)
                             : bs_unit(joint->direction);
    const Patch both = bs_patch_difference(&patches[0], &patches[1], &system->arena);
    Contact *contact = &system->contacts[system->contact_count++];
    *contact =
        bs_contact_create(&both, closing, isnan(joint->gap) ? bs_dot(apart, closing) : joint->gap,
                          joint->law, &system->arena);
    if (!isnan(joint->preload)) {
        preload_contact(system, contact, joint->preload);
    }
    return note_port(joining, &contact->ports[0]) &&
           (isnan(joint->preload) || isnan(joint->gap) ||
            BS_FAIL(joining->error, BS_BAD_INPUT,
                    "preload is given beside a gap; expected only one of the two"));
}

static bool add_contact_pair(BeadSystem *system, ContactPair pair)
{
    for (size_t l = 0; l < system->contact_pair_count; l++) {
        if (system->contact_pairs[l].pbd == pair.pbd &&
            system->contact_pairs[l].sheet == pair.sheet) {
            return false;
        }
    }
    system->contact_pairs[system->contact_pair_count++] = pair;
    return true;
}

static double mean_panel(const BeadSystem *system)
{
    double area = 0.0;
    for (size_t p = 0; p < system->panel_count; p++) {
        area += bs_length(bs_area_between(system, system->panels[p].corners));
    }
    return area / (double)system->panel_count;
}

/* A dropped part's nodes touch the other's panels. Of two that could each take either side, the one
 * with the smaller panels gives the nodes, whichever is named first. */
static bool lands_on(const Part *mover, const Part *target)
{
    if (!mover->drop || target->alone->panel_count == 0) {
        return false;
    }
    if (!target->drop || mover->alone->panel_count == 0) {
        return true;
    }
    const double sizes[2] = {mean_panel(mover->alone), mean_panel(target->alone)};
    return sizes[0] < sizes[1] || (sizes[0] == sizes[1] && mover < target);
}

static bool add_surface_contact(const Joining *joining, const size_t ranks[2])
{
    BeadSystem *system = joining->system;
    const JointSpec *joint = joining->joint;
    const size_t first = lands_on(&system->parts[ranks[1]], &system->parts[ranks[0]]);
    const Part *mover = &system->parts[ranks[first]];
    const Part *target = &system->parts[ranks[1 - first]];
    if (target->alone->panel_count == 0 || target == mover || !(mover->pbd || mover->drop)) {
        return BS_FAIL(
            joining->error, BS_BAD_INPUT,
            "to.part is no sheet or solid that `from` can land on; expected another part "
            "with a surface, such as a plate, or a place in from.at");
    }
    if (mover->pbd && target->drop) {
        return BS_FAIL(joining->error, BS_BAD_INPUT,
                       "to.part is dropped; expected one that stays in place, for a chain or a "
                       "cloth to land on");
    }
    if (!isnan(joint->gap) || !isnan(joint->preload) || !isnan(joint->direction.x) ||
        joint->count > 1) {
        return BS_FAIL(joining->error, BS_BAD_INPUT,
                       "from.at is missing, so the beads land anywhere; expected no gap, direction "
                       "or count with that, nor a preload");
    }
    return (mover->pbd ? add_contact_pair(system, (ContactPair){ranks[0], ranks[1], joint->law})
                       : bs_drop_add_landing(mover->drop, (Landing){ranks[1 - first], joint->law,
                                                                    joint->restitution})) ||
           BS_FAIL(joining->error, BS_BAD_INPUT,
                   "from already lands on that part; expected one such joint for the two");
}

static bool add_cavity(Joining *joining)
{
    const JointSpec *joint = joining->joint;
    Part *sheets[2] = {NULL, NULL};
    for (size_t w = 0; w < joint->parts.count; w++) {
        size_t rank = 0;
        if (!find_part(joining, ((const char *const *)joint->parts.items)[w],
                       w == 0 ? "parts.0" : "parts.1", &rank)) {
            return false;
        }
        sheets[w] = &joining->system->parts[rank];
        if (sheets[w]->alone->panel_count == 0 || (w == 1 && sheets[1] == sheets[0])) {
            return BS_FAIL(
                joining->error, BS_BAD_INPUT,
                "parts.%zu cannot close a cavity; expected a membrane, plate or shell, named once",
                w);
        }
    }
    if (sheets[1] && sheets[1] < sheets[0]) {
        Part *const first = sheets[1];
        sheets[1] = sheets[0];
        sheets[0] = first;
    }
    const bool open_above[2] = {sheets[0] && sheets[0]->outside > 0,
                                sheets[1] && sheets[1]->outside > 0};
    Cavity *cavity = &joining->cavities[joining->cavity_count++];
    *cavity = (Cavity){.sheets = {sheets[0], sheets[1]},
                       .volume = joint->volume,
                       .volume_given = !isnan(joint->volume),
                       .spring = &joining->system->supports[joining->system->support_count++]};
    if (!bs_cavity_create(joining->system, cavity, joining->error)) {
        return false;
    }
    cavity->spring->dashpot = joint->dashpot;
    /* A sheet between two cavities is heard by its upper face, whichever of them came last. */
    for (size_t w = 0; w < 2; w++) {
        if (open_above[w]) {
            sheets[w]->outside = 1;
        }
    }
    return true;
}

static bool add_joint(Joining *joining, const Param *type)
{
    if (type == &bs_cavity_joint) {
        return add_cavity(joining);
    }
    const bool lands =
        type == &bs_contact_joint && bs_joint_is_landing(&joining->whole, joining->joint);
    if (type == &bs_contact_joint && !lands && !isnan(joining->joint->restitution)) {
        return BS_FAIL(joining->error, BS_BAD_INPUT,
                       "restitution is given; expected it only where a dropped part lands, with no "
                       "`at`, so use `loss`");
    }
    size_t ranks[2];
    if (type == &bs_contact_joint && bs_joint_is_anywhere(&joining->whole, joining->joint, ranks) &&
        (lands || joining->system->parts[ranks[0]].pbd)) {
        return add_surface_contact(joining, ranks);
    }
    bool ok = true;
    for (size_t number = 0; ok && number < joining->joint->count; number++) {
        Patch patches[2] = {0};
        ok = locate_ends(joining, number, patches) &&
             (type == &bs_spring_joint ? add_spring : add_contact)(joining, patches);
    }
    return ok;
}

bool bs_joints_add(const AssemblySpec *assembly, BeadSystem *system, Error *error)
{
    const Tagged *joints = assembly->joints.items;
    size_t total = 0;
    for (size_t j = 0; j < assembly->joints.count; j++) {
        total += joints[j].type == &bs_cavity_joint || joints[j].type == &bs_bridge_joint
                     ? 1
                     : ((const JointSpec *)joints[j].spec)->count;
    }
    if (total + system->contact_count > BS_MAX_CONTACTS) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.joints come to %zu with their counts; expected at most %d",
                       total + system->contact_count, BS_MAX_CONTACTS);
    }
    Arena *arena = &system->arena;
    size_t ties = 0;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        ties += part->stringing ? bs_bridge_support_count(part->stringing) : 0;
    }
    system->supports = bs_arena_copy(arena, system->supports, system->support_count,
                                     3 * total + ties, sizeof(Support));
    system->contacts =
        bs_arena_copy(arena, system->contacts, system->contact_count, total, sizeof(Contact));
    system->contact_pairs = BS_NEW(arena, ContactPair, assembly->joints.count);
    Joining joining = {.whole = bs_assembly_tagged(assembly),
                       .system = system,
                       .ports = BS_NEW(arena, JointPort, total),
                       .cavities = BS_NEW(arena, Cavity, assembly->joints.count),
                       .error = error};
    bool ok = bs_arena_ok(arena, error);
    for (size_t j = 0; ok && j < assembly->joints.count; j++) {
        joining.joint = joints[j].spec;
        joining.index = j;
        ok = joints[j].type == &bs_bridge_joint
                 ? bs_bridge_joint_add(&joining.whole, joints[j].spec, system, error)
                 : add_joint(&joining, joints[j].type);
    }
    ok = ok && check_ports(&joining) &&
         (!system->air ||
          bs_cavities_enclose(system, joining.cavities, joining.cavity_count, error));
    if (!ok && error->status == BS_BAD_INPUT) {
        bs_error_prefix(error, "instrument.joints.%zu.", joining.index);
    }
    return ok;
}
