/* One shader twice: as text, and built through the interface. */
#include "helpers.h"

const char squares_text[] = "burin 1\n"
                            "spirv 1.3\n"
                            "capability Shader\n"
                            "memory_model Logical, GLSL450\n"
                            "$1 = runtime_array<u32> [ArrayStride(4)]\n"
                            "$2 = struct [Block] { $1 [Offset(0)] }\n"
                            "@count: u32 = spec_const 9 [SpecId(3)]\n"
                            "@data: ptr<StorageBuffer, $2> = var [DescriptorSet(0), Binding(1)]\n"
                            "func @main() {\n"
                            "  loop ^l(%i: u32 = 0) {\n"
                            "    %3 = ult %i, @count\n"
                            "    break_unless %3, ^l\n"
                            "    %4 = deref @data, 0u, %i\n"
                            "    %5 = load %4\n"
                            "    %6: u32 = switch %5 {\n"
                            "      case 0 {\n"
                            "        yield 1\n"
                            "      }\n"
                            "      default {\n"
                            "        %square = imul %5, %5 [relaxed]\n"
                            "        yield %square\n"
                            "      }\n"
                            "    }\n"
                            "    store %4, %6, Aligned(4)\n"
                            "    continue ^l\n"
                            "  } continue {\n"
                            "    %7 = iadd %i, 1\n"
                            "    repeat ^l(%7)\n"
                            "  }\n"
                            "}\n"
                            "entry_point GLCompute, @main, \"main\"\n"
                            "execution_mode @main, LocalSize(1, 1, 1)\n";

#define WORD(text) burin_ir_string(ir, text)

static burin_node named(burin_ir *ir, burin_node node, const char *name)
{
    burin_ir_set_name(ir, node, name);
    return node;
}

static burin_node declare_buffer(burin_ir *ir, burin_node u32)
{
    burin_node type = BUILD(ir, 0, "type_runtime_array", 0, u32);
    type = burin_ir_decorate(ir, type, BURIN_IR_WHOLE, "ArrayStride", 4);
    type = burin_ir_decorate(ir, BUILD(ir, 0, "type_struct", 0, type), BURIN_IR_WHOLE, "Block", 0);
    type = burin_ir_decorate(ir, type, 0, "Offset", 0);
    type = BUILD(ir, 0, "type_pointer", 0, WORD("StorageBuffer"), type);
    const burin_node data = named(ir, burin_ir_build(ir, 0, "var", type, NULL, 0), "data");
    burin_ir_decorate(ir, data, BURIN_IR_WHOLE, "DescriptorSet", 0);
    return burin_ir_decorate(ir, data, BURIN_IR_WHOLE, "Binding", 1);
}

static burin_node square_or_one(burin_ir *ir, burin_node before, burin_node value)
{
    const burin_node u32 = burin_ir_type(ir, value);
    const burin_node end = burin_ir_part(ir, BUILD(ir, before, "switch", 0, value));
    BUILD(ir, end, "case", 0, BUILD(ir, 0, "case_values", 0, burin_ir_constant(ir, u32, 0)));
    BUILD(ir, end, "jump", 0, end, burin_ir_constant(ir, u32, 1));
    const burin_node none = burin_ir_build(ir, 0, "case_values", 0, NULL, 0);
    burin_ir_set_flag(ir, BUILD(ir, end, "case", 0, none), "default", true);
    const burin_node square = named(ir, BUILD(ir, end, "imul", 0, value, value), "square");
    burin_ir_set_flag(ir, square, "relaxed", true);
    BUILD(ir, end, "jump", 0, end, square);
    return burin_ir_build(ir, end, "param", u32, NULL, 0);
}

static void build_loop(burin_ir *ir, burin_node before, burin_node data, burin_node count)
{
    const burin_node u32 = burin_ir_type(ir, count);
    const burin_node zero = burin_ir_constant(ir, u32, 0);
    const burin_node loop = BUILD(ir, before, "loop", 0, zero);
    const burin_node next = burin_ir_part(ir, loop);
    const burin_node end = burin_ir_part(ir, next);
    const burin_node i = named(ir, burin_ir_build(ir, loop, "param", u32, NULL, 0), "i");
    const burin_node leave =
        BUILD(ir, next, "jump_if", 0, end, BUILD(ir, next, "ult", 0, i, count));
    burin_ir_set_flag(ir, leave, "negated", true);
    const burin_node place = BUILD(ir, next, "deref", 0, data, zero, i);
    const burin_node result = square_or_one(ir, next, BUILD(ir, next, "load", 0, place));
    BUILD(ir, next, "store", 0, place, result, WORD("Aligned"), burin_ir_literal(ir, 4));
    BUILD(ir, next, "jump", 0, next);
    BUILD(ir, end, "jump", 0, loop, BUILD(ir, end, "iadd", 0, i, burin_ir_constant(ir, u32, 1)));
}

void build_squares(burin_ir *ir)
{
    burin_ir_start(ir, 3);
    BUILD(ir, 0, "capability", 0, WORD("Shader"));
    BUILD(ir, 0, "memory_model", 0, WORD("Logical"), WORD("GLSL450"));
    const burin_node u32 = burin_ir_number_type(ir, BURIN_IR_UNSIGNED, 32, 1);
    const burin_node count = BUILD(ir, 0, "spec_const", u32, burin_ir_constant(ir, u32, 9));
    burin_ir_decorate(ir, named(ir, count, "count"), BURIN_IR_WHOLE, "SpecId", 3);
    const burin_node data = declare_buffer(ir, u32);
    const burin_node signature =
        BUILD(ir, 0, "type_function", 0, burin_ir_build(ir, 0, "type_void", 0, NULL, 0));
    const burin_node func = named(ir, BUILD(ir, 0, "func", 0, WORD("None"), signature), "main");
    const burin_node end = burin_ir_part(ir, burin_ir_first(ir, func));
    build_loop(ir, end, data, count);
    burin_ir_build(ir, end, "return", 0, NULL, 0);
    const burin_node one = burin_ir_literal(ir, 1);
    BUILD(ir, 0, "entry_point", 0, WORD("GLCompute"), func, WORD("main"));
    BUILD(ir, 0, "execution_mode", 0, func, WORD("LocalSize"), one, one, one);
}
