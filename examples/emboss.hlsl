// An HLSL filter, which runs by way of SPIR-V:
//   glslc -fshader-stage=compute -fentry-point=Emboss emboss.hlsl -o emboss.spv
//   glslcl-run emboss.spv -i photo.jpg --param depth=3 -o embossed.png
Texture2D<float4> source;
SamplerState bilinear;
RWTexture2D<float4> result;
cbuffer Settings { float depth; };

[numthreads(8, 8, 1)]
void Emboss(uint3 id : SV_DispatchThreadID) {
  float2 size;
  result.GetDimensions(size.x, size.y);
  float2 at = (id.xy + 0.5) / size;
  float4 centre = source.SampleLevel(bilinear, at, 0);
  float3 slope = source.SampleLevel(bilinear, at + 1 / size, 0).rgb - centre.rgb;
  result[id.xy] = float4(centre.rgb + depth * slope, centre.a);
}
