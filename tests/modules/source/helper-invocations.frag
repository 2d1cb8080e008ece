#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
// Demotion changes the answer to a question that has no operands.
// TARGET: vulkan1.3
// KEEP: (?s)OpIsHelperInvocation.*OpDemoteToHelperInvocation.*OpIsHelperInvocation
// KEEP: OpTerminateInvocation

layout(location = 0) in float alpha;
layout(location = 0) out vec4 colour;

void main() {
    bool before = helperInvocationEXT();
    if (alpha < 0.0)
        terminateInvocation;
    if (alpha < 0.5)
        demote;
    colour = vec4(fwidth(float(before != helperInvocationEXT())));
}
