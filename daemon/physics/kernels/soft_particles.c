// What is done to each particle by itself.
#include "daemon/physics/kernels/soft_rows.h"

// Air that runs along a surface drags it by this share of what it would if it met it squarely.
#define SKIN_FRICTION 0.02F

typedef struct {
    WideVec acceleration, facing;
    Wide exposure, gust;
} WideLoad;

LANE_FUNCTION WideLoad loads_read(const ParticleLoad *first) {
    Wide columns[ROW_FLOATS];
    wide_read(first, columns);
    return (WideLoad){wvec_from(columns), wvec_from(columns + 3), columns[6], columns[7]};
}

// Much like the sine of so many turns.
LANE_FUNCTION Wide wave(Wide turns) {
    Wide part = turns - wide_round(turns);
    return part * (8.0F - 16.0F * wide_abs(part));
}

void WITH_LANES(soft_meet_air)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    ParticleLoad *loads = &run->stage->loads.items[seat->first_load];
    for (uint32_t i = span.begin; i < span.end; i += LANES) {
        WideParticle particle = particles_read(seat->soft, i);
        WideLoad load = loads_read(&loads[i]);
        Wide area = wvec_length(load.facing), gust = wide(1);
        WideVec facing = wvec_scale(load.facing, wide_reciprocal(area));
        for (const Gust *part = seat->gusts; part < seat->gusts + GUST_WAVES; part++)
            gust += part->size * wave(part->phase + wvec_dot(wvec(part->cycles_per_metre), particle.position));
        Wide exposure = run->world->settings.air_density / 2 * area * wide_reciprocal(particle.mass);
        wide_write(&loads[i], (Wide[]){load.acceleration.x, load.acceleration.y, load.acceleration.z, facing.x,
                                       facing.y, facing.z, exposure, gust});
    }
}

// The changes of velocity below are implicit in the speed through the air, so that none can overshoot it.

// Only the air that crosses a rope drags it.
LANE_FUNCTION WideVec drag_rope(const SoftMaterial *material, const WideLoad *load, WideVec air, float substep) {
    WideVec across = wvec_add_scaled(air, load->facing, (SKIN_FRICTION - 1) * wvec_dot(air, load->facing));
    Wide rate = substep * material->drag * load->exposure * wvec_length(across);
    return wvec_scale(across, rate / (1.0F + rate));
}

// A surface at an angle a to air of speed u bears ρ u² A sin a / 2 times: the drag coefficient times sin a along the
// air, and the lift coefficient times cos a across it. With the two equal, that is along its normal.
LANE_FUNCTION WideVec drag_surface(const SoftMaterial *material, const WideLoad *load, WideVec air, float substep) {
    Wide squared = wvec_dot(air, air), speed = wide_sqrt(squared), through = wvec_dot(air, load->facing);
    Wide rate = substep * load->exposure * speed, squareness = through * through * wide_reciprocal(squared);
    Wide along = (material->drag - material->lift) * squareness + SKIN_FRICTION * material->drag * (1.0F - squareness);
    WideVec change = wvec_add_scaled(wvec_scale(air, along), load->facing, material->lift * through);
    return wvec_scale(change, rate / (1.0F + rate * float_max(material->drag, material->lift)));
}

void WITH_LANES(soft_accelerate)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const Soft *soft = seat->soft;
    float substep = run->substep;
    bool has_air = soft_feels_air(run->world, soft), is_rope = soft->fabric->kind == FABRIC_ROPE;
    for (uint32_t i = span.begin; i < span.end; i += LANES) {
        WideParticle particle = particles_read(soft, i);
        WideVec change =
            wvec_add_scaled(wvec(vec_scale(seat->acceleration, substep)), particle.velocity, wide(seat->keep - 1));
        if (seat->first_load != NONE) {
            WideLoad load = loads_read(&run->stage->loads.items[seat->first_load + i]);
            change = wvec_add_scaled(change, load.acceleration, wide(substep));
            WideVec air = wvec_sub(wvec_scale(wvec(seat->wind), load.gust), particle.velocity);
            if (has_air && is_rope) change = wvec_add(change, drag_rope(&soft->material, &load, air, substep));
            if (has_air && !is_rope) change = wvec_add(change, drag_surface(&soft->material, &load, air, substep));
        }
        Mask free = wide_positive(particle.inverse_mass), pinned = mask_without(wide_positive(particle.mass), free);
        particle.velocity = wvec_pick(free, wvec_add(particle.velocity, change), particle.velocity);
        particles_write(soft, i, &particle);
        if (!mask_any(pinned)) continue;
        uint32_t index[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) index[lane] = i + lane;
        pins_bear(soft, index, mask_bits(pinned), wvec_scale(change, particle.mass));
    }
}

// A velocity that is not finite shows in the position, and is itself made zero.
void WITH_LANES(soft_move)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    Wide most = wide(run->world->settings.max_speed);
    for (uint32_t i = span.begin; i < span.end; i += LANES) {
        WideParticle particle = particles_read(seat->soft, i);
        WideVec velocity =
            wvec_pick(wide_positive(particle.inverse_mass), wvec_shorten(particle.velocity, most), particle.velocity);
        particle.position = wvec_add_scaled(particle.position, velocity, wide(run->substep));
        particle.velocity = wvec_settle(velocity);
        particles_write(seat->soft, i, &particle);
    }
}
