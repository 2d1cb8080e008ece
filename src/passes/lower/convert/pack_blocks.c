/* Moves a struct's members down to the lowest offsets that a layout rule allows. Only the struct's
 * own offsets change, so each member keeps the size that its declared strides give it, and members
 * cannot overlap. */
#include "passes/lower/convert/pack_blocks.h"

#include "analysis/alias.h"
#include "analysis/type_layout.h"
#include "ir/edit_decorations.h"
#include "ir/side_table.h"
#include "passes/passes.h"

#include <string.h>

enum { ROW_BYTES = 16 };

typedef struct packer {
    burin_module *m;
    uint32_t rule;
    burin_layout_cache layouts;
    burin_side_table alignments; /* Of the structs that have been measured. */
} packer;

static packer start_packer(burin_module *m, uint32_t rule)
{
    return (packer){.m = m, .rule = rule, .layouts = {m, m->count, {0}}};
}

static const burin_type_layout *declared_layout(packer *p, burin_ref type)
{
    return burin_layout_of_type(&p->layouts, type, BURIN_LAYOUT_DECLARED);
}

/* The type of the vectors that a matrix is stored as. Any other type is returned as it is. */
static burin_ref stored_vector(burin_module *m, burin_ref type, bool is_row_major)
{
    const burin_type_info info = burin_info(m, type);
    return info.columns ? burin_float_type(m, info.bits, is_row_major ? info.columns : info.rows)
                        : type;
}

static uint32_t alignment_of(packer *p, burin_ref type, bool is_row_major)
{
    burin_module *m = p->m;
    const burin_ref element = stored_vector(m, burin_without_arrays(m, type), is_row_major);
    const bool is_struct = burin_op_of(m, element) == BURIN_OP_TYPE_STRUCT;
    if (p->rule == BURIN_PACK_BLOCKS_RULE_SCALAR)
        return burin_layout_of_type(&p->layouts, type, BURIN_LAYOUT_SCALAR)->align;
    uint32_t align = is_struct
                         ? burin_side_get(&p->alignments, element)
                         : burin_layout_of_type(&p->layouts, element, BURIN_LAYOUT_VECTOR)->align;
    if (!align) {
        const burin_member_place *places = declared_layout(p, element)->members;
        align = 1;
        for (uint32_t i = 0; places && i < burin_arg_count(m, element); i++) {
            const uint32_t inner =
                alignment_of(p, burin_arg(m, element, i), places[i].is_row_major);
            align = inner > align ? inner : align;
        }
        burin_side_set(m, &p->alignments, element, align);
    }
    const bool starts_row =
        p->rule != BURIN_PACK_BLOCKS_RULE_STD430 && (is_struct || element != type);
    return starts_row && align < ROW_BYTES ? ROW_BYTES : align;
}

static uint64_t size_of(packer *p, burin_ref type, const burin_member_place *place)
{
    burin_module *m = p->m;
    const burin_type_layout *layout = declared_layout(p, type);
    const uint64_t size = burin_declared_size(m, type, layout, place);
    if (p->rule != BURIN_PACK_BLOCKS_RULE_HLSL || size > BURIN_MAX_BYTES)
        return size;
    /* HLSL does not pad the last vector of an array or a matrix. */
    const burin_ref element = burin_without_arrays(m, type);
    const burin_ref last = stored_vector(m, element, place->is_row_major);
    const uint64_t used = declared_layout(p, last)->size;
    const uint64_t padded = burin_round_up(used, ROW_BYTES);
    return last == type || !burin_info(m, last).rows || size % ROW_BYTES || size < padded
               ? size
               : size - padded + used;
}

static bool set_offset(burin_module *m, burin_ref decoration, const void *user)
{
    const burin_refs *offsets = user;
    if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_DECORATE &&
        burin_decoration_kind(m, decoration) == BURIN_DECORATION_OFFSET &&
        burin_literal_arg(m, decoration, 1) < offsets->count)
        burin_set_arg(m, decoration, 3,
                      burin_literal(m, offsets->items[burin_literal_arg(m, decoration, 1)]));
    return true;
}

static const char *name_of(const burin_module *m, burin_ref type)
{
    return burin_at(m, type)->name ? burin_text_of(m, burin_at(m, type)->name) : "";
}

static bool pack_struct(packer *p, burin_ref type)
{
    burin_module *m = p->m;
    if (!burin_is_decorated(m, type, BURIN_DECORATION_OFFSET))
        return false;
    const burin_member_place *places = declared_layout(p, type)->members;
    burin_refs offsets = {0};
    uint64_t offset = 0;
    for (uint32_t i = 0; places && i < burin_arg_count(m, type); i++) {
        const burin_ref member = burin_arg(m, type, i);
        const uint32_t align = alignment_of(p, member, places[i].is_row_major);
        const uint64_t size = size_of(p, member, &places[i]);
        if (p->rule == BURIN_PACK_BLOCKS_RULE_HLSL && offset % ROW_BYTES + size > ROW_BYTES)
            offset = burin_round_up(offset, ROW_BYTES);
        offset = burin_round_up(offset, align);
        if (offset > places[i].offset)
            return burin_fail_unsupported(
                m,
                "member %lu of the struct '%.80s' is at offset %lu, but that rule needs more room",
                (unsigned long)i, name_of(m, type), (unsigned long)places[i].offset);
        burin_push(m->scratch, offsets, (uint32_t)offset);
        offset +=
            burin_op_of(m, member) == BURIN_OP_TYPE_STRUCT ? burin_round_up(size, align) : size;
    }
    return !burin_failed(m) && burin_edit_decorations(m, type, set_offset, &offsets);
}

bool burin_pack_named_struct(burin_module *m, const char *name, uint32_t rule)
{
    packer p = start_packer(m, rule);
    for (burin_ref ref = BURIN_DECLARATIONS + 1; ref < m->count; ref++)
        if (burin_op_of(m, ref) == BURIN_OP_TYPE_STRUCT && strcmp(name_of(m, ref), name) == 0)
            return pack_struct(&p, ref);
    return burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                "the module has no struct named '%.80s'", name);
}

bool burin_pack_blocks(burin_pass_context *c, const burin_pack_blocks_options *options)
{
    burin_module *m = c->m;
    packer p = start_packer(m, options->rule);
    bool changed = false;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_VAR || burin_failed(m))
            continue;
        const burin_ref block = burin_without_arrays(m, burin_pointee_of(m, ref));
        if (burin_mode_of(m, ref) & (BURIN_MODE_UNIFORM | BURIN_MODE_STORAGE | BURIN_MODE_PUSH))
            changed |= pack_struct(&p, block);
    }
    return changed;
}
