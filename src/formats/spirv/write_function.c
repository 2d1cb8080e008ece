/* Converts the control tree to a control-flow graph. Lays a function's tree out as blocks, in the
 * order of its list. Params become phis, but for one that gets the same value on every way in: that
 * value dominates it, and is used as it is.
 *
 * A marker's mark is the index of its label. */
#include "formats/spirv/writer.h"
#include "ir/builder.h"
#include "ir/debug_info.h"

#include <string.h>

#define CODE BURIN_SECTION_CODE

typedef struct label {
    uint32_t id;
    uint32_t first_source, last_source; /* Of a list; 0 is none. */
    uint32_t phis_at;                   /* A loop: its phis wait there for the back edge. */
    bool is_skipped;                    /* An empty arm: its header goes straight to the end. */
} label;

typedef struct source {
    burin_ref edge;
    uint32_t block, next;
} source;

typedef struct layout {
    burin_writer *w;
    burin_module *m;
    BURIN_VECTOR(label) labels;
    BURIN_VECTOR(source) sources;
    uint32_t block, entry_block;
    burin_ref open_header; /* A loop whose OpLoopMerge is still to end the current block. */
    burin_ref location;
} layout;

static label *label_of(const layout *l, burin_ref marker)
{
    return &l->labels.items[burin_at(l->m, marker)->mark];
}

static void add_label(layout *l, burin_ref marker, uint32_t id)
{
    if (burin_push(l->m->scratch, l->labels, (label){.id = id}))
        burin_at(l->m, marker)->mark = l->labels.count - 1;
}

static void start_block(layout *l, uint32_t id)
{
    burin_write_op(l->w, CODE, OpLabel, id);
    l->block = id;
    l->location = 0;
}

static void locate(layout *l, burin_ref ref)
{
    burin_ref location = burin_at(l->m, ref)->location;
    if (location != l->location)
        burin_write_location(l->w, CODE, l->location, location);
    l->location = location;
}

/* Records that the current block leaves by this edge. Returns the id to branch to. */
static uint32_t take_edge(layout *l, burin_ref edge)
{
    burin_module *m = l->m;
    label *target = label_of(l, burin_target_of(m, edge));
    if (target->phis_at) {
        uint32_t at = target->phis_at;
        for (uint32_t i = 1; i < burin_arg_count(m, edge) && !burin_failed(m); i++) {
            at += l->w->sections[CODE].items[at] >> 16;
            l->w->sections[CODE].items[at - 2] = burin_id_of(l->w, burin_arg(m, edge, i));
            l->w->sections[CODE].items[at - 1] = l->block;
        }
    } else if (burin_arg_count(m, edge) > burin_first_value(m, edge) &&
               burin_push(m->scratch, l->sources, (source){edge, l->block, 0})) {
        uint32_t *link = target->last_source ? &l->sources.items[target->last_source].next
                                             : &target->first_source;
        *link = target->last_source = l->sources.count - 1;
    }
    return target->id;
}

/* The one value that param `index` gets, or 0. */
static burin_ref only_value(const layout *l, const label *target, burin_ref param, uint32_t index)
{
    if (!target->first_source)
        return burin_undef(l->m, burin_type_of(l->m, param));
    burin_ref only = 0;
    for (uint32_t i = target->first_source; i; i = l->sources.items[i].next) {
        burin_ref value =
            burin_unalias(l->m, burin_edge_value(l->m, l->sources.items[i].edge, index));
        if (only && value != only)
            return 0;
        only = value;
    }
    return only;
}

static void alias(layout *l, burin_ref param, burin_ref value)
{
    burin_module *m = l->m;
    burin_at(m, param)->mark = BURIN_MARK_ALIAS | value;
    if (!burin_has_flag(m, param, BURIN_NON_UNIFORM) ||
        burin_has_flag(m, value, BURIN_NON_UNIFORM | BURIN_GLOBAL))
        return;
    burin_set_flag(m, value, BURIN_NON_UNIFORM);
    uint32_t id = burin_id_of(l->w, value);
    burin_write_op(l->w, BURIN_SECTION_ANNOTATIONS, OpDecorate, id, BURIN_DECORATION_NON_UNIFORM);
}

static void write_phi(layout *l, const label *target, burin_ref param, uint32_t index, bool is_loop)
{
    burin_writer *w = l->w;
    uint32_t start = burin_begin(w, CODE, OpPhi);
    burin_put(w, CODE, burin_id_of(w, burin_type_of(l->m, param)));
    burin_put(w, CODE, burin_id_of(w, param));
    for (uint32_t i = target->first_source; i; i = l->sources.items[i].next) {
        burin_put(w, CODE, burin_id_of(w, burin_edge_value(l->m, l->sources.items[i].edge, index)));
        burin_put(w, CODE, l->sources.items[i].block);
    }
    if (is_loop) {
        burin_put(w, CODE, 0);
        burin_put(w, CODE, 0);
    }
    burin_end(w, CODE, start);
    burin_write_annotations(w, param);
}

static void enter_label(layout *l, burin_ref marker)
{
    label *target = label_of(l, marker);
    bool is_loop = burin_op_of(l->m, marker) == BURIN_OP_LOOP;
    start_block(l, target->id);
    if (is_loop)
        target->phis_at = l->w->sections[CODE].count;
    uint32_t index = 0;
    burin_for_params(param, l->m, marker) {
        burin_ref only = is_loop ? 0 : only_value(l, target, param, index);
        if (only)
            alias(l, param, only);
        else
            write_phi(l, target, param, index, is_loop);
        index++;
    }
}

static void write_merge(layout *l, burin_ref opener)
{
    burin_writer *w = l->w;
    bool is_loop = burin_op_of(l->m, opener) == BURIN_OP_LOOP;
    uint32_t start = burin_begin(w, CODE, is_loop ? OpLoopMerge : OpSelectionMerge);
    burin_put(w, CODE, label_of(l, burin_end_of(l->m, opener))->id);
    if (is_loop)
        burin_put(w, CODE, label_of(l, burin_peer(l->m, opener))->id);
    burin_ref hint = burin_at(l->m, opener)->decorations;
    if (burin_op_of(l->m, hint) == (is_loop ? BURIN_OP_LOOP_CONTROL : BURIN_OP_SELECTION_CONTROL))
        burin_put_operands(w, CODE, hint, 1);
    else
        burin_put(w, CODE, 0);
    burin_end(w, CODE, start);
}

/* A loop's first code and first exit share its header, the shape that reads as `for`. */
static void prepare_to_branch(layout *l, burin_ref ref)
{
    locate(l, ref);
    if (l->open_header)
        write_merge(l, l->open_header);
    l->open_header = 0;
}

/* Ends the loop header, ahead of a terminator that cannot follow an OpLoopMerge. */
static void leave_header(layout *l)
{
    if (!l->open_header)
        return;
    uint32_t next = l->w->bound++;
    prepare_to_branch(l, l->open_header);
    burin_write_op(l->w, CODE, OpBranch, next);
    start_block(l, next);
}

/* Returns the last instruction that it wrote. */
static burin_ref write_jump_if(layout *l, burin_ref jump)
{
    burin_module *m = l->m;
    burin_ref next = burin_next_code(m, jump);
    bool takes_next =
        burin_op_of(m, next) == BURIN_OP_JUMP && burin_arg(m, next, 0) != burin_arg(m, jump, 0);
    if (takes_next)
        burin_evict_debug_before_jump(m, next);
    prepare_to_branch(l, jump);
    uint32_t condition = burin_id_of(l->w, burin_arg(m, jump, 1));
    uint32_t taken = take_edge(l, jump);
    uint32_t other = takes_next ? take_edge(l, next) : l->w->bound++;
    bool negated = burin_has_flag(m, jump, BURIN_NEGATED);
    burin_write_op(l->w, CODE, OpBranchConditional, condition, negated ? other : taken,
                   negated ? taken : other);
    if (takes_next)
        return next;
    start_block(l, other);
    return jump;
}

static bool only_jumps_to(const burin_module *m, burin_ref marker, burin_ref end)
{
    burin_ref first = burin_next_code(m, marker);
    return burin_op_of(m, first) == BURIN_OP_JUMP && burin_arg(m, first, 0) == end;
}

/* The header branches for this arm, which then has no block. */
static void skip_arm(layout *l, burin_ref marker)
{
    const burin_ref jump = burin_next_code(l->m, marker);
    burin_evict_debug_before_jump(l->m, jump);
    add_label(l, marker, take_edge(l, jump));
    label_of(l, marker)->is_skipped = true;
}

static void write_if(layout *l, burin_ref opener)
{
    burin_module *m = l->m;
    burin_ref otherwise = burin_peer(m, opener);
    burin_ref end = burin_peer(m, otherwise);
    bool skips_else = only_jumps_to(m, otherwise, end);
    if (!skips_else && only_jumps_to(m, opener, end))
        skip_arm(l, opener);
    else
        add_label(l, opener, l->w->bound++);
    if (skips_else)
        skip_arm(l, otherwise);
    else
        add_label(l, otherwise, l->w->bound++);
    write_merge(l, opener);
    uint32_t condition = burin_id_of(l->w, burin_arg(m, opener, 0));
    burin_write_op(l->w, CODE, OpBranchConditional, condition, label_of(l, opener)->id,
                   label_of(l, otherwise)->id);
}

static bool falls_through(const burin_module *m, burin_ref marker)
{
    burin_ref next_case = burin_peer(m, marker);
    for (burin_ref ref = burin_next(m, marker); ref != next_case; ref = burin_next(m, ref)) {
        if (burin_opens_construct(burin_op_of(m, ref)))
            ref = burin_end_of(m, ref);
        else if (burin_is(m, ref, BURIN_IS_JUMP) && burin_arg(m, ref, 0) == next_case)
            return true;
    }
    return false;
}

/* Returns the default's id. Any other case keeps its block even if that is empty: for ESSL 1.00,
 * SPIRV-Cross writes one that leads straight to the merge as a `case` outside any switch. */
static uint32_t label_cases(layout *l, burin_ref opener, burin_ref end)
{
    burin_module *m = l->m;
    uint32_t fallback = 0;
    burin_ref previous = opener;
    for (burin_ref one = burin_peer(m, opener); one != end; one = burin_peer(m, one)) {
        if (burin_has_flag(m, one, BURIN_DEFAULT) && only_jumps_to(m, one, end) &&
            !falls_through(m, previous)) {
            skip_arm(l, one);
        } else {
            add_label(l, one, l->w->bound++);
            take_edge(l, one);
        }
        fallback = burin_has_flag(m, one, BURIN_DEFAULT) ? label_of(l, one)->id : fallback;
        previous = one;
    }
    return fallback;
}

static void write_switch(layout *l, burin_ref opener, burin_ref end)
{
    burin_writer *w = l->w;
    burin_module *m = l->m;
    uint32_t fallback = label_cases(l, opener, end);
    write_merge(l, opener);
    uint32_t start = burin_begin(w, CODE, OpSwitch);
    burin_put(w, CODE, burin_id_of(w, burin_arg(m, opener, 0)));
    burin_put(w, CODE, fallback);
    for (burin_ref one = burin_peer(m, opener); one != end; one = burin_peer(m, one))
        burin_for_args(value, m, burin_arg(m, one, 0)) {
            burin_put_bits(w, CODE, *value);
            burin_put(w, CODE, label_of(l, one)->id);
        }
    burin_end(w, CODE, start);
}

static void write_block_as_switch(layout *l, burin_ref opener)
{
    add_label(l, opener, l->w->bound++);
    write_merge(l, opener);
    uint32_t zero = burin_id_of(l->w, burin_const_u32(l->m, 0));
    burin_write_op(l->w, CODE, OpSwitch, zero, label_of(l, opener)->id);
}

static void write_loop_entry(layout *l, burin_ref loop)
{
    add_label(l, loop, l->w->bound++);
    add_label(l, burin_peer(l->m, loop), l->w->bound++);
    uint32_t header = take_edge(l, loop);
    burin_write_op(l->w, CODE, OpBranch, header);
    l->open_header = loop;
}

/* Returns the last node that it dealt with. */
static burin_ref write_marker(layout *l, burin_ref marker)
{
    burin_op op = burin_op_of(l->m, marker);
    if (burin_opens_construct(op)) {
        burin_ref end = burin_end_of(l->m, marker);
        leave_header(l);
        locate(l, marker);
        add_label(l, end, l->w->bound++);
        if (op == BURIN_OP_IF)
            write_if(l, marker);
        else if (op == BURIN_OP_LOOP)
            write_loop_entry(l, marker);
        else if (op == BURIN_OP_BLOCK)
            write_block_as_switch(l, marker);
        else
            write_switch(l, marker, end);
    }
    if (op == BURIN_OP_SWITCH)
        return marker;
    if (label_of(l, marker)->is_skipped)
        return burin_next(l->m, marker);
    enter_label(l, marker);
    return marker;
}

/* SPIR-V wants a sampled image made in the block that uses it. */
static uint32_t write_sampled_image(layout *l, burin_ref pair, burin_ref type, bool non_uniform)
{
    burin_writer *w = l->w;
    uint32_t words[] = {OpSampledImage, burin_id_of(w, type), 0, 0, 0};
    words[3] = burin_id_of(w, burin_arg(l->m, pair, 0));
    words[4] = burin_id_of(w, burin_arg(l->m, pair, 1));
    words[2] = w->bound++;
    burin_put_instruction(w, CODE, words, sizeof words / sizeof *words);
    if (non_uniform)
        burin_write_op(w, BURIN_SECTION_ANNOTATIONS, OpDecorate, words[2],
                       BURIN_DECORATION_NON_UNIFORM);
    return words[2];
}

static void rebuild_sampled_images(layout *l, burin_ref user)
{
    burin_module *m = l->m;
    burin_for_args(arg, m, user) {
        burin_ref pair = burin_unalias(m, *arg);
        if (burin_op_of(m, pair) == BURIN_OP_SAMPLED_IMAGE)
            burin_at(m, pair)->mark = write_sampled_image(
                l, pair, burin_type_of(m, pair), burin_has_flag(m, pair, BURIN_NON_UNIFORM));
    }
}

static void write_texture(layout *l, burin_ref ref)
{
    burin_module *m = l->m;
    burin_ref texture = burin_arg(m, ref, 0);
    uint32_t combined =
        texture == burin_arg(m, ref, 1)
            ? burin_id_of(l->w, texture)
            : write_sampled_image(l, ref, burin_sampled_image_type(m, burin_type_of(m, texture)),
                                  burin_has_flag(m, ref, BURIN_NON_UNIFORM_TEXTURE));
    uint32_t start = burin_begin_node(l->w, CODE, ref);
    burin_put(l->w, CODE, combined);
    burin_put_operands(l->w, CODE, ref, 2);
    burin_end(l->w, CODE, start);
    burin_write_annotations(l->w, ref);
}

/* Variables go to the top, so only one that is there already keeps its initialiser. */
static void write_variable(layout *l, burin_ref var, uint32_t initializer)
{
    burin_module *m = l->m;
    if (burin_arg_count(m, var) > initializer && l->block != l->entry_block) {
        burin_builder b = burin_builder_before(m, burin_next(m, var));
        burin_store(&b, var, burin_arg(m, var, initializer));
        burin_truncate(m, var, initializer);
    }
    burin_write_node(l->w, BURIN_SECTION_FUNCTIONS, var);
}

/* A sampled image exists only where code uses it. */
static bool describes_sampled_image(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) == BURIN_OP_DEBUG)
        burin_for_args(arg, m, ref)
            if (burin_op_of(m, burin_unalias(m, *arg)) == BURIN_OP_SAMPLED_IMAGE)
                return true;
    return false;
}

static void write_plain(layout *l, burin_ref ref)
{
    if (burin_is(l->m, ref, BURIN_IS_TERMINATOR))
        leave_header(l);
    locate(l, ref);
    burin_hide_constants(l->w, ref);
    if (burin_may_contain(l->m, BURIN_OP_SAMPLED_IMAGE)) {
        if (describes_sampled_image(l->m, ref))
            return;
        rebuild_sampled_images(l, ref);
    }
    if (burin_is(l->m, ref, BURIN_IS_TEXTURE))
        write_texture(l, ref);
    else
        burin_write_node(l->w, CODE, ref);
}

/* Returns the last node that it dealt with. */
static burin_ref write_inst(layout *l, burin_ref ref)
{
    switch (burin_op_of(l->m, ref)) {
    case BURIN_OP_PARAM:
    case BURIN_OP_SAMPLED_IMAGE:
        break;
    case BURIN_OP_VAR:
        write_variable(l, ref, 0);
        break;
    case BURIN_OP_UNTYPED_VARIABLE_KHR:
        write_variable(l, ref, 2);
        break;
    case BURIN_OP_JUMP: {
        prepare_to_branch(l, ref);
        uint32_t target = take_edge(l, ref);
        burin_write_op(l->w, CODE, OpBranch, target);
        break;
    }
    case BURIN_OP_JUMP_IF:
        return write_jump_if(l, ref);
    case BURIN_OP_LOOP: {
        const burin_ref before = burin_prev(l->m, ref);
        return burin_shape_loop(l->m, ref) ? before : write_marker(l, ref);
    }
    default:
        if (burin_is(l->m, ref, BURIN_IS_MARKER))
            return write_marker(l, ref);
        write_plain(l, ref);
    }
    return ref;
}

static void write_head(burin_writer *w, burin_ref func)
{
    burin_module *m = w->m;
    burin_ref line = burin_arg(m, burin_at(m, func)->location, BURIN_LOCATION_LINE);
    if (line)
        burin_write_node(w, BURIN_SECTION_FUNCTIONS, line);
    burin_write_node(w, BURIN_SECTION_FUNCTIONS, func);
    burin_for_params(param, m, burin_body(m, func)) {
        uint32_t type = burin_id_of(w, burin_type_of(m, param));
        uint32_t id = burin_id_of(w, param);
        burin_write_op(w, BURIN_SECTION_FUNCTIONS, OpFunctionParameter, type, id);
        burin_write_annotations(w, param);
    }
    if (line)
        burin_write_op(w, BURIN_SECTION_FUNCTIONS, OpNoLine);
}

/* It must be in the first block, and a pass may have put control flow ahead of it. */
static void hoist_debug_definition(burin_module *m, burin_ref func)
{
    const burin_ref definition = burin_debug_definition(m, func);
    burin_ref ref = burin_next(m, burin_body(m, func));
    while (definition && ref != definition && !burin_is(m, ref, BURIN_IS_MARKER))
        ref = burin_next(m, ref);
    if (!definition || ref == definition)
        return;
    burin_for_args(arg, m, definition)
        if (!burin_has_flag(m, *arg, BURIN_GLOBAL))
            return;
    burin_remove(m, definition);
    burin_insert_before(m, definition, ref);
}

/* Moves the code of the previous function to just after its variables. */
static void flush_code(burin_writer *w)
{
    burin_words *code = &w->sections[CODE];
    burin_words *out = &w->sections[BURIN_SECTION_FUNCTIONS];
    if (!code->count || !burin_make_room(w, out, code->count))
        return;
    memcpy(out->items + out->count, code->items, code->count * sizeof *code->items);
    out->count += code->count;
    code->count = 0;
}

void burin_write_function(burin_writer *w, burin_ref func)
{
    burin_module *m = w->m;
    flush_code(w);
    if (burin_has_debug_info(m))
        hoist_debug_definition(m, func);
    write_head(w, func);
    layout l = {.w = w, .m = m, .block = w->bound, .entry_block = w->bound};
    burin_write_op(w, BURIN_SECTION_FUNCTIONS, OpLabel, l.block);
    w->bound++;
    burin_push(m->scratch, l.labels, (label){0});
    burin_push(m->scratch, l.sources, (source){0});

    burin_ref body = burin_body(m, func);
    burin_for_insts(ref, m, burin_next(m, body), burin_peer(m, body)) {
        if (burin_writes_fast(w))
            ref = burin_write_fast_path(w, ref, l.location);
        if (ref == burin_peer(m, body) || burin_failed(m))
            break;
        ref = write_inst(&l, ref);
    }
    burin_write_op(w, CODE, OpFunctionEnd);
}
