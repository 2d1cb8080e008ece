#version 460
#extension GL_EXT_fragment_shader_barycentric : enable
#extension GL_EXT_fragment_shading_rate : enable
#extension GL_ARB_shader_stencil_export : enable
#extension GL_ARB_post_depth_coverage : enable
#extension GL_NV_conservative_raster_underestimation : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_EXT_shader_16bit_storage : enable
// STAGE: frag
layout(location = 0) out vec4 colour;

// ---- An offset is in sixteenths of a pixel, rounded down, and does not wrap
// CHECK: fmul fast float %{{.*}}, 1.600000e+01
// CHECK: Round_ni
// CHECK: i32 -8)  ; IMax
// CHECK: i32 7)  ; IMin
// CHECK: EvalSnapped
// CHECK: EvalSampleIndex
// CHECK: EvalCentroid
layout(location = 0) in float x;
layout(location = 1) flat in vec2 by;
void main() { colour = vec4(interpolateAtOffset(x, by), interpolateAtSample(x, 2), interpolateAtCentroid(x), x); }

// ---- Barycentrics of both kinds, and an input at a corner that is chosen at run time
// CHECK-DAG: SV_Barycentrics{{ +}}0{{ +}}linear
// CHECK-DAG: SV_Barycentrics{{ +}}1{{ +}}noperspective
// CHECK-DAG: TEXCOORD{{ +}}0{{ +}}nointerpolation
// CHECK-COUNT-3: call float @dx.op.attributeAtVertex
// CHECK: !{!"ps", i32 6, i32 1}
layout(location = 0) pervertexEXT in float corners[];
layout(location = 1) flat in int which;
void main() { colour = vec4(gl_BaryCoordEXT.y, gl_BaryCoordNoPerspEXT.z, corners[which], 0); }

// ---- Barycentrics can be taken elsewhere in the pixel
// CHECK: SV_Barycentrics
// CHECK: @dx.op.evalCentroid.f32(i32 89, i32 0, i32 0, i8 1)
void main() { colour = vec4(interpolateAtCentroid(gl_BaryCoordEXT), 0); }

// ---- A sample's position is from the pixel's corner
// CHECK: SampleFrequency=1
// CHECK: RenderTargetGetSamplePosition
// CHECK: fadd fast float %{{.*}}, 5.000000e-01
void main() { colour = vec4(gl_SamplePosition, 0, 0); }

// ---- The shading rate, the stencil reference and the sample mask
// INPUTS: {"SV_ShadingRate0.z": 6}
// OUTPUTS: {"SV_StencilRef0.x": 7, "SV_Coverage0.x": 12}
// CHECK: !{!"ps", i32 6, i32 4}
void main() {
    gl_FragStencilRefARB = gl_ShadingRateEXT + 1;
    gl_SampleMask[0] = 2 * gl_ShadingRateEXT;
}

// ---- A depth is ignored after early tests
// CHECK-NOT: SV_Depth
// CHECK: !dx.entryPoints
layout(early_fragment_tests) in;
void main() { gl_FragDepth = 0.5; colour = vec4(1); }

// ---- A conservative depth would move the position to the centroid, so it is a plain one then
// CHECK: SV_Position{{ +}}0{{ +}}noperspective{{ *$}}
// CHECK: SV_Depth{{ +}}0
layout(depth_greater) out float gl_FragDepth;
void main() { gl_FragDepth = gl_FragCoord.z + gl_FragCoord.x; }

// ---- Narrow inputs and outputs have 32 bits in the signature, and keep their sign
// INPUTS: {"TEXCOORD0.x": 1.5, "TEXCOORD1.x": -3}
// OUTPUTS: {"SV_Target1.x": 3.0, "SV_Target2.x": 2**32 - 4}
layout(location = 0) in float16_t x;
layout(location = 1) flat in int16_t n;
layout(location = 1) out float16_t twice;
layout(location = 2) out int16_t less;
void main() { twice = x + x; less = n - 1s; }

// ---- A double is two words, the low one first
// INPUTS: {"TEXCOORD1.x": 0, "TEXCOORD1.y": 0x40040000}
// OUTPUTS: {"SV_Target0.x": 2.5}
layout(location = 0) flat in dvec3 wide;
void main() { colour = vec4(wide.z); }

// ---- The last location has a row, and so does the face beside it
// CHECK: SV_IsFrontFace{{ +}}0{{ +}}x{{ +}}27
// CHECK: TEXCOORD{{ +}}31{{ +}}x{{ +}}28
layout(location = 31) in float x;
void main() { colour = vec4(gl_FrontFacing ? x : 0); }

// ---- Full coverage is a call, with a flag
// CHECK: PS Inner Coverage
// CHECK: InnerCoverage()
void main() { colour = vec4(gl_FragFullyCoveredNV); }

// ---- It excludes the sample mask
// ERROR: either the sample mask or FullyCoveredEXT
void main() { colour = vec4(gl_FragFullyCoveredNV, gl_SampleMaskIn[0], 0, 0); }

// ---- There is no coverage after the depth test
// ERROR: no coverage after the depth test
layout(post_depth_coverage) in;
void main() { colour = vec4(gl_SampleMaskIn[0]); }

// ---- There are eight render targets
// ERROR: only 8 render targets
layout(location = 8) out vec4 ninth;
void main() { ninth = vec4(1); }
