// With LEGAL defined, each shader computes the same without holding a resource in a variable.
Texture2D red : register(t0);
Texture2D green : register(t1);
Texture2D layers[3] : register(t2);
SamplerState near : register(s5);
SamplerState far : register(s6);
cbuffer Settings : register(b7) { uint choice; };

struct Material { Texture2D map; float tint; SamplerState filtering; };

float4 shade(Material m, float2 uv) { return m.tint * m.map.SampleLevel(m.filtering, uv, 0); }
