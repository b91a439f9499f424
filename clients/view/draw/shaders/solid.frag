in Surface {
    vec3 place, own_place;
    centroid vec3 normal;
    flat vec4 color;
    flat uint mark;
} surface;

uniform sampler2DArrayShadow shadows;
uniform sampler2DArray shadow_depths; // the same maps
uniform sampler2D depths; // of what is opaque, for what is not

// Of an opaque solid, the alpha is how much its light depends on the open sky.
out vec4 pixel;

const uint MARK_GRID = 1u, MARK_QUARTERS = 2u, MARK_MATT = 3u, MARK_RIPPLES = 4u;
const float SUN_RADIUS = 0.022; // rad; larger than life, for softer shadows
const int SEARCHES = FINE ? 8 : 0, TAPS = FINE ? 20 : 4;

// Percentage-closer soft shadows: an edge is blurred in proportion to its distance from what casts it.
float sunlit_in(int cascade, vec3 normal) {
    float texel = 1.0 / float(textureSize(shadow_depths, 0).x);
    vec3 lifted = surface.place + normal * 3.5 * texel * cascades[cascade].w;
    vec3 at = in_cascade(lifted, cascade) * vec3(0.5, 0.5, -0.5) + 0.5;
    // Taps follow the surface's own slope, so that it does not shade itself.
    vec3 facing = normal * sun;
    vec2 rise = facing.xy / max(facing.z, 0.15) / CASCADE_DEPTH;
    mat2 spin = turn(FINE ? noise(gl_FragCoord.xy) : 0.0);

    float widest = 14.0 * texel, gaps = 0.0, blockers = 0.0;
    for (int i = 0; i < SEARCHES; i++) {
        vec2 offset = spin * disc(i, SEARCHES) * widest;
        float gap = at.z + dot(offset, rise) - textureLod(shadow_depths, vec3(at.xy + offset, cascade), 0.0).r;
        gaps += gap > 2.0 * texel ? gap : 0.0;
        blockers += float(gap > 2.0 * texel);
    }
    float blur = clamp(gaps / max(blockers, 1.0) * CASCADE_DEPTH * SUN_RADIUS, 1.3 * texel, widest), lit = 0.0;
    for (int i = 0; i < TAPS; i++) {
        vec2 offset = spin * disc(i, TAPS) * blur;
        lit += texture(shadows, vec4(at.xy + offset, cascade, at.z + dot(offset, rise) - 0.2 * length(offset)));
    }
    return lit / float(TAPS);
}

// From 0 in the middle of a cascade to 1 at its edge.
float outwardness(int cascade) {
    vec3 at = abs(in_cascade(surface.place, cascade));
    return max(at.x, max(at.y, at.z));
}

float sunlit(vec3 normal) {
    float edge = 0.97 - (FINE ? 0.1 * noise(gl_FragCoord.yx) : 0.0);
    int cascade = outwardness(0) < edge ? 0 : outwardness(1) < edge ? 1 : 2;
    return mix(sunlit_in(cascade, normal), 1.0, smoothstep(0.8, 0.97, outwardness(2)));
}

// Lines `spacing` apart, which fade out before they can shimmer.
float grid(float spacing) {
    vec2 cell = (surface.place.xz + grid_origin.xz) / spacing, blur = fwidth(cell) + 1e-6;
    vec2 line = 1.0 - min(abs(fract(cell + 0.5) - 0.5) / blur, 1.0);
    line *= 1.0 - smoothstep(0.02, 0.25, blur);
    return max(line.x, line.y);
}

vec3 marked(vec3 normal) {
    float lines = (0.16 * grid(1.0) + 0.16 * grid(10.0)) * smoothstep(0.5, 0.8, normal.y);
    vec2 side = clamp(surface.own_place.xz / (fwidth(surface.own_place.xz) + 1e-9), -1.0, 1.0);
    if (surface.mark == MARK_GRID) return surface.color.rgb * (1.0 - lines);
    if (surface.mark == MARK_QUARTERS) return surface.color.rgb * (0.84 + 0.16 * side.x * side.y);
    return surface.color.rgb;
}

vec3 rippled(vec3 normal) {
    vec2 at = surface.place.xz + grid_origin.xz;
    vec2 tilt = vec2(hills(at), hills(at + 37.0)) + 0.6 * vec2(hills(3.0 * at + 11.0), hills(3.0 * at + 59.0)) - 0.8;
    float calm = 1.0 + 1.5 * length(fwidth(at));
    return normalize(normal + 0.16 * normal.y * vec3(tilt.x, 0, tilt.y) / calm);
}

// From the surface to what is opaque, at a pixel near this one.
float path_behind(ivec2 offset, vec3 ray) {
    ivec2 texel = clamp(ivec2(gl_FragCoord.xy) + offset, ivec2(0), ivec2(pixels) - 1);
    return depth_distance(texelFetch(depths, texel, 0).r) / dot(ray, -camera[2]) - length(surface.place);
}

// A liquid hides more of what lies deeper in it, and has foam where it is very shallow.
vec4 liquid(vec3 albedo, vec3 ray) {
    float through = path_behind(ivec2(0), ray);
    // At an outline, the pixel's one depth may be that of what is in front.
    if (through < 0.0)
        for (int i = 0; i < 4; i++) through = max(through, path_behind(ivec2(i & 1, i >> 1) * 2 - 1, ray));
    through = abs(through);
    float deep = through * abs(ray.y);
    float shore = deep + 0.05 * hills(2.0 * (surface.place.xz + grid_origin.xz));
    float foam = 0.7 * (1.0 - smoothstep(0.06, 0.085, shore)) * smoothstep(0.15, 0.3, abs(ray.y));
    vec3 color = mix(albedo, albedo * vec3(0.3, 0.42, 0.75), 1.0 - exp(-0.45 * deep * deep));
    return mix(vec4(color, 0.9 - 0.75 * exp(-1.1 * deep - 0.08 * through)), vec4(1.3, 1.3, 1.3, 1), foam);
}

void main() {
    vec3 facet = cross(dFdx(surface.place), dFdy(surface.place)), ray = normalize(surface.place);
    vec3 normal = normalize(surface.normal == vec3(0) ? facet : gl_FrontFacing ? surface.normal : -surface.normal);
    vec4 albedo = vec4(marked(normal), surface.color.a);
    float lit = sunlit(normal), mirror = 0.3;
    if (FINE && TRANSLUCENT && surface.mark == MARK_RIPPLES) {
        albedo = liquid(albedo.rgb, ray);
        normal = rippled(normal);
        lit = mix(lit, 1.0, 0.5);
        mirror = 0.6;
    }

    vec3 sunlight = SUNLIGHT * max(dot(normal, sun[2]), 0.0) * lit;
    // From the sky above and the ground below, and a little more from one side, to tell shaded faces apart.
    vec3 ambient = mix(vec3(0.36, 0.31, 0.25), vec3(0.29, 0.37, 0.60), 0.5 + 0.5 * normal.y);
    ambient *= 1.0 + 0.18 * dot(normal, sun[0]);
    vec3 light = albedo.rgb * (sunlight + ambient);
    if (surface.mark != MARK_GRID && surface.mark != MARK_MATT) {
        float fresnel = 0.015 + mirror * pow(1.0 - clamp(dot(normal, -ray), 0.0, 1.0), 5.0);
        float highlight = 0.35 * pow(max(dot(normal, normalize(sun[2] - ray)), 0.0), 60.0);
        light = mix(light, sky(reflect(ray, normal)), fresnel) + sunlight * highlight;
    }

    float far = max(length(surface.place) - focus, 0.0) / max(10.0 * focus, 60.0), haze = 1.0 - exp(-far * sqrt(far));
    float openness = mix(0.55, 1.0, ambient.g / (ambient.g + sunlight.g)) * (1.0 - haze);
    pixel = vec4(develop(mix(light, sky(ray), haze)), TRANSLUCENT ? albedo.a : openness);
}
