#include "tune/variable.h"

#include "base/spelling.h"
#include "base/suggest.h"
#include "base/units.h"

enum { MAX_KEYS = 32 };

/* Scales every length under a param, and narrows the range of factors that keep them all legal. */
typedef struct {
    double factor, low, high;
    Arena *arena;
} Scaling;

/* Recursive to the depth of the tables, which is small. */
static void scale(Scaling *scaling, const Param *param,
                  char *holder) /* NOLINT(misc-no-recursion) */
{
    char *value = holder + param->offset;
    if (param->kind == BS_NUMBER && param->unit == BS_METRE) {
        double *length = (double *)value;
        if (fabs(*length) > 0.0) {
            scaling->low = fmax(scaling->low, param->min / fabs(*length));
            scaling->high = fmin(scaling->high, param->max / fabs(*length));
            *length = bs_round_digits(*length * scaling->factor, 12);
        }
    } else if (param->kind == BS_LIST && ((List *)value)->items) {
        List *list = (List *)value;
        list->items = bs_arena_copy(scaling->arena, list->items, list->count, 0, param->size);
        list->count = list->items ? list->count : 0;
        for (size_t i = 0; i < list->count; i++) {
            scale(scaling, param->item, (char *)list->items + i * param->size);
        }
    }
    const Param *const tables[] = {param->members, param->shared};
    for (size_t t = 0; t < BS_COUNT_OF(tables); t++) {
        for (const Param *member = tables[t]; member && member->key; member++) {
            scale(scaling, member, value);
        }
    }
}

static bool find_size(const void *spec, TuneVariable *variable, Error *error)
{
    Arena scratch = {0};
    Scaling scaling = {.factor = 1.0, .low = 1e-3, .high = 1e3, .arena = &scratch};
    char *copy = bs_arena_copy(&scratch, spec, 1, 0, variable->type->size);
    if (copy) {
        scale(&scaling, variable->type, copy);
    }
    *variable = (TuneVariable){variable->type, NULL,  "size", "",    scaling.low,
                               scaling.high,   false, 1.0,    false, true};
    const bool ok = bs_arena_ok(&scratch, error);
    bs_arena_free(&scratch);
    return ok;
}

static bool find_key(const Instrument *instrument, const void *spec, const Param *key,
                     TuneVariable *variable, Error *error)
{
    const double given = *(const double *)((const char *)spec + key->offset);
    const bool usual = instrument->tuner.by && strcmp(key->key, instrument->tuner.by) == 0;
    *variable = (TuneVariable){variable->type,
                               key,
                               key->key,
                               bs_units_symbol(key->unit),
                               fmax(key->min, 1e-9),
                               key->max,
                               !isnan(given),
                               isnan(given) && usual ? instrument->tuner.guess : given,
                               key->unit == BS_NEWTON || key->unit == BS_NEWTON_PER_METRE,
                               false};
    if (isnan(variable->start)) {
        variable->start = sqrt(variable->low * variable->high);
    }
    return variable->start > 0.0 ||
           BS_FAIL(error, BS_BAD_INPUT, "instrument.%s is %g; tuning by it needs a start above 0",
                   key->key, given);
}

static TuneVariable scale_variable(const Param *type, const Param *key, const void *spec)
{
    const double given = *(const double *)((const char *)spec + key->offset);
    return (TuneVariable){.type = type,
                          .key = key,
                          .name = "size",
                          .unit = "",
                          .low = key->min,
                          .high = key->max,
                          .start = isnan(given) ? 1.0 : given,
                          .is_size = true};
}

bool bs_tune_variable_find(const Instrument *instrument, const void *spec, const char *by,
                           TuneVariable *variable, Error *error)
{
    variable->type = &instrument->param;
    by = by ? by : instrument->tuner.by;
    const Param *factor = instrument->tuner.scale;
    const bool by_size = !by || bs_spelling_matches(by, "size");
    if (factor && (by_size || bs_spelling_matches(by, factor->key))) {
        *variable = scale_variable(variable->type, factor, spec);
        return true;
    }
    if (by_size) {
        return find_size(spec, variable, error);
    }
    const char *names[MAX_KEYS] = {"size"};
    size_t count = 1;
    char listed[BS_MESSAGE_SIZE / 2] = "size";
    for (const Param *key = variable->type->members; key->key && count < MAX_KEYS; key++) {
        if (key->kind == BS_NUMBER && strcmp(key->key, "size") != 0) {
            if (bs_spelling_matches(by, key->key)) {
                return find_key(instrument, spec, key, variable, error);
            }
            names[count++] = key->key;
            snprintf(listed + strlen(listed), sizeof(listed) - strlen(listed), ", %s", key->key);
        }
    }
    const char *nearest = bs_suggest(by, names, count);
    return BS_FAIL(error, BS_BAD_INPUT, "instrument.tune.by is \"%.60s\"; expected one of %s%s%s%s",
                   by, listed, nearest ? "; did you mean " : "", nearest ? nearest : "",
                   nearest ? "?" : "");
}

void bs_tune_variable_set(const TuneVariable *variable, double value, void *spec, Arena *arena)
{
    if (variable->key) {
        *(double *)((char *)spec + variable->key->offset) = value;
    } else {
        scale(&(Scaling){.factor = value, .arena = arena}, variable->type, spec);
    }
}
