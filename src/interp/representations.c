/* Computes the run-time representation of each type: its size in cells, and its layout in bytes. */
#include "interp/machine.h"

enum { ENCODING_BFLOAT16 = 0, ENCODING_FLOAT8_E4M3 = 4214 };

/* Sizes stop growing just past the limit, since a type may be huge so long as no value of it is. */
static uint32_t capped(uint64_t cells)
{
    return cells > BURIN_MAX_CELLS ? BURIN_MAX_CELLS + 1 : (uint32_t)cells;
}

static burin_format format_of(const burin_module *m, burin_ref type)
{
    burin_type_info info = burin_info(m, type);
    if (info.kind == BURIN_CLASS_FLOAT)
        return info.bits == 16 ? BURIN_FLOAT16 : info.bits == 32 ? BURIN_FLOAT32 : BURIN_FLOAT64;
    if (info.kind != BURIN_CLASS_ENCODED_FLOAT)
        return (burin_format){.bits = info.bits};
    uint32_t encoding = burin_literal_arg(m, type, 1);
    return encoding == ENCODING_BFLOAT16      ? BURIN_BFLOAT16
           : encoding == ENCODING_FLOAT8_E4M3 ? BURIN_FLOAT8_E4M3
                                              : BURIN_FLOAT8_E5M2;
}

static void scalar_repr(const burin_module *m, burin_repr *repr)
{
    burin_type_info info = burin_info(m, repr->type);
    repr->size = repr->rows = repr->columns = 1;
    repr->format = format_of(m, repr->type);
    repr->scalar = BURIN_SCALAR(info.kind, (info.bits + 7) / 8);
}

static bool vector_repr(burin_machine *x, burin_repr *repr)
{
    burin_type_info info = burin_info(x->m, repr->type);
    const burin_repr *element = burin_repr_of(x, burin_arg(x->m, repr->type, 0));
    if (!element || !info.rows)
        return burin_cannot_execute(x, "a vector of more than four components");
    repr->length = burin_member_count(x->m, repr->type);
    repr->size = repr->length * element->size;
    repr->format = element->format;
    repr->scalar = element->scalar;
    repr->rows = info.rows;
    repr->columns = info.columns ? info.columns : 1;
    return true;
}

static bool array_repr(burin_machine *x, burin_repr *repr)
{
    const burin_repr *element = burin_repr_of(x, burin_arg(x->m, repr->type, 0));
    if (!element || burin_op_of(x->m, repr->type) == BURIN_OP_TYPE_RUNTIME_ARRAY)
        return element != NULL;
    burin_ref length = burin_arg(x->m, repr->type, 1);
    if (!burin_plan_global(x, length))
        return false;
    burin_cell count = burin_constant_cell(&x->facts[length], 0);
    if (count.unknown || !count.bits || count.bits > INT32_MAX)
        return burin_fail_to_interpret(
            x, "the specialisation constants leave an array without a length");
    repr->length = (uint32_t)count.bits;
    repr->size = capped(count.bits * element->size);
    return true;
}

static void read_member_decoration(const burin_module *m, burin_ref decoration_node,
                                   const burin_repr *repr)
{
    uint32_t decoration = burin_decoration_kind(m, decoration_node);
    if (burin_op_of(m, decoration_node) != BURIN_OP_MEMBER_DECORATE ||
        burin_literal_arg(m, decoration_node, 1) >= repr->length)
        return;
    burin_layout *layout = &repr->members[burin_literal_arg(m, decoration_node, 1)].layout;
    if (decoration == BURIN_DECORATION_OFFSET)
        layout->offset = burin_literal_arg(m, decoration_node, 3);
    else if (decoration == BURIN_DECORATION_MATRIX_STRIDE)
        layout->matrix_stride = burin_literal_arg(m, decoration_node, 3);
    else if (decoration == BURIN_DECORATION_ROW_MAJOR)
        layout->row_major = true;
}

static bool struct_repr(burin_machine *x, burin_repr *repr)
{
    repr->length = burin_arg_count(x->m, repr->type);
    repr->members = burin_arena_zeroed(x->inputs->arena, repr->length + 1, sizeof *repr->members);
    for (uint32_t i = 0; repr->members && i < repr->length; i++) {
        const burin_repr *member = burin_repr_of(x, burin_arg(x->m, repr->type, i));
        if (!member)
            return false;
        repr->members[i].first_cell = repr->size;
        repr->size = capped((uint64_t)repr->size + member->size);
    }
    if (!repr->members)
        return false;
    burin_for_decorations(decoration_node, x->m, repr->type)
        read_member_decoration(x->m, decoration_node, repr);
    return true;
}

static bool compute_repr(burin_machine *x, burin_repr *repr)
{
    switch (burin_op_of(x->m, repr->type)) {
    case BURIN_OP_TYPE_VOID:
        return true;
    case BURIN_OP_TYPE_BOOL:
    case BURIN_OP_TYPE_INT:
    case BURIN_OP_TYPE_FLOAT:
        scalar_repr(x->m, repr);
        return true;
    case BURIN_OP_TYPE_VECTOR:
    case BURIN_OP_TYPE_MATRIX:
        return vector_repr(x, repr);
    case BURIN_OP_TYPE_ARRAY:
    case BURIN_OP_TYPE_RUNTIME_ARRAY:
        return array_repr(x, repr);
    case BURIN_OP_TYPE_STRUCT:
        return struct_repr(x, repr);
    case BURIN_OP_TYPE_POINTER:
    case BURIN_OP_TYPE_IMAGE:
    case BURIN_OP_TYPE_SAMPLER:
    case BURIN_OP_TYPE_SAMPLED_IMAGE:
        repr->size = repr->rows = repr->columns = 1;
        repr->format.bits = 64;
        repr->scalar = BURIN_SCALAR(BURIN_CLASS_OTHER, 8);
        return true;
    default:
        return burin_cannot_execute(x, burin_op_name(x->m, repr->type));
    }
}

const burin_repr *burin_repr_of(burin_machine *x, burin_ref type)
{
    if (x->facts[type].repr || burin_stopped(x))
        return x->facts[type].repr;
    burin_repr *repr = burin_arena_zeroed(x->inputs->arena, 1, sizeof *repr);
    if (!repr)
        return NULL;
    repr->type = type;
    repr->stride = burin_get_decoration(x->m, type, BURIN_DECORATION_ARRAY_STRIDE, 0);
    x->depth++;
    x->facts[type].repr = compute_repr(x, repr) ? repr : NULL;
    x->depth--;
    return x->facts[type].repr;
}

const burin_repr *burin_member_repr(const burin_machine *x, const burin_repr *repr, uint32_t index)
{
    return x->facts[burin_member_type(x->m, repr->type, index)].repr;
}

uint32_t burin_first_cell_of(const burin_machine *x, const burin_repr *repr, uint32_t index)
{
    return repr->members ? repr->members[index].first_cell
                         : index * burin_member_repr(x, repr, 0)->size;
}

/* A vector is row-major only as a column of such a matrix. */
burin_layout burin_member_layout(const burin_machine *x, const burin_repr *repr,
                                 burin_layout layout, uint32_t index)
{
    uint64_t stride = repr->stride;
    if (repr->members) {
        burin_layout member = repr->members[index].layout;
        member.offset += layout.offset;
        member.row_major &= member.matrix_stride != 0;
        return member;
    }
    if (repr->scalar) {
        bool is_matrix = burin_op_of(x->m, repr->type) == BURIN_OP_TYPE_MATRIX;
        stride =
            is_matrix != layout.row_major ? layout.matrix_stride : burin_scalar_bytes(repr->scalar);
    }
    layout.offset += stride * index;
    return layout;
}

static burin_piece *list_pieces(const burin_machine *x, const burin_repr *repr, burin_layout layout,
                                burin_piece *next)
{
    if (repr->scalar && !repr->length)
        *next++ = (burin_piece){(uint32_t)layout.offset, repr->scalar, 0};
    for (uint32_t i = 0; repr->size && i < repr->length; i++)
        next = list_pieces(x, burin_member_repr(x, repr, i),
                           burin_member_layout(x, repr, layout, i), next);
    return next;
}

burin_piece *burin_lay_out(burin_machine *x, const burin_repr *repr, burin_layout layout)
{
    if (repr->size > BURIN_MAX_CELLS) {
        burin_fail_to_interpret(x, "a value is too large for the interpreter");
        return NULL;
    }
    burin_piece *pieces = burin_arena_allocate(x->inputs->arena, repr->size + 1, sizeof *pieces);
    if (pieces)
        list_pieces(x, repr, layout, pieces);
    return pieces;
}
