/* Reads the built-ins that say which draw and view this is from a uniform buffer, which the
 * application fills. */
#include "passes/lower/legalize/legalize.h"

static const struct {
    uint32_t built_in;
    const char *name;
} members[] = {
    {BURIN_BUILT_IN_BASE_VERTEX, "base_vertex"},
    {BURIN_BUILT_IN_BASE_INSTANCE, "base_instance"},
    {BURIN_BUILT_IN_DRAW_INDEX, "draw_index"},
    {BURIN_BUILT_IN_VIEW_INDEX, "view_index"},
};

enum { MEMBER_COUNT = sizeof members / sizeof *members };

typedef struct lowering {
    burin_pass_context *c;
    burin_ref buffer;
} lowering;

static uint32_t member_for(const burin_module *m, burin_ref var)
{
    uint32_t index = 0;
    const uint32_t built_in =
        burin_op_of(m, var) == BURIN_OP_VAR ? burin_built_in_of(m, var) : BURIN_NO_DECORATION;
    while (index < MEMBER_COUNT && members[index].built_in != built_in)
        index++;
    return index;
}

static burin_ref declare_buffer(burin_pass_context *c)
{
    static const char name[] = "draw_parameters";
    burin_module *m = c->m;
    const burin_ref word = burin_uint_type(m, 32, 1);
    const burin_ref type_name = burin_name_text(m, "DrawParameters");
    const burin_ref var_name = burin_name_text(m, name);
    const burin_ref block = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    for (uint32_t i = 0; i < MEMBER_COUNT; i++)
        burin_append_member(m, block, word, burin_name_text(m, members[i].name), 4 * i);
    burin_decorate(m, block, BURIN_DECORATION_BLOCK);
    burin_at(m, block)->name = type_name;
    const burin_ref var =
        burin_declare_beside(m, 0, BURIN_STORAGE_CLASS_UNIFORM, burin_finish_type(m, block));
    burin_at(m, var)->name = var_name;
    burin_bind_resource(
        c, var, (burin_binding_move){.name = name, .type = BURIN_DESCRIPTOR_UNIFORM_BUFFER});
    return var;
}

static burin_ref load_from_buffer(burin_builder *b, burin_ref load, void *state)
{
    lowering *l = state;
    const uint32_t member = member_for(b->m, burin_arg(b->m, load, 0));
    if (member == MEMBER_COUNT)
        return 0;
    if (!l->buffer)
        l->buffer = declare_buffer(l->c);
    return burin_cast(b, burin_type_of(b->m, load),
                      burin_load(b, burin_deref_member(b, l->buffer, member)));
}

bool burin_lower_draw_parameters(burin_pass_context *c)
{
    lowering l = {c, 0};
    burin_for_declarations(var, c->m)
        if (member_for(c->m, var) < MEMBER_COUNT)
            return burin_can_bind(c) &&
                   burin_replace_each_op(c->m, BURIN_OP_LOAD, load_from_buffer, &l);
    return false;
}
