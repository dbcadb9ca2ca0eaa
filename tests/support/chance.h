/* Presets made by chance. Each is an ordinary body and event, with up to four of all its keys moved
 * anywhere in their ranges, and often to the very ends. */
#ifndef BS_TESTS_SUPPORT_CHANCE_H
#define BS_TESTS_SUPPORT_CHANCE_H

#include <stdint.h>

/* JSON, which the caller frees. */
char *chance_preset(uint64_t seed);

#endif
