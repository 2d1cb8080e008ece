struct Inputs { float4 position : SV_Position; float3 normal : NORMAL; };

float4 main(float2 uv : TEXCOORD0, Inputs inputs) : SV_Target {
    return float4(EvaluateAttributeAtCentroid(uv.yx), EvaluateAttributeAtCentroid(inputs.normal.z), 1);
}
