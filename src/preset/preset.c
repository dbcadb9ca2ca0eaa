/* The tables of a preset's keys, apart from the instruments' own. */
#include "preset/preset.h"

static const Param direction_members[] = BS_VECTOR_MEMBERS(BS_PLAIN, 1e9);
static const Param position_members[] = BS_VECTOR_MEMBERS(BS_METRE, 1000);
static const Param velocity_members[] = BS_VECTOR_MEMBERS(BS_METRE_PER_SECOND, 1e4);
static const Param offset_item = {.key = "offset", .kind = BS_TUPLE, .members = position_members};
static const Param velocity_item = {.key = "speed", .kind = BS_TUPLE, .members = velocity_members};

#define TIME_PARAM                                                                                 \
    {                                                                                              \
        BS_QUANTITY(EventSpec, time, BS_SECOND, 0, BS_MAX_SECONDS), .fallback = "0",               \
                                                                    .help = "When it happens."     \
    }

static const Param repeat_members[] = {
    {BS_KEY(RepeatSpec, count, BS_COUNT), .min = 1, .max = BS_MAX_EVENTS, .required = true,
     .help = "How many times in all."},
    {BS_QUANTITY(RepeatSpec, interval, BS_SECOND, 1e-4, BS_MAX_SECONDS), .required = true,
     .help = "From each to the next."},
    {BS_QUANTITY(RepeatSpec, growth, BS_PLAIN, 0.001, 1000),
     .help = "The last one's strength over the first's (1)."},
    {BS_QUANTITY(RepeatSpec, vary_time, BS_PLAIN, 0, 0.5),
     .help = "Each is early or late by up to this fraction of the interval (0.05)."},
    {BS_QUANTITY(RepeatSpec, vary_strength, BS_PLAIN, 0, 0.9),
     .help = "Its speed, amplitude or peak varies by up to this fraction (0.1)."},
    {BS_QUANTITY(RepeatSpec, vary_place, BS_PLAIN, 0, 0.5),
     .help = "The first coordinate of `at` varies by up to this (0.02)."},
    {0},
};

#define MUTE_PARAMS                                                                                \
    {BS_QUANTITY(EventSpec, dashpot, BS_NEWTON_SECOND_PER_METRE, 0, 1e7),                          \
     .help = "Shared by up to eight points of the patch. The default, 60 per second times the "    \
             "body's mass, stops a bar quickly; a cymbal takes longer."},                          \
    {                                                                                              \
        BS_QUANTITY(EventSpec, radius, BS_METRE, 0, 10), .help = "Of the patch (30 mm)."           \
    }

static const Param mute_members[] = {
    MUTE_PARAMS,
    {BS_QUANTITY(EventSpec, duration, BS_SECOND, 1e-4, BS_MAX_SECONDS), .fallback = "1",
     .help = "Until it is lifted."},
    {0},
};

static const Param damper_members[] = {
    {BS_PLACE_PARAM(EventSpec), .required = true}, MUTE_PARAMS, {0}};

static const Param touch_members[] = {
    TIME_PARAM,
    {BS_PLACE_PARAM(EventSpec)},
    {BS_KEY(EventSpec, direction, BS_TUPLE), .members = direction_members,
     .help = "Replaces the usual direction, which is down into the surface."},
    {BS_KEY(EventSpec, repeat, BS_OBJECT), .members = repeat_members,
     .help = "Does it again and again, varied by render.seed, as in a roll."},
    {0},
};

static const Param strike_members[] = {
    {BS_QUANTITY(EventSpec, speed, BS_METRE_PER_SECOND, 1e-6, 100),
     .help = "Of the mallet; the default suits the instrument."},
    {BS_KEY(EventSpec, mallet, BS_OBJECT), .members = bs_mallet_params, .shorthand = "name",
     .help = "A mallet's name, its values, or a name with some values changed."},
    {BS_QUANTITY(EventSpec, angle, BS_DEGREE, -89, 89), .fallback = "0",
     .help = "From the normal, for a glancing blow."},
    {BS_QUANTITY(EventSpec, heading, BS_DEGREE, -720, 720), .fallback = "0",
     .help =
         "Which way it glances: 0 is the way that the first coordinate of `at` grows, and 90 is "
         "to the left of that, seen from above."},
    {BS_QUANTITY(EventSpec, hold, BS_SECOND, 0, BS_MAX_SECONDS), .fallback = "0.02",
     .help = "The mallet is withdrawn after this long without contact."},
    {0},
};

static const Param pluck_members[] = {
    {BS_QUANTITY(EventSpec, amplitude, BS_METRE, -10, 10),
     .help = "How far the place is pulled before it is let go."},
    {BS_QUANTITY(EventSpec, width, BS_METRE, 0, 20), .fallback = "0",
     .help = "Of the finger or pick; wider is darker."},
    {0},
};

static const Param force_members[] = {
    {BS_QUANTITY(EventSpec, peak, BS_NEWTON, -1e7, 1e7), .required = true,
     .help = "The force is peak * (1 - cos(2 pi t / duration)) / 2."},
    {BS_QUANTITY(EventSpec, duration, BS_SECOND, 1e-6, BS_MAX_SECONDS), .required = true,
     .help = "Of the whole pulse."},
    {0},
};

static const Param initial_members[] = {
    TIME_PARAM,
    {BS_LIST_OF(EventSpec, displacement, Vec3, &offset_item, 1, BS_MAX_BEADS),
     .help = "One for each bead."},
    {BS_LIST_OF(EventSpec, velocity, Vec3, &velocity_item, 1, BS_MAX_BEADS),
     .help = "One for each bead."},
    {BS_KEY(EventSpec, mode, BS_COUNT), .min = 1, .max = 10000,
     .help = "A mode's number, as `beadsynth modes` lists it."},
    {BS_QUANTITY(EventSpec, amplitude, BS_METRE, -10, 10),
     .help = "That mode's largest displacement."},
    {0},
};

#define VARIANT(Type, name, own, common, text)                                                     \
    {                                                                                              \
        .key = (name), .kind = BS_OBJECT, .size = sizeof(Type), .members = (own),                  \
        .shared = (common), .help = (text)                                                         \
    }

const Param bs_strike_event = VARIANT(EventSpec, "strike", strike_members, touch_members,
                                      "A mallet, which may bounce, slide and stick.");
const Param bs_pluck_event = VARIANT(EventSpec, "pluck", pluck_members, touch_members,
                                     "Lets go from a static deflection, which adds to any motion.");
const Param bs_force_event =
    VARIANT(EventSpec, "force", force_members, touch_members, "A smooth pulse of force.");
const Param bs_mute_event = VARIANT(EventSpec, "mute", mute_members, touch_members,
                                    "A hand or a felt, which damps a patch.");
const Param bs_initial_event = VARIANT(EventSpec, "initial", initial_members, NULL,
                                       "Adds a displacement, a velocity or a mode to the motion.");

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
    {BS_PLACE_PARAM(PickupSpec)},
    {BS_KEY(PickupSpec, quantity, BS_CHOICE), .choices = quantity_names,
     .fallback = "\"acceleration\"", .help = "What it reads."},
    {BS_KEY(PickupSpec, direction, BS_TUPLE), .members = direction_members,
     .help = "Replaces the usual direction, which is up."},
    {0},
};

static const Param microphone_members[] = {
    {BS_KEY(PickupSpec, position, BS_TUPLE), .members = position_members, .required = true,
     .help = "Where it is."},
    {BS_KEY(PickupSpec, baffle, BS_FLAG),
     .help = "True hears one face, by the Rayleigh integral; false hears both. The default is true "
             "where the rim is held."},
    {0},
};

static const Param no_members[] = {{0}};

const Param bs_contact_pickup =
    VARIANT(PickupSpec, "contact", contact_members, channel_members, "The motion of one place.");
const Param bs_mallet_pickup = VARIANT(PickupSpec, "mallet", no_members, channel_members,
                                       "The mallets' summed normal force, N.");
const Param bs_microphone_pickup =
    VARIANT(PickupSpec, "microphone", microphone_members, channel_members,
            "Sound pressure, Pa, with each bead delayed by its own distance.");

const Choice bs_quality_names[] = {
    {"draft", NULL, "A coarse mesh, for trying things out."},
    {"normal", NULL, "For listening."},
    {"high", NULL, "A fine mesh, truer in the top octaves."},
    {0},
};

const Choice bs_engine_names[] = {
    {"auto", NULL, "Leapfrog while nonlinearity could be heard, then the modes."},
    {"leapfrog", NULL, "Every bead, step by step."},
    {"modal", NULL, "Exact damped oscillators; no nonlinearity."},
    {0},
};

static const Param render_members[] = {
    {BS_QUANTITY(RenderSpec, duration, BS_SECOND, 1e-4, BS_MAX_SECONDS),
     .help = "Left out, the render ends when the sound has fallen 80 dB."},
    {BS_QUANTITY(RenderSpec, sample_rate, BS_HERTZ, 8000, 384000), .fallback = "48000",
     .help = "A whole number."},
    {BS_QUANTITY(RenderSpec, cfl, BS_PLAIN, 0.001, 1), .fallback = "0.9",
     .help = "The step, as a fraction of the stability limit."},
    {BS_KEY(RenderSpec, nesting, BS_COUNT), .min = 1, .max = 64,
     .help = "A plate's or shell's steps to each step of its hinges. Left out, as many as are "
             "stable; 1 steps everything at one rate."},
    {BS_KEY(RenderSpec, quality, BS_CHOICE), .choices = bs_quality_names, .fallback = "\"normal\"",
     .help = "Sets the default spacing."},
    {BS_KEY(RenderSpec, engine, BS_CHOICE), .choices = bs_engine_names, .fallback = "\"auto\"",
     .help = "What moves the beads."},
    {BS_QUANTITY(RenderSpec, frame_rate, BS_HERTZ, 0.01, 80000), .fallback = "60",
     .help = "Of --frames."},
    {BS_KEY(RenderSpec, seed, BS_COUNT), .max = 0x1p53, .fallback = "0",
     .help = "Of all that is random, such as dither and the variation of repeats."},
    {0},
};

static const Param *const event_types[] = {&bs_strike_event,  &bs_pluck_event, &bs_force_event,
                                           &bs_initial_event, &bs_mute_event,  NULL};
static const Param *const pickup_types[] = {&bs_contact_pickup, &bs_mallet_pickup,
                                            &bs_microphone_pickup, NULL};
static const Param event_item = {
    .key = "event", .kind = BS_TAGGED, .variants = event_types, .fallback = "strike"};
static const Param pickup_item = {
    .key = "pickup", .kind = BS_TAGGED, .variants = pickup_types, .fallback = "contact"};

static const Param preset_members[] = {
    {BS_KEY(Preset, version, BS_COUNT), .min = 1, .max = 1, .fallback = "1",
     .help = "Of the format."},
    {BS_KEY(Preset, name, BS_TEXT), .help = "For people."},
    {BS_KEY(Preset, description, BS_TEXT), .help = "For people."},
    {BS_KEY(Preset, instrument, BS_TAGGED), .variants = bs_instruments, .required = true,
     .help = "The body."},
    {BS_LIST_OF(Preset, play, Tagged, &event_item, 0, BS_MAX_EVENTS),
     .help = "What is done to it; a natural stroke if left out."},
    {BS_LIST_OF(Preset, pickups, Tagged, &pickup_item, 1, BS_MAX_PICKUPS),
     .help = "One audio channel each; a natural way to listen if left out."},
    {BS_KEY(Preset, damper, BS_OBJECT), .members = damper_members,
     .help = "A mute that falls when a MIDI key and the sustain pedal are both up."},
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
