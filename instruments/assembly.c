/* Named instruments, placed beside one another and joined. */
#include "instruments/common/instrument.h"
#include "instruments/common/joints.h"
#include "model/drop.h"
#include "model/merge.h"
#include "model/ordering.h"
#include "model/rigid.h"

static const Param position_members[] = BS_VECTOR_MEMBERS(BS_METRE, 1000);
static const Param rotation_members[] = BS_VECTOR_MEMBERS(BS_DEGREE, 720);

static const Param velocity_members[] = BS_VECTOR_MEMBERS(BS_METRE_PER_SECOND, 100);
static const Param spin_members[] = BS_VECTOR_MEMBERS(BS_PER_SECOND, 5000);

static const Param part_members[] = {
    {BS_KEY(Member, name, BS_TEXT), .required = true,
     .help = "By which joints, events and pickups refer to it."},
    {BS_KEY(Member, instrument, BS_TAGGED), .variants = bs_part_instruments, .required = true,
     .described_elsewhere = true,
     .help = "Any instrument but an assembly, with the keys that it has alone."},
    {BS_KEY(Member, position, BS_TUPLE), .members = position_members, .fallback = "[0, 0, 0]",
     .help = "Where its own origin goes."},
    {BS_KEY(Member, rotation, BS_TUPLE), .members = rotation_members, .fallback = "[0, 0, 0]",
     .help = "It is first turned about x, then y, then z."},
    {BS_KEY(Member, velocity, BS_TUPLE), .members = velocity_members,
     .help =
         "Drops it: with this, zero too, it starts where it is placed and falls, and has no "
         "soft support. It lands on the floor, and on parts that a contact with no `at` names."},
    {BS_KEY(Member, spin, BS_TUPLE), .members = spin_members,
     .help = "Of a dropped part about its centre of mass, in radians a second about the assembly's "
             "axes."},
    {BS_KEY(Member, weight, BS_FLAG), .help = "Whether gravity acts on an elastic part. By default "
                                              "it does only if nothing but contacts holds it."},
    {0},
};

static const Param part_item = {.key = "part", .kind = BS_OBJECT, .members = part_members};

static const Param members[] = {
    {BS_LIST_OF(AssemblySpec, parts, Member, &part_item, 1, BS_MAX_PARTS), .required = true,
     .help = "Their order makes no difference."},
    {BS_KEY(AssemblySpec, lead, BS_TEXT),
     .help =
         "The part that is meant where none is named: by an event, a pickup, --note, or a key "
         "such as instrument.width in --set or by_note. By default the only one that is no wall."},
    {BS_LIST_OF(AssemblySpec, joints, Tagged, &bs_joint_item, 0, 1000),
     .help = "What joins the parts to one another, or to the ground. Their order makes no "
             "difference."},
    {BS_KEY(AssemblySpec, floor, BS_OBJECT), .members = bs_landing_floor, .shorthand = "height",
     .help = "A level plane, which makes no sound itself, for dropped parts to land on. For a "
             "chain or a cloth it is rigid, and has only height and friction."},
    {0},
};

static bool check_name(const Tagged *whole, const Member *member, size_t rank, Error *error)
{
    return (*member->name && bs_member_named(whole, member->name) == rank) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "name is \"%.60s\"; expected one that is not empty, and that no other part has",
                   member->name);
}

static bool check_wall(const Member *member, Error *error)
{
    return !bs_member_is_wall(member) ||
           !(bs_member_is_dropped(member) || member->weight == BS_YES) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "%s is given for a wall, which stays in its place; leave it out, or use a shell",
                   member->weight == BS_YES    ? "weight"
                   : isnan(member->velocity.x) ? "spin"
                                               : "velocity");
}

static bool check_lead(const AssemblySpec *assembly, Error *error)
{
    const Tagged whole = bs_assembly_tagged(assembly);
    size_t rank;
    if (assembly->lead && !bs_member_find(&whole, assembly->lead, &rank, error)) {
        bs_error_prefix(error, "instrument.lead");
        return false;
    }
    return true;
}

/* A dropped part hangs on nothing, unless it has mounts. */
static bool complete_drop(const Member *member, Error *error)
{
    if (!bs_member_is_dropped(member)) {
        return true;
    }
    if (member->weight == BS_NO) {
        return BS_FAIL(
            error, BS_BAD_INPUT,
            "weight is false; expected true or nothing beside a velocity, since the part "
            "is dropped");
    }
    BodySpec *body = member->instrument.spec;
    if (bs_instrument_of(&member->instrument)->has_body && !body->support.mounts.items) {
        body->support.kind = BS_NO_SUPPORT;
    }
    return true;
}

static bool complete_floor(ObstacleSpec *floor, Error *error)
{
    const ContactLaw *law = &floor->law;
    if (!isnan(floor->height)) {
        bs_landing_complete(&floor->law, &floor->restitution);
        return true;
    }
    return (isnan(law->friction) && isnan(law->stiffness) && isnan(law->exponent) &&
            isnan(law->loss) && isnan(floor->restitution)) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "instrument.floor.height is missing; expected the floor's z");
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    const Tagged whole = bs_assembly_tagged(spec);
    for (size_t rank = 0; rank < bs_member_count(&whole); rank++) {
        const Member member = bs_member_at(&whole, rank);
        if (!check_name(&whole, &member, rank, error) || !check_wall(&member, error) ||
            !complete_drop(&member, error) ||
            !bs_instrument_of(&member.instrument)
                 ->complete(member.instrument.spec, quality, arena, error)) {
            char path[BS_MEMBER_PATH_SIZE];
            bs_error_prefix(error, "%s", bs_member_path(&member, path));
            return false;
        }
    }
    bs_joints_complete(spec);
    return check_lead(spec, error) && complete_floor(&((AssemblySpec *)spec)->floor, error);
}

/* Quarter turns are exact, so that what lies along an axis stays on one. */
static Frame frame_of(const Member *member)
{
    Frame frame = {member->position, {bs_axis(0), bs_axis(1), bs_axis(2)}};
    for (size_t about = 0; about < 3; about++) {
        const double degrees = bs_component(member->rotation, about);
        const bool square = fmod(degrees, 90.0) == 0.0;
        const double cosine =
            square ? round(cos(degrees * M_PI / 180.0)) : cos(degrees * M_PI / 180.0);
        const double sine =
            square ? round(sin(degrees * M_PI / 180.0)) : sin(degrees * M_PI / 180.0);
        for (Vec3 *axis = frame.axes; axis < frame.axes + 3; axis++) {
            const Vec3 across = bs_across(*axis, bs_axis(about));
            *axis = bs_add_scaled(bs_add_scaled(bs_sub(*axis, across), cosine, across), sine,
                                  bs_cross(bs_axis(about), across));
        }
    }
    return frame;
}

static bool build_piece(const Member *member, BeadSystem *piece, Warnings *warnings, Error *error)
{
    const Tagged *own = &member->instrument;
    if (!bs_instrument_build_part(bs_instrument_of(own), own->spec, own->spec, piece, warnings,
                                  error)) {
        return false;
    }
    piece->parts[0].frame = frame_of(member);
    for (size_t i = 0; i < piece->node_count && fabs(piece->parts[0].frame.axes[0].x) < 1.0; i++) {
        if (piece->nodes[i].kind == BS_SLIDER) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "rotation turns a sliding end off the x axis, along which its rod runs; "
                           "turn the other parts instead");
        }
    }
    return !bs_member_is_dropped(member) || piece->parts[0].pbd ||
           bs_part_is_loose(piece, piece->parts) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "velocity is given for a part that is held; expected free edges and ends, and "
                   "no pinned beads, so that it can fall");
}

static bool build_pieces(const Tagged *whole, BeadSystem *pieces, BeadSystem *system,
                         Warnings *warnings, Error *error)
{
    size_t beads = 0;
    size_t contacts = 0;
    for (size_t rank = 0; rank < bs_member_part_count(whole); rank++) {
        const Member member = bs_member_at(whole, rank);
        char text[BS_MEMBER_PATH_SIZE];
        const char *path = bs_member_path(&member, text);
        Warnings own = {0};
        pieces[rank] = (BeadSystem){.air = system->air, .beads_elsewhere = beads};
        const bool built = build_piece(&member, &pieces[rank], &own, error);
        bs_arena_adopt(&system->arena, &pieces[rank].arena);
        bs_warn_of_new(warnings, &own, path);
        if (!built) {
            bs_error_prefix(error, "%s", path);
            return false;
        }
        beads += bs_system_beads(&pieces[rank]);
        contacts += pieces[rank].contact_count;
        if (beads > BS_MAX_BEADS || contacts > BS_MAX_CONTACTS) {
            return BS_FAIL(
                error, BS_BAD_INPUT,
                "instrument.parts have over %d beads or %d contacts together; use a larger spacing",
                BS_MAX_BEADS, BS_MAX_CONTACTS);
        }
    }
    return true;
}

/* A vacuum has none, but they are built for their faults to be found. */
static bool add_walls(const Tagged *whole, BeadSystem *system, Error *error)
{
    for (size_t rank = system->part_count; rank < bs_member_count(whole); rank++) {
        const Member member = bs_member_at(whole, rank);
        const Frame frame = frame_of(&member);
        BeadSystem piece = {0};
        const bool built = bs_wall.build(member.instrument.spec, NULL, &piece, error);
        bs_arena_adopt(&system->arena, &piece.arena);
        if (!built || (system->air && !bs_system_add_wall(system, piece.walls[0], &frame, error))) {
            char path[BS_MEMBER_PATH_SIZE];
            bs_error_prefix(error, "%s", bs_member_path(&member, path));
            return false;
        }
    }
    return true;
}

static Vec3 or_zero(Vec3 vector)
{
    return isnan(vector.x) ? (Vec3){0} : vector;
}

/* A chain or a cloth falls by its own method. On failure the arena is marked. */
static void drop_pbd(const Member *member, Part *part, Arena *arena)
{
    PbdModel *pbd = bs_arena_copy(arena, part->pbd, 1, 0, sizeof(PbdModel));
    if (pbd && bs_member_is_dropped(member)) {
        pbd->settles = false;
        pbd->velocity = or_zero(member->velocity);
        pbd->spin = or_zero(member->spin);
        part->pbd = pbd;
    }
}

/* No baffle falls with it. On failure the arena is marked. */
static void drop_elastic(const Member *member, const ObstacleSpec *floor, Part *part, Arena *arena)
{
    Drop *drop = part->drop = BS_NEW(arena, Drop, 1);
    Landing *landings = BS_NEW(arena, Landing, BS_MAX_PARTS + 1);
    if (!drop || !landings) {
        return;
    }
    *drop = (Drop){or_zero(member->velocity), or_zero(member->spin), floor->height, landings, 0};
    if (!isnan(floor->height)) {
        bs_drop_add_landing(drop, (Landing){BS_NONE, floor->law, floor->restitution});
    }
    part->baffled = false;
}

/* Chains and cloth meet it as an obstacle, and pages draw it as one. */
static void add_floor(const ObstacleSpec *floor, Part *part, Arena *arena)
{
    part->obstacles =
        bs_arena_copy(arena, part->obstacles, part->obstacle_count, 1, sizeof(Obstacle));
    if (part->obstacles) {
        part->obstacles[part->obstacle_count++] = (Obstacle){
            .flat = true, .point.z = floor->height, .axis = bs_axis(2), .law = floor->law};
    }
}

static bool drop_parts(const AssemblySpec *assembly, BeadSystem *system, Error *error)
{
    const Tagged whole = bs_assembly_tagged(assembly);
    bool falls = false;
    for (size_t rank = 0; rank < system->part_count; rank++) {
        const Member member = bs_member_at(&whole, rank);
        Part *part = &system->parts[rank];
        if (part->pbd) {
            drop_pbd(&member, part, &system->arena);
        } else if (bs_member_is_dropped(&member)) {
            drop_elastic(&member, &assembly->floor, part, &system->arena);
        }
        if (!isnan(assembly->floor.height) && (part->pbd || part->drop)) {
            add_floor(&assembly->floor, part, &system->arena);
        }
        falls = falls || part->pbd || part->drop;
    }
    return bs_arena_ok(&system->arena, error) &&
           (falls || isnan(assembly->floor.height) ||
            BS_FAIL(error, BS_BAD_INPUT,
                    "instrument.floor is given, and nothing can land on it; expected a part with a "
                    "velocity, such as [0, 0, 0]"));
}

/* A dropped part gets its weight as it falls, so that statics leave it where it is. */
static void add_weight(BeadSystem *system, const Part *part, Flag weight)
{
    if (part->drop) {
        return;
    }
    const bool loose = bs_part_floats(system, part) && !bs_part_is_hung(system, part);
    bool weighs = weight == BS_YES;
    for (size_t c = 0; c < system->contact_count; c++) {
        Contact *contact = &system->contacts[c];
        if (loose && bs_port_touches(&contact->ports[0], part)) {
            contact->rests = true;
            weighs = weight != BS_NO;
        }
    }
    for (size_t i = part->first; weighs && !part->pbd && i < part->first + part->count; i++) {
        system->nodes[i].force.z -= system->nodes[i].mass * (1.0 - part->carried_air) * BS_GRAVITY;
    }
}

static bool assemble(const void *spec, BeadSystem *system, Warnings *warnings, Error *error)
{
    const Tagged whole = bs_assembly_tagged(spec);
    const size_t count = bs_member_part_count(&whole);
    BeadSystem *pieces = BS_NEW(&system->arena, BeadSystem, count);
    if (!bs_arena_ok(&system->arena, error) ||
        !build_pieces(&whole, pieces, system, warnings, error) ||
        !bs_system_merge(system, pieces, count, error) || !add_walls(&whole, system, error) ||
        !drop_parts(spec, system, error) || !bs_joints_add(spec, system, error)) {
        return false;
    }
    bs_system_sort(system);
    for (size_t rank = 0; rank < count; rank++) {
        add_weight(system, &system->parts[rank], bs_member_at(&whole, rank).weight);
    }
    return true;
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    const Tagged whole = bs_assembly_tagged(spec);
    size_t rank = 0;
    if (!bs_member_find(&whole, place->part, &rank, error)) {
        return false;
    }
    const Tagged own = bs_member_at(&whole, rank).instrument;
    if (!bs_instrument_of(&own)->locate(own.spec, system->parts[rank].alone, place, radius, patch,
                                        arena, error)) {
        return false;
    }
    bs_patch_carry(&system->parts[rank], patch);
    return true;
}

/* Events and pickups take their other defaults from the part that they name. */
static PlayDefaults play_defaults(const void *spec)
{
    const Tagged whole = bs_assembly_tagged(spec);
    const Tagged first = bs_member_at(&whole, bs_member_default(&whole)).instrument;
    PlayDefaults play_defaults = bs_instrument_of(&first)->play_defaults(first.spec);
    play_defaults.microphones = play_defaults.microphones || bs_member_count(&whole) > 1;
    for (size_t rank = 0; rank < bs_member_count(&whole); rank++) {
        const Member member = bs_member_at(&whole, rank);
        if (bs_member_is_dropped(&member)) {
            play_defaults.play = "";
            play_defaults.microphones = true;
        }
    }
    return play_defaults;
}

/* A drum's depth. */
static const Freedom freedoms[] = {
    {.paths = "parts.*.position.z parts.*.instrument.height parts.*.instrument.profile.*.z "
              "parts.*.instrument.vents.*.centre.z",
     .spread = 0.25},
    {0},
};

const Instrument bs_assembly = {
    .param = {.key = "assembly",
              .kind = BS_OBJECT,
              .size = sizeof(AssemblySpec),
              .members = members,
              .help = "Other instruments, placed and joined. Events and pickups name a `part`, and "
                      "`at` is that part's own."},
    .complete = complete,
    .assemble = assemble,
    .locate = locate,
    .play_defaults = play_defaults,
    .fitter = {.freedoms = freedoms},
    .damping_offset = BS_NONE,
};
