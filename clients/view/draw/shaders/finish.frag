// Darkens the picture by its ambient occlusion, and dithers it so that the sky shows no bands.
uniform sampler2D colors, occlusion;

in vec2 at;
out vec4 pixel;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    float distance = texelFetch(occlusion, here, 0).g, open = 0.0, weights = 0.0;
    for (int i = 0; i < 16; i++) {
        vec2 tap = texelFetch(occlusion, clamp(here + ivec2(i & 3, i >> 2) - 2, ivec2(0), ivec2(pixels) - 1), 0).rg;
        float weight = 1.0 - 0.999 * min(abs(tap.g - distance) / (0.03 * distance), 1.0);
        open += weight * tap.r;
        weights += weight;
    }
    vec4 color = texelFetch(colors, here, 0);
    float shade = sqrt(mix(1.0, open / weights, color.a)), vignette = 1.0 - 0.035 * dot(at, at);
    pixel = vec4(color.rgb * shade * vignette + (noise(gl_FragCoord.xy) - 0.5) / 255.0, 1);
}
