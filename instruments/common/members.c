#include "instruments/common/members.h"

#include "base/spelling.h"
#include "base/suggest.h"

#include <strings.h>

static const List *parts_of(const Tagged *instrument)
{
    return instrument->type == &bs_assembly.param ? &((const AssemblySpec *)instrument->spec)->parts
                                                  : NULL;
}

size_t bs_member_count(const Tagged *instrument)
{
    return parts_of(instrument) ? parts_of(instrument)->count : 1;
}

size_t bs_member_part_count(const Tagged *instrument)
{
    const List *parts = parts_of(instrument);
    if (!parts) {
        return instrument->type != &bs_wall.param;
    }
    size_t count = 0;
    for (size_t p = 0; p < parts->count; p++) {
        count += !bs_member_is_wall((const Member *)parts->items + p);
    }
    return count;
}

static size_t rank_of(const List *parts, size_t index)
{
    const Member *members = parts->items;
    size_t rank = 0;
    for (size_t other = 0; other < parts->count; other++) {
        const int kinds = bs_member_is_wall(&members[other]) - bs_member_is_wall(&members[index]);
        const int order = kinds != 0 ? kinds
                                     : strcasecmp(bs_spelling_skip_spaces(members[other].name),
                                                  bs_spelling_skip_spaces(members[index].name));
        rank += order < 0 || (order == 0 && other < index);
    }
    return rank;
}

Member bs_member_at(const Tagged *instrument, size_t rank)
{
    const List *parts = parts_of(instrument);
    if (!parts) {
        return (Member){.instrument = *instrument};
    }
    size_t index = 0;
    while (rank_of(parts, index) != rank) {
        index++;
    }
    Member member = ((const Member *)parts->items)[index];
    member.index = index;
    return member;
}

size_t bs_member_named(const Tagged *instrument, const char *name)
{
    const List *parts = parts_of(instrument);
    for (size_t p = 0; name && parts && p < parts->count; p++) {
        const char *own = ((const Member *)parts->items)[p].name;
        if (bs_spelling_matches(name, own) || bs_spelling_matches(own, name)) {
            return rank_of(parts, p);
        }
    }
    return BS_NONE;
}

size_t bs_member_usual(const Tagged *instrument)
{
    const size_t count = bs_member_part_count(instrument);
    const char *lead = parts_of(instrument) ? ((const AssemblySpec *)instrument->spec)->lead : NULL;
    const size_t rank = bs_member_named(instrument, lead);
    return count == 1 ? 0 : rank < count ? rank : BS_NONE;
}

static bool refuse_name(const List *parts, const char *name, bool is_wall, Error *error)
{
    const char *names[BS_MAX_PARTS];
    size_t count = 0;
    char listed[BS_MESSAGE_SIZE / 2] = "";
    for (size_t p = 0; p < parts->count; p++) {
        const Member *member = (const Member *)parts->items + p;
        if (!bs_member_is_wall(member)) {
            snprintf(listed + strlen(listed), sizeof(listed) - strlen(listed), "%s%.60s",
                     count > 0 ? ", " : "", member->name);
            names[count++] = member->name;
        }
    }
    if (!name) {
        return BS_FAIL(error, BS_BAD_INPUT, " is missing; expected one of %s", listed);
    }
    const char *nearest = is_wall ? NULL : bs_suggest(name, names, count);
    return BS_FAIL(error, BS_BAD_INPUT, " is \"%.60s\"%s; expected one of %s%s%.60s%s", name,
                   is_wall ? ", a wall, which only the air meets" : "", listed,
                   nearest ? "; did you mean " : "", nearest ? nearest : "", nearest ? "?" : "");
}

bool bs_member_find(const Tagged *instrument, const char *name, size_t *rank, Error *error)
{
    const List *parts = parts_of(instrument);
    *rank = 0;
    if (!parts) {
        return !name ||
               BS_FAIL(error, BS_BAD_INPUT,
                       " is \"%.60s\", but a %s has no parts; leave it out, or use an assembly",
                       name, instrument->type->key);
    }
    const size_t found = name ? bs_member_named(instrument, name) : bs_member_usual(instrument);
    if (found >= bs_member_part_count(instrument)) {
        return refuse_name(parts, name, found != BS_NONE, error);
    }
    *rank = found;
    return true;
}

const char *bs_member_path(const Member *member, char path[BS_MEMBER_PATH_SIZE])
{
    snprintf(path, BS_MEMBER_PATH_SIZE, "instrument.parts.%zu.", member->index);
    return member->name ? path : "";
}

Tagged bs_assembly_tagged(const AssemblySpec *spec)
{
    const union {
        const AssemblySpec *given;
        void *held;
    } pointer = {spec};
    return (Tagged){&bs_assembly.param, pointer.held};
}
