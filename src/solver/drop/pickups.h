/* Pickups on a dropped part.
 *
 * A microphone hears the sum of acoustics/microphone.h over nodes that move. The delay from the
 * part's centre is exact at every tick, which gives the Doppler shift. The rest of each path is a
 * filter, which is found again as the part turns, and faded in. It is fed with accelerations, so a
 * steady flight is silent however fast it is.
 *
 * In air the sum is Kirchhoff's integral. The pressure on each face makes the dipoles, and the
 * rim's shelf stands for that pressure and its near field. A solid's faces displace air as well,
 * and those monopoles are a second sum, which has no shelf. */
#ifndef BS_SOLVER_DROP_PICKUPS_H
#define BS_SOLVER_DROP_PICKUPS_H

#include "acoustics/delay_line.h"
#include "solver/drop/falling_beads.h"
#include "solver/engine/schedule.h"
#include "solver/simd/dispatch.h"

/* From one node's acceleration to the taps that start at `first`. */
typedef struct {
    Vec3 weight;
    size_t first;
    double taps[BS_DELAY_TAPS];
} NodePath;

typedef struct {
    const Probe *probe;
    size_t index; /* in the schedule */
    bool monopoles;
    DelayLine line;
    ShelfFilter rim;
    double datum;       /* of a contact pickup */
    double range;       /* m, beyond which a microphone hears nothing */
    NodePath *paths[2]; /* by node: those that fade out, and those that fade in */
    double *filters[2]; /* in a floating frame, the same from each source to each tap */
} DropProbe;

/* One of `frame` and `beads` is NULL. */
typedef struct {
    const Flight *flight;
    FloatingFrame *frame;
    const FallingBeads *beads;
    const Kernels *kernels;
    double tick_rate;
    DropProbe *probes;
    size_t count;
    size_t middle, tap_count; /* the tap at the centre's delay, and how many there are */
    size_t age, period;       /* ticks since the paths were found, and until they are again */
    double *taps, *spread;

    /* A frame's sources: its acceleration, its angular acceleration, and those of its modes. */
    size_t source_count; /* in whole blocks */
    double *sources, *positions, *travels;
} DropPickups;

/* The part's microphones, and in a floating frame its contact pickups too. On failure the arena is
 * marked. */
DropPickups bs_drop_pickups_create(FloatingFrame *frame, const FallingBeads *beads,
                                   const Schedule *schedule, const Kernels *kernels, Arena *arena);

/* At the start of each tick, once the flight is known. */
void bs_drop_pickups_listen(DropPickups *pickups);

/* Ends the tick, and writes its own probes' signals. */
void bs_drop_pickups_hear(DropPickups *pickups, double *frame);

/* Called with -1 before the state jumps and with 1 after, so that the jump is not heard. */
void bs_drop_pickups_rebase(DropPickups *pickups, double sign);

#endif
