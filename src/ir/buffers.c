/* Declares storage buffers that hold one runtime array. */
#include "ir/buffers.h"

#include "ir/ir.h"

/* From this version on there is a storage class for such buffers. */
enum { HAS_STORAGE_BUFFERS = 0x10300 };

static burin_ref block_type(burin_module *m, burin_ref element, uint32_t stride,
                            uint32_t decoration)
{
    burin_ref array = burin_create(m, BURIN_OP_TYPE_RUNTIME_ARRAY, 0);
    burin_append(m, array, element);
    burin_decorate_with(m, array, BURIN_DECORATION_ARRAY_STRIDE, stride);
    array = burin_finish_type(m, array);

    burin_ref offset = burin_start_decoration(m, BURIN_OP_MEMBER_DECORATE, 0);
    burin_append(m, offset, burin_literal(m, 0));
    burin_append(m, offset, burin_literal(m, BURIN_DECORATION_OFFSET));
    burin_append(m, offset, burin_literal(m, 0));
    offset = burin_finish_decoration(m, offset);

    burin_ref block = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    burin_append(m, block, array);
    burin_at(m, block)->decorations = offset;
    burin_decorate(m, block, decoration);
    return burin_finish_type(m, block);
}

burin_ref burin_declare_array_buffer(burin_module *m, burin_ref element, uint32_t stride,
                                     burin_ref beside)
{
    uint32_t storage = m->version >= HAS_STORAGE_BUFFERS ? BURIN_STORAGE_CLASS_STORAGE_BUFFER
                                                         : BURIN_STORAGE_CLASS_UNIFORM;
    storage = beside ? burin_storage_of(m, beside) : storage;
    burin_ref block =
        block_type(m, element, stride,
                   storage == BURIN_STORAGE_CLASS_UNIFORM ? BURIN_DECORATION_BUFFER_BLOCK
                                                          : BURIN_DECORATION_BLOCK);
    burin_ref var = burin_create(m, BURIN_OP_VAR, burin_pointer_type(m, storage, block));
    burin_declare(m, var, burin_first_function(m));
    if (m->version >= BURIN_LISTS_ALL_GLOBALS)
        burin_list_beside(m, var, beside);
    return var;
}
