// Under -Gis nothing may hide a NaN or the sign of a zero.
float3 main(float x : X) : SV_Target { return float3(x - x, x + 0, !(x < 1)); }
