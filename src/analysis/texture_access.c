#include "analysis/texture_access.h"

#include "ir/ir.h"

#include <string.h>

/* A letter for each burin_texture_operand. */
static const char letters[] = "iscrktblxyoOnm#";

/* `operands` has a letter for each one between the texture and the image operands. */
static const struct form {
    const char *operands;
    burin_op op, sparse_op;
    burin_texture_action action;
    bool is_explicit;
} forms[] = {
#define FORM(operands, op, action, is_explicit)                                                    \
    {                                                                                              \
        operands, BURIN_OP_IMAGE_##op, BURIN_OP_IMAGE_SPARSE_##op, BURIN_TEXTURE_##action,         \
            is_explicit                                                                            \
    }
    FORM("sc", SAMPLE_IMPLICIT_LOD, SAMPLE, false),
    FORM("sc", SAMPLE_EXPLICIT_LOD, SAMPLE, true),
    FORM("scr", SAMPLE_DREF_IMPLICIT_LOD, SAMPLE, false),
    FORM("scr", SAMPLE_DREF_EXPLICIT_LOD, SAMPLE, true),
    FORM("sc", SAMPLE_PROJ_IMPLICIT_LOD, SAMPLE, false),
    FORM("sc", SAMPLE_PROJ_EXPLICIT_LOD, SAMPLE, true),
    FORM("scr", SAMPLE_PROJ_DREF_IMPLICIT_LOD, SAMPLE, false),
    FORM("scr", SAMPLE_PROJ_DREF_EXPLICIT_LOD, SAMPLE, true),
    FORM("sck", GATHER, GATHER, false),
    FORM("scr", DREF_GATHER, GATHER, false),
    FORM("c", FETCH, FETCH, false),
    FORM("c", READ, READ, false),
#undef FORM
    {"ct", BURIN_OP_IMAGE_WRITE, BURIN_OP_IMAGE_WRITE, BURIN_TEXTURE_WRITE, false},
};

/* The operations that have named operands, but are no burin_texture_access. */
static const struct other_form {
    const char *operands;
    burin_op op;
} other_forms[] = {
    {"sc", BURIN_OP_IMAGE_QUERY_LOD},   {"l", BURIN_OP_IMAGE_QUERY_SIZE_LOD},
    {"", BURIN_OP_IMAGE_QUERY_SIZE},    {"", BURIN_OP_IMAGE_QUERY_LEVELS},
    {"", BURIN_OP_IMAGE_QUERY_SAMPLES}, {"cn", BURIN_OP_IMAGE_TEXEL_POINTER},
    {"cnt", BURIN_OP_IMAGE_ATOMIC},     {"cnt", BURIN_OP_IMAGE_ATOMIC_SWAP},
};

enum {
    FORM_COUNT = sizeof forms / sizeof *forms,
    HINTS = BURIN_IMAGE_OPERANDS_VOLATILE_TEXEL | BURIN_IMAGE_OPERANDS_SIGN_EXTEND |
            BURIN_IMAGE_OPERANDS_ZERO_EXTEND | BURIN_IMAGE_OPERANDS_NONTEMPORAL,
};

burin_texture_type burin_describe_texture(const burin_module *m, burin_ref type)
{
    if (burin_op_of(m, type) == BURIN_OP_TYPE_SAMPLED_IMAGE)
        type = burin_arg(m, type, 0);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_IMAGE)
        return (burin_texture_type){0};
    const uint32_t dim = burin_literal_arg(m, type, BURIN_IMAGE_DIM);
    const bool is_line = dim == BURIN_DIM_1D || dim == BURIN_DIM_BUFFER;
    const bool is_solid = dim == BURIN_DIM_3D || dim == BURIN_DIM_CUBE;
    return (burin_texture_type){
        .image = type,
        .texel = burin_arg(m, type, BURIN_IMAGE_SAMPLED_TYPE),
        .dim = dim,
        .format = burin_literal_arg(m, type, BURIN_IMAGE_FORMAT),
        .axes = 2U - is_line + is_solid,
        .is_arrayed = burin_literal_arg(m, type, BURIN_IMAGE_ARRAYED),
        .is_multisampled = burin_literal_arg(m, type, BURIN_IMAGE_MULTISAMPLED),
        .is_storage = burin_literal_arg(m, type, BURIN_IMAGE_SAMPLED) == BURIN_IMAGE_FOR_STORAGE,
    };
}

static burin_ref *operand_named(burin_texture_access *access, char letter)
{
    switch (letter) {
    case 's':
        return &access->sampler;
    case 'c':
        return &access->coordinate;
    case 'r':
        return &access->reference;
    case 'k':
        return &access->component;
    default:
        return &access->texel;
    }
}

static const struct form *form_of(burin_op op)
{
    for (const struct form *form = forms; form < forms + FORM_COUNT; form++)
        if (form->op == op || form->sparse_op == op)
            return form;
    return NULL;
}

/* Gives each letter's operand the next position. A `?` stands for an operand without a name. */
static void locate(burin_texture_positions *positions, const char *operands, uint32_t *next)
{
    for (; *operands; operands++, ++*next)
        if (*operands != '?')
            positions->of[strchr(letters, *operands) - letters] = *next;
}

burin_texture_positions burin_locate_texture_operands(const burin_module *m, burin_ref inst)
{
    /* The parameters of each bit of the mask. */
    static const char *const parameters[] = {"b", "l", "xy", "o", "o", "O", "n", "m", "?",
                                             "?", "",  "",   "",  "",  "",  "",  "O"};
    const struct form *form = form_of(burin_op_of(m, inst));
    const char *operands = form ? form->operands : NULL;
    for (size_t i = 0; !operands && i < sizeof other_forms / sizeof *other_forms; i++)
        operands = other_forms[i].op == burin_op_of(m, inst) ? other_forms[i].operands : NULL;
    burin_texture_positions positions;
    uint32_t next = 0;
    memset(&positions, 0xff, sizeof positions);
    if (!operands)
        return positions;
    locate(&positions, "i", &next);
    locate(&positions, operands, &next);
    locate(&positions, form ? "#" : "", &next);
    const uint32_t at = positions.of[BURIN_TEXTURE_MASK];
    const uint32_t mask = at < burin_arg_count(m, inst) ? burin_literal_arg(m, inst, at) : 0;
    for (size_t bit = 0; bit < sizeof parameters / sizeof *parameters; bit++)
        locate(&positions, mask >> bit & 1 ? parameters[bit] : "", &next);
    return positions;
}

bool burin_read_any_texture_access(const burin_module *m, burin_ref inst,
                                   burin_texture_access *access)
{
    const burin_op op = burin_op_of(m, inst);
    const struct form *form =
        burin_category_of(op) == BURIN_CATEGORY_IMAGE_ACCESS ? form_of(op) : NULL;
    if (!form)
        return false;
    *access = (burin_texture_access){.action = form->action,
                                     .is_projective = burin_has_variant(op, BURIN_VARIANT_PROJ),
                                     .is_sparse = op != form->op};
    burin_ref mask = 0;
    burin_ref *const fields[BURIN_TEXTURE_OPERAND_COUNT] = {
        &access->texture,   &access->sampler,   &access->coordinate,
        &access->reference, &access->component, &access->texel,
        &access->bias,      &access->lod,       &access->dx,
        &access->dy,        &access->offset,    &access->offsets,
        &access->sample,    &access->min_lod,   &mask};
    const burin_texture_positions positions = burin_locate_texture_operands(m, inst);
    for (size_t i = 0; i < BURIN_TEXTURE_OPERAND_COUNT; i++)
        if (positions.of[i] < burin_arg_count(m, inst))
            *fields[i] = burin_arg(m, inst, positions.of[i]);
    access->type = burin_describe_texture(m, burin_type_of(m, access->texture));
    access->hints = mask ? burin_literal_value(m, mask) & HINTS : 0;
    return access->type.image != 0;
}

bool burin_read_texture_access(const burin_module *m, burin_ref inst, burin_texture_access *access)
{
    return burin_read_any_texture_access(m, inst, access) && !access->is_sparse;
}

static bool is_form_of(const struct form *form, const burin_texture_access *access)
{
    const bool is_explicit = access->action == BURIN_TEXTURE_SAMPLE && (access->lod || access->dx);
    const bool compares = form->operands[1] && form->operands[2] == 'r';
    return form->action == access->action && form->is_explicit == is_explicit &&
           compares == (access->reference != 0) &&
           burin_has_variant(form->op, BURIN_VARIANT_PROJ) == access->is_projective;
}

void burin_write_texture_access(burin_module *m, burin_ref inst, const burin_texture_access *access)
{
    burin_texture_access copy = *access;
    const struct form *form = forms;
    while (form < forms + FORM_COUNT - 1 && !is_form_of(form, access))
        form++;
    burin_morph(m, inst, access->is_sparse ? form->sparse_op : form->op);
    burin_append(m, inst, access->texture);
    for (const char *letter = form->operands; *letter; letter++)
        burin_append(m, inst, *operand_named(&copy, *letter));

    const bool is_constant = burin_is(m, access->offset, BURIN_IS_CONSTANT);
    const struct {
        burin_ref value;
        uint32_t bit;
    } optional[] = {
        {access->bias, BURIN_IMAGE_OPERANDS_BIAS},
        {access->lod, BURIN_IMAGE_OPERANDS_LOD},
        {access->dx, BURIN_IMAGE_OPERANDS_GRAD},
        {access->dy, BURIN_IMAGE_OPERANDS_GRAD},
        {access->offset,
         is_constant ? BURIN_IMAGE_OPERANDS_CONST_OFFSET : BURIN_IMAGE_OPERANDS_OFFSET},
        {access->offsets, BURIN_IMAGE_OPERANDS_CONST_OFFSETS},
        {access->sample, BURIN_IMAGE_OPERANDS_SAMPLE},
        {access->min_lod, BURIN_IMAGE_OPERANDS_MIN_LOD},
    };
    uint32_t mask = access->hints;
    for (unsigned i = 0; i < sizeof optional / sizeof *optional; i++)
        mask |= optional[i].value ? optional[i].bit : 0;
    if (mask)
        burin_append(m, inst, burin_literal(m, mask));
    for (unsigned i = 0; i < sizeof optional / sizeof *optional; i++)
        if (optional[i].value)
            burin_append(m, inst, optional[i].value);
}

bool burin_is_immediate_offset(const burin_module *m, burin_ref offset)
{
    enum { MIN_OFFSET = -8, MAX_OFFSET = 7 };
    if (burin_op_of(m, offset) != BURIN_OP_CONST &&
        burin_op_of(m, offset) != BURIN_OP_CONST_COMPOSITE)
        return false;
    const uint32_t count = burin_value_info(m, offset).rows;
    for (uint32_t i = 0; i < count; i++) {
        const burin_ref part = count > 1 ? burin_arg(m, offset, i) : offset;
        const int32_t steps = (int32_t)(uint32_t)burin_const_bits(m, part);
        if (burin_op_of(m, part) != BURIN_OP_CONST || steps < MIN_OFFSET || steps > MAX_OFFSET)
            return false;
    }
    return true;
}

bool burin_has_quads(const burin_module *m, burin_ref entry)
{
    return burin_entry_model(m, entry) == BURIN_EXECUTION_MODEL_FRAGMENT ||
           burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_DERIVATIVE_GROUP_QUADS_KHR) ||
           burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_DERIVATIVE_GROUP_LINEAR_KHR);
}
