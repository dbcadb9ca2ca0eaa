#include "base/curve.h"

#include "base/vec3.h"

/* The value once so many changes have ended. */
static double value_after(const Curve *curve, size_t ended)
{
    return ended > 0 ? curve->changes[ended - 1].value : curve->initial;
}

/* How many changes have ended by a time. */
static size_t ended_by(const Curve *curve, double time)
{
    size_t low = 0;
    for (size_t high = curve->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (curve->changes[middle].end <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

double bs_curve_at(const Curve *curve, double time)
{
    size_t c = ended_by(curve, time);
    double value = value_after(curve, c);
    for (; c < curve->count && curve->changes[c].start < time; c++) {
        const Change *change = &curve->changes[c];
        value += (change->value - value_after(curve, c)) *
                 bs_ease((time - change->start) / (change->end - change->start));
    }
    return value;
}

double bs_curve_next_time(const Curve *curve, double time)
{
    const size_t next = ended_by(curve, time);
    return next < curve->count ? curve->changes[next].end : HUGE_VAL;
}

bool bs_curve_leaves(const Curve *curve, double value)
{
    bool leaves = curve->initial != value;
    for (size_t c = 0; c < curve->count && !leaves; c++) {
        leaves = curve->changes[c].value != value;
    }
    return leaves;
}

bool bs_curve_equal(const Curve *a, const Curve *b)
{
    bool equal = a->initial == b->initial && a->count == b->count;
    for (size_t c = 0; equal && c < a->count; c++) {
        equal = a->changes[c].start == b->changes[c].start &&
                a->changes[c].end == b->changes[c].end &&
                a->changes[c].value == b->changes[c].value;
    }
    return equal;
}

void bs_curve_step(Curve *curve, double time, double value, Arena *arena)
{
    if (time <= 0.0) {
        curve->initial = value;
        return;
    }
    curve->count -= curve->count > 0 && curve->changes[curve->count - 1].end == time;
    if (value == value_after(curve, curve->count)) {
        return;
    }
    if (curve->count == curve->capacity) {
        Change *changes =
            bs_arena_copy(arena, curve->changes, curve->count, curve->count + 1, sizeof(Change));
        if (!changes) {
            return;
        }
        curve->changes = changes;
        curve->capacity = 2 * curve->count + 1;
    }
    curve->changes[curve->count++] = (Change){time, time, value};
}

Curve bs_curve_product(const Curve *a, const Curve *b, Arena *arena)
{
    Curve product = {0};
    double time = 0.0;
    while (isfinite(time)) {
        bs_curve_step(&product, time, bs_curve_at(a, time) * bs_curve_at(b, time), arena);
        time = fmin(bs_curve_next_time(a, time), bs_curve_next_time(b, time));
    }
    return product;
}

Curve bs_curve_between(const Curve *curve, double from, double to, Arena *arena)
{
    const size_t first = ended_by(curve, from);
    size_t count = 0;
    while (first + count < curve->count && curve->changes[first + count].start <= to) {
        count++;
    }
    Curve part = {.initial = value_after(curve, first), .changes = BS_NEW(arena, Change, count)};
    for (; part.changes && part.count < count; part.count++) {
        const Change *change = &curve->changes[first + part.count];
        part.changes[part.count] =
            (Change){change->start - from, change->end - from, change->value};
    }
    part.capacity = part.count;
    return part;
}
