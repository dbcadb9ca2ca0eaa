#include "fit/unknowns.h"

#include "base/table.h"
#include "preset/table.h"

/* The most terms of a series along a list. */
enum { MOST_COSINES = 7, MOST_ARCHES = 4 };
enum { DIGITS = 6 };

static VariedNumber *entry_of(Unknowns *unknowns, const SpecNumber *number, double centre)
{
    VariedNumber **link = &unknowns->numbers;
    while (*link && (*link)->number.value != number->value) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = bs_arena_copy(
            &unknowns->arena,
            &(VariedNumber){.number = *number, .start = *number->value, .centre = centre}, 1, 0,
            sizeof(VariedNumber));
    }
    return unknowns->count < BS_MOST_UNKNOWNS ? *link : NULL;
}

static size_t term_count(FactorSeries series, size_t items)
{
    const size_t most = series == BS_COSINES ? MOST_COSINES : MOST_ARCHES;
    const size_t resolved = series == BS_COSINES ? items : (items - 1) / 2;
    return series == BS_UNIFORM || items < 2 ? 1 : resolved < most ? resolved : most;
}

/* A series' later terms are smaller, which keeps a shape smooth. */
static double term_at(FactorSeries series, size_t term, const SpecNumber *number)
{
    if (series == BS_UNIFORM || number->items < 2) {
        return term == 0;
    }
    const double turn = M_PI * (double)number->item / (double)(number->items - 1);
    const double k = (double)term;
    return (series == BS_COSINES ? cos(k * turn) : sin((2.0 * k + 1.0) * turn)) / (1.0 + k);
}

void bs_unknowns_add_factors(Unknowns *unknowns, List numbers, const Freedom *freedom)
{
    const SpecNumber *each = numbers.items;
    const size_t terms = numbers.count > 0 ? term_count(freedom->series, each->items) : 0;
    for (size_t term = 0; term < terms; term++, unknowns->count++) {
        for (size_t n = 0; n < numbers.count; n++) {
            VariedNumber *entry = entry_of(unknowns, &each[n], freedom->centre);
            if (entry) {
                entry->growths[unknowns->count] =
                    freedom->spread * term_at(freedom->series, term, &each[n]);
            }
        }
    }
}

void bs_unknowns_add_shifts(Unknowns *unknowns, List numbers, double spread)
{
    for (size_t n = 0; n < numbers.count; n++, unknowns->count++) {
        VariedNumber *entry = entry_of(unknowns, (const SpecNumber *)numbers.items + n, 0.0);
        if (entry) {
            entry->shifts[unknowns->count] = spread;
        }
    }
}

bool bs_unknowns_have(const Unknowns *unknowns, const double *value)
{
    const VariedNumber *entry = unknowns->numbers;
    while (entry && entry->number.value != value) {
        entry = entry->next;
    }
    return entry != NULL;
}

void bs_unknowns_drop(Unknowns *unknowns, const double *value)
{
    for (VariedNumber **link = &unknowns->numbers; *link; link = &(*link)->next) {
        if ((*link)->number.value == value) {
            *link = (*link)->next;
            return;
        }
    }
}

static void write_number(const VariedNumber *entry, const double *x, size_t count, int digits)
{
    double growth = 0.0;
    double shift = 0.0;
    for (size_t u = 0; u < count; u++) {
        growth += entry->growths[u] * x[u];
        shift += entry->shifts[u] * x[u];
    }
    const double value = entry->centre + (entry->start - entry->centre + shift) * exp(growth);
    const Range range = bs_table_range(entry->number.param);
    *entry->number.value = fmax(range.min, fmin(bs_round_digits(value, digits), range.max));
}

void bs_unknowns_write(const Unknowns *unknowns, const double *x, int digits)
{
    for (const VariedNumber *entry = unknowns->numbers; entry; entry = entry->next) {
        write_number(entry, x, unknowns->count, digits);
    }
}

void bs_unknowns_apply(const Unknowns *unknowns, const double *x)
{
    bs_unknowns_write(unknowns, x, DIGITS);
}

void bs_unknowns_apply_one(const Unknowns *unknowns, size_t unknown)
{
    for (const VariedNumber *entry = unknowns->numbers; entry; entry = entry->next) {
        if (entry->growths[unknown] != 0.0) {
            write_number(entry, unknowns->x, unknowns->count, DIGITS);
        }
    }
}
