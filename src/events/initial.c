/* The `initial` event. */
#include "events/event.h"
#include "solver/exciters/jump.h"
#include "solver/fem/potential.h"
#include "solver/wet_modes/wet_modes.h"

typedef struct {
    EventSpec event;
    List displacement, velocity; /* of Vec3 */
    size_t mode;
    double amplitude;
} InitialSpec;

static const Param position_members[] = BS_VECTOR_MEMBERS(BS_METRE, 1000);
static const Param velocity_members[] = BS_VECTOR_MEMBERS(BS_METRE_PER_SECOND, 1e4);
static const Param offset_item = {.key = "offset", .kind = BS_TUPLE, .members = position_members};
static const Param velocity_item = {.key = "speed", .kind = BS_TUPLE, .members = velocity_members};

static const Param members[] = {
    BS_TIME_PARAM,
    {BS_PART_PARAM(EventSpec),
     .help = "The part whose beads are listed; by default all, in the order of their names."},
    {BS_LIST_OF(InitialSpec, displacement, Vec3, &offset_item, 1, BS_MAX_BEADS),
     .help = "One for each bead."},
    {BS_LIST_OF(InitialSpec, velocity, Vec3, &velocity_item, 1, BS_MAX_BEADS),
     .help = "One for each bead."},
    {BS_KEY(InitialSpec, mode, BS_COUNT), .min = 1, .max = 10000,
     .help = "A mode's number, as `beadsynth modes` lists it."},
    {BS_QUANTITY(InitialSpec, amplitude, BS_METRE, -10, 10),
     .help = "That mode's largest displacement."},
    {0},
};

static void scale_field(List *field, double factor, Arena *arena)
{
    Vec3 *items =
        field->items ? bs_arena_copy(arena, field->items, field->count, 0, sizeof(Vec3)) : NULL;
    for (size_t i = 0; items && i < field->count; i++) {
        items[i] = bs_scale(factor, items[i]);
    }
    field->items = items;
}

static void vary(void *spec, double strength, double tilt, Arena *arena)
{
    (void)tilt;
    InitialSpec *initial = spec;
    initial->amplitude *= strength;
    scale_field(&initial->displacement, strength, arena);
    scale_field(&initial->velocity, strength, arena);
}

/* From one vector for each bead of a span of nodes to one for each of the system's nodes. */
static bool spread_field(const ScheduleCompiler *compiler, const char *key, List given,
                         const Part *span, const Vec3 **field)
{
    const BeadSystem *system = compiler->body->system;
    if (!given.items) {
        return true;
    }
    const size_t beads = bs_system_beads(span->alone ? span->alone : system);
    if (given.count != beads) {
        return BS_FAIL(compiler->error, BS_BAD_INPUT,
                       "%s.%s has %zu vectors; expected one for each of the %zu beads",
                       compiler->path, key, given.count, beads);
    }
    Vec3 *nodes = BS_NEW(compiler->arena, Vec3, system->node_count);
    if (!nodes) {
        return BS_FAIL_MEMORY(compiler->error);
    }
    const Vec3 *next = given.items;
    for (size_t i = span->first; i < span->first + span->count; i++) {
        const Vec3 vector = bs_node_is_bead(&system->nodes[i]) ? *next++ : (Vec3){0};
        if (bs_node_moves(&system->nodes[i])) {
            nodes[i] = vector;
        } else if (bs_length(vector) > 1e-12) {
            bs_warn(compiler->warnings, "%s.%s is ignored for beads that are pinned",
                    compiler->path, key);
        }
    }
    bs_sliders_follow(system, nodes);
    *field = nodes;
    return true;
}

/* One search serves every event of this kind. */
static bool find_modes(ScheduleCompiler *compiler, const ReducedBody *reduced, size_t own_index)
{
    const Tagged *events = compiler->events.items;
    size_t highest = 0;
    for (size_t e = own_index; e < compiler->events.count; e++) {
        if (events[e].type == events[own_index].type) {
            const size_t mode = ((const InitialSpec *)events[e].spec)->mode;
            highest = mode != BS_NONE && mode > highest ? mode : highest;
        }
    }
    return bs_played_modes_find((PlayedBody){compiler->body, reduced, compiler->air}, highest,
                                &compiler->modes, compiler->error);
}

/* Gives the spectral engine the amplitudes of a shape of the reduced body, times `scale`. */
static void set_amplitudes(const ScheduleCompiler *compiler, const ReducedBody *reduced,
                           const Vec3 *shape, double scale, JumpParams *jump)
{
    const size_t part_count = compiler->body->system->part_count;
    SheetAmplitudes *parts = BS_NEW(compiler->arena, SheetAmplitudes, part_count);
    for (size_t p = 0; parts && p < part_count; p++) {
        const size_t count =
            bs_sheet_plan_has(compiler->sheets, p) ? compiler->sheets->parts[p].basis->count : 0;
        double *values = BS_NEW(compiler->arena, double, count);
        if (values && count > 0) {
            bs_reduced_get(reduced, p, shape, values);
            for (size_t m = 0; m < count; m++) {
                values[m] *= scale;
            }
        }
        parts[p] = (SheetAmplitudes){values, count};
    }
    jump->deformation = (Deformation){.field = jump->displacement, .amplitudes = parts};
}

/* The mode's shape, with its largest displacement `amplitude` long and mostly positive. */
static bool shape_mode(const ScheduleCompiler *compiler, const ReducedBody *reduced,
                       const InitialSpec *initial, JumpParams *jump)
{
    const BeadSystem *system = compiler->body->system;
    const Mode *mode = bs_modes_numbered(&compiler->modes, initial->mode);
    if (!mode) {
        return BS_FAIL(compiler->error, BS_BAD_INPUT,
                       "%s.mode is %zu, and the body has fewer modes%s; see beadsynth modes",
                       compiler->path, initial->mode,
                       bs_system_pbd_parts(system) > 0 ? " that are elastic"
                       : reduced                       ? " in the audio band"
                                                       : "");
    }
    const Vec3 *shape =
        reduced ? bs_reduced_expand(reduced, mode->shape, compiler->arena, compiler->error)
                : mode->shape;
    if (!shape) {
        return false;
    }
    Vec3 largest = {0};
    for (size_t i = 0; i < system->node_count; i++) {
        largest = bs_length(shape[i]) > bs_length(largest) ? shape[i] : largest;
    }
    Vec3 *field = BS_NEW(compiler->arena, Vec3, system->node_count);
    const double scale =
        initial->amplitude / copysign(bs_length(largest), largest.x + largest.y + largest.z);
    if (field) {
        bs_field_add(system, scale, shape, field);
    }
    jump->displacement = field;
    if (reduced) {
        set_amplitudes(compiler, reduced, mode->shape, scale, jump);
    }
    return bs_arena_ok(compiler->arena, compiler->error);
}

static bool start_mode(ScheduleCompiler *compiler, const InitialSpec *initial, size_t own_index,
                       JumpParams *jump)
{
    ReducedBody own = {0};
    const ReducedBody *reduced = compiler->sheets->basis_count > 0 ? &own : NULL;
    const bool ok = (!reduced || bs_reduced_body_create(&own, compiler->sheets, HUGE_VAL, 0,
                                                        compiler->error)) &&
                    (compiler->modes.modes || find_modes(compiler, reduced, own_index)) &&
                    shape_mode(compiler, reduced, initial, jump);
    bs_reduced_body_free(&own);
    return ok;
}

static bool compile(const void *spec, ScheduleCompiler *compiler, Action *action)
{
    const InitialSpec *initial = spec;
    const bool fields = initial->displacement.items || initial->velocity.items;
    const bool modal = initial->mode != BS_NONE;
    if (fields == modal || modal == isnan(initial->amplitude)) {
        return BS_FAIL(compiler->error, BS_BAD_INPUT,
                       "%s%s; expected displacement or velocity, or else mode and amplitude",
                       compiler->path,
                       fields  ? " has keys of both kinds"
                       : modal ? ".amplitude is missing"
                               : ".mode is missing");
    }
    const BeadSystem *system = compiler->body->system;
    const Place *at = &initial->event.at;
    if (at->part && !bs_compiler_part(compiler, at, &action->part)) {
        return false;
    }
    const Part span = at->part ? system->parts[action->part] : (Part){.count = system->node_count};
    JumpParams jump = {0};
    const bool ok =
        modal ? start_mode(compiler, initial, action->order, &jump)
              : spread_field(compiler, "displacement", initial->displacement, &span,
                             &jump.displacement) &&
                    spread_field(compiler, "velocity", initial->velocity, &span, &jump.velocity);
    return ok && bs_jump_energy(&jump, compiler->body, &action->energy, compiler->error) &&
           bs_compiler_finish(compiler, action, &bs_jump_action, &jump, sizeof(jump));
}

const EventType bs_initial_event = {
    .param = BS_VARIANT(InitialSpec, "initial", members, NULL,
                        "Adds a displacement, a velocity or a mode to the motion."),
    .scope = BS_ON_BODY,
    .vary = vary,
    .compile = compile,
};
