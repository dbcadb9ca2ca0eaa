/* The tables of a preset's keys, apart from those of instruments and events. */
#include "preset/preset.h"
#include "events/event.h"
#include "preset/member_spec.h"
#include "solver/run/engine_registry.h"

static const Param position_members[] = BS_VECTOR_MEMBERS(BS_METRE, 1000);

static const Choice quantity_names[] = {
    {"displacement", NULL, "m"},
    {"velocity", NULL, "m/s"},
    {"acceleration", NULL, "m/s^2"},
    {"force", NULL, "N, on a string's fixed end or a network's pinned bead"},
    {0},
};

static const Param channel_members[] = {
    {BS_KEY(PickupSpec, name, BS_TEXT), .help = "For people."},
    {BS_QUANTITY(PickupSpec, gain, BS_DECIBEL, -300, 300), .fallback = "0",
     .help = "Of this channel against the others."},
    {0},
};

static const Param contact_members[] = {
    {BS_PART_PARAM(PickupSpec), .help = "Which part of an assembly."},
    {BS_PLACE_PARAM(PickupSpec)},
    {BS_KEY(PickupSpec, quantity, BS_CHOICE), .choices = quantity_names,
     .fallback = "\"acceleration\"", .help = "What it reads."},
    {BS_KEY(PickupSpec, direction, BS_TUPLE), .members = bs_direction_members,
     .help = "Replaces the usual direction, which is up."},
    {0},
};

static const Param microphone_members[] = {
    {BS_KEY(PickupSpec, position, BS_TUPLE), .members = position_members, .required = true,
     .help = "Where it is."},
    {BS_KEY(PickupSpec, baffle, BS_FLAG),
     .help = "True hears one face in an endless wall, by the Rayleigh integral. The default is "
             "false, except in a vacuum where the rim is held."},
    {BS_PART_PARAM(PickupSpec), .help = "The one part that it hears; by default all."},
    {0},
};

static const Param no_members[] = {{0}};

const Param bs_contact_pickup =
    BS_VARIANT(PickupSpec, "contact", contact_members, channel_members, "The motion of one place.");
const Param bs_mallet_pickup = BS_VARIANT(PickupSpec, "mallet", no_members, channel_members,
                                          "The mallets' summed normal force, N.");
const Param bs_microphone_pickup =
    BS_VARIANT(PickupSpec, "microphone", microphone_members, channel_members,
               "Sound pressure, Pa, as the air carries it round the bodies. In a vacuum or with a "
               "baffle, it is a sum over the surface, each point delayed by its own distance.");

static const Choice quality_names[] = {
    {"draft", NULL, "A coarse mesh, for trying things out."},
    {"normal", NULL, "For listening."},
    {"high", NULL, "A fine mesh, truer in the top octaves."},
    {0},
};

static const Param render_members[] = {
    {BS_QUANTITY(RenderSpec, duration, BS_SECOND, 1e-4, BS_MAX_SECONDS),
     .help = "Left out, the render ends when the sound has fallen 80 dB."},
    {BS_QUANTITY(RenderSpec, sample_rate, BS_HERTZ, 8000, 384000), .fallback = "48000",
     .help = "A whole number."},
    {BS_QUANTITY(RenderSpec, bandwidth, BS_HERTZ, 1000, 24000),
     .help = "The bases of plates, shells and heads stop here, if that is lower than the quality "
             "has them. At 0.4 of the sample rate or less, each sample is computed only once."},
    {BS_QUANTITY(RenderSpec, nonlinear_bandwidth, BS_HERTZ, 0, 24000),
     .help =
         "In the basis of a round plate, shell or head, stretching couples only the modes under "
         "this; 0 leaves it linear. Left out, as many as the quality affords."},
    {BS_QUANTITY(RenderSpec, cfl, BS_PLAIN, 0.001, 1), .fallback = "0.9",
     .help = "The step, as a fraction of the stability limit."},
    {BS_KEY(RenderSpec, nesting, BS_COUNT), .min = 1, .max = 64,
     .help = "A plate's or shell's steps to each step of its hinges. Left out, as many as are "
             "stable; 1 steps everything at one rate. Any value turns a held plate's ballast off."},
    {BS_KEY(RenderSpec, quality, BS_CHOICE), .choices = quality_names, .fallback = "\"normal\"",
     .help = "Sets the default spacing, how far the spectral engine's bases reach, how many modes "
             "couple nonlinearly or play a set of strings, and how finely the air is solved."},
    {BS_KEY(RenderSpec, engine, BS_CHOICE), .choices = bs_engine_names, .fallback = "\"auto\"",
     .help = "How the motion is computed: by stepping the beads, from their modes, or in a basis "
             "of the part's own."},
    {BS_QUANTITY(RenderSpec, frame_rate, BS_HERTZ, 0.01, 80000), .fallback = "60",
     .help = "Of --frames."},
    {BS_KEY(RenderSpec, seed, BS_COUNT), .max = 0x1p53, .fallback = "0",
     .help = "Of all that is random, such as dither and the variation of repeats."},
    {0},
};

static const Param *const pickup_types[] = {&bs_contact_pickup, &bs_mallet_pickup,
                                            &bs_microphone_pickup, NULL};
static const Param pickup_item = {
    .key = "pickup", .kind = BS_TAGGED, .variants = pickup_types, .fallback = "contact"};

static const Param preset_members[] = {
    {BS_KEY(Preset, version, BS_COUNT), .min = 1, .max = 1, .fallback = "1",
     .help = "Of the format."},
    {.key = "$schema",
     .kind = BS_TEXT,
     .offset = offsetof(Preset, schema),
     .help = "Where an editor finds what `beadsynth help --schema` prints; otherwise ignored."},
    {BS_KEY(Preset, name, BS_TEXT), .help = "For people."},
    {BS_KEY(Preset, description, BS_TEXT), .help = "For people."},
    {BS_KEY(Preset, instrument, BS_TAGGED), .variants = bs_instruments,
     .help = "The body. A preset has either this or an ensemble."},
    {BS_LIST_OF(Preset, ensemble, EnsembleMemberSpec, &bs_ensemble_member_param, 1,
                BS_MAX_ENSEMBLE_MEMBERS),
     .help = "Other presets, each with the MIDI keys and channels that play it. The keys of air "
             "and render that are given beside it apply to every member."},
    {BS_KEY(Preset, air, BS_FLAG), .fallback = "true",
     .help = "Whether the air loads the body, takes its sound from it and resonates. False is a "
             "vacuum, in which microphones still hear the motion."},
    {BS_LIST_OF(Preset, play, Tagged, &bs_event_item, 0, BS_MAX_EVENTS),
     .help = "What is done to it; a natural stroke if left out."},
    {BS_LIST_OF(Preset, pickups, Tagged, &pickup_item, 1, BS_MAX_PICKUPS),
     .help = "One audio channel each; a natural way to listen if left out."},
    {BS_KEY(Preset, damper, BS_OBJECT), .members = bs_damper_members,
     .help = "A mute that falls when neither a MIDI key nor a pedal holds the note."},
    {BS_KEY(Preset, by_note, BS_TEXT), .verbatim = true,
     .help = "For any key's path, [[note, value], ...]: its value when the preset is retuned, "
             "interpolated between those notes."},
    {BS_KEY(Preset, render, BS_OBJECT), .members = render_members, .help = "How it is computed."},
    {0},
};

const Param bs_preset_param = {.key = "preset",
                               .kind = BS_OBJECT,
                               .size = sizeof(Preset),
                               .members = preset_members,
                               .help = "An instrument, how it is played and how it is heard."};
