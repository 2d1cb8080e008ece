"""Shaders in which many variables meet many edges, as GLSL, and modules with many entry points, as
text IR. Each is about `n` times some size."""

import shapes

HEAD = "#version 460\nlayout(binding = 0) buffer B { uint d[]; };\n"


def each(pattern, n):
    return "".join(
        pattern.replace("@", str(i)).replace("#", str((i + 1) % n)) + "\n" for i in range(n)
    )


def with_locals(n, body, declare="uint v@ = d[@];", keep="d[@] = v@;", first=""):
    return f"{HEAD}void main() {{\n{first}{each(declare, n)}{body}{each(keep, n)}}}"


def in_loop(body):
    return f"for (uint k = 0u; k < d[0]; k++) {{\n{body}}}\n"


def in_groups(n, pattern, wrap, size=60):
    """The same variables meet many labels, each of which has a modest number of edges."""
    lines = each(pattern, n).splitlines(keepends=True)
    return "".join(wrap("".join(lines[i : i + size])) for i in range(0, n, size))


def continues(n):
    return with_locals(
        n, in_loop(each("if (v# > k) { v@ = v@ * 3u + k; if (v@ == 9u) continue; }", n))
    )


def breaks(n):
    return with_locals(n, in_loop(each("v@ += v# + k; if (v@ == 9u) break;", n)))


def continues_read_only_in_loop(n):
    """No variable is mentioned after the label, though each is live there."""
    body = in_loop(each("if (v# > k) { v@ = v@ * 3u + k; if (v@ == 9u) continue; }", n))
    return with_locals(n, body + "d[0] = v0;", keep="")


def vector_continues(n):
    body = in_loop(each("if (v#.y > k) { v@ = v@.yzwx * 3u + k; if (v@.x == 9u) continue; }", n))
    return with_locals(n, body, "uvec4 v@ = uvec4(d[@]);", "d[@] = v@.x;")


def elements_and_continues(n):
    body = in_loop(each("if (v[#] > k) { v[@] = v[@] * 3u + k; if (v[@] == 9u) continue; }", n))
    return with_locals(n, body, "v[@] = d[@];", "d[@] = v[@];", first=f"uint v[{n}];")


def members_and_continues(n):
    body = in_loop(each("if (s.v# > k) { s.v@ = s.v@ * 3u + k; if (s.v@ == 9u) continue; }", n))
    first = f"struct {{ {each('uint v@;', n)} }} s;"
    return with_locals(n, body, "s.v@ = d[@];", "d[@] = s.v@;", first=first)


def cases(n):
    return with_locals(n, f"switch (d[0]) {{\n{each('case @u: v@ = 7u; break;', n)}}}\n")


def falling_cases(n):
    return with_locals(n, f"switch (d[0]) {{\n{each('case @u: v@ += v#;', n)}}}\n")


def dispatch_loop(n):
    arms = each("case @u: v# = v@ + d[@]; pc = v# > 5u ? #u : d[#]; break;", n)
    body = f"uint pc = d[0]; while (pc < {n}u) switch (pc) {{\n{arms}}}\nd[0] = v0;"
    return with_locals(n, body, "uint v@ = 0u;", "")


def decoy(n):
    """The label with the most edges is one that no variable passes."""
    arms = each("case @u: d[@] = 1u; break; case 9@999u: d[#] = 2u; break;", n)
    first = f"switch (d[1]) {{\n{arms}}}\n"
    return cases(n).replace("void main() {\n", "void main() {\n" + first)


def returns(n):
    body = each("v@ += d[@]; if (v@ == 9u) return;", n)
    return f"{HEAD}{each('uint v@;', n)}void f() {{\n{body}}}\n" + with_locals(
        n, "f();\n", "v@ = d[@];"
    ).removeprefix(HEAD)


def returns_from_loops(n):
    body = each("for (uint k = 0u; k < d[@]; k++) { v@ += d[k]; if (v@ == 9u) return; }", n)
    return f"{HEAD}{each('uint v@;', n)}void f() {{\n{body}}}\n" + with_locals(
        n, "f();\n", "v@ = d[@];"
    ).removeprefix(HEAD)


def nested_ifs(n):
    return with_locals(n, each("if (d[@] > v#) { v@ = 7u;", n) + "}" * n)


def else_ifs(n):
    return with_locals(n, each("if (d[0] == @u) v@ = 7u; else", n) + "d[0] = 0u;\n")


def nested_loops(n):
    return with_locals(n, each("while (d[@] > v@) { v@ += v#;", n) + "}" * n)


def nested_switches(n):
    return with_locals(n, each("switch (d[@]) { case 1u: v@ += v#;", n) + "}" * n)


def deep_return(n):
    """A return is relayed through every loop, with all the variables."""
    body = each("while (d[@] > 3u) { d[#]++;", n) + "if (d[0] == 9u) {\n" + each("v@ = d[#];", n)
    return f"{HEAD}{each('uint v@;', n)}void f() {{\n{body}return; }}{'}' * n}}}\n" + with_locals(
        n, "f();\n", "v@ = d[@];"
    ).removeprefix(HEAD)


def returns_at_each_depth(n):
    body = each("while (d[@] > 3u) { if (d[#]++ == 9u) return d[@];", n) + "}" * n
    return f"{HEAD}uint f() {{\n{body}return 0u; }}\nvoid main() {{ d[0] = f(); }}"


def defined_deep_inside(n):
    """Each value dominates its use, though it is far out of scope there."""
    inner = each("v@ = d[@] * 3u;", n)
    body = "do {\n" * n + inner + each("} while (d[@]++ < 9u);", n)
    return with_locals(n, body, "uint v@;")


def defined_before_breaks(n):
    """Each value dominates every break."""
    body = f"for (;;) {{\n{each('v@ = d[@] * 3u;', n)}{each('if (d[@]++ == 9u) break;', n)}}}\n"
    return with_locals(n, body, "uint v@;")


def live_across_ifs(n):
    return with_locals(n, each("if (d[@] > 3u) v@ += v#;", n))


def live_across_loops(n):
    return with_locals(n, each("while (d[@] > v@) v@ += v#;", n))


def many_switches(n):
    return with_locals(
        n, in_groups(n, "case @u: v@ = 7u; break;", lambda s: f"switch (d[0]) {{\n{s}}}\n")
    )


def many_functions(n):
    one = cases(100).removeprefix(HEAD)
    count = max(1, n // 100)
    functions = "".join(one.replace("main", f"f{i}") + "\n" for i in range(count))
    return f"{HEAD}{functions}void main() {{\n{each('f@();', count)}}}"


def whole_struct_and_breaks(n):
    """A back end takes each struct that passes a label apart."""
    first = f"struct S {{ uint v[{n}]; }}; S s, t;"
    body = in_loop("if (k == 5u) s = t;\n" + each("if (d[@]++ == 9u) break;", n))
    return with_locals(n, body, "s.v[@] = d[@]; t.v[@] = d[#] + 1u;", "d[@] = s.v[@];", first=first)


def one_array_and_breaks(n):
    """It is only ever stored whole, and so is one variable with one phi."""
    values = ", ".join(f"d[{i}] + k" for i in range(n))
    body = in_loop(f"v = uint[]({values});\n" + each("if (d[@]++ == 9u) break;", n))
    first = f"uint v[{n}] = uint[]({values.replace('+ k', '* 3u')});"
    return with_locals(n, body, "", "d[@] = v[@];", first=first)


def one_array_and_ifs(n):
    values = ", ".join(f"d[{i}]" for i in range(n))
    first = f"uint v[{n}], w[{n}] = uint[]({values});"
    return with_locals(n, each("if (d[@]++ == 9u) v = w;", n), "", "d[@] = v[@];", first=first)


def array_and_continues(n):
    """It is loaded whole, and so may be promoted whole."""
    body = in_loop(each("if (d[@] > k) { v[@] += k; continue; }", n))
    first = f"uint v[{n}], w[{n}];"
    return with_locals(n, body + "w = v;", "v[@] = d[@];", "d[@] = w[@];", first=first)


def doubles_and_continues(n):
    body = in_loop(each("if (v# > 1.0lf) { v@ += v#; continue; }", n))
    return with_locals(n, body, "double v@ = double(d[@]);", "d[@] = uint(v@);")


def calls_with_returns(n):
    """Each call is a construct that the variables pass."""
    function = "void f(inout uint v) { while (d[v] > 3u) if (d[v++]++ == 9u) return; v++; }\n"
    return HEAD + function + with_locals(n, in_loop(each("f(v@);", n))).removeprefix(HEAD)


def continues_from_cases(n):
    arms = each("case @u: v@ += v#; if (v@ == 9u) continue; break;", n)
    return with_locals(n, in_loop(f"switch (d[k]) {{\n{arms}}}\nd[k]++;\n"))


def locals_in_an_arm(n):
    """They are not wanted where the breaks go."""
    body = each("uint v@ = 0u;", n) + f"if (d[1] > k) {{\n{each('v@ = d[@];', n)}"
    body += each("if (d[@]++ == 9u) break;", n) + "}\n" + each("d[@] = v@;", n)
    return f"{HEAD}void main() {{\n{in_loop(body)}}}"


def dynamic_indices(n):
    first = f"uint v[{n}];"
    return with_locals(n, each("v[d[@]] += v[d[#]];", n), "v[@] = d[@];", "d[@] = v[@];", first)


def unrolled_breaks(n):
    body = each("v@ += k;", n) + "if (d[k] == 9u) break;\n"
    return with_locals(n, f"for (uint k = 0u; k < {n}u; k++) {{\n{body}}}\n")


SHADERS = (
    whole_struct_and_breaks,
    one_array_and_breaks,
    one_array_and_ifs,
    array_and_continues,
    doubles_and_continues,
    calls_with_returns,
    continues_from_cases,
    locals_in_an_arm,
    dynamic_indices,
    unrolled_breaks,
    continues,
    continues_read_only_in_loop,
    breaks,
    vector_continues,
    elements_and_continues,
    members_and_continues,
    cases,
    falling_cases,
    dispatch_loop,
    decoy,
    returns,
    returns_from_loops,
    nested_ifs,
    else_ifs,
    nested_loops,
    nested_switches,
    deep_return,
    returns_at_each_depth,
    defined_deep_inside,
    defined_before_breaks,
    live_across_ifs,
    live_across_loops,
    many_switches,
    many_functions,
)


def entry_points(n, version="1.4", shared=False):
    """Each has a function, variables, a constant and a workgroup size of its own."""
    listed = ", &own@, &buffer" + (", &shared@" if shared else "") if version >= "1.4" else ""
    one = f"""entry_point GLCompute, &main@, "main@", &id{listed}
execution_mode &main@, LocalSize(2, 1, 1)
&step@: u32 = spec_const 3 [SpecId(@)]
&own@: ptr<Private, u32> = var @
{"&shared@: ptr<Workgroup, array<u32, 4>> = var null" if shared else ""}
func &main@() {{
  %id = load &id
  %x = extract %id, 0
  %own = load &own@
  %sum = iadd %own, &step@
  %to = deref &buffer, 0, %x
  store %to, %sum
}}"""
    head = f"""spirv {version}
$Words = runtime_array<u32> [ArrayStride(4)]
$Buffer = struct [Block] {{ $Words [Offset(0)] }}
&buffer: ptr<StorageBuffer, $Buffer> = var [DescriptorSet(0), Binding(0)]
&id: ptr<Input, u32x3> = var [BuiltIn(GlobalInvocationId)]
"""
    return (head + each(one, n)).replace("&", "@")


def entry_points_with_a_helper(n):
    """In SPIR-V 1.3. Each entry point can reach each variable."""
    helper = each("%v@ = load &own@\n%w@ = iadd %v@, 1\nstore &own@, %w@", n).replace("&", "@")
    text = entry_points(n, "1.3").replace("  %id =", "  call @helper()\n  %id =")
    return f"{text}func @helper() {{\n{helper}}}\n"


def exported_values(n, depth):
    """Text IR, which passes `n` values out of nested loops. SPIR-V needs no phi for that."""

    def values(level, form="%v{level}_{i}"):
        return ", ".join(form.format(level=level, i=i) for i in range(n))

    def loop(level, body):
        passed = values(level, "%c{level}_{i}")
        return f"""{values(level, "%v{level}_{i}: u32")} = loop ^l{level} {{
{body}
continue ^l{level}({values(level + 1)})
}} continue ({values(level, "%c{level}_{i}: u32")}) {{
%done{level} = ine %c{level}_0, %n
break_if %done{level}, ^l{level}({passed})
repeat ^l{level}
}}"""

    body = each(f"%v{depth}_@ = iadd %n, 1@", n)
    for level in reversed(range(depth)):
        body = loop(level, body)
    total = "".join(f"%s{i + 1} = ixor %s{i}, %v0_{i}\n" for i in range(n))
    text = shapes.shader(body=f"{body}\n%s0 = imul %n, 3\n{total}store @out, %s{n}")
    return text.replace("capability PhysicalStorageBufferAddresses\n", "")


def grouped_decorations(n, debug="", declarations=""):
    """Assembly that is longer once it has been read and written, since groups are not kept."""
    steps = "".join(f"%v{i + 1} = OpFMul %float %v{i} %v{i}\n" for i in range(n))
    return f"""OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out
OpExecutionMode %main OriginUpperLeft
{debug}
OpDecorate %in Location 0
OpDecorate %out Location 0
OpDecorate %group RelaxedPrecision
%group = OpDecorationGroup
OpGroupDecorate %group {" ".join(f"%v{i + 1}" for i in range(n))}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%Input = OpTypePointer Input %float
%Output = OpTypePointer Output %float
%in = OpVariable %Input Input
%out = OpVariable %Output Output
{declarations}
%main = OpFunction %void None %signature
%start = OpLabel
%v0 = OpLoad %float %in
{steps}OpStore %out %v{n}
OpReturn
OpFunctionEnd
"""
