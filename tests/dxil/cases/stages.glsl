#version 460
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_EXT_fragment_shading_rate : enable

// ---- A captured output and a member of the built-in block are read back
// STAGE: vert
// INPUTS: {"TEXCOORD0.x": 2.0}
// OUTPUTS: {"TEXCOORD0.x": 7.0, "SV_Position0.x": 3.0, "SV_ShadingRate0.z": 5}
layout(location = 0) in float x;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float kept;
void main() {
    if (x > 1) { kept = 4; gl_Position = vec4(3); } else { kept = 5; gl_Position = vec4(x); }
    kept += gl_Position.y;
    gl_PrimitiveShadingRateEXT = 5;
}

// ---- Points are one pixel wide
// STAGE: vert
// ERROR: case.vert:\d+: .* one pixel wide
void main() { gl_Position = vec4(1); gl_PointSize = 2; }

// ---- Their size does not matter to triangles
// STAGE: geom
// CHECK: OutputTopology=triangle
layout(points) in;
layout(triangle_strip, max_vertices = 3) out;
void main() { gl_Position = vec4(1); gl_PointSize = 2; EmitVertex(); }

// ---- A geometry shader emits up to 1,024 components
// STAGE: geom
// ERROR: at most 1,024 components
layout(points) in;
layout(points, max_vertices = 129) out;
layout(location = 0) out vec4 colour;
void main() { gl_Position = colour = vec4(1); EmitVertex(); }

// ---- Alone, a stage cannot have both the highest locations and the built-ins in their rows
// STAGE: vert
// ERROR: translate the stages together
layout(location = 28) out float far;
void main() { gl_ClipDistance[0] = far = 1; }

// ---- What an atomic gives may go to a control point, which then has the effects
// STAGE: tesc
// CHECK: define void @patch_constants()
// CHECK-NOT: AtomicBinOp
// CHECK: define void @main()
// CHECK: AtomicBinOp
layout(vertices = 3) out;
layout(binding = 0) buffer Counter { uint count; };
layout(location = 0) out uint ticket[];
void main() { ticket[gl_InvocationID] = atomicAdd(count, 1); gl_TessLevelOuter[gl_InvocationID] = 2; }

// ---- It cannot go to the patch as well
// STAGE: tesc
// ERROR: case.tesc:\d+: cannot split atomic
layout(vertices = 3) out;
layout(binding = 0) buffer Counter { uint count; };
layout(location = 0) out uint ticket[];
void main() { gl_TessLevelOuter[gl_InvocationID] = ticket[gl_InvocationID] = atomicAdd(count, 1); }

// ---- A buffer is used on both sides of a barrier
// STAGE: tesc
// CHECK: define void @patch_constants()
// CHECK: LoadOutputControlPoint
layout(vertices = 2) out;
layout(binding = 0) uniform Levels { vec4 scale; } levels[2];
layout(binding = 2) uniform sampler2D heights;
layout(location = 0) out float height[];
void main() {
    height[gl_InvocationID] = textureLod(heights, levels[gl_PrimitiveID & 1].scale.xy, 0).x;
    barrier();
    gl_TessLevelOuter[gl_InvocationID] = height[1 - gl_InvocationID] * levels[gl_PrimitiveID & 1].scale[gl_InvocationID] + textureLod(heights, vec2(0), 0).y;
}

// ---- Values of every kind outlive a barrier, in both functions
// STAGE: tesc
// FLAGS: --verify
// CHECK: define void @patch_constants()
// CHECK: SampleLevel
layout(vertices = 4) out;
struct Pair { mat2 frame; int keys[2]; };
layout(location = 0) in dvec3 wide[];
layout(location = 2) in f16vec2 narrow[];
layout(location = 0) out dvec3 wides[];
layout(location = 2) out f16vec2 narrows[];
layout(location = 3) out uint chosen[];
layout(location = 8) patch out Pair pair;
layout(binding = 0) uniform sampler2D maps[2];
layout(binding = 8) readonly buffer Table { float values[]; } tables[2];
float total;
void main() {
    int side = gl_InvocationID & 1;
    bool is_odd = side == 1;
    total = tables[nonuniformEXT(side)].values[0];
    mat2 frame = mat2(total, 1, 2, narrow[0].x);
    wides[gl_InvocationID] = wide[3 - gl_InvocationID];
    narrows[gl_InvocationID] = narrow[gl_InvocationID];
    if (gl_InvocationID == 3)
        pair = Pair(frame, int[](1, gl_PrimitiveID));
    barrier();
    chosen[gl_InvocationID] = is_odd ? pair.keys[side] : int(wides[(gl_InvocationID + 1) & 3].z > 0.5);
    for (int i = 0; i < 4; i++) {
        if (narrows[i].x > total)
            return;
        total += narrows[i].y;
    }
    gl_TessLevelOuter[gl_InvocationID] = total + frame[1][1] + tables[nonuniformEXT(side)].values[1] +
                                         textureLod(maps[nonuniformEXT(side)], vec2(0.5), 0).x;
}

// ---- Six cull distances overflow into the row of two clip distances
// STAGE: vert
// CHECK: SV_ClipDistance{{ +}}0{{ +}}xy{{ +}}29
// CHECK: SV_CullDistance{{ +}}1{{ +}}zw{{ +}}29
// CHECK: SV_CullDistance{{ +}}0{{ +}}xyzw{{ +}}30
out float gl_ClipDistance[2], gl_CullDistance[6];
void main() { gl_ClipDistance[1] = 1; gl_CullDistance = float[](1, 2, 3, 4, 5, 6); }
