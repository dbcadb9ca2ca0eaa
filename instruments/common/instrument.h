/* What a builder provides. A new instrument is one file here and one line in registry.c.
 * Every failure is BS_BAD_INPUT with the key's full path, except for running out of memory. */
#ifndef BS_INSTRUMENTS_COMMON_INSTRUMENT_H
#define BS_INSTRUMENTS_COMMON_INSTRUMENT_H

#include "instruments/common/body_spec.h"
#include "instruments/common/freedom.h"
#include "model/system.h"

/* How an instrument is played and heard when the preset does not say. */
typedef struct {
    Place stroke;
    const char *mallet;
    double speed;       /* m/s */
    double pluck;       /* the amplitude, m, of an instrument that is plucked rather than struck */
    Place contact;      /* where a contact pickup goes */
    bool contact_force; /* whether that reads the force there */
    bool microphones;   /* whether a pair of them is better than that pickup */
    const char
        *play; /* if not NULL, the events in place of a stroke, as JSON without its brackets */
} PlayDefaults;

/* How an instrument's overtones can be moved: a few numbers that decide one of its keys. */
typedef struct {
    const char *key;
    double first[BS_MAX_SHAPE_PARAMS], low[BS_MAX_SHAPE_PARAMS], high[BS_MAX_SHAPE_PARAMS];
    void (*apply)(void *spec, const double *shape_params, Arena *arena);
} ShapeModel;

/* How an instrument is tuned. */
typedef struct {
    const char *by; /* the key that is usually solved for; NULL for the size */
    double guess;   /* where to start if that was left out */
    /* Whether tuning counts a mode of this shape; NULL if it counts all. */
    bool (*counts)(const void *spec, const BeadSystem *system, const Vec3 *shape);
    const ShapeModel *shape_model; /* or NULL */
    bool has_rough_mesh;           /* whether its builder heeds BodySpec's `rough` */
    bool pitched;                  /* whether it plays notes even if it has no `tune` */
    bool has_all_notes; /* whether `tune` only chooses among its notes, and changes nothing */
    const Param *scale; /* a key that multiplies all its lengths, and so sets its size; or NULL */
} Tuner;

typedef struct {
    Param param; /* first, so that a Tagged's `type` is also its Instrument */

    /* Where its spec holds the name of a file that it reads; or NULL. */
    const char **(*file)(void *spec);

    /* Reads that file, once, before the spec is tuned or completed. Copies of the spec share what
     * was read, so `arena` must outlive them all. */
    bool (*load)(void *spec, Arena *arena, Warnings *warnings, Error *error);

    /* Checks what the table cannot, and fills in every default. */
    bool (*complete)(void *spec, Quality quality, Arena *arena, Error *error);

    /* Appends a part, from a completed spec. The mesh's topology is the one that `plan` would get:
     * that is `spec` itself, except while tuning keeps the mesh frozen. */
    bool (*build)(const void *spec, const void *plan, BeadSystem *system, Error *error);

    /* Warns of what is legal in the part just built, but is probably a mistake. It may be NULL. */
    bool (*review)(const BeadSystem *system, Warnings *warnings, Error *error);

    /* In place of `build`, for what is made of other instruments. */
    bool (*assemble)(const void *spec, BeadSystem *system, Warnings *warnings, Error *error);

    /* The patch at a place. An error here starts after the key's path: " is 2; expected ...". */
    bool (*locate)(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error);

    /* The reverse: the place of one of its nodes, which a page shows for a click. Without it, that
     * is the bead's index if places are numbered, and otherwise the node's position. */
    Place (*place_of)(const void *spec, const BeadSystem *system, size_t node);

    PlayDefaults (*play_defaults)(const void *spec);
    Tuner tuner;
    Fitter fitter;

    size_t damping_offset;    /* of the DampingSpec in its spec, or BS_NONE */
    bool has_body;            /* whether its spec starts with a BodySpec */
    bool has_numbered_places; /* whether `at` names beads, with nothing between them */
} Instrument;

/* Each is an Instrument's `param`. Both end with NULL, and the second lacks the assembly. */
extern const Param *const bs_instruments[], *const bs_part_instruments[];

static inline const Instrument *bs_instrument_of(const Tagged *tagged)
{
    return (const Instrument *)tagged->type;
}

/* Where an instrument holds the name of its file, or NULL if it reads none. */
static inline const char **bs_instrument_file(const Tagged *tagged)
{
    const Instrument *instrument = bs_instrument_of(tagged);
    return instrument->file ? instrument->file(tagged->spec) : NULL;
}

/* Builds a whole system from a completed spec: the part, its damping and its supports, in air
 * or in a vacuum. The caller frees the system's arena, whatever the result. */
bool bs_instrument_build(const Instrument *instrument, const void *spec, bool air,
                         BeadSystem *system, Warnings *warnings, Error *error);

/* The same for an instrument that has `build`, into a system that has only its `air`. */
bool bs_instrument_build_part(const Instrument *instrument, const void *spec, const void *plan,
                              BeadSystem *system, Warnings *warnings, Error *error);

#endif
