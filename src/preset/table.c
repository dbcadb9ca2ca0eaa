#include "preset/table.h"

#include "base/spelling.h"

#include <math.h>

static const Param *first_of(const Param *table)
{
    return table && table->key ? table : NULL;
}

static bool ends_table(const Param *table, const Param *end)
{
    while (table && table->key) {
        table++;
    }
    return table == end;
}

const Param *bs_table_next(const Param *parent, const Param *member)
{
    if (!member) {
        return first_of(parent->members) ? parent->members : first_of(parent->shared);
    }
    if (member[1].key) {
        return member + 1;
    }
    return ends_table(parent->shared, member + 1) ? NULL : first_of(parent->shared);
}

size_t bs_table_member_count(const Param *parent)
{
    size_t count = 0;
    BS_FOR_MEMBERS (member, parent) {
        count++;
    }
    return count;
}

const Param *bs_table_member(const Param *object, const char *key)
{
    BS_FOR_MEMBERS (member, object) {
        if (bs_spelling_matches(key, member->key)) {
            return member;
        }
    }
    return NULL;
}

const Param *bs_table_variant(const Param *tagged, const char *name)
{
    for (const Param *const *variant = tagged->variants; *variant; variant++) {
        if (bs_spelling_matches(name, (*variant)->key)) {
            return *variant;
        }
    }
    return NULL;
}

int bs_table_choice(const Param *choice, const char *name)
{
    for (int i = 0; choice->choices[i].name; i++) {
        const char *alias = choice->choices[i].alias;
        if (bs_spelling_matches(name, choice->choices[i].name) ||
            (alias && bs_spelling_matches(name, alias))) {
            return i;
        }
    }
    return BS_UNSET;
}

const Param *bs_table_shorthand(const Param *object)
{
    return object->shorthand ? bs_table_member(object, object->shorthand) : NULL;
}

static Range tuple_lengths(const Param *tuple)
{
    Range lengths = {0};
    BS_FOR_MEMBERS (member, tuple) {
        lengths.max++;
        lengths.min = member->fallback ? lengths.min : lengths.max;
    }
    return lengths;
}

Range bs_table_range(const Param *param)
{
    if (param->kind == BS_TUPLE) {
        return tuple_lengths(param);
    }
    if (param->max != 0.0 || param->min < 0.0) {
        return (Range){param->min, param->max};
    }
    return (Range){param->kind == BS_NUMBER && param->min == 0.0 ? -INFINITY : param->min,
                   INFINITY};
}
