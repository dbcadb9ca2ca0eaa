/* What a body is struck with, and typical values for the named ones. */
#ifndef BS_MODEL_MALLET_H
#define BS_MODEL_MALLET_H

#include "base/table.h"
#include "model/contact.h"

/* A point mass with the contact law of model/contact.h. */
typedef struct {
    int name;    /* index into bs_mallet_names, or BS_UNSET */
    double mass; /* kg */
    double stiffness, exponent;
    double friction; /* Coulomb's coefficient */
    double loss;     /* s/m */
    double radius;   /* of the contact patch, m */
    double reach;    /* how far it may slide before it is off the body, m; NAN for no limit */
} Mallet;

static inline ContactLaw bs_mallet_law(const Mallet *mallet)
{
    return (ContactLaw){.stiffness = mallet->stiffness,
                        .exponent = mallet->exponent,
                        .loss = mallet->loss,
                        .friction = mallet->friction};
}

extern const Choice bs_mallet_names[];
extern const Param bs_mallet_params[];

Mallet bs_mallet_named(size_t index);

/* Fills what a preset left out from the named mallet, or from the one called `usual` if it gave
 * neither a name nor a contact law. The error starts with the key's path from "mallet". */
bool bs_mallet_complete(Mallet *mallet, const char *usual, Error *error);

/* The greatest indentation, m, and the contact time, s, of a lossless impact on a rigid wall at
 * `speed`. */
double bs_mallet_depth(const Mallet *mallet, double speed);
double bs_mallet_contact_time(const Mallet *mallet, double speed);

#endif
