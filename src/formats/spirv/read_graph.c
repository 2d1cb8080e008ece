/* Builds a function's control-flow graph and dominator tree, and finds each block's role in its
 * structure. */
#include "formats/spirv/reader.h"
#include "ir/validate.h"

static burin_block *block_at(const burin_reader *r, uint32_t index)
{
    return &r->blocks.items[index];
}

static burin_ref declare_function(burin_reader *r, uint32_t at)
{
    burin_module *m = r->m;
    if (!burin_expect_words(r, at, 5))
        return 0;
    burin_ref type = burin_read_id(r, r->words[at + 1], 't');
    burin_ref signature = burin_read_id(r, r->words[at + 4], 't');
    if (burin_op_of(m, signature) != BURIN_OP_TYPE_FUNCTION || burin_arg(m, signature, 0) != type)
        return burin_fail_invalid(m,
                                  "OpFunction needs a function type that returns its result type");
    burin_ref func = burin_create_function(m, signature, r->words[at + 3]);
    burin_at(m, func)->location = r->location;
    burin_declare(m, func, BURIN_DECLARATIONS);
    return !burin_failed(m) && burin_check_shape(m, func) &&
                   burin_annotate(r, r->words[at + 2], func) &&
                   burin_define(r, r->words[at + 2], func)
               ? func
               : 0;
}

static bool is_wide_integer(const burin_module *m, burin_ref type)
{
    return burin_op_of(m, type) == BURIN_OP_TYPE_INT && burin_info(m, type).bits == 64;
}

/* The graph is needed before any value is read, yet OpSwitch's layout depends on one's type. */
static void track_width(burin_reader *r, uint32_t at)
{
    uint32_t opcode = burin_opcode_at(r, at);
    bool has_type = burin_op_table[burin_decode_core(opcode)].properties & BURIN_HAS_TYPE ||
                    opcode == OpPhi || opcode == OpFunctionParameter;
    if (has_type && burin_length_at(r, at) > 2 && r->words[at + 2] < r->bound &&
        is_wide_integer(r->m, burin_id_at(r, r->words[at + 1])->ref))
        burin_id_at(r, r->words[at + 2])->block = BURIN_WIDE_ID;
}

uint32_t burin_literal_words(burin_reader *r, uint32_t switch_at)
{
    const burin_id id = *burin_id_at(r, r->words[switch_at + 1]);
    bool is_global_value = burin_is(r->m, id.ref, BURIN_HAS_TYPE);
    return 1U + (id.block == BURIN_WIDE_ID ||
                 (is_global_value && is_wide_integer(r->m, burin_type_of(r->m, id.ref))));
}

static bool is_terminator(uint32_t opcode)
{
    return (opcode >= OpBranch && opcode <= OpUnreachable) ||
           (opcode > OpUnreachable &&
            burin_op_table[burin_decode_core(opcode)].properties & BURIN_IS_TERMINATOR);
}

/* Returns the first instruction from `at` on that may matter to the graph, or that is not whole. */
static uint32_t skip_plain_code(const burin_reader *r, uint32_t at)
{
    const uint32_t *word = r->words + at;
    for (const uint32_t *end = r->words + r->count; word < end; word += *word >> 16) {
        const uint32_t opcode = *word & 0xFFFF;
        if (opcode >= OpPhi || opcode == OpFunctionEnd || (*word >> 16) - 1 >= (size_t)(end - word))
            break;
    }
    return (uint32_t)(word - r->words);
}

/* Returns where the block ends, or 0. */
static uint32_t scan_block(burin_reader *r, uint32_t at)
{
    burin_module *m = r->m;
    burin_read_at(r, at);
    if (!burin_expect_words(r, at, 2) || !burin_check_id(r, r->words[at + 1]))
        return 0;
    burin_id *id = burin_id_at(r, r->words[at + 1]);
    if (id->block || id->ref)
        return burin_fail_invalid(m, "%%%u is defined twice", (unsigned)r->words[at + 1]);
    id->block = r->blocks.count;

    burin_block block = {.first_at = at + burin_length_at(r, at)};
    for (at = block.first_at;; at += burin_length_at(r, at)) {
        if (!r->has_wide_integers)
            at = skip_plain_code(r, at);
        if (!burin_check_length(r, at))
            return 0;
        uint32_t opcode = burin_opcode_at(r, at);
        if (r->has_wide_integers)
            track_width(r, at);
        if (opcode == OpPhi) {
            block.phis_end_at = at + burin_length_at(r, at);
        } else if (opcode == OpLoopMerge || opcode == OpSelectionMerge) {
            block.merge_at = at;
        } else if (is_terminator(opcode)) {
            block.terminator_at = at;
            return burin_push(m->scratch, r->blocks, block) ? at + burin_length_at(r, at) : 0;
        } else if (opcode == OpLabel || opcode == OpFunctionEnd) {
            burin_read_at(r, at);
            return burin_fail_invalid(m, "the block before this has no terminator");
        }
    }
}

uint32_t burin_scan_function(burin_reader *r, uint32_t at)
{
    burin_module *m = r->m;
    burin_function_extent extent = {declare_function(r, at), at, r->blocks.count, 0};
    burin_clear_location(r);
    at += burin_length_at(r, at);
    while (!burin_failed(m) && burin_check_length(r, at)) {
        uint32_t opcode = burin_opcode_at(r, at);
        burin_read_at(r, at);
        extent.block_count = r->blocks.count - extent.first_block;
        if (opcode == OpLabel) {
            at = scan_block(r, at);
        } else if (opcode == OpFunctionEnd) {
            if (!extent.block_count)
                return burin_fail_unsupported(
                    m, "a function is declared but not defined; link it in first");
            burin_push(m->scratch, r->functions, extent);
            return at + burin_length_at(r, at);
        } else if (opcode == OpLine || opcode == OpNoLine || burin_is_debug_info_at(r, at) ||
                   (opcode == OpFunctionParameter && !extent.block_count)) {
            track_width(r, at);
            at += burin_length_at(r, at);
        } else {
            return burin_fail_invalid(m, "an instruction in a function is outside any block");
        }
    }
    return 0;
}

uint32_t burin_block_of(burin_reader *r, uint32_t id)
{
    uint32_t block = burin_id_at(r, id)->block;
    if (block - r->function.first_block >= r->function.block_count)
        return burin_fail_invalid(r->m, "%%%u is not a block of this function", (unsigned)id);
    return block;
}

static bool list_successors(burin_reader *r, burin_block *block)
{
    const uint32_t at = block->terminator_at;
    const uint32_t opcode = burin_opcode_at(r, at);
    uint32_t first = 0;
    uint32_t end = 0;
    uint32_t step = 1;
    burin_read_at(r, at);
    if (opcode == OpBranch && burin_expect_words(r, at, 2)) {
        first = 1, end = 2;
    } else if (opcode == OpBranchConditional && burin_expect_words(r, at, 4)) {
        first = 2, end = 4;
    } else if (opcode == OpSwitch && burin_expect_words(r, at, 3)) {
        first = 2, end = burin_length_at(r, at), step = 1 + burin_literal_words(r, at);
        if ((end - 3) % step)
            return burin_fail_invalid(r->m, "OpSwitch's literals do not suit its selector");
    }
    block->first_successor = r->successors.count;
    for (uint32_t word = first; word < end; word += step) {
        uint32_t successor = burin_block_of(r, r->words[at + word]);
        burin_push(r->m->scratch, r->successors, successor);
    }
    block->successor_count = r->successors.count - block->first_successor;
    return !burin_failed(r->m);
}

typedef struct visit {
    uint32_t block, successors_done;
} visit;

#define ON_PATH UINT32_MAX

/* Fills the end of `ordered` with the reachable blocks, and returns where they start. */
static uint32_t order_blocks(burin_reader *r, uint32_t *ordered)
{
    uint32_t unused = r->function.block_count;
    visit *path = burin_arena_allocate(r->m->scratch, unused, sizeof *path);
    uint32_t depth = 0;
    uint32_t next = r->function.first_block;
    while ((next || depth) && !burin_failed(r->m)) {
        if (next) {
            block_at(r, next)->order = ON_PATH;
            path[depth++] = (visit){next, 0};
            list_successors(r, block_at(r, next));
            next = 0;
            continue;
        }
        visit *top = &path[depth - 1];
        burin_block *block = block_at(r, top->block);
        if (top->successors_done == block->successor_count) {
            block->order = unused;
            ordered[--unused] = top->block;
            depth--;
            continue;
        }
        uint32_t index = r->successors.items[block->first_successor + top->successors_done++];
        burin_block *successor = block_at(r, index);
        successor->entries += successor->order != ON_PATH;
        next = successor->order ? 0 : index;
        if (successor->order == ON_PATH && !burin_heads_loop(r, successor)) {
            burin_read_at(r, block->terminator_at);
            burin_fail_invalid(r->m, "control flow is not structured: a cycle has no OpLoopMerge");
        }
    }
    return unused;
}

/* Where two headers name one block, the outer has it. */
static void claim(burin_reader *r, uint32_t header, uint32_t index, burin_role role)
{
    burin_block *block = block_at(r, index);
    if (block->role == BURIN_ROLE_PLAIN && block->order > block_at(r, header)->order) {
        block->role = role;
        block->owner = header;
    }
}

static bool claim_named_blocks(burin_reader *r, uint32_t header)
{
    const burin_block *block = block_at(r, header);
    const uint32_t at = block->merge_at;
    const uint32_t terminator = burin_opcode_at(r, block->terminator_at);
    const bool is_loop = burin_heads_loop(r, block);
    burin_read_at(r, at ? at : block->terminator_at);
    if (!at)
        return terminator != OpSwitch ||
               burin_fail_invalid(r->m, "OpSwitch has no OpSelectionMerge");
    if (at + burin_length_at(r, at) != block->terminator_at ||
        (terminator != OpBranchConditional && terminator != (is_loop ? OpBranch : OpSwitch)))
        return burin_fail_invalid(r->m, "a merge instruction is not followed by a suitable branch");
    if (!burin_expect_words(r, at, is_loop ? 4 : 3))
        return false;

    claim(r, header, burin_block_of(r, r->words[at + 1]), BURIN_ROLE_MERGE);
    if (is_loop)
        claim(r, header, burin_block_of(r, r->words[at + 2]), BURIN_ROLE_CONTINUE);
    for (uint32_t i = 0; terminator == OpSwitch && i < block->successor_count; i++)
        claim(r, header, r->successors.items[block->first_successor + i], BURIN_ROLE_CASE);
    return !burin_failed(r->m);
}

static uint32_t common_dominator(const burin_reader *r, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (block_at(r, a)->order > block_at(r, b)->order)
            a = block_at(r, a)->owner;
        else
            b = block_at(r, b)->owner;
    }
    return a;
}

/* All the blocks before it in order are done, so a block's dominator is known by its turn. */
static void dominate_successors(burin_reader *r, uint32_t index)
{
    burin_block *block = block_at(r, index);
    if (block->role == BURIN_ROLE_PLAIN && block->entries > 1) {
        block->role = BURIN_ROLE_TAIL;
        block->sibling = block_at(r, block->owner)->tails;
        block_at(r, block->owner)->tails = index;
    }
    for (uint32_t i = 0; i < block->successor_count; i++) {
        burin_block *next = block_at(r, r->successors.items[block->first_successor + i]);
        if (next->role == BURIN_ROLE_PLAIN && next->order > block->order)
            next->owner = next->owner ? common_dominator(r, next->owner, index) : index;
    }
}

bool burin_build_graph(burin_reader *r)
{
    uint32_t count = r->function.block_count;
    uint32_t *ordered = burin_arena_allocate(r->m->scratch, count, sizeof *ordered);
    r->successors.count = 0;
    for (uint32_t i = order_blocks(r, ordered); i < count && !burin_failed(r->m); i++)
        if (claim_named_blocks(r, ordered[i]))
            dominate_successors(r, ordered[i]);
    return !burin_failed(r->m);
}
