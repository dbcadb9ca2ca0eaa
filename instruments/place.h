/* The value of an `at` key. What it means is up to the instrument. */
#ifndef BS_INSTRUMENTS_PLACE_H
#define BS_INSTRUMENTS_PLACE_H

#include "base/table.h"

typedef struct {
    double u, v;
} Pair;

typedef struct {
    size_t bead;
    double weight;
} BeadWeight;

/* One of the three is given, or none. */
typedef struct {
    double number;
    Pair pair;
    List beads; /* of BeadWeight */
} Place;

extern const Param bs_place_params[];

#define BS_PLACE_PARAM(Type)                                                                       \
    BS_KEY(Type, at, BS_EITHER), .members = bs_place_params,                                       \
                                 .help = "Where on the instrument; its type says how to write it."

static inline Place bs_place_number(double number)
{
    return (Place){.number = number, .pair = {NAN, NAN}};
}

static inline Place bs_place_pair(double u, double v)
{
    return (Place){.number = NAN, .pair = {u, v}};
}

static inline bool bs_place_given(const Place *place)
{
    return !isnan(place->number) || !isnan(place->pair.u) || place->beads.items;
}

/* Fails with " is PLACE; expected EXPECTED". */
bool bs_place_refuse(const Place *place, const char *expected, Error *error);

#endif
