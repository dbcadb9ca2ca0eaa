#include "preset/spec_path.h"

#include "base/spelling.h"
#include "base/table.h"
#include "preset/table.h"

enum { MOST_STEPS = 32 };

/* With no room for them, the numbers are only counted. */
typedef struct {
    SpecNumber *numbers;
    size_t count;
    Arena *arena;
} Finds;

static bool leads_to(const char *step, const char *key, size_t index)
{
    char digits[24];
    snprintf(digits, sizeof(digits), "%zu", index);
    return !step || bs_spelling_matches(step, key) ||
           (index != BS_NONE && bs_spelling_matches(step, digits));
}

static const char *extended(const Finds *finds, const char *path, const char *key, size_t index)
{
    if (!finds->numbers) {
        return path;
    }
    return index != BS_NONE ? bs_arena_print(finds->arena, "%s.%zu", path, index)
                            : bs_arena_print(finds->arena, "%s%s%s", path, *path ? "." : "", key);
}

/* `found` describes the value at `field`. Recursive to the depth of the tables, which is small. */
static void visit(Finds *finds, SpecNumber found, char *field, /* NOLINT(misc-no-recursion) */
                  char *const *steps)
{
    const Param *param = found.param;
    char *const *rest = steps + (*steps != NULL);
    SpecNumber inner = found;
    if (param->kind == BS_NUMBER && !*steps && !isnan(*(double *)field)) {
        found.value = (double *)field;
        if (finds->numbers) {
            finds->numbers[finds->count] = found;
        }
        finds->count++;
    } else if (param->kind == BS_TAGGED && ((Tagged *)field)->type) {
        inner.param = ((Tagged *)field)->type;
        visit(finds, inner, ((Tagged *)field)->spec, steps);
    } else if (param->kind == BS_LIST) {
        const List list = *(List *)field;
        for (size_t i = 0; i < list.count; i++) {
            if (leads_to(*steps, "*", i)) {
                inner = (SpecNumber){NULL, param->item, extended(finds, found.path, NULL, i), i,
                                     list.count};
                visit(finds, inner, (char *)list.items + i * param->size, rest);
            }
        }
    } else if (param->kind == BS_EITHER || param->kind == BS_TUPLE || param->kind == BS_OBJECT) {
        BS_FOR_MEMBERS (member, param) {
            const size_t index =
                param->kind == BS_TUPLE ? (size_t)(member - param->members) : BS_NONE;
            inner.param = member;
            if (param->kind == BS_EITHER) {
                visit(finds, inner, field + member->offset, steps);
            } else if (leads_to(*steps, member->key, index)) {
                inner.path = extended(finds, found.path, member->key, index);
                visit(finds, inner, field + member->offset, rest);
            }
        }
    }
}

List bs_spec_numbers(const Param *root, void *spec, const char *path, Arena *arena)
{
    char *steps[MOST_STEPS + 1] = {0};
    char *text = bs_arena_copy(arena, path, strlen(path), 1, 1);
    char *rest = NULL;
    for (size_t s = 0; text && s < MOST_STEPS && (s == 0 || steps[s - 1]); s++) {
        steps[s] = strtok_r(s == 0 ? text : NULL, ".[]", &rest);
    }
    const SpecNumber top = {.param = root, .path = ""};
    Finds counted = {0};
    visit(&counted, top, spec, steps);
    Finds finds = {.numbers = BS_NEW(arena, SpecNumber, counted.count), .arena = arena};
    if (arena->failed) {
        return (List){0};
    }
    visit(&finds, top, spec, steps);
    return (List){finds.numbers, finds.count};
}
