/* The instruments that a preset's is made of: an assembly's parts, or else itself alone. They are
 * ranked by name, as in the system, so that the order in which they are written changes nothing.
 * Walls rank after all the others, whose ranks are therefore the indices of the system's parts. */
#ifndef BS_INSTRUMENTS_COMMON_MEMBERS_H
#define BS_INSTRUMENTS_COMMON_MEMBERS_H

#include "instruments/common/instrument.h"
#include "instruments/common/obstacle_spec.h"
#include "instruments/common/wall_spec.h"

enum { BS_MAX_PARTS = 64 };

typedef struct {
    const char *name; /* NULL for an instrument alone */
    Tagged instrument;
    Vec3 position, rotation, velocity, spin;
    Flag weight;
    size_t index; /* no key: where it is written; set by bs_member_at */
} Member;

typedef struct {
    List parts;  /* of Member */
    List joints; /* of Tagged, each a JointSpec */
    ObstacleSpec floor;
    const char *lead;
} AssemblySpec;

extern const Instrument bs_assembly;

static inline bool bs_member_is_wall(const Member *member)
{
    return member->instrument.type == &bs_wall.param;
}

/* False for a chain, a cloth or a wall, which alone have no damping of that kind. */
static inline bool bs_member_is_elastic(const Member *member)
{
    return bs_instrument_of(&member->instrument)->damping_offset != BS_NONE;
}

/* Either key drops it, since a spin alone can mean nothing else. */
static inline bool bs_member_is_dropped(const Member *member)
{
    return member->name && !(isnan(member->velocity.x) && isnan(member->spin.x));
}

size_t bs_member_count(const Tagged *instrument);
size_t bs_member_part_count(const Tagged *instrument); /* without walls */
Member bs_member_at(const Tagged *instrument, size_t rank);

/* The rank of the first member that is written with a name, or BS_NONE. */
size_t bs_member_named(const Tagged *instrument, const char *name);

/* The part that is meant where none is named: an assembly's `lead`, or the only one. Otherwise
 * BS_NONE. */
size_t bs_member_usual(const Tagged *instrument);

/* That one, or else the first. */
static inline size_t bs_member_default(const Tagged *instrument)
{
    const size_t usual = bs_member_usual(instrument);
    return usual == BS_NONE ? 0 : usual;
}

/* Finds a part, which is no wall. `name` may be NULL if there is a usual one. An error starts after
 * the key's path. */
bool bs_member_find(const Tagged *instrument, const char *name, size_t *rank, Error *error);

/* What goes before "instrument." in a message about the member: nothing, if it is alone. */
enum { BS_MEMBER_PATH_SIZE = 48 };
const char *bs_member_path(const Member *member, char path[BS_MEMBER_PATH_SIZE]);

/* An assembly as a preset's instrument. The spec is only read. */
Tagged bs_assembly_tagged(const AssemblySpec *spec);

#endif
