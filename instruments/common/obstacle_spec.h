/* The values of the `pegs` and `floor` keys, and the keys of a contact law. */
#ifndef BS_INSTRUMENTS_COMMON_OBSTACLE_SPEC_H
#define BS_INSTRUMENTS_COMMON_OBSTACLE_SPEC_H

#include "base/table.h"
#include "model/system.h"

/* A peg or a floor, each of which uses some of these. */
typedef struct {
    Vec3 position, axis;
    double radius, at, gap, height, restitution;
    ContactLaw law;
} ObstacleSpec;

typedef struct {
    List pegs; /* of ObstacleSpec */
    ObstacleSpec floor;
} Surroundings;

/* The start of the Params of a ContactLaw held in `Type` as `law`. */
#define BS_LAW_KEY(Type, field, measure, least, most)                                              \
    .key = #field, .kind = BS_NUMBER, .offset = offsetof(Type, law.field), .unit = (measure),      \
    .min = (least), .max = (most)
#define BS_FRICTION_PARAM(Type)                                                                    \
    {                                                                                              \
        BS_LAW_KEY(Type, friction, BS_PLAIN, 0, 10), .help = "Coulomb's coefficient (0.3)."        \
    }
#define BS_HERTZ_PARAMS(Type)                                                                      \
    {BS_LAW_KEY(Type, stiffness, BS_PLAIN, 1, 1e18),                                               \
     .help = "K at each point, in N/m^exponent: the force is K * depth^exponent (1e8)."},          \
        {BS_LAW_KEY(Type, exponent, BS_PLAIN, 1, 5),                                               \
         .help = "1.5 for hard round things (the default), 2 to 3 for felt."},                     \
    {                                                                                              \
        BS_LAW_KEY(Type, loss, BS_SECOND_PER_METRE, 0, 100),                                       \
            .help = "The force grows by this times the rate of deepening (0.1)."                   \
    }

#define BS_RESTITUTION_PARAM(Type)                                                                 \
    {                                                                                              \
        BS_QUANTITY(Type, restitution, BS_PLAIN, 0.05, 1),                                         \
            .help = "For a dropped part: the share of its speed that it would keep in a bounce, "  \
                    "if nothing "                                                                  \
                    "rang (0.8, or 1 if `loss` is given). Its stiffness is by default 1e9, and "   \
                    "its loss 0."                                                                  \
    }

void bs_law_complete(ContactLaw *law);

/* The same where a dropped part lands, which is a harder contact. */
void bs_landing_complete(ContactLaw *law, double *restitution);

/* A chain's or a cloth's obstacles are rigid, and a string's have a contact law. */
extern const Param bs_rigid_peg, bs_yielding_peg, bs_rigid_floor[], bs_yielding_floor[];
extern const Param bs_landing_floor[];

#define BS_SURROUNDINGS_PARAMS(Type, peg, floor_members)                                           \
    {.key = "pegs",                                                                                \
     .kind = BS_LIST,                                                                              \
     .offset = offsetof(Type, around.pegs),                                                        \
     .size = sizeof(ObstacleSpec),                                                                 \
     .item = (peg),                                                                                \
     .max = 1000,                                                                                  \
     .help = "Fixed cylinders, without ends, that it cannot pass through."},                       \
    {                                                                                              \
        .key = "floor", .kind = BS_OBJECT, .offset = offsetof(Type, around.floor),                 \
        .members = (floor_members), .shorthand = "height",                                         \
        .help = "A level plane that it cannot sink through. For a chain or a cloth it is rigid, "  \
                "and has only height and friction."                                                \
    }

/* `string` says whether they are a string's. */
bool bs_surroundings_complete(Surroundings *around, bool string, Error *error);

/* Gives the system's only part its obstacles. A peg placed by `at` goes under a string along x of
 * this length and radius. */
bool bs_surroundings_add(const Surroundings *around, double length, double radius,
                         BeadSystem *system, Error *error);

#endif
