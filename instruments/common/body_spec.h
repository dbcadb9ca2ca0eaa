/* The keys that every instrument but a network has. Its spec starts with a BodySpec. */
#ifndef BS_INSTRUMENTS_COMMON_BODY_SPEC_H
#define BS_INSTRUMENTS_COMMON_BODY_SPEC_H

#include "instruments/common/damping_spec.h"
#include "instruments/common/place.h"
#include "instruments/common/trim_spec.h"
#include "model/material.h"
#include "model/system.h"

typedef enum { BS_DRAFT, BS_NORMAL, BS_HIGH } Quality;

/* The most overtones that `tune` may shape, and so the most numbers that an instrument varies. */
enum { BS_MAX_SHAPE_PARAMS = 3 };

typedef enum { BS_SOFT_SUPPORT, BS_NO_SUPPORT } SupportKind;

typedef struct {
    Place at;
    double stiffness, dashpot;
} Mount;

typedef struct {
    int kind;    /* a SupportKind */
    List mounts; /* of Mount */
} SupportSpec;

/* The range of a note, Hz. */
enum { BS_LOWEST_NOTE = 1, BS_HIGHEST_NOTE = 20000 };

typedef struct {
    double note, ratio;
    size_t mode;
    const char *by;
    List partials; /* of double */
} TuneSpec;

/* As if the key had been left out. */
#define BS_NO_TUNE ((TuneSpec){.note = NAN, .ratio = NAN, .mode = BS_NONE})

typedef struct {
    Material material;
    DampingSpec damping;
    double spacing;
    SupportSpec support;
    TuneSpec tune;
    List trim;        /* of TrimSpec */
    const void *plan; /* no key: the spec whose mesh tuning has frozen, or NULL */
    bool rough;       /* no key: tuning asks for a cheaper mesh, which it corrects for */
} BodySpec;

extern const Param bs_body_params[];

/* How a sheet's rim is held, in the order of NodeKind. */
extern const Choice bs_edge_names[];

/* What a kind of body loses besides its material's own friction. Its default decay rate at f Hz is
 * mounting + air * f + pi * loss_factor * f * f^2 / (f^2 + stiff_hz^2). */
typedef struct {
    double mounting; /* 1/s */
    double air;
    double stiff_hz; /* below this the energy lies in tension, where the material loses none */
} Losses;

/* Call these in this order from `complete`. `floats` says whether nothing else holds the body. */
bool bs_body_complete_material(BodySpec *body, const char *usual, Error *error);
bool bs_body_complete(BodySpec *body, double spacing, bool floats, Losses losses, Arena *arena,
                      Error *error);

/* Fails if `value` was left out. For keys that may be left out only when tuning solves for them. */
bool bs_body_require(double value, const char *key, const char *expected, Error *error);

/* How many beads suit the quality, for each one at normal. */
double bs_quality_share(Quality quality);

/* The spacing that covers an area with a number of beads that suits the quality: `beads` at normal.
 */
double bs_spacing_for(double area, double beads, Quality quality);

/* Fails if that is too many to add to the system, naming the spacing. */
bool bs_body_check_beads(const BeadSystem *system, double spacing, double beads, Error *error);

/* Closes the part, whose damping and supports bs_instrument_build then adds. */
bool bs_body_close(const BodySpec *body, BeadSystem *system, Part traits, Error *error);

#endif
