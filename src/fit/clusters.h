/* Partials or modes, grouped into close pairs. The two of a pair beat, are heard as one partial,
 * and are paired with those of another sound together. */
#ifndef BS_FIT_CLUSTERS_H
#define BS_FIT_CLUSTERS_H

#include "audio/sinusoids/damped_sine.h"
#include "fit/cents.h"

typedef struct {
    size_t first, count; /* of its sines: one or two */
    size_t louder;       /* the index of one of them */
    double hz;           /* their mean, by power */
    double db;           /* against the strongest cluster */
    /* Mostly its level against the strongest within half an octave or so, dB. Unlike `db`, this
     * hardly depends on how hard the mallet is. */
    double salience;
} Cluster;

typedef struct {
    Cluster *items; /* ascending */
    size_t count;
    double strongest; /* the power that 0 dB stands for */
} Clusters;

/* How levels are taken: over the first channels, and the first so many seconds. */
typedef struct {
    size_t channels;
    double span;
} LevelRule;

/* How unsure a sine's pitch is, in cents. */
static inline double bs_error_cents(const DampedSine *sine)
{
    return bs_cents_of(1.0 + sine->hz_error / sine->hz);
}

/* The splitting, Hz, under which a pair that decays at a rate makes too little of a beat to be seen
 * in so many seconds. */
static inline double bs_unseen_split(double rate, double seconds)
{
    return 0.1 / fmin(seconds, 4.0 / rate);
}

/* The square of the amplitude of some sines' sum in a channel, as a mean over a span from the onset
 * that is weighted as a SpanSpectrum is. */
double bs_sines_power(const DampedSine *sines, size_t count, size_t channel, double span);

/* Its mean over the rule's channels. */
double bs_sines_mean_power(const DampedSine *sines, size_t count, LevelRule rule);

/* Two neighbours are a pair if they are marked as beating, or are very close. On failure the arena
 * is marked. */
Clusters bs_clusters_of(DampedSines sines, LevelRule rule, Arena *arena);

/* The index of the one that has a sine, or BS_NONE. */
size_t bs_cluster_with(Clusters clusters, size_t sine);

#endif
