/* The `ends` key of rods and bars. */
#ifndef BS_INSTRUMENTS_COMMON_ENDS_H
#define BS_INSTRUMENTS_COMMON_ENDS_H

#include "base/table.h"
#include "model/system.h"

/* Each is BS_FREE, BS_PINNED or BS_CLAMPED. */
typedef struct {
    NodeKind first, last;
} HeldEnds;

extern const Param bs_ends_params[];

#define BS_ENDS_PARAM(Type)                                                                        \
    {                                                                                              \
        BS_KEY(Type, ends, BS_TUPLE), .members = bs_ends_params,                                   \
                                      .fallback = "[\"free\", \"free\"]",                          \
                                      .help = "How each is held."                                  \
    }

static inline bool bs_ends_free(HeldEnds ends)
{
    return ends.first == BS_FREE && ends.last == BS_FREE;
}

#endif
