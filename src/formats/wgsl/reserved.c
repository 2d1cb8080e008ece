/* The words that a declaration cannot have as its name. */
#include "formats/wgsl/writer.h"
#include "support/decimal.h"

#include <stdlib.h>
#include <string.h>

/* WGSL's keywords and reserved words, in the order of strcmp(). */
/* clang-format off */
static const char *const keywords[] = {
    "NULL", "Self", "abstract", "active", "alias", "alignas", "alignof", "as", "asm",
    "asm_fragment", "async", "attribute", "auto", "await", "become", "binding_array", "break",
    "case", "cast", "catch", "class", "co_await", "co_return", "co_yield", "coherent",
    "column_major", "common", "compile", "compile_fragment", "concept", "const", "const_assert",
    "const_cast", "consteval", "constexpr", "constinit", "continue", "continuing", "crate",
    "debugger", "decltype", "default", "delete", "demote", "demote_to_helper", "diagnostic",
    "discard", "do", "dynamic_cast", "else", "enable", "enum", "explicit", "export", "extends",
    "extern", "external", "fallthrough", "false", "filter", "final", "finally", "fn", "for",
    "friend", "from", "fxgroup", "get", "goto", "groupshared", "highp", "if", "impl", "implements",
    "import", "inline", "instanceof", "interface", "layout", "let", "loop", "lowp", "macro",
    "macro_rules", "match", "mediump", "meta", "mod", "module", "move", "mut", "mutable",
    "namespace", "new", "nil", "noexcept", "noinline", "nointerpolation", "non_coherent",
    "noncoherent", "noperspective", "null", "nullptr", "of", "operator", "override", "package",
    "packoffset", "partition", "pass", "patch", "pixelfragment", "precise", "precision", "premerge",
    "priv", "protected", "pub", "public", "readonly", "ref", "regardless", "register",
    "reinterpret_cast", "require", "requires", "resource", "restrict", "return", "self", "set",
    "shared", "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std",
    "struct", "subroutine", "super", "switch", "target", "template", "this", "thread_local",
    "throw", "trait", "true", "try", "type", "typedef", "typeid", "typename", "typeof", "union",
    "unless", "unorm", "unsafe", "unsized", "use", "using", "var", "varying", "virtual", "volatile",
    "wgsl", "where", "while", "with", "writeonly", "yield",
};
/* clang-format on */

/* Likewise the predeclared names that the text may use, which a declaration would hide. Those that
 * is_predeclared() knows by their pattern are left out. */
/* clang-format off */
static const char *const predeclared[] = {
    "RayDesc", "RayIntersection", "abs", "acceleration_structure", "acos", "acosh", "all", "any",
    "array", "arrayLength", "asin", "asinh", "atan", "atan2", "atanh", "atomic", "atomicAdd",
    "atomicAnd", "atomicCompareExchangeWeak", "atomicExchange", "atomicLoad", "atomicMax",
    "atomicMin", "atomicOr", "atomicStore", "atomicSub", "atomicXor", "bitcast", "bool", "ceil",
    "clamp", "cos", "cosh", "countOneBits", "cross", "degrees", "determinant", "distance", "dot",
    "dpdx", "dpdxCoarse", "dpdxFine", "dpdy", "dpdyCoarse", "dpdyFine", "exp", "exp2",
    "extractBits", "f16", "f32", "f64", "faceForward", "firstLeadingBit", "firstTrailingBit",
    "floor", "fma", "fract", "frexp", "function", "fwidth", "fwidthCoarse", "fwidthFine", "i32",
    "i64", "insertBits", "inverseSqrt", "ldexp", "length", "log", "log2", "max", "min", "mix",
    "modf", "normalize", "pack2x16float", "pack2x16snorm", "pack2x16unorm", "pack4x8snorm",
    "pack4x8unorm", "pow", "private", "ptr", "quadBroadcast", "quadSwapDiagonal", "quadSwapX",
    "quadSwapY", "quantizeToF16", "radians", "ray_query", "read", "read_write", "reflect",
    "refract", "reverseBits", "round", "sampler", "sampler_comparison", "saturate", "select",
    "sign", "sin", "sinh", "smoothstep", "sqrt", "step", "storage", "storageBarrier", "subgroupAdd",
    "subgroupAll", "subgroupAnd", "subgroupAny", "subgroupBallot", "subgroupBroadcast",
    "subgroupBroadcastFirst", "subgroupElect", "subgroupExclusiveAdd", "subgroupExclusiveMul",
    "subgroupInclusiveAdd", "subgroupInclusiveMul", "subgroupMax", "subgroupMin", "subgroupMul",
    "subgroupOr", "subgroupShuffle", "subgroupShuffleDown", "subgroupShuffleUp",
    "subgroupShuffleXor", "subgroupXor", "tan", "tanh", "textureBarrier", "textureDimensions",
    "textureGather", "textureGatherCompare", "textureLoad", "textureNumLayers", "textureNumLevels",
    "textureNumSamples", "textureSample", "textureSampleBias", "textureSampleCompare",
    "textureSampleCompareLevel", "textureSampleGrad", "textureSampleLevel", "textureStore",
    "transpose", "trunc", "u32", "u64", "uniform", "unpack2x16float", "unpack2x16snorm",
    "unpack2x16unorm", "unpack4x8snorm", "unpack4x8unorm", "workgroup", "workgroupBarrier",
    "workgroupUniformLoad", "write",
};
/* clang-format on */

static int compare_word(const void *name, const void *word)
{
    return strcmp(name, *(const char *const *)word);
}

#define IS_AMONG(name, words)                                                                      \
    (bsearch(name, words, sizeof(words) / sizeof *(words), sizeof *(words), compare_word) != NULL)

static bool starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool ends_with(const char *name, const char *suffix)
{
    const size_t length = strlen(name);
    return length >= strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

static bool is_texel_format(const char *name)
{
    return name[0] == 'r' && burin_is_digit(name[strspn(name, "rgba")]) &&
           (ends_with(name, "norm") || ends_with(name, "int") || ends_with(name, "float"));
}

static bool is_texture_type(const char *name)
{
    static const char *const endings[] = {"1d", "2d", "3d", "cube", "array", "external"};
    for (unsigned i = 0; i < sizeof endings / sizeof *endings && starts_with(name, "texture_"); i++)
        if (ends_with(name, endings[i]))
            return true;
    return false;
}

static bool is_predeclared(const char *name)
{
    const size_t length = strlen(name);
    if (length > 3 && burin_is_digit(name[3]))
        if ((starts_with(name, "vec") && length <= 5) ||
            (starts_with(name, "mat") && name[4] == 'x' && length <= 7))
            return true;
    return is_texel_format(name) || is_texture_type(name) || IS_AMONG(name, predeclared);
}

bool burin_wgsl_is_reserved(const char *name, bool is_member)
{
    return IS_AMONG(name, keywords) || (!is_member && is_predeclared(name));
}
