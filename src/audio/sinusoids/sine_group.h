/* One partial as it is fitted: a damped sine, or a close pair of them, whose pitch may glide. Each
 * sine's angular frequency is
 *
 *     omega + glide (exp(-glide_rate t) - exp(-glide_rate settled))
 *
 * so omega is what it has when it is last heard well, and needs no extrapolation. */
#ifndef BS_AUDIO_SINUSOIDS_SINE_GROUP_H
#define BS_AUDIO_SINUSOIDS_SINE_GROUP_H

#include "audio/sinusoids/damped_sine.h"

/* With less clarity than this, a fitted sine is not there at all. */
#define BS_LEAST_CLARITY 5.0

typedef struct {
    double complex pole;  /* -rate + i omega, 1/s */
    double complex error; /* one standard deviation of the real part and of the imaginary */
    double complex amplitudes[BS_MAX_KEPT_CHANNELS];
    double explained; /* the energy in its band that no other sine can account for */
    /* That over the spectral density of what the fit leaves: close by, and in the whole band. */
    double clarity, signal_to_noise;
    bool prominent; /* whether it was found as a peak far above the spectrum around it */
} GroupMember;

typedef struct {
    GroupMember members[2];
    size_t count;      /* 0 if it has been dropped */
    double glide;      /* rad/s; without it, the next two have no meaning */
    double glide_rate; /* 1/s */
    double settled;    /* s */
} SineGroup;

typedef struct {
    SineGroup *items;
    size_t count;
} SineGroups;

static inline double bs_member_rate(const GroupMember *member)
{
    return -creal(member->pole);
}

static inline double bs_member_omega(const GroupMember *member)
{
    return cimag(member->pole);
}

/* The lesser of its members' rates, and the mean of their frequencies. */
double bs_sine_group_rate(const SineGroup *group);
double bs_sine_group_omega(const SineGroup *group);

/* That member alone, with the group's glide. */
SineGroup bs_sine_group_single(const SineGroup *group, size_t member);

#endif
