/* The shader model and the feature flags. The validator derives both from the code, and accepts no
 * flag too many or too few, so they are recorded as the code is written. */
#include "analysis/refusal.h"
#include "formats/dxil/code.h"

#include <stdio.h>

enum { NO_BIT = 64, COMPUTE_DERIVATIVES_MODEL = 6 };

static const struct {
    uint8_t flag, info, model;
} features[BURIN_DXIL_FEATURE_COUNT] = {
#define FEATURE(id, flag, info, model) {flag, info, model},
#include "formats/dxil/features.def"
};

void burin_dxil_refuse(burin_dxil_writer *w, const char *why)
{
    burin_refuse(w->m, w->current ? w->current : w->request->entry, why);
}

void burin_dxil_require_model(burin_dxil_writer *w, uint32_t model)
{
    if (model <= w->model)
        return;
    w->model = model;
    if (model <= w->request->max_model)
        return;
    char why[80];
    snprintf(why, sizeof why, "it needs shader model 6.%u, and the target allows only 6.%u",
             (unsigned)model, (unsigned)w->request->max_model);
    burin_dxil_refuse(w, why);
}

bool burin_dxil_has_model(burin_dxil_writer *w, uint32_t model)
{
    if (model > w->model && model < w->denied_model)
        w->denied_model = model;
    return model <= w->model;
}

/* Direct3D forms quads from runs of four in a workgroup of one row, and from squares in any other.
 */
static void require_derivatives(burin_dxil_writer *w)
{
    const uint32_t *size = w->workgroup_size;
    if (w->kind == BURIN_DXIL_PIXEL)
        return;
    if (!burin_dxil_has_workgroups(w)) {
        burin_dxil_refuse(w, "Direct3D has no derivatives in this stage");
        return;
    }
    const bool is_row = size[1] == 1 && size[2] == 1;
    const bool wants_runs = !burin_find_execution_mode(
        w->m, w->request->entry, BURIN_EXECUTION_MODE_DERIVATIVE_GROUP_QUADS_KHR);
    if (is_row != wants_runs || (is_row ? size[0] % 4 : (size[0] | size[1]) % 2))
        burin_dxil_refuse(w, "Direct3D takes derivatives over runs of four in a workgroup of one "
                             "row, and over squares of four in any other");
    burin_dxil_require_model(w, COMPUTE_DERIVATIVES_MODEL);
    if (w->kind != BURIN_DXIL_COMPUTE)
        burin_dxil_require(w, BURIN_DXIL_USES_MESH_DERIVATIVES);
}

void burin_dxil_require(burin_dxil_writer *w, burin_dxil_feature feature)
{
    if (burin_dxil_uses(w, feature))
        return;
    w->features |= UINT64_C(1) << feature;
    burin_dxil_require_model(w, features[feature].model);
    if (feature == BURIN_DXIL_USES_DERIVATIVES)
        require_derivatives(w);
}

void burin_dxil_require_types(burin_dxil_writer *w)
{
    const uint32_t types = burin_llvm_types_used(w->llvm);
    if (types & (1 << BURIN_LLVM_I16 | 1 << BURIN_LLVM_F16)) {
        burin_dxil_require(w, BURIN_DXIL_USES_LOW_PRECISION);
        burin_dxil_require(w, BURIN_DXIL_USES_NATIVE_16_BITS);
    }
    if (types & 1 << BURIN_LLVM_I64)
        burin_dxil_require(w, BURIN_DXIL_USES_INT64);
    if (types & 1 << BURIN_LLVM_F64)
        burin_dxil_require(w, BURIN_DXIL_USES_DOUBLES);
}

static uint64_t gather_bits(uint64_t used, bool is_for_info)
{
    uint64_t bits = 0;
    for (unsigned i = 0; used >> i; i++) {
        const unsigned bit = is_for_info ? features[i].info : features[i].flag;
        if (used >> i & 1 && bit != NO_BIT)
            bits |= UINT64_C(1) << bit;
    }
    return bits;
}

uint64_t burin_dxil_flags(const burin_dxil_writer *w)
{
    return gather_bits(w->features, false);
}

/* A signature or a resource can have 16-bit types that no instruction has. */
uint64_t burin_dxil_feature_info(const burin_dxil_writer *w)
{
    const bool computes_at_16_bits = burin_dxil_uses(w, BURIN_DXIL_USES_LOW_PRECISION);
    return gather_bits(
        w->features & ~((uint64_t)!computes_at_16_bits << BURIN_DXIL_USES_NATIVE_16_BITS), true);
}
