// Every shader begins with this. Places are relative to the eye, along the world's axes; light is linear.

// As in view.h.
layout(std140) uniform View {
    mat3 camera;      // its right, its up and its back
    mat3 sun;         // likewise: its back points at the sun
    vec4 cascades[3]; // the middle of each shadow map along the sun's axes, and its radius
    vec3 grid_origin; // the eye's place in the world, less whole hundreds of metres
    float near;
    vec2 slope; // the tangents of half the field of view
    vec2 pixels;
    float focus; // the distance to what the camera looks at
};

const float PI = 3.14159265;
const float GOLDEN_ANGLE = 2.39996323;
// A shadow map's depth reaches this many radii each way.
const float CASCADE_DEPTH = 2.0;

const vec3 SUNLIGHT = vec3(1.0, 0.86, 0.66) * 1.3;
const vec3 ZENITH = vec3(0.05, 0.22, 0.72);
const vec3 HORIZON = vec3(0.62, 0.84, 1.10);

// The far plane is at infinity.
vec4 project(vec3 place) {
    vec3 seen = place * camera;
    return vec4(seen.xy / slope, -seen.z - 2.0 * near, -seen.z);
}

// From -1 to 1 within the cascade, with z toward the sun.
vec3 in_cascade(vec3 place, int cascade) {
    return (place * sun - cascades[cascade].xyz) / cascades[cascade].w / vec3(1.0, 1.0, CASCADE_DEPTH);
}

vec3 sky(vec3 direction) {
    float glow = max(dot(direction, sun[2]), 0.0);
    vec3 air = mix(ZENITH, HORIZON, exp(-6.0 * max(direction.y, 0.0)));
    air = mix(air, vec3(0.13, 0.27, 0.48), 1.0 - exp(3.0 * min(direction.y, 0.0)));
    return air + SUNLIGHT * (0.16 * pow(glow, 6.0) + 0.5 * pow(glow, 200.0));
}

// Jorge Jimenez's interleaved gradient noise, from 0 to 1.
float noise(vec2 pixel) {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

// Smooth hills from 0 to 1, about one to the unit, which repeat every 100 units.
float hills(vec2 at) {
    vec2 cell = floor(at), blend = smoothstep(0.0, 1.0, at - cell);
    uvec4 x = uvec4(mod(cell.x + vec4(0, 1, 0, 1), 100.0)), y = uvec4(mod(cell.y + vec4(0, 0, 1, 1), 100.0));
    uvec4 bits = x * 0x9e3779b1u ^ y * 0x85ebca6bu;
    vec4 corners = vec4((bits ^ bits >> 15) * 0x2c1b3c6du >> 8) / 16777216.0;
    return mix(mix(corners.x, corners.y, blend.x), mix(corners.z, corners.w, blend.x), blend.y);
}

// The distance along the camera's axis, from what the depth buffer holds.
float depth_distance(float depth) {
    return near / max(1.0 - depth, 1e-7);
}

// One of `count` points that cover the unit disc evenly.
vec2 disc(int index, int count) {
    float angle = float(index) * GOLDEN_ANGLE;
    return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

mat2 turn(float share) {
    float c = cos(2.0 * PI * share), s = sin(2.0 * PI * share);
    return mat2(c, s, -s, c);
}

// Light as the screen's numbers: a gentle shoulder, a little contrast, and a gamma.
vec3 develop(vec3 light) {
    vec3 square = light * light, shown = sqrt(1.08 * light * inversesqrt(sqrt(0.9 + square * square)));
    return mix(shown, shown * shown * (3.0 - 2.0 * shown), 0.25);
}
