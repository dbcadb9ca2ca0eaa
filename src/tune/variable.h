/* The number in a spec that tuning moves: one of its keys, or the scale of all its lengths. */
#ifndef BS_TUNE_VARIABLE_H
#define BS_TUNE_VARIABLE_H

#include "instruments/common/instrument.h"

typedef struct {
    const Param *type;
    const Param *key; /* NULL for the size */
    const char *name, *unit;
    double low, high; /* the range that the tables allow */
    bool given;       /* whether the preset set the key */
    double start;
    bool is_tension; /* whether it is a tension */
    bool is_size;    /* whether it is a factor on every length, with a key or without */
} TuneVariable;

/* `by` is the preset's choice, or NULL for the instrument's usual one. */
bool bs_tune_variable_find(const Instrument *instrument, const void *spec, const char *by,
                           TuneVariable *variable, Error *error);

/* Changes a spec that may share its lists with another: they are copied into `arena` first. */
void bs_tune_variable_set(const TuneVariable *variable, double value, void *spec, Arena *arena);

#endif
