/* Converts a function's control-flow graph to the control tree, keeping the module's own merges,
 * which say where invocations reconverge.
 *
 * A branch to a block that has a role is a jump to a label. Any other block has one predecessor,
 * and is read in line there. A tail that several arms share follows a `block` round the branch that
 * dominates it.
 *
 * A marker's mark is the depth of its construct. A constant's is the last switch with it as a
 * case. */
#include "formats/spirv/reader.h"
#include "ir/builder.h"
#include "ir/validate.h"

typedef struct open_construct {
    burin_ref opener;
    burin_ref outer_cursor;
    uint32_t header, merge; /* Blocks. `merge` is 0 if nothing follows. */
    uint32_t outer_barrier, outer_region;
    uint32_t first_case, current_case;
} open_construct;

typedef struct switch_case {
    burin_ref marker, values, last;
    uint32_t block;
    uint32_t falls_to; /* A case's index plus 1, or 0. */
    bool is_fallen_into;
} switch_case;

typedef struct tree {
    burin_reader *r;
    burin_module *m;
    burin_ref cursor; /* The marker that closes the current region. */
    burin_ref passed; /* The marker that closed the one before. */
    uint32_t barrier; /* The depth of the loop whose continue region this is within, or 0. */
    uint32_t nesting; /* As SPIR-V counts it. */
    BURIN_VECTOR(open_construct) open;
    BURIN_VECTOR(switch_case) cases;
} tree;

/* The next block to read. */
typedef struct step {
    uint32_t block;
    uint32_t from; /* Its predecessor; or 0 if the marker that has just been passed leads to it. */
} step;

static const step STOP = {0};

static burin_block *block_at(const tree *t, uint32_t index)
{
    return &t->r->blocks.items[index];
}

static uint32_t successor(const tree *t, uint32_t block, uint32_t which)
{
    return t->r->successors.items[block_at(t, block)->first_successor + which];
}

static bool fail_structure(const tree *t, const char *cause)
{
    return burin_fail_invalid(t->m, "control flow is not structured: %s", cause);
}

/* Adds an instruction that has no result, with up to two operands. */
static burin_ref emit(tree *t, burin_op op, burin_ref first, burin_ref second)
{
    const burin_ref args[BURIN_USUAL_ARGS] = {first, second};
    const burin_ref ref = burin_create_with(t->m, op, 0, args, (first != 0) + (second != 0));
    burin_at(t->m, ref)->location = t->r->location;
    burin_insert_before(t->m, ref, t->cursor);
    return ref;
}

/* The block that the header's merge instruction names in this role, if the header has it. */
static uint32_t named_block(const tree *t, uint32_t header, burin_role role)
{
    uint32_t at = block_at(t, header)->merge_at;
    uint32_t index = burin_block_of(t->r, t->r->words[at + (role == BURIN_ROLE_MERGE ? 1 : 2)]);
    return block_at(t, index)->role == role && block_at(t, index)->owner == header ? index : 0;
}

static void open_region(burin_reader *r)
{
    r->region = burin_push(r->m->scratch, r->region_ends, UINT32_MAX) ? r->region_ends.count - 1
                                                                      : BURIN_NO_REGION;
}

static void close_region(burin_reader *r)
{
    r->region_ends.items[r->region] = r->m->count;
}

static burin_ref open_construct_at(tree *t, burin_op op, burin_ref operand, uint32_t header,
                                   uint32_t merge)
{
    burin_module *m = t->m;
    t->nesting += op != BURIN_OP_BLOCK;
    if (t->nesting > BURIN_MAX_NESTING + 1)
        return burin_fail_invalid(m, "control flow is nested more than %d deep", BURIN_MAX_NESTING);
    burin_builder b = burin_builder_before(m, t->cursor);
    burin_ref opener = burin_empty_construct(&b, op, operand);
    open_construct construct = {opener,     t->cursor,    header,         merge,
                                t->barrier, t->r->region, t->cases.count, 0};
    if (burin_failed(m) || !burin_push(m->scratch, t->open, construct))
        return 0;
    burin_at(m, opener)->location = t->r->location;
    burin_at(m, opener)->mark = t->open.count;
    burin_for_parts(part, m, opener) {
        burin_at(m, part)->mark = t->open.count;
        burin_at(m, part)->location = 0;
    }
    if (merge)
        block_at(t, merge)->label = burin_end_of(m, opener);
    t->cursor = burin_peer(m, opener);
    open_region(t->r);
    return opener;
}

static void read_control_hint(tree *t, burin_ref opener, burin_op op, uint32_t at)
{
    burin_reader *r = t->r;
    uint32_t from = at + (op == BURIN_OP_LOOP_CONTROL ? 3 : 2);
    if (!r->words[from] || !opener)
        return;
    burin_read_at(r, at);
    burin_ref decoration_node = burin_start_decoration(t->m, op, 0);
    burin_read_operands(r, decoration_node, burin_op_table[op].shape + 1, from,
                        at + burin_length_at(r, at));
    decoration_node = burin_finish_decoration(t->m, decoration_node);
    burin_at(t->m, opener)->decorations = decoration_node;
}

/* 0 if the block is read in line. */
static burin_ref label_of(const tree *t, uint32_t index)
{
    const burin_block *block = block_at(t, index);
    return block->back_label ? block->back_label : block->label;
}

static bool mark_fallthrough(tree *t, burin_ref label, uint32_t to)
{
    const open_construct *owner = &t->open.items[burin_at(t->m, label)->mark - 1];
    switch_case *source = &t->cases.items[owner->current_case];
    uint32_t target = block_at(t, to)->case_index;
    if (source->falls_to ? source->falls_to != target + 1 : t->cases.items[target].is_fallen_into)
        return fail_structure(t, "cases do not fall through one to one");
    source->falls_to = target + 1;
    t->cases.items[target].is_fallen_into = true;
    return true;
}

static bool may_jump(tree *t, burin_ref label, uint32_t to, bool is_conditional)
{
    burin_op op = burin_op_of(t->m, label);
    uint32_t depth = burin_at(t->m, label)->mark;
    if (depth > t->barrier && op != BURIN_OP_LOOP)
        return op != BURIN_OP_CASE || mark_fallthrough(t, label, to);
    bool ends_continue = depth == t->barrier && depth == t->open.count &&
                         (op == BURIN_OP_END || (op == BURIN_OP_LOOP && !is_conditional));
    return ends_continue ||
           fail_structure(t, "a loop is repeated or left from the wrong part of its continue "
                             "construct, or from outside it");
}

static burin_ref emit_jump(tree *t, uint32_t from, uint32_t to, burin_ref condition)
{
    burin_ref label = label_of(t, to);
    if (!may_jump(t, label, to, condition != 0))
        return 0;
    burin_ref jump = emit(t, condition ? BURIN_OP_JUMP_IF : BURIN_OP_JUMP, label, condition);
    burin_await_phi_values(t->r, jump, from, to);
    return jump;
}

static step follow(tree *t, uint32_t from, uint32_t to)
{
    const burin_block *block = block_at(t, to);
    burin_read_at(t->r, block_at(t, from)->terminator_at);
    if (label_of(t, to))
        emit_jump(t, from, to, 0);
    else if (block->role == BURIN_ROLE_PLAIN && block->order > block_at(t, from)->order)
        return (step){to, from};
    else
        fail_structure(t, "a branch enters or leaves a construct in the wrong place");
    return STOP;
}

/* Returns the block that the selection's own end leads to. */
static uint32_t open_tails(tree *t, uint32_t header, uint32_t merge)
{
    if (!block_at(t, header)->tails)
        return merge;
    if (merge)
        open_construct_at(t, BURIN_OP_BLOCK, 0, header, merge);
    for (uint32_t tail = block_at(t, header)->tails; tail; tail = block_at(t, tail)->sibling)
        open_construct_at(t, BURIN_OP_BLOCK, 0, header, tail);
    return 0;
}

/* One way out goes by a conditional jump, and the other carries on. */
static step read_conditional_exit(tree *t, uint32_t block, burin_ref condition)
{
    burin_module *m = t->m;
    burin_ref if_true = label_of(t, successor(t, block, 0));
    burin_ref if_false = label_of(t, successor(t, block, 1));
    bool true_goes_on = !if_true || burin_op_of(m, if_true) == BURIN_OP_LOOP ||
                        (if_true == t->cursor && burin_op_of(m, if_false) != BURIN_OP_LOOP);
    bool negated = true_goes_on && if_false;
    uint32_t taken = successor(t, block, negated);
    uint32_t other = successor(t, block, !negated);
    if (taken == other)
        return follow(t, block, other);
    if (t->barrier && burin_at(m, label_of(t, taken))->mark == t->barrier &&
        burin_op_of(m, label_of(t, other)) != BURIN_OP_LOOP)
        return fail_structure(t, "only its back-edge block may leave a continue construct"), STOP;

    burin_ref jump = emit_jump(t, block, taken, condition);
    if (!jump || burin_failed(m) || !burin_check_types(m, jump))
        return STOP;
    burin_set_flag(m, jump, negated ? BURIN_NEGATED : 0);
    return follow(t, block, other);
}

static step read_if(tree *t, uint32_t block, uint32_t merge, bool is_declared)
{
    burin_reader *r = t->r;
    burin_ref condition = burin_read_id(r, r->words[block_at(t, block)->terminator_at + 1], 'v');
    if (!condition)
        return STOP;
    if (!is_declared &&
        (label_of(t, successor(t, block, 0)) || label_of(t, successor(t, block, 1))))
        return read_conditional_exit(t, block, condition);
    burin_ref opener = open_construct_at(t, BURIN_OP_IF, condition, block, merge);
    if (!opener || !burin_check_types(t->m, opener))
        return STOP;
    if (is_declared)
        read_control_hint(t, opener, BURIN_OP_SELECTION_CONTROL, block_at(t, block)->merge_at);
    return follow(t, block, successor(t, block, 0));
}

static switch_case *case_for(tree *t, uint32_t target)
{
    burin_module *m = t->m;
    burin_block *block = block_at(t, target);
    if (block->case_index >= burin_top(t->open).first_case && block->case_index < t->cases.count &&
        t->cases.items[block->case_index].block == target)
        return &t->cases.items[block->case_index];

    burin_builder b = burin_builder_before(m, t->cursor);
    switch_case fresh = {.marker = burin_build(&b, BURIN_OP_CASE, 0),
                         .values = burin_create(m, BURIN_OP_CASE_VALUES, 0),
                         .block = target};
    if (burin_failed(m) || !burin_push(m->scratch, t->cases, fresh))
        return NULL;
    burin_at(m, fresh.marker)->mark = t->open.count;
    /* A case of an outer switch keeps its index there. */
    if (block->role != BURIN_ROLE_CASE || block->owner == burin_top(t->open).header)
        block->case_index = t->cases.count - 1;
    return &burin_top(t->cases);
}

static bool is_own_case(const tree *t, uint32_t index)
{
    return block_at(t, index)->role == BURIN_ROLE_CASE &&
           block_at(t, index)->owner == burin_top(t->open).header;
}

static void link_cases(tree *t)
{
    burin_module *m = t->m;
    const open_construct *top = &burin_top(t->open);
    burin_ref previous = top->opener;
    for (uint32_t i = top->first_case; i < t->cases.count; i++) {
        switch_case *one = &t->cases.items[i];
        burin_append(m, one->marker, burin_intern(m, one->values));
        burin_at(m, previous)->peer = one->marker;
        previous = one->marker;
        if (is_own_case(t, one->block)) {
            block_at(t, one->block)->label = one->marker;
            burin_await_phi_values(t->r, one->marker, top->header, one->block);
        }
    }
    burin_at(m, previous)->peer = t->cursor;
    t->cursor = burin_peer(m, top->opener);
}

static void read_switch(tree *t, uint32_t block, uint32_t merge)
{
    burin_reader *r = t->r;
    burin_module *m = t->m;
    const uint32_t at = block_at(t, block)->terminator_at;
    burin_ref selector = burin_read_id(r, r->words[at + 1], 'v');
    burin_ref opener = selector ? open_construct_at(t, BURIN_OP_SWITCH, selector, block, merge) : 0;
    if (!opener || !burin_check_types(m, opener))
        return;
    read_control_hint(t, opener, BURIN_OP_SELECTION_CONTROL, block_at(t, block)->merge_at);

    const uint32_t words = burin_literal_words(r, at);
    const uint32_t *literal = &r->words[at + 3];
    for (uint32_t i = 1; i < block_at(t, block)->successor_count; i++, literal += words + 1) {
        const switch_case *one = case_for(t, successor(t, block, i));
        if (!one)
            return;
        uint64_t bits = literal[0] | (words == 2 ? (uint64_t)literal[1] << 32 : 0);
        burin_ref value = burin_const(m, burin_type_of(m, selector), bits);
        if (burin_at(m, value)->mark == opener)
            burin_fail_invalid(m, "two cases of OpSwitch have the same value");
        burin_at(m, value)->mark = opener;
        burin_append(m, one->values, value);
    }
    const switch_case *fallback = case_for(t, successor(t, block, 0));
    if (!fallback)
        return;
    burin_set_flag(m, fallback->marker, BURIN_DEFAULT);
    link_cases(t);
}

static void read_last_instruction(tree *t, uint32_t at)
{
    burin_module *m = t->m;
    if (!burin_read_instruction(t->r, at, t->cursor))
        return;
    burin_ref last = burin_prev(m, t->cursor);
    burin_ref returns = burin_type_of(m, t->r->function.func);
    if (t->barrier && burin_op_of(m, last) != BURIN_OP_UNREACHABLE)
        fail_structure(t, "a continue construct leaves the function");
    else if (burin_op_of(m, last) == BURIN_OP_RETURN &&
             (burin_arg_count(m, last) ? burin_type_of(m, burin_arg(m, last, 0)) != returns
                                       : burin_op_of(m, returns) != BURIN_OP_TYPE_VOID))
        burin_fail_invalid(m, "the function does not return what its type says");
}

static step read_terminator(tree *t, uint32_t index)
{
    const burin_block *block = block_at(t, index);
    bool selects = block->merge_at && !burin_heads_loop(t->r, block);
    burin_read_at(t->r, block->terminator_at);
    uint32_t merge = open_tails(t, index, selects ? named_block(t, index, BURIN_ROLE_MERGE) : 0);
    if (burin_failed(t->m))
        return STOP;
    switch (burin_opcode_at(t->r, block->terminator_at)) {
    case OpBranch:
        return follow(t, index, successor(t, index, 0));
    case OpBranchConditional:
        return read_if(t, index, merge, selects);
    case OpSwitch:
        read_switch(t, index, merge);
        return STOP;
    default:
        read_last_instruction(t, block->terminator_at);
        return STOP;
    }
}

static bool continues_at_header(const tree *t, uint32_t header)
{
    return burin_block_of(t->r, t->r->words[block_at(t, header)->merge_at + 2]) == header;
}

static burin_ref open_loop(tree *t, uint32_t header)
{
    burin_read_at(t->r, block_at(t, header)->merge_at);
    burin_ref loop =
        open_construct_at(t, BURIN_OP_LOOP, 0, header, named_block(t, header, BURIN_ROLE_MERGE));
    read_control_hint(t, loop, BURIN_OP_LOOP_CONTROL, block_at(t, header)->merge_at);
    uint32_t continuing = named_block(t, header, BURIN_ROLE_CONTINUE);
    if (continuing)
        block_at(t, continuing)->label = t->cursor;
    block_at(t, header)->back_label = continues_at_header(t, header) ? t->cursor : loop;
    return loop;
}

static step read_block(tree *t, step here)
{
    burin_reader *r = t->r;
    const burin_block *block = block_at(t, here.block);
    if (here.block != r->function.first_block)
        burin_clear_location(r);
    burin_block_entry way = {here.from ? 0 : t->passed, here.from, t->cursor};
    burin_ref loop = burin_heads_loop(r, block) ? open_loop(t, here.block) : 0;
    if (block->phis_end_at)
        burin_read_phis(r, here.block, way, loop);

    const uint32_t end = block->merge_at ? block->merge_at : block->terminator_at;
    for (uint32_t at = block->first_at; at < end && !burin_failed(t->m);
         at += burin_length_at(r, at)) {
        if (!r->skips_fast_paths)
            at = burin_read_fast_path(r, at, end, t->cursor);
        if (at < end && burin_opcode_at(r, at) != OpPhi && !burin_failed(t->m))
            burin_read_instruction(r, at, t->cursor);
    }
    return burin_failed(t->m) ? STOP : read_terminator(t, here.block);
}

/* Lays each chain of fallthroughs out in its order. */
static void order_cases(tree *t, const open_construct *construct, burin_ref end)
{
    burin_module *m = t->m;
    switch_case *cases = t->cases.items;
    for (uint32_t i = construct->first_case; i < t->cases.count; i++) {
        cases[i].last = burin_prev(m, burin_peer(m, cases[i].marker));
        if (label_of(t, cases[i].block) == cases[i].marker)
            block_at(t, cases[i].block)->label = 0;
    }
    uint32_t placed = construct->first_case;
    burin_ref previous = construct->opener;
    for (uint32_t head = construct->first_case; head < t->cases.count; head++) {
        for (uint32_t i = cases[head].is_fallen_into ? 0 : head + 1; i; i = cases[i - 1].falls_to) {
            burin_move_range(m, cases[i - 1].marker, cases[i - 1].last, end);
            burin_at(m, previous)->peer = cases[i - 1].marker;
            previous = cases[i - 1].marker;
            placed++;
        }
    }
    burin_at(m, previous)->peer = end;
    if (placed != t->cases.count)
        fail_structure(t, "cases fall through in a circle");
    t->cases.count = construct->first_case;
}

static step enter_case(tree *t, burin_ref marker)
{
    open_construct *top = &burin_top(t->open);
    bool is_first = marker == burin_peer(t->m, top->opener);
    top->current_case = is_first ? top->first_case : top->current_case + 1;
    uint32_t block = t->cases.items[top->current_case].block;
    return is_own_case(t, block) ? (step){.block = block} : follow(t, top->header, block);
}

static step enter_continue(tree *t)
{
    burin_module *m = t->m;
    const open_construct *top = &burin_top(t->open);
    t->barrier = t->open.count;
    uint32_t continuing = named_block(t, top->header, BURIN_ROLE_CONTINUE);
    if (continuing) {
        block_at(t, continuing)->label = 0;
        return (step){.block = continuing};
    }
    /* The header is its own continue target, or that is never reached. */
    bool passes_values = continues_at_header(t, top->header);
    burin_builder b = burin_builder_before(m, t->cursor);
    burin_ref back = burin_build(&b, BURIN_OP_JUMP, 0, top->opener);
    burin_move_builder(&b, back);
    burin_for_params(param, m, top->opener)
        burin_append(m, back,
                     passes_values ? burin_build(&b, BURIN_OP_PARAM, burin_type_of(m, param))
                                   : param);
    return STOP;
}

static step close_construct(tree *t, burin_ref end)
{
    open_construct closed = burin_pop(t->open);
    burin_op op = burin_op_of(t->m, closed.opener);
    if (op == BURIN_OP_SWITCH)
        order_cases(t, &closed, end);
    else if (op == BURIN_OP_LOOP)
        block_at(t, closed.header)->back_label = 0;
    t->nesting -= op != BURIN_OP_BLOCK;
    t->barrier = closed.outer_barrier;
    t->r->region = closed.outer_region;
    t->cursor = closed.outer_cursor;
    if (closed.merge)
        block_at(t, closed.merge)->label = 0;
    else {
        burin_builder b = burin_builder_before(t->m, t->cursor);
        burin_build(&b, BURIN_OP_UNREACHABLE, 0);
    }
    return (step){.block = closed.merge};
}

/* The current region is complete. */
static step enter_next_region(tree *t)
{
    const burin_ref marker = t->passed = t->cursor;
    burin_op op = burin_op_of(t->m, marker);
    burin_clear_location(t->r);
    close_region(t->r);
    if (op == BURIN_OP_END)
        return close_construct(t, marker);
    open_region(t->r);
    t->cursor = burin_peer(t->m, marker);
    if (op == BURIN_OP_CASE)
        return enter_case(t, marker);
    if (op == BURIN_OP_CONTINUE)
        return enter_continue(t);
    return follow(t, burin_top(t->open).header, successor(t, burin_top(t->open).header, 1));
}

static bool read_parameters(burin_reader *r, burin_ref before)
{
    burin_module *m = r->m;
    burin_ref signature = burin_at(m, r->function.func)->func.signature;
    uint32_t index = 1;
    uint32_t at = r->function.at;
    for (; burin_opcode_at(r, at) != OpLabel; at += burin_length_at(r, at)) {
        if (burin_opcode_at(r, at) != OpFunctionParameter)
            continue;
        burin_read_at(r, at);
        burin_ref type = burin_expect_words(r, at, 3) ? burin_read_id(r, r->words[at + 1], 't') : 0;
        if (index == burin_arg_count(m, signature) || type != burin_arg(m, signature, index++))
            return burin_fail_invalid(m, "the parameter does not match its function's type");
        burin_builder b = burin_builder_before(m, before);
        burin_ref param = burin_build(&b, BURIN_OP_PARAM, type);
        if (!burin_annotate(r, r->words[at + 2], param) ||
            !burin_define(r, r->words[at + 2], param))
            return false;
    }
    burin_read_at(r, at);
    return index == burin_arg_count(m, signature) ||
           burin_fail_invalid(m, "the function has fewer parameters than its type");
}

/* What stands among the parameters belongs to the first block. What follows a terminator describes
 * no code, and is passed over. */
static bool read_leading_debug_info(burin_reader *r, burin_ref before)
{
    for (uint32_t at = r->function.at; burin_opcode_at(r, at) != OpLabel;
         at += burin_length_at(r, at))
        if (burin_opcode_at(r, at) == OpExtInst && !burin_read_instruction(r, at, before))
            return false;
    return true;
}

static bool check_dominance(burin_reader *r)
{
    burin_ref value = burin_repair_scopes(r->m, r->function.func);
    if (!value)
        return !burin_failed(r->m);
    uint32_t at = r->function.at;
    while (at + 1 < r->count && burin_id_at(r, r->words[at])->ref != value)
        at++;
    burin_read_at(r, r->function.at);
    return burin_fail_invalid(r->m,
                              "in this function, %%%u is used where it may not have been defined",
                              (unsigned)r->words[at]);
}

bool burin_read_function(burin_reader *r)
{
    burin_module *m = r->m;
    burin_ref func = r->function.func;
    tree t = {.r = r, .m = m, .cursor = burin_peer(m, burin_body(m, func))};
    r->first_local = m->count;
    r->leaves_scope = false;
    open_region(r);
    burin_clear_location(r);
    burin_set_location(r, BURIN_LOCATION_LINE, burin_arg(m, burin_at(m, func)->location, 0));
    if (!read_parameters(r, t.cursor) || !read_leading_debug_info(r, t.cursor) ||
        !burin_build_graph(r))
        return false;

    step next = {.block = r->function.first_block};
    while ((next.block || t.open.count) && !burin_failed(m))
        next = next.block ? read_block(&t, next) : enter_next_region(&t);
    close_region(r);
    return !burin_failed(m) && burin_give_phi_values(r) && (!r->leaves_scope || check_dominance(r));
}
