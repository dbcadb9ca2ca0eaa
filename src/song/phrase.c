#include "song/phrase.h"

#include "events/event.h"
#include "job/schedule/performance.h"

/* A damper has done its work once it has been down this long in all, s. */
static const double damper_seconds = 1.5;

/* The damper of a body that no note holds, followed through its channel's changes of pedal. */
typedef struct {
    const Curve *sustain;
    double time;            /* s up to which it has been followed */
    double left;            /* s of work that it still has */
    double start, duration; /* of its last fall, s */
} Damper;

static bool has_damper(const Scene *scene)
{
    return bs_place_given(&scene->preset.damper.event.at);
}

static Damper damper_after(const PlayedNote *note)
{
    return (Damper){.sustain = note->sustain, .time = note->end, .left = damper_seconds};
}

/* Moves on to its next fall, which lasts until the pedal lifts it, or a note does at `until`. */
static bool falls(Damper *damper, double until)
{
    const double start = bs_curve_at(damper->sustain, damper->time) > 0.0
                             ? bs_curve_next_time(damper->sustain, damper->time)
                             : damper->time;
    if (start >= until || damper->left <= 0.0) {
        return false;
    }
    damper->time = fmin(bs_curve_next_time(damper->sustain, start), until);
    damper->start = start;
    damper->duration = fmin(damper->time - start, damper->left);
    damper->left -= damper->duration;
    return true;
}

static bool is_damped_by(const PlayedNote *note, double time)
{
    for (Damper damper = damper_after(note); falls(&damper, time);) {
        if (damper.left <= 0.0) {
            return damper.start + damper.duration < time;
        }
    }
    return false;
}

static const PlayedNote *held_longer(const PlayedNote *a, const PlayedNote *b)
{
    return a->end > b->end ? a : b;
}

static bool is_bowed(const Tagged *event)
{
    return bs_event_type_of(event)->is_gesture;
}

bool bs_events_are_bowed(List events)
{
    bool bowed = false;
    for (size_t e = 0; e < events.count; e++) {
        bowed = bowed || is_bowed((const Tagged *)events.items + e);
    }
    return bowed;
}

/* A phrase ends at all-sound-off, or at a gap in which the body would have fallen 80 dB. If the
 * body rings longer than that, nothing is lost, since each phrase is mixed in beneath the next.
 * A part falls only once, so each note drops another. */
size_t bs_phrase_length(const Scene *scene, const PlayedNote *notes, size_t count)
{
    const double hz = scene->tuning.by ? scene->tuning.hz : 100.0;
    const double ring =
        4.0 / 3.0 * BS_T60_NEPERS / bs_system_decay(&scene->system, 2.0 * M_PI * hz);
    const bool bowed = bs_events_are_bowed(scene->events);
    const size_t most = scene->drops.part_count > 0 ? 1 : count;
    size_t length = 1;
    for (const PlayedNote *holder = notes; length < most; length++) {
        const PlayedNote *last = &notes[length - 1];
        const PlayedNote *next = &notes[length];
        holder = held_longer(holder, last);
        if (next->group != last->group || next->start >= last->silenced ||
            next->start > (bowed ? holder->end : last->start) + ring ||
            (has_damper(scene) && is_damped_by(holder, next->start))) {
            break;
        }
    }
    return length;
}

typedef struct {
    Tagged *items;
    size_t count, capacity;
    Arena *arena;
} Events;

static void append(Events *events, Tagged event)
{
    if (events->count == events->capacity) {
        Tagged *items = bs_arena_copy(events->arena, events->items, events->count,
                                      events->count + 1, sizeof(Tagged));
        if (!items) {
            return;
        }
        events->items = items;
        events->capacity = 2 * events->count + 1;
    }
    events->items[events->count++] = event;
}

static const Curve *scale_of(const Curve *curve, double from, double duration, Arena *arena)
{
    const Curve part = bs_curve_between(curve, from, from + duration, arena);
    return bs_arena_copy(arena, &part, 1, 0, sizeof(part));
}

/* A bow follows its controls as they change, and any other event beside it takes them as they are
 * when the note starts. */
static void add_note(Events *events, const Scene *scene, const ChannelGroup *group,
                     const PlayedNote *note, double start, uint64_t *seed)
{
    Arena *arena = events->arena;
    for (size_t e = 0; e < scene->events.count; e++) {
        const Tagged *own = (const Tagged *)scene->events.items + e;
        const double share = is_bowed(own) ? 1.0 : bs_curve_at(&group->bow_speed, note->start);
        if (share == 0.0) {
            continue;
        }
        const Variation variation = {.delay = note->start - start,
                                     .strength = share * note->strength};
        const Tagged event = bs_event_vary(&scene->preset, *own, variation, seed, arena);
        if (is_bowed(own) && !arena->failed) {
            GestureSpec *bow = event.spec;
            bow->duration = fmax(note->end - note->start, 1e-3);
            bow->force_scale =
                scale_of(&group->bow_force, start + bow->event.time, bow->duration, arena);
            bow->speed_scale =
                scale_of(&group->bow_speed, start + bow->event.time, bow->duration, arena);
        }
        append(events, event);
    }
}

static void add_damper(Events *events, const Scene *scene, const PlayedNote *holder, double start,
                       double until)
{
    Damper damper = damper_after(holder);
    while (falls(&damper, until) && damper.start - start < scene->cap) {
        MuteSpec mute = scene->preset.damper;
        mute.event.time = damper.start - start;
        mute.duration = damper.duration;
        mute.event.direction = (Vec3){NAN, NAN, NAN};
        mute.event.origin = BS_NONE;
        append(events, (Tagged){&bs_mute_event.param,
                                bs_arena_copy(events->arena, &mute, 1, 0, sizeof(mute))});
    }
}

List bs_phrase_events(const Scene *scene, const Phrase *phrase, double start, Arena *arena)
{
    Events events = {.arena = arena};
    const PlayedNote *holder = phrase->notes;
    uint64_t seed = 0;
    for (size_t n = 0; !arena->failed && n < phrase->count; n++) {
        const PlayedNote *note = &phrase->notes[n];
        add_note(&events, scene, phrase->group, note, start, &seed);
        holder = held_longer(holder, note);
        if (has_damper(scene)) {
            add_damper(&events, scene, holder, start,
                       n + 1 < phrase->count ? note[1].start : HUGE_VAL);
        }
    }
    return (List){events.items, events.count};
}
