/* Calls of the operations in operations.def. A function is declared when it is first called, since
 * an unused declaration is an error. */
#include "formats/dxil/code.h"

enum { MAX_ARGUMENTS = 20, MAX_NAME = 128 };

typedef enum op_class {
#define DX_CLASS(id, name, signature, attributes) CLASS_##id,
#include "formats/dxil/operations.def"
    CLASS_COUNT
} op_class;

static const struct {
    const char *name, *signature;
    uint8_t attributes;
} classes[CLASS_COUNT] = {
#define DX_CLASS(id, name, signature, attributes) {name, signature, BURIN_LLVM_##attributes},
#include "formats/dxil/operations.def"
};

static const struct {
    uint16_t opcode;
    uint8_t op_class, model, feature;
    char overloads[8];
} operations[BURIN_DX_OP_COUNT] = {
#define DX_OP(id, opcode, class, overloads, model, feature)                                        \
    {opcode, CLASS_##class, model, BURIN_DXIL_USES_##feature, overloads},
#include "formats/dxil/operations.def"
};

/* The letter of each basic type, and its name as an overload. */
static const char letters[] = "vbcsilhfd";
static const char suffixes[BURIN_LLVM_BASIC_TYPES][4] = {"",    "i1",  "i8",  "i16", "i32",
                                                         "i64", "f16", "f32", "f64"};

/* The structs that are the same for every overload. */
static const struct {
    char letter;
    const char *name, *members;
} structs[] = {
    {'D', "Dimensions", "iiii"}, {'P', "SamplePos", "ff"},
    {'B', "ResBind", "iiic"},    {'A', "ResourceProperties", "ii"},
    {'K', "i32c", "ib"},         {'S', "splitdouble", "ii"},
    {'2', "twoi32", "ii"},       {'4', "fouri32", "iiii"},
};

typedef struct function {
    burin_llvm_type overload, type;
    burin_llvm_value value;
    struct function *next;
} function;

/* The overloads of each class that have been declared. */
struct burin_dxil_functions {
    function *first[CLASS_COUNT];
};

/* Writes `prefix`, `name` and, if there is one, a dot and `suffix`. */
static const char *join(char text[MAX_NAME], const char *prefix, const char *name,
                        const char *suffix)
{
    const char *parts[] = {prefix, name, *suffix ? "." : "", suffix};
    size_t length = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        for (const char *letter = parts[i]; *letter && length < MAX_NAME - 1; letter++)
            text[length++] = *letter;
    text[length] = '\0';
    return text;
}

static const char *suffix_of(const burin_dxil_writer *w, burin_llvm_type overload)
{
    if (overload < BURIN_LLVM_BASIC_TYPES)
        return suffixes[overload];
    const char *name = burin_llvm_type_name(w->llvm, burin_llvm_member_type(w->llvm, overload, 0));
    return name ? name : "";
}

static burin_llvm_type basic_type(char letter)
{
    burin_llvm_type type = 0;
    while (letters[type] != letter)
        type++;
    return type;
}

/* A resource gives four scalars and a status, and a constant buffer a row of 16 bytes. */
static burin_llvm_type loaded_type(burin_dxil_writer *w, bool is_row, burin_llvm_type overload)
{
    const unsigned bits = burin_llvm_bits(overload);
    const uint32_t count = !is_row ? 5 : bits == 16 ? 8 : bits == 64 ? 2 : 4;
    burin_llvm_type members[8];
    for (uint32_t i = 0; i < count; i++)
        members[i] = i == 4 && !is_row ? BURIN_LLVM_I32 : overload;
    char name[MAX_NAME];
    join(name, is_row ? "dx.types.CBufRet." : "dx.types.ResRet.", suffix_of(w, overload),
         count == 8 ? "8" : "");
    return burin_llvm_struct_type(w->llvm, name, members, count);
}

burin_llvm_type burin_dxil_signature_type(burin_dxil_writer *w, char letter,
                                          burin_llvm_type overload)
{
    burin_llvm *l = w->llvm;
    if (letter >= 'a')
        return letter == 'o' ? overload : basic_type(letter);
    if (letter == 'R' || letter == 'C')
        return loaded_type(w, letter == 'C', overload);
    if (letter == 'H')
        return burin_llvm_struct_type(
            l, "dx.types.Handle",
            BURIN_LIST(burin_llvm_pointer_type(l, BURIN_LLVM_I8, BURIN_LLVM_PRIVATE)));
    size_t row = 0;
    while (structs[row].letter != letter)
        row++;
    burin_llvm_type members[4];
    uint32_t count = 0;
    for (const char *member = structs[row].members; *member; member++)
        members[count++] = basic_type(*member);
    char name[MAX_NAME];
    return burin_llvm_struct_type(l, join(name, "dx.types.", structs[row].name, ""), members,
                                  count);
}

static const function *declare(burin_dxil_writer *w, op_class which, burin_llvm_type overload)
{
    function *f = burin_arena_allocate(w->m->scratch, 1, sizeof *f);
    if (!f)
        return NULL;
    /* The opcode takes the place of the colon. */
    burin_llvm_type types[MAX_ARGUMENTS + 2];
    uint32_t count = 0;
    for (const char *letter = classes[which].signature; *letter; letter++)
        types[count++] =
            *letter == ':' ? BURIN_LLVM_I32 : burin_dxil_signature_type(w, *letter, overload);
    char name[MAX_NAME];
    join(name, "dx.op.", classes[which].name, suffix_of(w, overload));
    *f = (function){overload, burin_llvm_function_type(w->llvm, types, count), 0,
                    w->functions->first[which]};
    f->value = burin_llvm_declare(w->llvm, name, f->type, classes[which].attributes);
    return w->functions->first[which] = f;
}

static const function *function_for(burin_dxil_writer *w, op_class which, burin_llvm_type overload)
{
    if (!w->functions)
        w->functions = burin_arena_zeroed(w->m->scratch, 1, sizeof *w->functions);
    if (!w->functions)
        return NULL;
    const function *f = w->functions->first[which];
    while (f && f->overload != overload)
        f = f->next;
    return f ? f : declare(w, which, overload);
}

static bool has_overload(burin_dx_op op, burin_llvm_type overload)
{
    const char wanted = (char)(overload < BURIN_LLVM_BASIC_TYPES ? letters[overload] : 'u');
    for (const char *letter = operations[op].overloads; *letter; letter++)
        if (*letter == wanted)
            return true;
    return !overload && !*operations[op].overloads;
}

burin_llvm_value burin_dxil_call_with(burin_dxil_writer *w, burin_dx_op op,
                                      burin_llvm_type overload, const burin_llvm_value *args,
                                      uint32_t count)
{
    burin_llvm *l = w->llvm;
    if (!has_overload(op, overload))
        burin_dxil_refuse(w, "Direct3D does not have it for numbers of this type");
    if (operations[op].model)
        burin_dxil_require_model(w, operations[op].model);
    if (operations[op].feature)
        burin_dxil_require(w, operations[op].feature);
    const function *f =
        burin_failed(w->m) ? NULL : function_for(w, operations[op].op_class, overload);
    if (!f)
        return 0;
    burin_llvm_value all[MAX_ARGUMENTS + 1] = {burin_dxil_i32(w, operations[op].opcode)};
    uint32_t given = 0;
    for (const char *letter = classes[operations[op].op_class].signature + 2; *letter;
         letter++, given++)
        all[given + 1] = given < count && args[given]
                             ? args[given]
                             : burin_llvm_undef(l, burin_llvm_member_type(l, f->type, given + 2));
    const burin_llvm_value result = burin_llvm_call(l, f->value, all, given + 1);
    /* Unlike an instruction, a call is loose unless it says otherwise. */
    if (w->is_precise && burin_llvm_is_float(overload))
        burin_llvm_attach(l, "dx.precise", burin_dxil_numbers(w, BURIN_LIST(1)));
    return result;
}
