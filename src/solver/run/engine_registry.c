#include "solver/run/engine_registry.h"

#define DECLARE(name, help) extern const EngineType bs_##name##_engine;
#define ADDRESS(name, help) &bs_##name##_engine,
#define CHOICE(name, help) {#name, NULL, help},

BS_ENGINES(DECLARE)

static const EngineType *const types[] = {NULL, BS_ENGINES(ADDRESS)};

const Choice bs_engine_names[] = {
    {"auto", NULL, "For each part, the fastest that is true to it."},
    BS_ENGINES(CHOICE){0},
};

const EngineType *bs_engine_type_at(int index)
{
    return types[index];
}

const char *bs_engine_name(const EngineType *type)
{
    size_t index = 0;
    while (index + 1 < BS_COUNT_OF(types) && types[index] != type) {
        index++;
    }
    return bs_engine_names[index].name;
}

const EngineType *bs_engine_for(const BeadSystem *system, bool linear)
{
    for (size_t index = 1; index < BS_COUNT_OF(types); index++) {
        const EngineType *type = types[index];
        if (type->linear == linear && !(type->cannot_follow && type->cannot_follow(system)) &&
            !(type->approximation && type->approximation(system))) {
            return type;
        }
    }
    return NULL;
}
