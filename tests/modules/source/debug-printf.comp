#version 460
#extension GL_EXT_debug_printf : require
// Printing is an effect, though its instruction set is non-semantic.
// TARGET: vulkan1.1
// KEEP: OpString "step %u of %v3u"
// KEEP: OpString "done"
// KEEP: (?s)OpExtInst %void.*OpExtInst %void
// KEEP: OpIMul

layout(local_size_x = 1) in;

void report(uint step) { debugPrintfEXT("step %u of %v3u", step * 3u, gl_NumWorkGroups); }

void main() {
    for (uint step = 0u; step < gl_WorkGroupID.x; ++step)
        report(step);
    debugPrintfEXT("done");
}
