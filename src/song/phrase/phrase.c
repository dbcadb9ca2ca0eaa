#include "song/phrase/phrase.h"

#include "events/event.h"
#include "job/schedule/performance.h"
#include "song/phrase/damper.h"
#include "song/phrase/hand.h"
#include "song/phrase/lead.h"
#include "song/phrase/portamento.h"
#include "song/phrase/wheel.h"

/* A body without a pitch is judged by its slowly decaying bass. */
static double ring_seconds(const Scene *scene)
{
    return bs_damper_ring(&scene->system, scene->tuning.by ? scene->tuning.hz : 100.0);
}

static bool has_damper(const Stroke *stroke)
{
    return bs_place_given(&stroke->damper.event.at);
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
size_t bs_phrase_length(const Scene *scene, const Stroke *strokes, const PlayedNote *notes,
                        size_t count)
{
    const size_t most = scene->drops.part_count > 0 ? 1 : count;
    size_t length = 1;
    for (Damper damper = {.ring = ring_seconds(scene)}; length < most; length++) {
        const PlayedNote *last = &notes[length - 1];
        const PlayedNote *next = &notes[length];
        const bool bowed = bs_events_are_bowed(strokes[last->stroke].events);
        bs_damper_take(&damper, last, has_damper(&strokes[last->stroke]));
        if (next->group != last->group || next->start >= last->silenced ||
            next->start > (bowed ? damper.holder->end : last->start) + damper.ring ||
            bs_damper_has_silenced(&damper, next->start)) {
            break;
        }
    }
    return length;
}

static const Curve *scale_of(const Curve *curve, double from, double duration, Arena *arena)
{
    const Curve part = bs_curve_between(curve, from, from + duration, arena);
    return bs_arena_copy(arena, &part, 1, 0, sizeof(part));
}

void bs_phrase_add_stroke(EventList *events, const Scene *scene, const ChannelGroup *group,
                          const PlayedNote *note, List stroke, double start, uint64_t *seed)
{
    Arena *arena = events->arena;
    for (size_t e = 0; e < stroke.count; e++) {
        const Tagged *own = (const Tagged *)stroke.items + e;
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
            if (bs_curve_leaves(&group->bow_place, 1.0)) {
                bow->place_scale =
                    scale_of(&group->bow_place, start + bow->event.time, bow->duration, arena);
            }
        }
        bs_event_list_add(events, event);
    }
}

/* Each fall is a mute of its own, so that a lifted damper costs no time. */
static void add_damper(EventList *events, const Scene *scene, const Stroke *stroke,
                       const Damper *damper, double start, double until)
{
    Arena *arena = events->arena;
    DamperFall fall = bs_damper_lifted(damper);
    Hand hand = {0};
    while (bs_damper_next_fall(damper, until, &fall) && fall.start - start < scene->cap) {
        const Curve pressure = bs_damper_fall_pressure(damper, &fall, arena);
        if (hand.count == 0) {
            hand = bs_hand_of(scene, stroke);
        }
        for (MuteSpec *mute = hand.patches; mute < hand.patches + hand.count; mute++) {
            mute->event.time = fall.start - start;
            mute->duration = fall.duration;
            bs_event_list_add_mute(events, *mute, pressure);
        }
    }
}

static void add_wheel(EventList *events, const Scene *scene, const Phrase *phrase, double start)
{
    bool bent[BS_MAX_PARTS] = {false};
    double last = start;
    for (const PlayedNote *note = phrase->notes; note < phrase->notes + phrase->count; note++) {
        bs_wheel_find_parts(&scene->preset, phrase->strokes[note->stroke].events, bent);
        last = fmax(last, isfinite(note->end) ? note->end : note->start);
    }
    const PlayedNote *final = &phrase->notes[phrase->count - 1];
    const bool endless =
        isinf(final->end) && bs_events_are_bowed(phrase->strokes[final->stroke].events);
    const double until = fmin(endless ? HUGE_VAL : last + ring_seconds(scene), start + scene->cap);
    bs_wheel_add_bends(events, &scene->preset, bent,
                       bs_wheel_curve(phrase->notes, phrase->count, start, until, events->arena));
}

List bs_phrase_events(const Scene *scene, const Phrase *phrase, double start, Arena *arena)
{
    EventList events = {.arena = arena};
    Damper damper = {.ring = ring_seconds(scene)};
    uint64_t seed = 0;
    for (size_t n = 0; !arena->failed && n < phrase->count; n++) {
        const PlayedNote *note = &phrase->notes[n];
        const Stroke *stroke = &phrase->strokes[note->stroke];
        const double next = n + 1 < phrase->count ? note[1].start : HUGE_VAL;
        const size_t first = events.count;
        bs_phrase_add_stroke(&events, scene, phrase->group, note, stroke->events, start, &seed);
        bs_lead_apply(&events, first, note->start - start, next - start);
        bs_event_list_end_bends(&events, first, next - start);
        bs_damper_take(&damper, note, has_damper(stroke));
        add_damper(&events, scene, stroke, &damper, start, next);
        if (note->stops) {
            bs_portamento_play(&events, first, scene,
                               bs_curve_between(note->stops, note->start, next, arena),
                               note->start - start, next - start);
        }
    }
    if (bs_curve_leaves(&phrase->group->wheel, 0.0)) {
        add_wheel(&events, scene, phrase, start);
    }
    return (List){events.items, events.count};
}
