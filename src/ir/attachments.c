#include "ir/attachments.h"

#include "ir/intrinsics.h"
#include "ir/ir.h"

/* The numbers come before the indices. */
enum { LOGIC_OP, BLENDS, FIRST_EQUATION, EQUATION_SIZE = 3 };

static void set_number(burin_module *m, burin_ref ref, uint32_t at, uint32_t number)
{
    burin_set_arg(m, ref, at, burin_literal(m, number));
}

void burin_declare_attachment(burin_module *m, uint32_t location,
                              const burin_attachment *attachment)
{
    const burin_ref ref = burin_declare_intrinsic(m, BURIN_OP_TILE_ATTACHMENT);
    if (burin_failed(m))
        return;
    burin_set_index(m, ref, BURIN_INDEX_LOCATION, location);
    burin_set_index(m, ref, BURIN_INDEX_FORMAT, attachment->format);
    burin_set_index(m, ref, BURIN_INDEX_MASK, attachment->mask);
    set_number(m, ref, LOGIC_OP, attachment->logic_op);
    set_number(m, ref, BLENDS, attachment->blends);
    for (uint32_t part = 0; part < 2; part++) {
        const uint32_t at = FIRST_EQUATION + EQUATION_SIZE * part;
        set_number(m, ref, at, attachment->equations[part].source);
        set_number(m, ref, at + 1, attachment->equations[part].destination);
        set_number(m, ref, at + 2, attachment->equations[part].op);
    }
}

burin_attachment burin_read_attachment(const burin_module *m, burin_ref declaration)
{
    burin_attachment found = {.format = (uint8_t)burin_index(m, declaration, BURIN_INDEX_FORMAT),
                              .mask = (uint8_t)burin_index(m, declaration, BURIN_INDEX_MASK),
                              .logic_op = (uint8_t)burin_literal_arg(m, declaration, LOGIC_OP),
                              .blends = burin_literal_arg(m, declaration, BLENDS)};
    for (uint32_t part = 0; part < 2; part++) {
        const uint32_t at = FIRST_EQUATION + EQUATION_SIZE * part;
        found.equations[part] =
            (burin_blend_equation){(uint8_t)burin_literal_arg(m, declaration, at),
                                   (uint8_t)burin_literal_arg(m, declaration, at + 1),
                                   (uint8_t)burin_literal_arg(m, declaration, at + 2)};
    }
    return found;
}
