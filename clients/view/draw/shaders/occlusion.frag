// How open each pixel is to the sky, judged from the depths around it. Its noise repeats every four pixels, for
// finish.frag to average out. The second number is the distance.
uniform sampler2D depths;

out vec2 pixel;

const int TAPS = 12;

// Along the camera's axes.
vec3 seen_at(vec2 spot) {
    ivec2 texel = ivec2(clamp(spot, vec2(0), pixels - 1.0));
    float distance = depth_distance(texelFetch(depths, texel, 0).r);
    return vec3(((vec2(texel) + 0.5) / pixels * 2.0 - 1.0) * slope, -1) * distance;
}

// To the neighbour that is more likely to be on the same surface.
vec3 tangent(vec3 here, vec2 step) {
    vec3 ahead = seen_at(gl_FragCoord.xy + step) - here, behind = here - seen_at(gl_FragCoord.xy - step);
    return behind == vec3(0) || (ahead != vec3(0) && abs(ahead.z) < abs(behind.z)) ? ahead : behind;
}

void main() {
    vec3 here = seen_at(gl_FragCoord.xy);
    vec3 normal = normalize(cross(tangent(here, vec2(2, 0)), tangent(here, vec2(0, 2))));
    float radius = 0.055 * pixels.y, reach = radius * -here.z * 2.0 * slope.y / pixels.y;
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float share = float(cell.x + 4 * cell.y) / 16.0, hidden = 0.0;
    mat2 spin = turn(7.0 * share);
    for (int i = 0; i < TAPS; i++) {
        float out_by = (float(i) + share) / float(TAPS);
        vec2 offset = spin * normalize(disc(i, TAPS)) * (2.5 + radius * out_by * sqrt(out_by));
        vec3 toward = seen_at(gl_FragCoord.xy + offset) - here;
        float distance = length(toward) + 1e-9;
        hidden += max(dot(toward, normal) / distance - 0.12, 0.0) * (1.0 - smoothstep(0.6 * reach, 2.0 * reach, distance));
    }
    pixel = vec2(exp(-3.2 * hidden / float(TAPS)), -here.z / focus);
}
