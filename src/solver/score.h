/* What is done to a body and how it is heard, in the solver's own terms. */
#ifndef BS_SOLVER_SCORE_H
#define BS_SOLVER_SCORE_H

#include "audio/microphone.h"
#include "model/mallet.h"

enum { BS_MAX_PORTS = 8 }; /* of one action */

typedef enum { BS_STRIKE, BS_PULSE, BS_JUMP, BS_MUTE } ActionKind;

typedef struct {
    ActionKind kind;
    size_t event;  /* its index in the preset */
    size_t order;  /* settles a tie in time */
    double time;   /* s */
    double energy; /* J that a mallet carries, or that a jump from rest holds */
    size_t port;   /* a strike's is followed by two more, along its second and third axes */

    /* A strike. Its first axis points into the surface. */
    Mallet mallet;
    Vec3 place, axes[3];
    double velocity[3]; /* along the axes */
    double hold;        /* s without contact after which the mallet is withdrawn */
    size_t number;      /* among the strikes, in the preset's order */

    /* A pulse of force, shaped as a raised cosine. */
    double peak, duration;

    /* A mute: a dashpot from each of several ports to the ground, for `duration`. */
    double dashpot;
    size_t port_count;

    /* A jump: fields added to the state, either of them perhaps NULL. */
    const Vec3 *displacement, *speeds;
} Action;

typedef enum {
    BS_PROBE_MOTION,   /* a derivative of a port's displacement */
    BS_PROBE_REACTION, /* the force on a port of pinned beads */
    BS_PROBE_MALLETS,  /* the summed normal force of the mallets */
    BS_PROBE_MICROPHONE,
} ProbeKind;

/* One audio channel. */
typedef struct {
    ProbeKind kind;
    size_t port;
    int derivative;
    Microphone microphone;
    double gain;
} Probe;

typedef struct {
    Action *actions; /* in order of time */
    Port *ports;
    Probe *probes;
    size_t action_count, port_count, probe_count, strike_count;
    double tick_rate; /* Hz: the rate at which it is heard */
} Score;

#endif
