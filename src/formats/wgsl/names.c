/* Identifiers. Only ASCII letters, digits and underscores come through from a module, so a name can
 * never become code. Every name is unique in the whole text, so none hides another. */
#include "formats/wgsl/writer.h"
#include "support/decimal.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 96, NAME_SIZE = MAX_NAME + 16 };

/* WGSL's keywords and reserved words, in the order of strcmp(). */
static const char *const keywords[] = {
    "NULL",
    "Self",
    "abstract",
    "active",
    "alias",
    "alignas",
    "alignof",
    "as",
    "asm",
    "asm_fragment",
    "async",
    "attribute",
    "auto",
    "await",
    "become",
    "binding_array",
    "break",
    "case",
    "cast",
    "catch",
    "class",
    "co_await",
    "co_return",
    "co_yield",
    "coherent",
    "column_major",
    "common",
    "compile",
    "compile_fragment",
    "concept",
    "const",
    "const_assert",
    "const_cast",
    "consteval",
    "constexpr",
    "constinit",
    "continue",
    "continuing",
    "crate",
    "debugger",
    "decltype",
    "default",
    "delete",
    "demote",
    "demote_to_helper",
    "diagnostic",
    "discard",
    "do",
    "dynamic_cast",
    "else",
    "enable",
    "enum",
    "explicit",
    "export",
    "extends",
    "extern",
    "external",
    "fallthrough",
    "false",
    "filter",
    "final",
    "finally",
    "fn",
    "for",
    "friend",
    "from",
    "fxgroup",
    "get",
    "goto",
    "groupshared",
    "highp",
    "if",
    "impl",
    "implements",
    "import",
    "inline",
    "instanceof",
    "interface",
    "layout",
    "let",
    "loop",
    "lowp",
    "macro",
    "macro_rules",
    "match",
    "mediump",
    "meta",
    "mod",
    "module",
    "move",
    "mut",
    "mutable",
    "namespace",
    "new",
    "nil",
    "noexcept",
    "noinline",
    "nointerpolation",
    "non_coherent",
    "noncoherent",
    "noperspective",
    "null",
    "nullptr",
    "of",
    "operator",
    "override",
    "package",
    "packoffset",
    "partition",
    "pass",
    "patch",
    "pixelfragment",
    "precise",
    "precision",
    "premerge",
    "priv",
    "protected",
    "pub",
    "public",
    "readonly",
    "ref",
    "regardless",
    "register",
    "reinterpret_cast",
    "require",
    "requires",
    "resource",
    "restrict",
    "return",
    "self",
    "set",
    "shared",
    "sizeof",
    "smooth",
    "snorm",
    "static",
    "static_assert",
    "static_cast",
    "std",
    "struct",
    "subroutine",
    "super",
    "switch",
    "target",
    "template",
    "this",
    "thread_local",
    "throw",
    "trait",
    "true",
    "try",
    "type",
    "typedef",
    "typeid",
    "typename",
    "typeof",
    "union",
    "unless",
    "unorm",
    "unsafe",
    "unsized",
    "use",
    "using",
    "var",
    "varying",
    "virtual",
    "volatile",
    "wgsl",
    "where",
    "while",
    "with",
    "writeonly",
    "yield",
};

/* Likewise the predeclared names that the text may use, which a declaration would hide. Those that
 * is_predeclared() knows by their pattern are left out. */
static const char *const predeclared[] = {
    "RayDesc",
    "RayIntersection",
    "abs",
    "acceleration_structure",
    "acos",
    "acosh",
    "all",
    "any",
    "array",
    "arrayLength",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "atomic",
    "atomicAdd",
    "atomicAnd",
    "atomicCompareExchangeWeak",
    "atomicExchange",
    "atomicLoad",
    "atomicMax",
    "atomicMin",
    "atomicOr",
    "atomicStore",
    "atomicSub",
    "atomicXor",
    "bitcast",
    "bool",
    "ceil",
    "clamp",
    "cos",
    "cosh",
    "countOneBits",
    "cross",
    "degrees",
    "determinant",
    "distance",
    "dot",
    "dpdx",
    "dpdxCoarse",
    "dpdxFine",
    "dpdy",
    "dpdyCoarse",
    "dpdyFine",
    "exp",
    "exp2",
    "extractBits",
    "f16",
    "f32",
    "f64",
    "faceForward",
    "firstLeadingBit",
    "firstTrailingBit",
    "floor",
    "fma",
    "fract",
    "frexp",
    "function",
    "fwidth",
    "fwidthCoarse",
    "fwidthFine",
    "i32",
    "i64",
    "insertBits",
    "inverseSqrt",
    "ldexp",
    "length",
    "log",
    "log2",
    "max",
    "min",
    "mix",
    "modf",
    "normalize",
    "pack2x16float",
    "pack2x16snorm",
    "pack2x16unorm",
    "pack4x8snorm",
    "pack4x8unorm",
    "pow",
    "private",
    "ptr",
    "quadBroadcast",
    "quadSwapDiagonal",
    "quadSwapX",
    "quadSwapY",
    "quantizeToF16",
    "radians",
    "ray_query",
    "read",
    "read_write",
    "reflect",
    "refract",
    "reverseBits",
    "round",
    "sampler",
    "sampler_comparison",
    "saturate",
    "select",
    "sign",
    "sin",
    "sinh",
    "smoothstep",
    "sqrt",
    "step",
    "storage",
    "storageBarrier",
    "subgroupAdd",
    "subgroupAll",
    "subgroupAnd",
    "subgroupAny",
    "subgroupBallot",
    "subgroupBroadcast",
    "subgroupBroadcastFirst",
    "subgroupElect",
    "subgroupExclusiveAdd",
    "subgroupExclusiveMul",
    "subgroupInclusiveAdd",
    "subgroupInclusiveMul",
    "subgroupMax",
    "subgroupMin",
    "subgroupMul",
    "subgroupOr",
    "subgroupShuffle",
    "subgroupShuffleDown",
    "subgroupShuffleUp",
    "subgroupShuffleXor",
    "subgroupXor",
    "tan",
    "tanh",
    "textureBarrier",
    "textureDimensions",
    "textureGather",
    "textureGatherCompare",
    "textureLoad",
    "textureNumLayers",
    "textureNumLevels",
    "textureNumSamples",
    "textureSample",
    "textureSampleBias",
    "textureSampleCompare",
    "textureSampleCompareLevel",
    "textureSampleGrad",
    "textureSampleLevel",
    "textureStore",
    "transpose",
    "trunc",
    "u32",
    "u64",
    "uniform",
    "unpack2x16float",
    "unpack2x16snorm",
    "unpack2x16unorm",
    "unpack4x8snorm",
    "unpack4x8unorm",
    "workgroup",
    "workgroupBarrier",
    "workgroupUniformLoad",
    "write",
};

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

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Each run of other characters becomes one underscore. A function's mangled signature goes. */
static void sanitize(const char *wanted, char name[NAME_SIZE])
{
    size_t length = 0;
    bool has_gap = false;
    for (; *wanted && *wanted != '(' && length < MAX_NAME; wanted++) {
        const char c = *wanted;
        if (!is_letter(c) && !burin_is_digit(c) && c != '_') {
            has_gap = length > 0;
            continue;
        }
        if ((has_gap && name[length - 1] != '_') || (!length && burin_is_digit(c)))
            name[length++] = '_';
        if (c != '_' || length != 1 || name[0] != '_')
            name[length++] = c;
        has_gap = false;
    }
    name[length == 1 && name[0] == '_' ? 0 : length] = '\0';
}

static burin_wgsl_name_slot *find_slot(const burin_wgsl_writer *w, burin_ref scope,
                                       const char *name)
{
    uint32_t hash = scope;
    for (const char *c = name; *c; c++)
        hash = burin_hash(hash, (uint8_t)*c);
    for (;; hash++) {
        burin_wgsl_name_slot *slot = &w->names[hash & (w->name_capacity - 1)];
        if (!slot->name ||
            (slot->scope == scope && strcmp(w->spellings.items + slot->name, name) == 0))
            return slot;
    }
}

static bool make_room(burin_wgsl_writer *w)
{
    if (2 * (w->name_count + 2) <= w->name_capacity)
        return true;
    const burin_wgsl_name_slot *old = w->names;
    const uint32_t old_capacity = w->name_capacity;
    const uint32_t capacity = old_capacity ? 4 * old_capacity : 128;
    burin_wgsl_name_slot *slots = burin_arena_zeroed(w->m->scratch, capacity, sizeof *slots);
    if (!slots)
        return false;
    w->names = slots;
    w->name_capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].name)
            *find_slot(w, old[i].scope, w->spellings.items + old[i].name) = old[i];
    return true;
}

static uint32_t enter(burin_wgsl_writer *w, burin_wgsl_name_slot *slot, burin_ref scope,
                      const char *name)
{
    /* A zero goes in front too, so that no name has the place 0. */
    const uint32_t size = (uint32_t)strlen(name) + 2;
    if (!burin_reserve(w->m->scratch, w->spellings, size))
        return 0;
    w->spellings.items[w->spellings.count] = '\0';
    memcpy(w->spellings.items + w->spellings.count + 1, name, size - 1);
    *slot = (burin_wgsl_name_slot){w->spellings.count + 1, 0, scope};
    w->spellings.count += size;
    w->name_count++;
    return slot->name;
}

static bool is_reserved(burin_ref scope, const char *name)
{
    return IS_AMONG(name, keywords) || (!scope && is_predeclared(name));
}

static void append_number(char *end, uint32_t number)
{
    size_t length = 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        length++;
    end[length] = '\0';
    for (; length > 0; number /= 10)
        end[--length] = (char)('0' + number % 10);
}

/* The slot of the plain name remembers the last suffix, so that equal names take linear time. */
static uint32_t readable_name(burin_wgsl_writer *w, burin_ref scope, const char *wanted,
                              const char *fallback)
{
    char name[NAME_SIZE];
    sanitize(wanted, name);
    const bool is_own = *name;
    if (!is_own)
        sanitize(fallback, name);
    size_t length = strlen(name);
    if (is_own && is_reserved(scope, name))
        memcpy(name + length++, "_", 2);
    if (burin_failed(w->m) || !make_room(w))
        return 0;
    burin_wgsl_name_slot *plain = find_slot(w, scope, name);
    burin_wgsl_name_slot *slot = plain;
    if (plain->name && is_own && name[length - 1] != '_')
        name[length++] = '_';
    while (slot->name) {
        append_number(name + length, ++plain->next_suffix);
        slot = find_slot(w, scope, name);
    }
    return enter(w, slot, scope, name);
}

static uint32_t short_name(burin_wgsl_writer *w, burin_ref scope)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    enum { BASE = sizeof letters - 1 };
    uint32_t *counter = scope ? &w->facts[scope].name_counter : &w->short_names;
    while (!burin_failed(w->m) && make_room(w)) {
        char name[NAME_SIZE];
        size_t length = 0;
        for (uint32_t rest = ++*counter; rest; rest = (rest - 1) / BASE)
            name[length++] = letters[(rest - 1) % BASE];
        name[length] = '\0';
        burin_wgsl_name_slot *slot = find_slot(w, scope, name);
        if (!slot->name && !is_reserved(scope, name))
            return enter(w, slot, scope, name);
    }
    return 0;
}

uint32_t burin_wgsl_new_name(burin_wgsl_writer *w, burin_ref scope, const char *wanted,
                             const char *fallback)
{
    return w->request->minifies ? short_name(w, scope) : readable_name(w, scope, wanted, fallback);
}

uint32_t burin_wgsl_public_name(burin_wgsl_writer *w, const char *wanted, const char *fallback)
{
    return readable_name(w, 0, wanted, fallback);
}

static const char *fallback_for(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_TYPE_STRUCT)
        return "Struct";
    if (op == BURIN_OP_FUNC)
        return "func";
    if (!burin_has_flag(m, ref, BURIN_GLOBAL))
        return "v";
    return op == BURIN_OP_VAR ? "global" : "constant";
}

/* A block that has no instance name is known by its type's, with a small first letter. */
static uint32_t name_after_type(burin_wgsl_writer *w, burin_ref var)
{
    char name[NAME_SIZE];
    sanitize(burin_name_of(w->m, burin_pointee_of(w->m, var)), name);
    const bool starts_word = is_letter(name[0]) && name[1] >= 'a';
    for (char *c = name; is_letter(*c) && (c == name || !starts_word); c++)
        *c |= 0x20;
    return burin_wgsl_new_name(w, 0, name, fallback_for(w->m, var));
}

/* A load is named after the member that it reads. */
static const char *name_of_source(burin_wgsl_writer *w, burin_ref load, char name[NAME_SIZE])
{
    const burin_module *m = w->m;
    const burin_ref pointer = burin_arg(m, load, 0);
    if (burin_op_of(m, pointer) != BURIN_OP_DEREF)
        return "";
    burin_ref type = burin_pointee_of(m, burin_arg(m, pointer, 0));
    *name = '\0';
    for (uint32_t i = 1, index = 0; i < burin_arg_count(m, pointer) && type; i++) {
        burin_known_index(m, burin_arg(m, pointer, i), &index);
        const bool is_last_member =
            i + 1 == burin_arg_count(m, pointer) && burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT;
        const burin_wgsl_member *members = is_last_member ? burin_wgsl_members(w, type) : NULL;
        if (members && members[index].has_own_name && !burin_failed(m))
            sanitize(w->spellings.items + members[index].name, name);
        type = burin_member_type(m, type, index);
    }
    return name;
}

uint32_t burin_wgsl_name_of(burin_wgsl_writer *w, burin_ref ref)
{
    const burin_module *m = w->m;
    burin_wgsl_facts *facts = burin_wgsl_facts_of(w, ref);
    if (facts->name)
        return facts->name;
    const char *wanted = burin_name_of(m, ref);
    char borrowed[NAME_SIZE];
    if (!*wanted && burin_op_of(m, ref) == BURIN_OP_LOAD)
        wanted = name_of_source(w, ref, borrowed);
    if (!*wanted && burin_op_of(m, ref) == BURIN_OP_VAR && burin_has_flag(m, ref, BURIN_GLOBAL))
        facts->name = name_after_type(w, ref);
    else
        facts->name = burin_wgsl_new_name(w, 0, wanted, fallback_for(m, ref));
    if (burin_is(m, ref, BURIN_IS_TYPE | BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE))
        burin_push(m->scratch, w->pending, ref);
    return facts->name;
}
