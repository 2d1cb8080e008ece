/* Types, measured in cells and laid out in bytes. */
#include "interp/machine.h"

enum { ENCODING_BFLOAT16 = 0, ENCODING_FLOAT8_E4M3 = 4214 };

uint32_t burin_decoration_value(const burin_module *m, burin_ref ref, uint32_t decoration,
                                uint32_t otherwise)
{
    burin_for_decorations(
        note, m, ref) if (burin_decoration_kind(m, note) == decoration &&
                          !burin_is_member_decoration(m, note)) return burin_arg_count(m, note) > 2
        ? burin_literal_arg(m, note, 2)
        : 1;
    return otherwise;
}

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

static void measure_scalar(const burin_module *m, burin_form *form)
{
    burin_type_info info = burin_info(m, form->type);
    form->size = form->rows = form->columns = 1;
    form->format = format_of(m, form->type);
    form->scalar = BURIN_SCALAR(info.kind, (info.bits + 7) / 8);
}

static bool measure_vector(burin_machine *x, burin_form *form)
{
    burin_type_info info = burin_info(x->m, form->type);
    const burin_form *element = burin_form_of(x, burin_arg(x->m, form->type, 0));
    if (!element || !info.rows)
        return burin_cannot_execute(x, "a vector of more than four components");
    form->length = burin_member_count(x->m, form->type);
    form->size = form->length * element->size;
    form->format = element->format;
    form->scalar = element->scalar;
    form->rows = info.rows;
    form->columns = info.columns ? info.columns : 1;
    return true;
}

static bool measure_array(burin_machine *x, burin_form *form)
{
    const burin_form *element = burin_form_of(x, burin_arg(x->m, form->type, 0));
    if (!element || burin_op_of(x->m, form->type) == BURIN_OP_TYPE_RUNTIME_ARRAY)
        return element != NULL;
    burin_ref length = burin_arg(x->m, form->type, 1);
    if (!burin_plan_global(x, length))
        return false;
    burin_cell count = burin_get(x, &x->facts[length], 0, 0);
    if (count.unknown || !count.bits || count.bits > INT32_MAX)
        return burin_give_up(x, "the specialisation constants leave an array without a length");
    form->length = (uint32_t)count.bits;
    form->size = capped(count.bits * element->size);
    return true;
}

static void read_member_note(const burin_module *m, burin_ref note, const burin_form *form)
{
    uint32_t decoration = burin_decoration_kind(m, note);
    if (burin_op_of(m, note) != BURIN_OP_MEMBER_DECORATE ||
        burin_literal_arg(m, note, 1) >= form->length)
        return;
    burin_layout *layout = &form->members[burin_literal_arg(m, note, 1)].layout;
    if (decoration == BURIN_DECORATION_OFFSET)
        layout->offset = burin_literal_arg(m, note, 3);
    else if (decoration == BURIN_DECORATION_MATRIX_STRIDE)
        layout->matrix_stride = burin_literal_arg(m, note, 3);
    else if (decoration == BURIN_DECORATION_ROW_MAJOR)
        layout->row_major = true;
}

static bool measure_struct(burin_machine *x, burin_form *form)
{
    form->length = burin_arg_count(x->m, form->type);
    form->members = burin_arena_zeroed(x->world->arena, form->length + 1, sizeof *form->members);
    for (uint32_t i = 0; form->members && i < form->length; i++) {
        const burin_form *member = burin_form_of(x, burin_arg(x->m, form->type, i));
        if (!member)
            return false;
        form->members[i].first_cell = form->size;
        form->size = capped((uint64_t)form->size + member->size);
    }
    if (!form->members)
        return false;
    burin_for_decorations(note, x->m, form->type) read_member_note(x->m, note, form);
    return true;
}

static bool measure(burin_machine *x, burin_form *form)
{
    switch (burin_op_of(x->m, form->type)) {
    case BURIN_OP_TYPE_VOID:
        return true;
    case BURIN_OP_TYPE_BOOL:
    case BURIN_OP_TYPE_INT:
    case BURIN_OP_TYPE_FLOAT:
        measure_scalar(x->m, form);
        return true;
    case BURIN_OP_TYPE_VECTOR:
    case BURIN_OP_TYPE_MATRIX:
        return measure_vector(x, form);
    case BURIN_OP_TYPE_ARRAY:
    case BURIN_OP_TYPE_RUNTIME_ARRAY:
        return measure_array(x, form);
    case BURIN_OP_TYPE_STRUCT:
        return measure_struct(x, form);
    case BURIN_OP_TYPE_POINTER:
    case BURIN_OP_TYPE_IMAGE:
    case BURIN_OP_TYPE_SAMPLER:
    case BURIN_OP_TYPE_SAMPLED_IMAGE:
        form->size = form->rows = form->columns = 1;
        form->format.bits = 64;
        form->scalar = BURIN_SCALAR(BURIN_CLASS_OTHER, 8);
        return true;
    default:
        return burin_cannot_execute(x, burin_op_name(x->m, form->type));
    }
}

const burin_form *burin_form_of(burin_machine *x, burin_ref type)
{
    if (x->facts[type].form || burin_stopped(x))
        return x->facts[type].form;
    burin_form *form = burin_arena_zeroed(x->world->arena, 1, sizeof *form);
    if (!form)
        return NULL;
    form->type = type;
    form->stride = burin_decoration_value(x->m, type, BURIN_DECORATION_ARRAY_STRIDE, 0);
    x->depth++;
    x->facts[type].form = measure(x, form) ? form : NULL;
    x->depth--;
    return x->facts[type].form;
}

const burin_form *burin_member_form(const burin_machine *x, const burin_form *form, uint32_t index)
{
    return x->facts[burin_member_type(x->m, form->type, index)].form;
}

uint32_t burin_first_cell_of(const burin_machine *x, const burin_form *form, uint32_t index)
{
    return form->members ? form->members[index].first_cell
                         : index * burin_member_form(x, form, 0)->size;
}

/* A vector is row-major only as a column of such a matrix. */
burin_layout burin_member_layout(const burin_machine *x, const burin_form *form,
                                 burin_layout layout, uint32_t index)
{
    uint64_t stride = form->stride;
    if (form->members) {
        burin_layout member = form->members[index].layout;
        member.offset += layout.offset;
        member.row_major &= member.matrix_stride != 0;
        return member;
    }
    if (form->scalar) {
        bool is_matrix = burin_op_of(x->m, form->type) == BURIN_OP_TYPE_MATRIX;
        stride =
            is_matrix != layout.row_major ? layout.matrix_stride : burin_scalar_bytes(form->scalar);
    }
    layout.offset += stride * index;
    return layout;
}

static burin_piece *list_pieces(const burin_machine *x, const burin_form *form, burin_layout layout,
                                burin_piece *next)
{
    if (form->scalar && !form->length)
        *next++ = (burin_piece){(uint32_t)layout.offset, form->scalar, 0};
    for (uint32_t i = 0; form->size && i < form->length; i++)
        next = list_pieces(x, burin_member_form(x, form, i),
                           burin_member_layout(x, form, layout, i), next);
    return next;
}

burin_piece *burin_lay_out(burin_machine *x, const burin_form *form, burin_layout layout)
{
    if (form->size > BURIN_MAX_CELLS) {
        burin_give_up(x, "a value is too large for the interpreter");
        return NULL;
    }
    burin_piece *pieces = burin_arena_allocate(x->world->arena, form->size + 1, sizeof *pieces);
    if (pieces)
        list_pieces(x, form, layout, pieces);
    return pieces;
}
