/* Reads names and decorations. They come before their targets, so they wait in a list for each id,
 * and decoration groups are expanded on the way. A key is an interned node that stands for a kind
 * of decoration, and its mark says where that was last applied. */
#include "formats/spirv/reader.h"
#include "ir/shape.h"
#include "ir/validate.h"

#include <string.h>

/* Each target gets a copy of its group, which could make a small module fill any memory. */
enum { MAX_GROUP_GROWTH = 16, FREE_GROUPED_WORDS = 1 << 18 };

static inline bool queue(burin_reader *r, burin_id *facts, uint32_t at, uint32_t member)
{
    if (!burin_push(r->m->scratch, r->annotations,
                    (burin_annotation){at, member, facts->annotations}))
        return false;
    facts->annotations = r->annotations.count - 1;
    return true;
}

static bool attach(burin_reader *r, uint32_t id, uint32_t at, uint32_t member)
{
    if (!burin_check_id(r, id))
        return false;
    burin_id *facts = burin_id_at(r, id);
    if (facts->ref && burin_op_of(r->m, facts->ref) != BURIN_OP_STRING &&
        burin_op_of(r->m, facts->ref) != BURIN_OP_IMPORT)
        return burin_fail_invalid(r->m, "%%%u is named or decorated after its definition",
                                  (unsigned)id);
    return queue(r, facts, at, member);
}

BURIN_COLD static bool apply_group(burin_reader *r, uint32_t at, bool to_members)
{
    uint32_t group = r->words[at + 1];
    uint32_t end = at + burin_length_at(r, at);
    if (!burin_check_id(r, group))
        return false;
    for (uint32_t word = at + 2; word + to_members < end; word += 1 + to_members) {
        uint32_t member = to_members ? r->words[word + 1] : BURIN_NO_MEMBER;
        for (uint32_t i = burin_id_at(r, group)->annotations; i;
             i = r->annotations.items[i].previous) {
            uint32_t source = r->annotations.items[i].at;
            r->grouped_words += burin_length_at(r, source);
            if (r->grouped_words > FREE_GROUPED_WORDS + (uint64_t)r->count * MAX_GROUP_GROWTH)
                return burin_fail_unsupported(
                    r->m, "decoration groups would make the module more than %d times as large",
                    MAX_GROUP_GROWTH);
            /* What a group itself got from a group is not passed on. */
            bool is_own = r->words[source + 1] == group && r->words[word] != group;
            if (is_own && burin_opcode_at(r, source) != OpName &&
                !attach(r, r->words[word], source, member))
                return false;
        }
    }
    return true;
}

bool burin_read_annotation(burin_reader *r, uint32_t at)
{
    uint32_t opcode = burin_opcode_at(r, at);
    if (opcode == OpGroupDecorate || opcode == OpGroupMemberDecorate)
        return burin_expect_words(r, at, 2) && apply_group(r, at, opcode == OpGroupMemberDecorate);
    return opcode == OpDecorationGroup ||
           (burin_expect_words(r, at, 3) && attach(r, r->words[at + 1], at, BURIN_NO_MEMBER));
}

uint32_t burin_queue_common_annotations(burin_reader *r, uint32_t at)
{
    const uint32_t *words = r->words;
    for (uint32_t length = 0; at + 2 < r->count; at += length) {
        const uint32_t opcode = words[at] & 0xFFFF;
        const uint32_t id = words[at + 1];
        length = words[at] >> 16;
        const bool is_common = (opcode == OpName) | (opcode == OpMemberName) |
                               (opcode == OpDecorate) | (opcode == OpMemberDecorate);
        if (!is_common || length < 3 || length > r->count - at || !id || id >= r->near_count ||
            r->ids[id].ref || !queue(r, &r->ids[id], at, BURIN_NO_MEMBER))
            break;
    }
    return at;
}

static unsigned flag_for(uint32_t decoration)
{
    switch (decoration) {
    case BURIN_DECORATION_NO_CONTRACTION:
        return BURIN_EXACT;
    case BURIN_DECORATION_RELAXED_PRECISION:
        return BURIN_RELAXED;
    case BURIN_DECORATION_NON_UNIFORM:
        return BURIN_NON_UNIFORM;
    default:
        return 0;
    }
}

/* Does this kind of decoration take `count` numbers, which need no check? */
static bool takes_numbers(uint32_t decoration, uint32_t count)
{
    const burin_enumerant *kind =
        burin_find_enumerant(burin_enumeration_of(BURIN_KIND_DECORATION), decoration);
    if (!kind || !count)
        return kind && !kind->parameters[0];
    return (kind->parameters[0] == '#' || decoration == BURIN_DECORATION_BUILT_IN) &&
           !kind->parameters[1];
}

/* The fast path for a decoration with one small number or none. Returns the extended list, or 0 to
 * leave it to add_decoration(). */
static inline burin_ref with_common_decoration(burin_module *m, burin_ref list,
                                               const uint32_t *words, bool of_member)
{
    const uint32_t *kind = words + 2 + of_member;
    const uint32_t numbers = (words[0] >> 16) - 3 - of_member;
    if (numbers > 1 || !takes_numbers(*kind, numbers) || !burin_is_small_literal(words[2]) ||
        !burin_is_small_literal(kind[numbers]))
        return 0;
    burin_ref args[4] = {list, burin_small_literal(words[2])};
    args[1 + of_member] = burin_small_literal(*kind);
    args[2 + of_member] = numbers ? burin_small_literal(kind[1]) : 0;
    const burin_op op = of_member ? BURIN_OP_MEMBER_DECORATE : BURIN_OP_DECORATE;
    burin_track_decoration(m, *kind);
    return burin_intern(m, burin_create_with(m, op, 0, args, 2 + of_member + numbers));
}

/* The same for the name of a member. */
static burin_ref with_member_name(burin_module *m, burin_ref list, const uint32_t *words)
{
    const char *text = (const char *)(words + 3);
    const size_t room = ((words[0] >> 16) - 3) * sizeof *words;
    const char *zero = memchr(text, 0, room);
    if (!zero || (size_t)(zero - text) + sizeof *words < room || !burin_is_small_literal(words[2]))
        return 0;
    const burin_ref args[BURIN_USUAL_ARGS] = {list, burin_small_literal(words[2]),
                                              burin_text(m, text, (size_t)(zero - text))};
    return burin_intern(m, burin_create_with(m, BURIN_OP_MEMBER_NAME, 0, args, 3));
}

BURIN_NOINLINE static bool add_decoration(burin_reader *r, burin_ref ref, uint32_t at,
                                          uint32_t member)
{
    burin_module *m = r->m;
    burin_op op = burin_decode_core(burin_opcode_at(r, at));
    const char *shape = burin_op_table[op].shape + 1;
    bool to_member = member != BURIN_NO_MEMBER && burin_category_of(op) == BURIN_CATEGORY_DECORATE;
    if (to_member)
        op = burin_member_form_of_decoration(op);
    burin_ref decoration_node = burin_start_decoration(m, op, burin_at(m, ref)->decorations);
    if (to_member)
        burin_append(m, decoration_node, burin_literal(m, member));
    if (!burin_read_operands(r, decoration_node, shape, at + 2, at + burin_length_at(r, at)) ||
        !burin_check_types(m, decoration_node))
        return false;
    decoration_node = burin_finish_decoration(m, decoration_node);
    burin_at(m, ref)->decorations = decoration_node;
    return !burin_failed(m);
}

static bool add_name(burin_reader *r, burin_ref ref, uint32_t at)
{
    burin_ref name = burin_read_text(r, &(uint32_t){at + 2}, at + burin_length_at(r, at));
    burin_at(r->m, ref)->name = name;
    return name != 0;
}

/* A group may repeat what its target has already, which plain decorations may not. */
BURIN_COLD static bool is_repeated(burin_reader *r, burin_annotation annotation)
{
    burin_module *m = r->m;
    const uint32_t *words = r->words + annotation.at;
    const uint32_t opcode = burin_opcode_at(r, annotation.at);
    const uint32_t length = burin_length_at(r, annotation.at);
    const uint32_t first = opcode == OpMemberDecorate ? 3 : 2;
    if ((opcode != OpDecorate && opcode != OpMemberDecorate) || length <= first ||
        words[first] == BURIN_DECORATION_USER_SEMANTIC)
        return false;
    burin_ref key = burin_start_decoration(m, BURIN_OP_MEMBER_DECORATE, 0);
    burin_append(m, key, burin_literal(m, first == 3 ? words[2] : annotation.member));
    burin_append(m, key, burin_literal(m, words[first]));
    key = burin_intern(m, key);
    if (burin_failed(m))
        return true;
    const uint32_t seen = burin_at(m, key)->mark;
    if (seen <= r->applied_before) {
        burin_push(m->scratch, r->applied, annotation.at);
        burin_at(m, key)->mark = r->applied_before + r->applied.count;
        return false;
    }
    const uint32_t other = r->applied.items[seen - r->applied_before - 1];
    const uint32_t other_first = burin_opcode_at(r, other) == OpMemberDecorate ? 3 : 2;
    if (burin_length_at(r, other) - other_first != length - first ||
        memcmp(r->words + other + other_first, words + first, (length - first) * sizeof *words) !=
            0)
        burin_fail_invalid(m, "this decoration contradicts another on the same target");
    return true;
}

/* Number types are made from their descriptions, so they cannot keep HLSL's reflection strings. */
static bool is_lost_on(const burin_module *m, burin_ref ref)
{
    return burin_category_of(burin_op_of(m, ref)) == BURIN_CATEGORY_BASIC_TYPE;
}

static bool apply_common(burin_module *m, burin_ref ref, const uint32_t *words)
{
    const uint32_t opcode = words[0] & 0xFFFF;
    const burin_ref old = burin_at(m, ref)->decorations;
    burin_ref list = 0;
    if (opcode == OpMemberName)
        list = with_member_name(m, old, words);
    else if (opcode == OpMemberDecorate || (opcode == OpDecorate && !flag_for(words[2])))
        list = with_common_decoration(m, old, words, opcode == OpMemberDecorate);
    if (list)
        burin_at(m, ref)->decorations = list;
    return list != 0;
}

static bool apply(burin_reader *r, burin_ref ref, burin_annotation annotation)
{
    burin_module *m = r->m;
    uint32_t at = annotation.at;
    uint32_t opcode = burin_opcode_at(r, at);
    burin_read_at(r, at);
    if (opcode == OpName)
        return add_name(r, ref, at);
    if (burin_reads_globals_fast(r) && !r->grouped_words && apply_common(m, ref, r->words + at))
        return !burin_failed(m);
    if ((r->grouped_words && is_repeated(r, annotation)) ||
        (opcode == OpDecorateString && is_lost_on(m, ref)))
        return !burin_failed(m);
    bool is_value = annotation.member == BURIN_NO_MEMBER && burin_is(m, ref, BURIN_HAS_TYPE);
    if (is_value && opcode == OpDecorate && flag_for(r->words[at + 2])) {
        burin_set_flag(m, ref, flag_for(r->words[at + 2]));
        return true;
    }
    if (opcode == OpDecorateId && burin_op_of(m, ref) == BURIN_OP_VAR && !r->first_local)
        return burin_push(m->scratch, r->late_decorations, (burin_reference){ref, at});
    return add_decoration(r, ref, at, annotation.member);
}

static uint32_t reverse_chain(burin_reader *r, uint32_t index)
{
    uint32_t reversed = 0;
    while (index) {
        uint32_t rest = r->annotations.items[index].previous;
        r->annotations.items[index].previous = reversed;
        reversed = index;
        index = rest;
    }
    return reversed;
}

BURIN_NOINLINE bool burin_apply_annotations(burin_reader *r, burin_id *facts, burin_ref ref)
{
    size_t position = r->m->report->position;
    uint32_t first = reverse_chain(r, facts->annotations);
    facts->annotations = 0;
    r->applied_before += r->applied.count;
    r->applied.count = 0;
    for (uint32_t i = first; i; i = r->annotations.items[i].previous)
        if (!apply(r, ref, r->annotations.items[i]))
            return false;
    r->m->report->position = position;
    return true;
}

bool burin_read_late_decorations(burin_reader *r)
{
    burin_for_items(i, r->late_decorations) {
        burin_read_at(r, r->late_decorations.items[i].at);
        if (!add_decoration(r, r->late_decorations.items[i].ref, r->late_decorations.items[i].at,
                            BURIN_NO_MEMBER))
            return false;
    }
    return true;
}
