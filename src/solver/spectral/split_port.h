/* Ports as the spectral engine reads them: a row on each sheet that they touch, and what is left on
 * the beads.
 *
 * A truncated basis is too stiff at a point. So a contact or a joint has the static compliance of
 * the modes that are left out in series with it.
 *
 * The ports of joints and contacts are split at the start. A schedule may have thousands, so each
 * of those is split when it is first used, into a place that a later one may take over. */
#ifndef BS_SOLVER_SPECTRAL_SPLIT_PORT_H
#define BS_SOLVER_SPECTRAL_SPLIT_PORT_H

#include "solver/spectral/bead_parts.h"
#include "solver/spectral/port_row.h"
#include "solver/spectral/sheet.h"

typedef struct {
    const Port *port;
    PortRow rows[2];
    size_t row_count;
    Port beads;
    double rest;           /* the position that the sheets give it at equilibrium */
    double residual;       /* m/N */
    bool grips;            /* whether it is one of a mallet's friction */
    size_t last_use;       /* the tick */
    double compliances[2]; /* of a contact's sliding port: to itself, and to the other */
} SplitPort;

typedef struct {
    const Body *body;
    const Schedule *schedule;
    const Kernels *kernels;
    PortSampler sampler; /* its arena holds the rows */
    Sheet *sheets;
    size_t sheet_count;
    const size_t *parts; /* of the sheets */
    size_t longest;      /* row, in whole blocks */
    BeadParts *beads;
    AirModel *air; /* NULL in a vacuum */

    BeadSystem links; /* only the supports and contacts that touch a sheet, and the parts */
    SplitPort *split; /* the supports', then three for each contact, then the schedule's places */
    size_t fixed_count, count;
    size_t *places; /* of the schedule's ports, or BS_NONE */
    bool *gripping; /* whether each of those is one of a mallet's friction */
    bool *yielding; /* and whether it is any other of an action's */
    double *scales; /* of each sheet's modes, as in ModeTuning, in rows of the longest */
    double *row;    /* room for one */
    double dt;
    size_t tick;
} PortSet;

/* Splits the links' ports. The sheets need not exist until bs_ports_start. Whatever the result, the
 * sampler's arena must be freed. */
bool bs_ports_create(PortSet *ports, const EngineContext *context, const size_t *parts,
                     size_t sheet_count, BeadParts *beads, AirModel *air, Error *error);

/* Gives the sheets a steady load that balances the links' forces at equilibrium, since their modes
 * count from there, and finds the compliances that the contacts' friction needs. */
bool bs_ports_start(PortSet *ports, Sheet *sheets, Error *error);

/* One of the schedule's or the links' ports. On failure it is NULL. */
SplitPort *bs_ports_find(PortSet *ports, const Port *port, Error *error);

/* The acceleration of its share on the sheets under a unit force, 1/kg. */
double bs_ports_mobility(const PortSet *ports, const SplitPort *split);

/* As EngineMethods' are. */
void bs_ports_adapt_contact(const PortSet *ports, const SplitPort *split, double mass,
                            ContactLaw *law);
double bs_ports_position(PortSet *ports, SplitPort *split);
double bs_ports_free_increment(PortSet *ports, SplitPort *split);
double bs_ports_compliance(const PortSet *ports, const SplitPort *split, const SplitPort *pushed);
void bs_ports_push(PortSet *ports, const SplitPort *split, double force);

#endif
