#include "job/schedule/courses.h"

#include "events/bend.h"
#include "events/path.h"
#include "events/stop.h"
#include "instruments/common/body_spec.h"
#include "instruments/common/members.h"
#include "tune/tune.h"

static size_t lead_of(const Preset *preset)
{
    const size_t lead = bs_tune_lead(&preset->instrument);
    const Member member = bs_member_at(&preset->instrument, lead == BS_NONE ? 0 : lead);
    return bs_instrument_of(&member.instrument)->tuner.has_all_notes ? lead : BS_NONE;
}

bool bs_preset_has_all_notes(const Preset *preset)
{
    return lead_of(preset) != BS_NONE;
}

const Stringing *bs_preset_stringing(const Preset *preset, const BeadSystem *system)
{
    return bs_preset_has_all_notes(preset) ? system->parts[lead_of(preset)].stringing : NULL;
}

bool bs_preset_build_strings(const Preset *preset, BeadSystem *system)
{
    if (!bs_preset_has_all_notes(preset)) {
        return false;
    }
    const Tagged set = bs_member_at(&preset->instrument, lead_of(preset)).instrument;
    const Instrument *instrument = bs_instrument_of(&set);
    Arena scratch = {0};
    Warnings warnings = {0};
    Error ignored;
    void *spec = bs_arena_copy(&scratch, set.spec, 1, 0, set.type->size);
    const bool ok = spec && instrument->complete(spec, BS_DRAFT, &scratch, &ignored) &&
                    bs_instrument_build(instrument, spec, false, system, &warnings, &ignored);
    bs_arena_free(&scratch);
    return ok;
}

bool bs_preset_has_frets(const Preset *preset)
{
    BeadSystem system = {0};
    const bool has_frets =
        bs_preset_build_strings(preset, &system) && system.parts->stringing->frets > 0;
    bs_arena_free(&system.arena);
    return has_frets;
}

void bs_warn_of_other_strings(const Preset *preset, const BeadSystem *system, Warnings *warnings)
{
    for (size_t rank = 0; rank < system->part_count; rank++) {
        const Stringing *stringing = system->parts[rank].stringing;
        if (!stringing || rank == lead_of(preset)) {
            continue;
        }
        const Member member = bs_member_at(&preset->instrument, rank);
        const double hz = ((const BodySpec *)member.instrument.spec)->tune.note;
        Fingering fingering;
        char path[BS_MEMBER_PATH_SIZE];
        if (bs_stringing_choose(stringing, hz, &fingering) && fingering.stop < 1.0) {
            bs_warn(warnings,
                    "%sinstrument.tune is on a fret, and only the lead part is fingered, so course "
                    "%zu stays open; add a stop at %.4f",
                    bs_member_path(&member, path), fingering.course + 1, fingering.stop);
        }
    }
}

Place bs_course_place(const Preset *preset, size_t course, double fraction)
{
    Place place = bs_place_pair(fraction, (double)course + 1.0);
    place.part = bs_member_at(&preset->instrument, lead_of(preset)).name;
    return place;
}

static bool is_on_lead(const Preset *preset, const Place *place)
{
    size_t rank = 0;
    Error ignored;
    return bs_member_find(&preset->instrument, place->part, &rank, &ignored) &&
           rank == lead_of(preset);
}

static List path_on_course(const Preset *preset, List path, size_t course, Arena *arena)
{
    PathPoint *points = bs_arena_copy(arena, path.items, path.count, 0, sizeof(PathPoint));
    for (size_t p = 0; points && p < path.count; p++) {
        points[p].at = bs_course_place(preset, course, points[p].at.number);
    }
    return points ? (List){points, path.count} : path;
}

static bool is_cut_off(Tagged event, Fingering fingering)
{
    const double fraction = ((const EventSpec *)event.spec)->at.number;
    return bs_event_type_of(&event)->scope == BS_AT_PLACE && fingering.stop < 1.0 &&
           fraction >= fingering.stop;
}

/* A place that is off the strings stays as it was written, and is refused when it is compiled. */
Tagged bs_event_on_course(const Preset *preset, Tagged event, Fingering fingering, Arena *arena)
{
    EventSpec *spec = bs_arena_copy(arena, event.spec, 1, 0, event.type->size);
    if (!spec) {
        return event;
    }
    if (spec->at.number >= 0.0 && spec->at.number <= 1.0 && is_on_lead(preset, &spec->at)) {
        const double fraction =
            is_cut_off(event, fingering) ? 0.5 * fingering.stop : spec->at.number;
        spec->at = bs_course_place(preset, fingering.course, fraction);
        if (spec->path.items) {
            spec->path = path_on_course(preset, spec->path, fingering.course, arena);
        }
    }
    return (Tagged){event.type, spec};
}

static void mark_played(const Preset *preset, const Stringing *stringing, Tagged event,
                        bool played[BS_MAX_COURSES])
{
    const Place *at = &((const EventSpec *)event.spec)->at;
    if (at->pair.v >= 1.0 && at->pair.v <= (double)stringing->course_count &&
        is_on_lead(preset, at)) {
        played[(size_t)at->pair.v - 1] = true;
    }
}

static Tagged resting_damper(const Preset *preset, size_t course, Arena *arena)
{
    MuteSpec mute = preset->damper;
    mute.event = (EventSpec){.at = mute.event.at, .direction = {NAN, NAN, NAN}, .origin = BS_NONE};
    mute.duration = HUGE_VAL;
    return bs_event_on_course(preset, (Tagged){&bs_mute_event.param, &mute},
                              (Fingering){.course = course, .stop = 1.0}, arena);
}

/* The finger comes first, so that a pluck at the same instant finds the string stopped. */
List bs_events_on_strings(const Preset *preset, const Stringing *stringing, double hz, List events,
                          Arena *arena)
{
    Tagged *items = BS_NEW(arena, Tagged, 1 + events.count + stringing->course_count);
    Fingering fingering;
    if (!items || !bs_stringing_choose(stringing, hz, &fingering)) {
        return events;
    }
    size_t count = 0;
    const Place finger = bs_course_place(preset, fingering.course, fingering.stop);
    if (fingering.stop < 1.0) {
        items[count++] =
            bs_stop_create(finger, 0.0, HUGE_VAL, (Curve){.initial = fingering.stop}, arena);
    } else if (fingering.cents != 0.0) {
        items[count++] =
            bs_bend_create(finger, 0.0, HUGE_VAL, (Curve){.initial = fingering.cents}, arena);
    }
    bool played[BS_MAX_COURSES] = {false};
    for (size_t e = 0; e < events.count; e++) {
        items[count] =
            bs_event_on_course(preset, ((const Tagged *)events.items)[e], fingering, arena);
        mark_played(preset, stringing, items[count++], played);
    }
    const Place *damper = &preset->damper.event.at;
    for (size_t c = 0; c < stringing->course_count; c++) {
        if (stringing->courses[c].has_damper && !played[c] && !isnan(damper->number) &&
            is_on_lead(preset, damper)) {
            items[count++] = resting_damper(preset, c, arena);
        }
    }
    return (List){items, count};
}
