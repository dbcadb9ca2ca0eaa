#include "instruments/instrument.h"

#define INSTRUMENTS(X)                                                                             \
    X(bs_string)                                                                                   \
    X(bs_membrane)                                                                                 \
    X(bs_plate)                                                                                    \
    X(bs_bar)                                                                                      \
    X(bs_shell)                                                                                    \
    X(bs_network)

#define DECLARE(name) extern const Instrument name;
#define ENTRY(name) &(name).param,

INSTRUMENTS(DECLARE)

const Param *const bs_instruments[] = {INSTRUMENTS(ENTRY) NULL};
