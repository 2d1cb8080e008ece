/* Converts phis to block arguments. Phis become params of the label that their block is entered
 * through. The edges into that label get their values once the whole function has been read. */
#include "formats/spirv/reader.h"
#include "ir/builder.h"

enum { PHI_TYPE = 1, PHI_RESULT, PHI_SOURCES };

/* The next phi of a block from `at` on, or 0. */
static uint32_t find_phi(const burin_reader *r, const burin_block *block, uint32_t at)
{
    for (; at < block->phis_end_at; at += burin_length_at(r, at))
        if (burin_opcode_at(r, at) == OpPhi)
            return at;
    return 0;
}

#define for_phis(at, r, block)                                                                     \
    for (uint32_t at = find_phi(r, block, (block)->first_at); (at) && !burin_failed((r)->m);       \
         (at) = find_phi(r, block, (at) + burin_length_at(r, at)))

static burin_ref phi_type(burin_reader *r, uint32_t at)
{
    burin_read_at(r, at);
    burin_ref type =
        burin_expect_words(r, at, PHI_SOURCES) ? burin_read_id(r, r->words[at + PHI_TYPE], 't') : 0;
    if (burin_op_of(r->m, type) == BURIN_OP_TYPE_VOID)
        return burin_fail_invalid(r->m, "OpPhi has no type");
    return type;
}

static void mark_sources(burin_reader *r, uint32_t at)
{
    for (uint32_t word = at + PHI_SOURCES; word + 1 < at + burin_length_at(r, at); word += 2) {
        burin_block *source = &r->blocks.items[burin_block_of(r, r->words[word + 1])];
        source->phi_at = at;
        source->phi_value = r->words[word];
    }
}

/* After mark_sources(). */
static burin_ref value_from(burin_reader *r, uint32_t at, burin_ref type, uint32_t from)
{
    const burin_block *source = &r->blocks.items[from];
    if (source->phi_at != at)
        return burin_fail_invalid(r->m, "OpPhi has no value for one of its block's predecessors");
    burin_ref value = burin_read_id(r, source->phi_value, 'v');
    if (burin_type_of(r->m, value) != type)
        return burin_fail_invalid(r->m, "OpPhi takes a value of the wrong type");
    return value;
}

static burin_ref add_param(burin_module *m, burin_ref type, burin_ref before)
{
    burin_ref param = burin_create(m, BURIN_OP_PARAM, type);
    burin_insert_before(m, param, before);
    return param;
}

static void mark_phi_at(burin_module *m, burin_ref label)
{
    if (burin_op_of(m, label) == BURIN_OP_END &&
        burin_op_of(m, burin_peer(m, label)) == BURIN_OP_LOOP)
        burin_set_flag(m, burin_peer(m, label), BURIN_HAS_PHIS);
}

void burin_read_phis(burin_reader *r, uint32_t index, burin_block_entry way, burin_ref loop)
{
    burin_module *m = r->m;
    const burin_ref after_label = burin_next(m, way.label);
    const burin_ref after_loop = burin_next(m, loop);
    for_phis(at, r, &r->blocks.items[index]) {
        burin_ref type = phi_type(r, at);
        if (!type)
            return;
        burin_ref value = 0;
        if (way.label) {
            value = add_param(m, type, after_label);
            mark_phi_at(m, way.label);
        } else {
            mark_sources(r, at);
            value = value_from(r, at, type, way.from);
        }
        if (loop) {
            burin_append(m, loop, value);
            value = add_param(m, type, after_loop);
        } else if (!way.label) {
            burin_builder b = burin_builder_before(m, way.cursor);
            value = burin_build(&b, BURIN_OP_COPY, type, value);
        }
        if (burin_annotate(r, r->words[at + PHI_RESULT], value))
            burin_define(r, r->words[at + PHI_RESULT], value);
    }
}

void burin_await_phi_values(burin_reader *r, burin_ref edge, uint32_t from, uint32_t to)
{
    burin_block *block = &r->blocks.items[to];
    if (block->phis_end_at &&
        burin_push(r->m->scratch, r->edges, (burin_waiting_edge){edge, from, block->edges}))
        block->edges = r->edges.count;
}

bool burin_give_phi_values(burin_reader *r)
{
    for (uint32_t i = 0; r->edges.count && i < r->function.block_count; i++) {
        const burin_block *block = &r->blocks.items[r->function.first_block + i];
        if (!block->edges)
            continue;
        for_phis(at, r, block) {
            burin_ref type = phi_type(r, at);
            mark_sources(r, at);
            for (uint32_t next = block->edges; next; next = r->edges.items[next - 1].previous) {
                burin_waiting_edge edge = r->edges.items[next - 1];
                r->user = edge.ref;
                burin_ref value = value_from(r, at, type, edge.from);
                r->leaves_scope |= value > edge.ref && !burin_has_flag(r->m, value, BURIN_GLOBAL);
                burin_append(r->m, edge.ref, value);
            }
        }
    }
    r->user = BURIN_NEXT_NODE;
    r->edges.count = 0;
    return !burin_failed(r->m);
}
