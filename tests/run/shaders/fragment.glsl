// What the fragment shaders share: one item in for each pixel, and four small textures.
layout(set = 0, binding = 0, std430) readonly buffer Given { uvec4 given[8][8]; };
layout(set = 0, binding = 2) uniform sampler2D tiles[4];
layout(location = 0) out vec4 answer;
// The verifier draws more pixels than there are items.
#define ITEM given[int(gl_FragCoord.y) & 7][int(gl_FragCoord.x) & 7]
