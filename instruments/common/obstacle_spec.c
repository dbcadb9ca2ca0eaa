#include "instruments/common/obstacle_spec.h"

static const Param position_members[] = BS_VECTOR_MEMBERS(BS_METRE, 1000);
static const Param axis_members[] = BS_VECTOR_MEMBERS(BS_PLAIN, 1e9);

static const Param peg_members[] = {
    {BS_KEY(ObstacleSpec, position, BS_TUPLE), .members = position_members,
     .help = "A point on its axis."},
    {BS_QUANTITY(ObstacleSpec, radius, BS_METRE, 1e-5, 1000), .required = true,
     .help = "Of the cylinder."},
    {BS_KEY(ObstacleSpec, axis, BS_TUPLE), .members = axis_members, .fallback = "[0, 1, 0]",
     .help = "The way that it runs."},
    BS_FRICTION_PARAM(ObstacleSpec),
    {0},
};

static const Param fret_members[] = {
    {BS_QUANTITY(ObstacleSpec, at, BS_PLAIN, 0, 1),
     .help = "In place of a position: under this fraction of the string's length."},
    {BS_QUANTITY(ObstacleSpec, gap, BS_METRE, -1, 1),
     .help = "And this far under it (0); a negative gap presses the string up."},
    BS_HERTZ_PARAMS(ObstacleSpec),
    {0},
};

const Param bs_rigid_peg = {.key = "peg", .kind = BS_OBJECT, .members = peg_members};
const Param bs_yielding_peg = {
    .key = "peg", .kind = BS_OBJECT, .members = peg_members, .shared = fret_members};

#define HEIGHT_PARAM                                                                               \
    {                                                                                              \
        BS_QUANTITY(ObstacleSpec, height, BS_METRE, -1000, 1000), .help = "Its z."                 \
    }

const Param bs_rigid_floor[] = {HEIGHT_PARAM, BS_FRICTION_PARAM(ObstacleSpec), {0}};
const Param bs_yielding_floor[] = {
    HEIGHT_PARAM, BS_FRICTION_PARAM(ObstacleSpec), BS_HERTZ_PARAMS(ObstacleSpec), {0}};

const Param bs_landing_floor[] = {HEIGHT_PARAM,
                                  BS_FRICTION_PARAM(ObstacleSpec),
                                  BS_HERTZ_PARAMS(ObstacleSpec),
                                  BS_RESTITUTION_PARAM(ObstacleSpec),
                                  {0}};

void bs_law_complete(ContactLaw *law)
{
    bs_default(&law->stiffness, 1e8);
    bs_default(&law->exponent, 1.5);
    bs_default(&law->loss, 0.1);
    bs_default(&law->friction, 0.3);
}

/* By Hertz's theory, this stiffness is that of metal on stone at an edge, or of hard wood that is
 * rounded to a centimetre. */
void bs_landing_complete(ContactLaw *law, double *restitution)
{
    bs_default(restitution, isnan(law->loss) ? 0.8 : 1.0);
    bs_default(&law->stiffness, 1e9);
    bs_default(&law->loss, 0.0);
    bs_law_complete(law);
}

static bool complete_peg(ObstacleSpec *peg, bool string, Error *error)
{
    const bool under = string && !isnan(peg->at);
    if (under == !isnan(peg->position.x)) {
        return BS_FAIL(error, BS_BAD_INPUT, "position is %s; expected a point on the peg's axis%s",
                       under ? "given beside `at`" : "missing",
                       string ? ", or else `at` and `gap`" : "");
    }
    if (string && !under && !isnan(peg->gap)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "gap is given beside a position; expected it with `at`");
    }
    if (under) {
        bs_default(&peg->gap, 0.0);
    }
    bs_law_complete(&peg->law);
    return bs_length(peg->axis) > 0.0 ||
           BS_FAIL(error, BS_BAD_INPUT, "axis has no length; expected a vector such as [0, 1, 0]");
}

bool bs_surroundings_complete(Surroundings *around, bool string, Error *error)
{
    for (size_t p = 0; p < around->pegs.count; p++) {
        if (!complete_peg((ObstacleSpec *)around->pegs.items + p, string, error)) {
            bs_error_prefix(error, "instrument.pegs.%zu.", p);
            return false;
        }
    }
    ContactLaw *law = &around->floor.law;
    if (!isnan(around->floor.height)) {
        bs_law_complete(law);
        return true;
    }
    return (isnan(law->friction) &&
            (!string || (isnan(law->stiffness) && isnan(law->exponent) && isnan(law->loss)))) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "instrument.floor.height is missing; expected the floor's z");
}

bool bs_surroundings_add(const Surroundings *around, double length, double radius,
                         BeadSystem *system, Error *error)
{
    Part *part = system->parts;
    part->obstacles = BS_NEW(&system->arena, Obstacle, around->pegs.count + 1);
    if (!part->obstacles) {
        return BS_FAIL_MEMORY(error);
    }
    for (size_t p = 0; p < around->pegs.count; p++) {
        const ObstacleSpec *peg = (const ObstacleSpec *)around->pegs.items + p;
        const Vec3 under = {(peg->at - 0.5) * length, 0.0, -(peg->radius + radius + peg->gap)};
        part->obstacles[part->obstacle_count++] =
            (Obstacle){.point = isnan(peg->position.x) ? under : peg->position,
                       .axis = bs_unit(peg->axis),
                       .radius = peg->radius,
                       .law = peg->law};
    }
    if (!isnan(around->floor.height)) {
        part->obstacles[part->obstacle_count++] =
            (Obstacle){.flat = true,
                       .point = {0.0, 0.0, around->floor.height},
                       .axis = bs_axis(2),
                       .law = around->floor.law};
    }
    return true;
}
