#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_quad : require
// STAGE: frag
layout(location = 0) out vec4 colour;

// ---- The position's w is inverted
// INPUTS: {"SV_Position0.x": 1.5, "SV_Position0.y": 2.5, "SV_Position0.z": 0.25, "SV_Position0.w": 4.0}
// OUTPUTS: {"SV_Target0.x": 1.5, "SV_Target0.y": 2.5, "SV_Target0.z": 0.25, "SV_Target0.w": 0.25}
void main() { colour = gl_FragCoord; }

// ---- Front-facing is any integer but 0
// INPUTS: {"SV_IsFrontFace0.x": -1}, {"SV_IsFrontFace0.x": 2}, {"SV_IsFrontFace0.x": 0}
// OUTPUTS: {"SV_Target0.x": 1.0}, {"SV_Target0.x": 1.0}, {"SV_Target0.x": 0.0}
void main() { colour = vec4(gl_FrontFacing); }

// ---- Coverage is that of the whole pixel
// INPUTS: {"coverage": 0b1101}
// OUTPUTS: {"SV_Target0.x": 13.0}
void main() { colour = vec4(gl_SampleMaskIn[0]); }

// ---- Under sample shading it is masked to the sample
// INPUTS: {"coverage": 0b1101, "sampleIndex": 2}
// OUTPUTS: {"SV_Target0.x": 4.0, "SV_Target0.y": 2.0}
void main() { colour = vec4(gl_SampleMaskIn[0], gl_SampleID, 0, 0); }

// ---- An input that is read for each sample also shades each sample
// INPUTS: {"coverage": 0b1101, "sampleIndex": 3, "TEXCOORD0.x": 0.0}
// OUTPUTS: {"SV_Target0.x": 8.0}
layout(location = 0) sample in float x;
void main() { colour = vec4(gl_SampleMaskIn[0] + x); }

// ---- A discard ends a loop that relies on it
// INPUTS: {"TEXCOORD0.x": 1}, {"TEXCOORD0.x": 2}
// OUTPUTS: {"discard": 1}, {"discard": None, "SV_Target0.x": 2.0}
layout(location = 0) flat in uint start;
void main() {
    for (uint i = start; i != 10; i += 2) if (i > 10) discard;
    colour = vec4(start);
}

// ---- A demoted pixel goes on as a helper, for its neighbours' derivatives
// INPUTS: *({"TEXCOORD0.x": x, "coverage": 1} for x in (1.0, -2.0, 4.0, 9.0))
// OUTPUTS: {"SV_Target0.x": 3.0, "SV_Target0.y": 15.0, "SV_Target0.z": 1.0}, {"discard": 1}, {"SV_Target0.z": 0.0}, {}
layout(location = 0) in float x;
void main() {
    if (x < 0) demote;
    colour = vec4(dFdxFine(x * x), dFdyFine(x * x), subgroupQuadSwapHorizontal(float(helperInvocationEXT())), 0);
}

// ---- So does a discarded pixel, though a division and a write to an image follow
// BIND: "0.2": texture((2, 2), lambda *_: (0.0, 0, 0, 0))
// INPUTS: *({"TEXCOORD0.x": x, "coverage": 1} for x in (1.0, -0.5, 4.0, 9.0))
// OUTPUTS: {"SV_Target0.x": -0.75, "SV_Target0.y": 7.0}, {"discard": 1}, {}, {}
layout(location = 0) in float x;
layout(binding = 2, r32f) uniform image2D marks;
void main() {
    if (x < 0) discard;
    colour = vec4(dFdxFine(x * x), 7 / uint(abs(x)), 0, 0);
    imageStore(marks, imageSize(marks) - 1, vec4(1));
}

// ---- Integers are not interpolated, and each mode of interpolation is kept
// CHECK-DAG: TEXCOORD{{ +}}0{{ +}}nointerpolation
// CHECK-DAG: TEXCOORD{{ +}}1{{ +}}noperspective
// CHECK-DAG: TEXCOORD{{ +}}2{{ +}}centroid
// CHECK-DAG: TEXCOORD{{ +}}3{{ +}}linear
layout(location = 0) flat in int a;
layout(location = 1) noperspective in float b;
layout(location = 2) centroid in float c;
layout(location = 3) in float d;
void main() { colour = vec4(a, b, c, d); }

// ---- Early depth tests are a flag
// CHECK: = !{i32 0, i64 8}
layout(early_fragment_tests) in;
void main() { colour = vec4(1); }

// ---- A conservative depth has its own semantic
// INPUTS: {}
// OUTPUTS: {"SV_DepthGreaterEqual0.x": 0.5}
layout(depth_greater) out float gl_FragDepth;
void main() { gl_FragDepth = 0.5; }

// ---- Dual-source blending uses targets 0 and 1
// INPUTS: {}
// OUTPUTS: {"SV_Target0.x": 1.0, "SV_Target1.x": 2.0}
layout(location = 0, index = 1) out vec4 factor;
void main() { colour = vec4(1); factor = vec4(2); }

// ---- An input attachment is loaded at the pixel
// BIND: "0.2": texture((4, 4), lambda x, y, *_: (float(x), float(y), 0.0, 0.0))
// INPUTS: {"SV_Position0.x": 2.5, "SV_Position0.y": 1.5}
// OUTPUTS: {"SV_Target0.x": 2.0, "SV_Target0.y": 1.0}
layout(binding = 2, input_attachment_index = 0) uniform subpassInput before;
void main() { colour = subpassLoad(before); }

// ---- A constant bias is brought within -16 to 15.99
// CHECK: @dx.op.sampleBias
layout(binding = 2) uniform sampler2D picture;
void main() { colour = texture(picture, gl_FragCoord.xy, 20) + texture(picture, gl_FragCoord.yx, -100); }

// ---- A query of the level of detail takes two calls, of which the first is clamped
// CHECK-DAG: [[CLAMPED:%[0-9]+]] = call float @dx.op.calculateLOD.f32({{.*}}, i1 true)
// CHECK-DAG: [[FREE:%[0-9]+]] = call float @dx.op.calculateLOD.f32({{.*}}, i1 false)
// CHECK-DAG: @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float [[CLAMPED]])
// CHECK-DAG: @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float [[FREE]])
layout(binding = 2) uniform sampler2D picture;
void main() { colour.xy = textureQueryLod(picture, gl_FragCoord.xy); }

// ---- Comparing with gradients needs shader model 6.8
// CHECK: @dx.op.sampleCmpGrad
// CHECK: !{!"ps", i32 6, i32 8}
layout(binding = 2) uniform sampler2DShadow depths;
void main() { colour = vec4(textureGrad(depths, gl_FragCoord.xyz, vec2(1, 0), vec2(0, 1))); }

// ---- A barrier in a pixel shader fences only the device's memory
// CHECK: @dx.op.barrier(i32 80, i32 2)
layout(binding = 0) coherent buffer Log { uint first, second; };
void main() { first++; memoryBarrier(); second++; }

// ---- Points have no coordinates
// ERROR: case.frag:8: .*built-in
void main() { colour = gl_PointCoord.xyxy; }
