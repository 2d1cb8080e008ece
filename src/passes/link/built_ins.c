/* Constant propagation for built-in inputs. */
#include "passes/link/built_ins.h"

#include "analysis/built_in_accesses.h"
#include "ir/ir.h"

bool burin_fix_built_in(burin_link_stage *stage, uint32_t built_in, uint32_t value)
{
    burin_module *m = &stage->module;
    const burin_refs loads =
        burin_find_built_in_accesses(m, stage->entry, BURIN_STORAGE_CLASS_INPUT, built_in).loads;
    burin_for_items(i, loads) {
        const burin_ref constant = burin_const(m, burin_type_of(m, loads.items[i]), value);
        burin_morph(m, loads.items[i], BURIN_OP_COPY);
        burin_append(m, loads.items[i], constant);
    }
    return loads.count;
}
