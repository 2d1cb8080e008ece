/* Decodes an instruction's words into operands, following its shape. */
#include "formats/spirv/reader.h"
#include "ir/shape.h"
#include "ir/validate.h"

#include <string.h>

static const char *current_name(const burin_reader *r)
{
    const char *name = burin_opcode_name(burin_opcode_at(r, (uint32_t)r->m->report->position));
    return name ? name : "the instruction";
}

bool burin_fail_length(burin_reader *r, uint32_t at)
{
    burin_read_at(r, at);
    if (at == r->count)
        return burin_fail_invalid(r->m, "the module is truncated inside a function");
    if (!burin_length_at(r, at))
        return burin_fail_invalid(r->m, "an instruction has a length of 0 words");
    return burin_fail_invalid(r->m, "the module is truncated: %s needs %u words, and %u are left",
                              current_name(r), (unsigned)burin_length_at(r, at),
                              (unsigned)(r->count - at));
}

burin_id *burin_find_far_id(burin_reader *r, uint32_t id)
{
    if (id < r->bound && !r->far_ids)
        r->far_ids = burin_arena_zeroed(r->m->scratch, r->count, sizeof(burin_far_id *));
    if (id >= r->bound || !r->far_ids)
        return r->ids;
    burin_far_id **link = &r->far_ids[id % r->count];
    while (*link && (*link)->id != id)
        link = &(*link)->next;
    if (!*link)
        *link = burin_arena_zeroed(r->m->scratch, 1, sizeof **link);
    if (!*link)
        return r->ids;
    (*link)->id = id;
    return &(*link)->facts;
}

bool burin_expect_words(burin_reader *r, uint32_t at, uint32_t min)
{
    if (burin_length_at(r, at) >= min)
        return true;
    burin_read_at(r, at);
    return burin_fail_invalid(r->m, "%s has too few operands", current_name(r));
}

bool burin_check_id(burin_reader *r, uint32_t id)
{
    return id - 1 < r->bound - 1 ||
           burin_fail_invalid(r->m, "id %u is not between 1 and the bound, %u", (unsigned)id,
                              (unsigned)r->bound);
}

burin_ref burin_read_id(burin_reader *r, uint32_t id, int kind)
{
    burin_module *m = r->m;
    const burin_id *facts = burin_id_at(r, id);
    burin_ref ref = facts->ref;
    if (kind == 't' ? burin_is(m, ref, BURIN_IS_TYPE) : kind == 'v' && burin_is_in_scope(r, facts))
        return ref;
    if (!ref || (ref < r->first_local && !burin_has_flag(m, ref, BURIN_GLOBAL)))
        return burin_fail_invalid(m, "%s uses %%%u, which is not defined there", current_name(r),
                                  (unsigned)id);
    r->leaves_scope |= !burin_has_flag(m, ref, BURIN_GLOBAL) && !burin_is_in_scope(r, facts);
    const char *wanted = burin_operand_fault(m, kind, ref);
    if (wanted)
        return burin_fail_invalid(m, "%s uses %%%u where it needs %s", current_name(r),
                                  (unsigned)id, wanted);
    return ref;
}

bool burin_define(burin_reader *r, uint32_t id, burin_ref ref)
{
    if (!burin_check_id(r, id))
        return false;
    burin_id *facts = burin_id_at(r, id);
    if (facts->ref)
        return burin_fail_invalid(r->m, "%%%u is defined twice", (unsigned)id);
    facts->ref = ref;
    if (burin_is_value(r->m, ref))
        facts->region = burin_has_flag(r->m, ref, BURIN_GLOBAL) ? BURIN_GLOBAL_REGION : r->region;
    else if (burin_is(r->m, ref, BURIN_IS_TYPE) && burin_op_of(r->m, ref) != BURIN_OP_TYPE_VOID)
        facts->region = BURIN_TYPE_REGION;
    return !burin_failed(r->m);
}

burin_ref burin_read_text(burin_reader *r, uint32_t *from, uint32_t end)
{
    const char *bytes = (const char *)(r->words + *from);
    const char *zero = memchr(bytes, 0, (end - *from) * sizeof(uint32_t));
    if (!zero)
        return burin_fail_invalid(r->m, "a string in %s does not end", current_name(r));
    size_t length = (size_t)(zero - bytes);
    *from += (uint32_t)(length / sizeof(uint32_t) + 1);
    return burin_text(r->m, bytes, length);
}

static burin_ref read_literal(burin_reader *r, burin_shape *shape, int kind, uint32_t word)
{
    uint32_t value = kind == 'o' ? burin_decode_core(word) : word;
    if (kind == '#' || burin_shape_choose(shape, kind, value))
        return burin_literal(r->m, value);
    return burin_fail_unsupported(r->m, "%s has an unknown %s, %u", current_name(r),
                                  kind == 'o' ? "operation" : burin_enumeration_of(kind)->name,
                                  (unsigned)word);
}

bool burin_read_operands(burin_reader *r, burin_ref ref, const char *shape, uint32_t from,
                         uint32_t end)
{
    burin_shape rest = {.rest = shape};
    while (from < end) {
        const int kind = burin_shape_next(&rest);
        /* A fast path for constant composites, which can have thousands of operands. */
        for (; kind == 'v' && rest.repeating && !r->skips_fast_paths && from + 1 < end &&
               r->words[from] < r->near_count && burin_is_in_scope(r, &r->ids[r->words[from]]);
             from++)
            burin_append(r->m, ref, r->ids[r->words[from]].ref);
        burin_ref operand = 0;
        if (kind == 'v' || kind == 't' || kind == 'i')
            operand = burin_read_id(r, r->words[from++], kind);
        else if (kind == 's')
            operand = burin_read_text(r, &from, end);
        else if (kind)
            operand = read_literal(r, &rest, kind, r->words[from++]);
        else
            return burin_fail_invalid(r->m, "%s has too many operands", current_name(r));
        if (!operand || (kind == 'i' && !burin_check_reference(r->m, ref, operand)))
            return false;
        burin_append(r->m, ref, operand);
    }
    return (burin_shape_may_end(&rest) ||
            burin_fail_invalid(r->m, "%s has too few operands", current_name(r))) &&
           !burin_failed(r->m);
}
