"""Shaders that are deep, wide or vast in one way each, as text IR."""

FRAME = """
capability Shader
capability PhysicalStorageBufferAddresses
entry_point Fragment, @main, "main", @in, @out
execution_mode @main, OriginUpperLeft
@in: ptr<Input, u32> = var [Location(0), Flat]
@out: ptr<Output, u32> = var [Location(0)]
{declarations}
func @main() {{
  %n = load @in
  %c = ult %n, 7
{body}
}}
"""


def shader(declarations="", body=""):
    return FRAME.format(declarations=declarations, body=body)


def lines(pattern, count):
    return "\n".join(pattern.format(i=i, next=i + 1) for i in range(count))


def nested(opening, closing, depth):
    return shader(body=f"{lines(opening, depth)}\nstore @out, %n\n{lines(closing, depth)}")


def nested_ifs(depth):
    return nested("%c{i} = ugt %n, {i}\nif %c{i} {{\nstore @out, {i}", "}}", depth)


def nested_loops(depth):
    test = "%v{i} = load @out\n%c{i} = ult %v{i}, {i}\nbreak_if %c{i}, ^l{i}"
    return nested("loop ^l{i} {{\n" + test, "}}", depth)


def nested_switches(depth):
    return nested("%v{i} = load @out\nswitch %v{i} {{\ncase {i} {{", "}}\n}}", depth)


def chain_of_calls(depth):
    callers = lines("func @f{next}(%x: u32) -> u32 {{\n%y = call @f{i}(%x)\nreturn %y\n}}", depth)
    leaf = "func @f0(%x: u32) -> u32 {\nreturn %x\n}"
    return shader(f"{leaf}\n{callers}", f"%r = call @f{depth}(%n)\nstore @out, %r")


def tree_of_calls(depth):
    """Inlined in full, it would have 2 to the power `depth` stores."""
    callers = lines("func @f{next}() {{\ncall @f{i}()\ncall @f{i}()\n}}", depth)
    return shader(f"func @f0() {{\nstore @out, 1\n}}\n{callers}", f"call @f{depth}()")


def chain_of_values(length):
    steps = lines("%a{i} = imul %v{i}, %v{i}\n%v{next} = ixor %a{i}, %n", length)
    return shader(body=f"%v0 = copy %n\n{steps}\nstore @out, %v{length}")


def chain_of_constants(length):
    steps = lines("@k{next}: u32 = spec_op inot @k{i}", length)
    return shader(f"@k0: u32 = spec_const 0 [SpecId(0)]\n{steps}", f"store @out, @k{length}")


def chain_of_pointers(length):
    """Each struct holds the address of the next, which no limit on depth covers."""
    pointers = lines("$p{i} = recursive ptr<PhysicalStorageBuffer, $s{i}>", length + 1)
    structs = lines("$s{i} = struct [Block] {{ $p{next} [Offset(0)], u32 [Offset(8)] }}", length)
    last = f"$s{length} = struct [Block] {{ u32 [Offset(0)] }}"
    body = "%p = deref @push, 0\n%q = load %p\n%r = deref %q, 1\n%v = load %r, Aligned(4)"
    push = "@push: ptr<PushConstant, $s0> = var"
    return shader(f"{pointers}\n{structs}\n{last}\n{push}", f"{body}\nstore @out, %v")


def types_in_levels(level, depth):
    return "$t0 = u32\n" + lines("$t{next} = " + level, depth)


def in_use(types, depth, storage, index=0):
    """A variable of the type `$t{depth}` is copied whole, merged, and read and written in part."""
    top = f"$t{depth}"
    path = f", {index}" * depth
    variable = f"@v: ptr<{storage}, {top}> = var"
    body = f"""
      %local: ptr<{top}> = var {top} null
      %whole = load @v
      if %c {{
        store %local, %whole
      }}
      %part = deref %local{path}
      %old = load %part
      store %part, %n
      copy_memory @v, %local
      %far = deref @v{path}
      %new = load %far
      %sum = iadd %old, %new
      store @out, %sum"""
    return shader(f"{types}\n{variable}", body)


def deep_structs(depth, storage="Private"):
    return in_use(types_in_levels("struct {{ $t{i} }}", depth), depth, storage)


def deep_arrays(depth, storage="Private"):
    return in_use(types_in_levels("array<$t{i}, 1>", depth), depth, storage)


def deep_constant(depth):
    types = types_in_levels("array<$t{i}, 2>", depth)
    constants = lines("@k{next}: $t{next} = const_composite @k{i}, @k{i}", depth)
    variable = f"@v: ptr<Private, $t{depth}> = var @k{depth}"
    body = f"%p = deref @v{', %n' * depth}\n%v = load %p\nstore @out, %v"
    return shader(f"{types}\n@k0: u32 = const 1\n{constants}\n{variable}", body)


def doubling_structs(depth, storage="Private"):
    return in_use(types_in_levels("struct {{ $t{i}, $t{i} }}", depth), depth, storage)


def long_array(length, storage="Private", index=0):
    return in_use(types_in_levels(f"array<$t{{i}}, {length}u>", 1), 1, storage, index)


def long_arrays_of_arrays(length, storage="Private", index=0):
    return in_use(types_in_levels(f"array<$t{{i}}, {length}u>", 3), 3, storage, index)


def wide_struct(members, storage="Private"):
    return in_use(f"$t1 = struct {{ {', '.join(['u32'] * members)} }}", 1, storage)


def in_block(level, depth, storage, attributes):
    """The type `$t{depth}` is the only member of a block."""
    block = f"$b = struct [Block] {{ $t{depth} [Offset(0)] }}"
    variable = f"@v: ptr<{storage}, $b> = var [{attributes}]"
    body = f"%whole = load @v\n%v = extract %whole{', 0' * (depth + 1)}\nstore @out, %v"
    return shader(f"{types_in_levels(level, depth)}\n{block}\n{variable}", body)


def as_input(level, depth):
    text = in_block(level, depth, "Input", "Location(1), Flat")
    return text.replace("@in, @out", "@in, @out, @v")


def as_buffer(level, depth):
    return in_block(level, depth, "StorageBuffer", "DescriptorSet(0), Binding(0)")


def written_in_place(depth):
    type_ = "array<" * depth + "u32" + ", 1>" * depth
    return shader(f"@v: ptr<Private, {type_}> = var {'(' * depth}1{')' * depth}")


def hollow(level, depth):
    """It takes no bytes, however many parts it has."""
    types = types_in_levels(level, depth).replace("$t0 = u32", "$t0 = struct {}")
    variables = lines(f"@v{{i}}: ptr<Workgroup, $t{depth}> = var", 2)
    block = f"$b = struct [Block] {{ $t{depth} [Offset(0)] }}"
    buffer = "@b: ptr<StorageBuffer, $b> = var [DescriptorSet(0), Binding(0)]"
    body = "%p = deref @b, 0\ncopy_memory @v0, %p\ncontrol_barrier 2, 2, 264\ncopy_memory %p, @v1"
    return shader(f"{types}\n{variables}\n{block}\n{buffer}", body)


def long_vector(length):
    declarations = f"$v = vector<u32, {length}>\n@v: ptr<Workgroup, $v> = var"
    body = "%old = load @v\n%new: $v = iadd %old, $v null\nstore @v, %new\n%one = extract %new, 3"
    return shader(declarations, f"{body}\nstore @out, %one")
