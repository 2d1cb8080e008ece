/* Control flow, after its exits have been lowered: a jump then goes to the end of the innermost
 * `if`, or is WGSL's `break` or `continue`. A `block` that is left is a switch of one case. */
#include "formats/wgsl/writer.h"

/* Tint's limit on nested statements, and what each kind takes of it. */
enum { MAX_NESTING = 126, CHAINED_COST = 1, USUAL_COST = 2, SWITCH_COST = 3 };

typedef struct construct {
    burin_ref opener, end;
    burin_ref skipped; /* A jump or a region that its header has already spelled. */
    uint32_t nesting;
    uint32_t braces; /* Opened in the current region by conditional jumps to the end. */
    bool is_chained; /* Its else is one `if`, which closes the last brace for both. */
    bool has_header; /* A `for` or `while`, which needs no `continuing`. */
    bool has_continuing;
} construct;

typedef struct walk {
    burin_wgsl_writer *w;
    BURIN_VECTOR(construct) open;
    bool chains_next, may_have_returned;
} walk;

static burin_ref next_spoken(const burin_wgsl_writer *w, burin_ref ref)
{
    do
        ref = burin_next(w->m, ref);
    while (ref && burin_wgsl_is_silent(w, ref));
    return ref;
}

static void open_brace(burin_wgsl_writer *w)
{
    burin_wgsl_put(w, " {");
    w->indent++;
}

static void close_brace(burin_wgsl_writer *w)
{
    w->indent--;
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, "}");
}

static void deepen(walk *k, construct *c, uint32_t cost)
{
    c->nesting += cost;
    if (c->nesting > MAX_NESTING)
        burin_wgsl_refuse(k->w,
                          "browsers take about 60 levels of nested statements; move the inner "
                          "ones into a function that is marked DontInline");
}

static construct *enter(walk *k, burin_ref opener, uint32_t cost)
{
    const uint32_t outer = k->open.count ? burin_top(k->open).nesting : 0;
    const construct c = {opener, burin_end_of(k->w->m, opener), .nesting = outer};
    if (!burin_push(k->w->m->scratch, k->open, c))
        return NULL;
    deepen(k, &burin_top(k->open), cost);
    return &burin_top(k->open);
}

/* Gives the label's params their variables, and the values of `edge` if there is one. */
static void declare_params(burin_wgsl_writer *w, burin_ref label, burin_ref edge, burin_ref except)
{
    const burin_module *m = w->m;
    uint32_t index = 0;
    burin_for_params(param, m, label) {
        const burin_ref value = edge ? burin_edge_value(m, edge, index++) : 0;
        const bool is_shared = w->facts[param].alias != 0;
        if (param == except || (is_shared && (!value || burin_wgsl_is_in_place(w, param, value))))
            continue;
        burin_wgsl_start_line(w);
        if (is_shared)
            burin_wgsl_put_assignment(w, param, value);
        else
            burin_wgsl_put_variable(w, param, burin_type_of(m, param), value);
        burin_wgsl_put(w, ";");
    }
}

/* The jump to `end` that is all there is after this marker, or 0. */
static burin_ref bare_jump(const burin_wgsl_writer *w, burin_ref marker, burin_ref end)
{
    const burin_ref first = next_spoken(w, marker);
    return burin_op_of(w->m, first) == BURIN_OP_JUMP && burin_arg(w->m, first, 0) == end ? first
                                                                                         : 0;
}

/* Can its values be assigned ahead of the `if`, whether or not its arm would have run? */
static bool can_go_ahead(const walk *k, burin_ref marker, burin_ref jump)
{
    const burin_wgsl_writer *w = k->w;
    if (!jump || !burin_wgsl_count_copies(w, jump, NULL))
        return jump != 0;
    return !k->chains_next && burin_next(w->m, marker) == jump;
}

/* Returns the record after which to go on. */
static burin_ref open_if(walk *k, burin_ref opener)
{
    burin_wgsl_writer *w = k->w;
    const burin_module *m = w->m;
    const burin_ref otherwise = burin_peer(m, opener);
    const burin_ref end = burin_peer(m, otherwise);
    const bool skips_else = can_go_ahead(k, otherwise, bare_jump(w, otherwise, end));
    const bool skips_then = !skips_else && can_go_ahead(k, opener, bare_jump(w, opener, end));
    construct *c = enter(k, opener, k->chains_next ? CHAINED_COST : USUAL_COST);
    if (!c)
        return opener;
    c->skipped = skips_else ? otherwise : 0;
    if (!k->chains_next) {
        const burin_ref bare = skips_else ? otherwise : opener;
        declare_params(w, end, skips_else || skips_then ? bare_jump(w, bare, end) : 0, 0);
        burin_wgsl_start_line(w);
    }
    k->chains_next = false;
    burin_wgsl_put(w, "if ");
    if (skips_then)
        burin_wgsl_put_not(w, burin_arg(m, opener, 0));
    else
        burin_wgsl_put(w, "%v", burin_arg(m, opener, 0));
    open_brace(w);
    return skips_then ? otherwise : opener;
}

static void close_region(walk *k, construct *c)
{
    for (; c->braces; c->braces--, c->nesting -= USUAL_COST)
        close_brace(k->w);
}

/* Is the region one `if`, which has no variables of its own? */
static bool is_only_if(const burin_wgsl_writer *w, burin_ref marker, burin_ref end)
{
    const burin_module *m = w->m;
    const burin_ref inner = next_spoken(w, marker);
    if (burin_op_of(m, inner) != BURIN_OP_IF)
        return false;
    burin_for_params(result, m, burin_end_of(m, inner))
        if (!w->facts[result].alias)
            return false;
    const burin_ref jump = bare_jump(w, burin_end_of(m, inner), end);
    return jump && !burin_wgsl_count_copies(w, jump, NULL);
}

static burin_ref open_else(walk *k, construct *c, burin_ref marker)
{
    burin_wgsl_writer *w = k->w;
    if (c->skipped == marker)
        return burin_prev(w->m, c->end);
    close_brace(w);
    k->chains_next = c->is_chained = is_only_if(w, marker, c->end);
    burin_wgsl_put(w, k->chains_next ? " else " : " else");
    if (!k->chains_next)
        open_brace(w);
    return marker;
}

/* The condition under which the jump is taken, or else under which it is not. */
static void put_condition(burin_wgsl_writer *w, burin_ref jump, bool is_taken)
{
    if (burin_has_flag(w->m, jump, BURIN_NEGATED) == is_taken)
        burin_wgsl_put_not(w, burin_arg(w->m, jump, 1));
    else
        burin_wgsl_put(w, "%v", burin_arg(w->m, jump, 1));
}

static bool outlives_loop(const burin_wgsl_writer *w, burin_ref param, burin_ref end)
{
    burin_for_params(result, w->m, end)
        if (w->facts[result].alias == param)
            return true;
    return false;
}

static burin_ref initial_value(const burin_module *m, burin_ref loop, burin_ref wanted)
{
    uint32_t index = 0;
    for (burin_ref param = burin_next(m, loop); param != wanted; param = burin_next(m, param))
        index++;
    return burin_edge_value(m, loop, index);
}

static void put_header(burin_wgsl_writer *w, const construct *c, burin_ref counter,
                       const burin_ref step[2])
{
    if (!step[0]) {
        burin_wgsl_put(w, "while ");
        put_condition(w, c->skipped, false);
        return;
    }
    burin_wgsl_put(w, "for (");
    if (counter)
        burin_wgsl_put_variable(w, counter, burin_type_of(w->m, counter),
                                initial_value(w->m, c->opener, counter));
    burin_wgsl_put(w, "; ");
    put_condition(w, c->skipped, false);
    burin_wgsl_put(w, "; ");
    burin_wgsl_put_assignment(w, step[0], step[1]);
    burin_wgsl_put(w, ")");
}

/* A loop that tests first, and whose continue region makes at most one assignment, has a header. */
static void open_loop(walk *k, burin_ref loop)
{
    burin_wgsl_writer *w = k->w;
    const burin_module *m = w->m;
    construct *c = enter(k, loop, USUAL_COST);
    if (!c)
        return;
    const burin_ref test = next_spoken(w, loop);
    const burin_ref back_edge = next_spoken(w, burin_peer(m, loop));
    burin_ref step[2] = {0};
    const uint32_t steps =
        burin_is_back_edge(m, back_edge) ? burin_wgsl_count_copies(w, back_edge, step) : UINT32_MAX;
    c->has_header = steps <= 1 && burin_op_of(m, test) == BURIN_OP_JUMP_IF &&
                    burin_arg(m, test, 0) == c->end && !burin_wgsl_count_copies(w, test, NULL);
    c->has_continuing = !c->has_header && steps;
    c->skipped = c->has_header ? test : 0;
    const burin_ref counter =
        c->has_header && steps && !outlives_loop(w, step[0], c->end) ? step[0] : 0;

    declare_params(w, c->end, 0, 0);
    declare_params(w, loop, loop, counter);
    declare_params(w, burin_peer(m, loop), 0, 0);
    burin_wgsl_start_line(w);
    if (c->has_header)
        put_header(w, c, counter, step);
    else
        burin_wgsl_put(w, "loop");
    open_brace(w);
    if (!w->facts[c->end].uses) {
        /* WGSL wants an exit in the text, even of a loop that only a return leaves. */
        burin_wgsl_start_line(w);
        burin_wgsl_put(w, "if false { break; }");
    }
}

static burin_ref open_continuing(walk *k, construct *c, burin_ref marker)
{
    if (!c->has_continuing)
        return burin_prev(k->w->m, c->end);
    deepen(k, c, CHAINED_COST);
    burin_wgsl_start_line(k->w);
    burin_wgsl_put(k->w, "continuing");
    open_brace(k->w);
    return marker;
}

static void open_switch(walk *k, burin_ref opener)
{
    burin_wgsl_writer *w = k->w;
    const burin_module *m = w->m;
    const bool is_block = burin_op_of(m, opener) == BURIN_OP_BLOCK;
    if (!enter(k, opener, SWITCH_COST))
        return;
    burin_for_parts(part, m, opener)
        declare_params(w, part, burin_op_of(m, part) == BURIN_OP_CASE ? part : 0, 0);
    burin_wgsl_start_line(w);
    if (is_block)
        burin_wgsl_put(w, "switch 0 { default");
    else
        burin_wgsl_put(w, "switch %v", burin_arg(m, opener, 0));
    open_brace(w);
}

static void open_case(burin_wgsl_writer *w, const construct *c, burin_ref marker)
{
    const burin_module *m = w->m;
    const burin_ref values = burin_arg(m, marker, 0);
    const uint32_t count =
        burin_has_flag(m, marker, BURIN_DEFAULT) ? 0 : burin_arg_count(m, values);
    if (burin_peer(m, c->opener) != marker)
        close_brace(w);
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, count ? "case " : "default");
    for (uint32_t i = 0; i < count; i++) {
        burin_wgsl_put(w, i ? ", " : "");
        burin_wgsl_put_as(w, burin_arg(m, values, i), burin_type_of(m, burin_arg(m, c->opener, 0)));
    }
    open_brace(w);
}

static void close_construct(walk *k)
{
    burin_wgsl_writer *w = k->w;
    const construct c = burin_pop(k->open);
    const burin_op op = burin_op_of(w->m, c.opener);
    if (op == BURIN_OP_SWITCH || c.has_continuing)
        close_brace(w);
    if (c.is_chained)
        return;
    close_brace(w);
    burin_wgsl_put(w, op == BURIN_OP_BLOCK ? " }" : "");
}

/* The word for a jump, or NULL if control gets there by itself. */
static const char *jump_word(const walk *k, burin_ref jump)
{
    const burin_module *m = k->w->m;
    const construct *c = &burin_top(k->open);
    const burin_ref label = burin_arg(m, jump, 0);
    const burin_op op = burin_op_of(m, label);
    const bool is_last = burin_op_of(m, jump) == BURIN_OP_JUMP;
    if (op == BURIN_OP_CASE)
        burin_wgsl_refuse(k->w, "WGSL's cases do not fall through; run lower-fallthrough");
    if (op == BURIN_OP_CONTINUE)
        return is_last && burin_peer(m, label) == c->end ? NULL : "continue;";
    if (op != BURIN_OP_END || burin_op_of(m, burin_peer(m, label)) == BURIN_OP_IF)
        return NULL;
    return is_last && label == c->end && burin_op_of(m, c->opener) != BURIN_OP_LOOP ? NULL
                                                                                    : "break;";
}

static void put_jump(walk *k, burin_ref jump)
{
    const char *word = jump_word(k, jump);
    burin_wgsl_put_copies(k->w, jump);
    if (word) {
        burin_wgsl_start_line(k->w);
        burin_wgsl_put(k->w, word);
    }
}

/* `break if` must come last, so the loop's params change first, and the test is kept from them. */
static void put_last_test(burin_wgsl_writer *w, burin_ref jump, burin_ref back_edge)
{
    const burin_ref condition = burin_arg(w->m, jump, 1);
    uint32_t done = 0;
    burin_wgsl_put_copies(w, jump);
    if (burin_wgsl_count_copies(w, back_edge, NULL) &&
        (w->facts[condition].is_inline || burin_op_of(w->m, condition) == BURIN_OP_PARAM)) {
        done = burin_wgsl_new_name(w, 0, "done", "");
        burin_wgsl_start_line(w);
        burin_wgsl_put(w, "let %i = ", done);
        put_condition(w, jump, true);
        burin_wgsl_put(w, ";");
    }
    burin_wgsl_put_copies(w, back_edge);
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, done ? "break if %i" : "break if ", done);
    if (!done)
        put_condition(w, jump, true);
    burin_wgsl_put(w, ";");
}

static burin_ref put_jump_if(walk *k, construct *c, burin_ref jump)
{
    burin_wgsl_writer *w = k->w;
    const burin_ref next = burin_next(w->m, jump);
    if (jump == c->skipped)
        return jump;
    if (burin_is_back_edge(w->m, next)) {
        put_last_test(w, jump, next);
        return next;
    }
    const char *word = jump_word(k, jump);
    const bool has_copies = burin_wgsl_count_copies(w, jump, NULL) > 0;
    deepen(k, c, USUAL_COST);
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, "if ");
    put_condition(w, jump, word || has_copies);
    if (has_copies) {
        open_brace(w);
        put_jump(k, jump);
        close_brace(w);
    } else if (word) {
        burin_wgsl_put(w, " { %s }", word);
    }
    if (word) {
        c->nesting -= USUAL_COST;
        return jump;
    }
    burin_wgsl_put(w, has_copies ? " else" : "");
    open_brace(w);
    c->braces++;
    return jump;
}

/* `discard` only demotes, so what ends the invocation returns too. Where control cannot arrive,
 * nothing is needed but a return at the end of the function. */
static void put_terminator(walk *k, burin_ref inst)
{
    burin_wgsl_writer *w = k->w;
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref result = burin_type_of(m, w->func);
    const bool is_last = k->open.count == 1;
    const bool gives_value = w->outputs || burin_op_of(m, result) != BURIN_OP_TYPE_VOID;
    if (op == BURIN_OP_KILL || op == BURIN_OP_TERMINATE_INVOCATION) {
        if (!w->entry)
            burin_wgsl_refuse(w, "a function that is called from a loop's last step cannot end the "
                                 "invocation; call it from the loop's body");
        burin_wgsl_start_line(w);
        burin_wgsl_put(w, "discard;");
    } else if (op != BURIN_OP_RETURN && op != BURIN_OP_UNREACHABLE) {
        burin_wgsl_refuse(w, "WebGPU has only vertex, fragment and compute stages");
    }
    if (is_last ? !gives_value : op == BURIN_OP_UNREACHABLE)
        return;
    k->may_have_returned = true;
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, gives_value ? "return " : "return");
    if (w->outputs)
        burin_wgsl_put(w, "%i", w->outputs);
    else if (op == BURIN_OP_RETURN && gives_value)
        burin_wgsl_put_as(w, burin_arg(m, inst, 0), result);
    else if (gives_value)
        burin_wgsl_put(w, "%t()", result);
    burin_wgsl_put(w, ";");
}

static burin_ref put_marker(walk *k, construct *c, burin_ref marker)
{
    const burin_op op = burin_op_of(k->w->m, marker);
    if (op == BURIN_OP_IF)
        return open_if(k, marker);
    if (op == BURIN_OP_LOOP) {
        open_loop(k, marker);
    } else if (burin_opens_construct(op)) {
        open_switch(k, marker);
    } else {
        close_region(k, c);
        if (op == BURIN_OP_ELSE)
            return open_else(k, c, marker);
        if (op == BURIN_OP_CONTINUE)
            return open_continuing(k, c, marker);
        if (op == BURIN_OP_CASE)
            open_case(k->w, c, marker);
        else
            close_construct(k);
    }
    return marker;
}

void burin_wgsl_put_body(burin_wgsl_writer *w, burin_ref func)
{
    const burin_module *m = w->m;
    walk k = {.w = w};
    enter(&k, burin_body(m, func), CHAINED_COST);
    for (burin_ref ref = next_spoken(w, burin_body(m, func)); ref && !burin_failed(m);
         ref = next_spoken(w, ref)) {
        construct *c = &burin_top(k.open);
        const burin_op op = burin_op_of(m, ref);
        w->current = ref;
        w->may_diverge =
            !w->entry || k.open.count > 1 || k.may_have_returned || op == BURIN_OP_LOOP;
        if (burin_is(m, ref, BURIN_IS_MARKER))
            ref = put_marker(&k, c, ref);
        else if (op == BURIN_OP_JUMP)
            put_jump(&k, ref);
        else if (op == BURIN_OP_JUMP_IF)
            ref = put_jump_if(&k, c, ref);
        else if (burin_is(m, ref, BURIN_IS_TERMINATOR))
            put_terminator(&k, ref);
        else
            burin_wgsl_put_statement(w, ref);
    }
}
