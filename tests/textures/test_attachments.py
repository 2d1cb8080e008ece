"""A lowered subpass read gives what lavapipe's own does, by pixel, layer, view and sample."""

import unittest

import texturing
from texturing import driver, resources

# The second triangle goes to the second layer, unless the pass has views.
VERTEX = """#version 450
#extension GL_ARB_shader_viewport_layer_array : require
void main() {
    int corner = gl_VertexIndex % 3;
    gl_Position = vec4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1);
    gl_Layer = gl_VertexIndex / 3;
}
"""

READ = """#version 450
#extension GL_EXT_multiview : require
layout(set = 1, binding = {binding}, input_attachment_index = 0) uniform {kind} attachment;
layout(binding = 1) buffer Result {{ uint result[2][64]; }};
vec4 read({kind} from, int n) {{ return subpassLoad(from{sample}); }}
void main() {{
    ivec2 i = ivec2(gl_FragCoord.xy);
    result[{layer} & 1][8 * i.y + i.x & 63] = packUnorm4x8(read(attachment, i.x & 3));
}}
"""

FILL_SAMPLES = """#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;
layout(set = 1, binding = 15, rgba8) uniform image2DMS image;
void main() {
    ivec3 i = ivec3(gl_LocalInvocationID);
    imageStore(image, i.xy, i.z, vec4(i, 0) / 8);
}
"""

READ_LAYERS = """#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 2) in;
layout(set = 1, binding = 14, rgba8) uniform image2DArray image;
layout(binding = 1) buffer Result { uint result[]; };
void main() {
    result[gl_LocalInvocationIndex] = packUnorm4x8(imageLoad(image, ivec3(gl_LocalInvocationID)));
}
"""

LAYERS, SAMPLES = 21, 22


class Attachments(texturing.Case):
    def compare(self, native, binding, flags, layer, settings=()):
        """The lowered shader finds the same image, as a texture, at `binding`."""
        kind, sample = ("subpassInputMS", ", n") if native == SAMPLES else ("subpassInput", "")
        first, second = (
            self.add(f"{at}.frag", READ.format(binding=at, kind=kind, sample=sample, layer=layer))
            for at in (native, binding)
        )
        self.assertIn("same", self.call("lower", "--verify", *flags, second, "-o", "v.spv").stderr)
        second = self.lower(second, *flags)
        self.assertNotIn("SubpassData", self.call("print", second).stdout)
        source = VERTEX if layer == "gl_Layer" else VERTEX.replace("gl_Layer", "int unused")
        vertex = resources.compiled("a.vert", source)
        jobs = [driver.Job(resources.compiled("fill.comp", FILL_SAMPLES), [], [])]
        jobs += [driver.Job(self.bytes_of(name), [], [], vertex) for name in (first, second)]
        jobs += [driver.Job(resources.compiled("all.comp", READ_LAYERS), [], [])]
        _, wanted, found, layers = driver.run(jobs, "--gallery", f"attachment={native}", *settings)
        first = 64 if settings else 0
        self.assertEqual(len(set(wanted[first : first + 64])), 64)
        self.assertEqual(found[:64], wanted[:64])
        # Debian 12's lavapipe reads the first layer in every layer and view, so the second is held
        # to the image itself.
        if layer != "0":
            self.assertIn(wanted[64:128], (layers[:64], layers[64:128]))
            self.assertEqual(found[64:128], layers[64:128])

    def test_one_layer(self):
        self.compare(LAYERS, 25, [self.target(input_attachments="textures")], "0")

    def test_layers(self):
        self.compare(LAYERS, 23, [self.target(input_attachments="arrays")], "gl_Layer")

    def test_views(self):
        flags = self.target(input_attachments="textures"), self.state(multiview=True)
        self.compare(LAYERS, 23, flags, "gl_ViewIndex", ["views=2"])

    def test_samples(self):
        self.compare(SAMPLES, 24, [self.target(input_attachments="textures")], "0")


if __name__ == "__main__":
    unittest.main()
