#include "daemon/service/pace.h"

#include "jobs/clock.h"

static const char *first_difference(const Pace *a, const Pace *b) {
    if (a->time_scale != b->time_scale) return "time_scale";
    if (a->max_catch_up_time != b->max_catch_up_time) return "max_catch_up_time";
    return a->max_catch_up_ticks != b->max_catch_up_ticks ? "max_catch_up_ticks" : NULL;
}

bool pace_change(Pace *pace, const SettingsParams *changes, bool cosmetic, Refusal *refusal) {
    Pace changed = *pace;
    if (changes->time_scale.given) changed.time_scale = changes->time_scale.number;
    if (changes->max_catch_up_time.given) changed.max_catch_up_time = changes->max_catch_up_time.number;
    if (changes->max_catch_up_ticks.given) changed.max_catch_up_ticks = (uint32_t)changes->max_catch_up_ticks.integer;
    const char *field = first_difference(pace, &changed);
    if (cosmetic && field)
        return refuse(refusal, REFUSED_INVALID, field, "a cosmetic world ticks with its parent; change it there");
    *pace = changed;
    return true;
}

bool pace_change_by_field(Pace *pace, const Value *field, bool cosmetic, Refusal *refusal) {
    SettingsParams changes;
    schema_read(&schema_settings, field->object, &changes);
    return pace_change(pace, &changes, cosmetic, refusal) || refusal_within(refusal, "settings");
}

void put_pace(msgpack_packer *out, const Pace *pace) {
    put_number(out, "time_scale", pace->time_scale);
    put_number(out, "max_catch_up_time", pace->max_catch_up_time);
    put_integer(out, "max_catch_up_ticks", pace->max_catch_up_ticks);
}

int64_t pace_catch_up(const Pace *pace, int64_t period) {
    int64_t by_time = llround(pace->max_catch_up_time * CLOCK_SECOND), by_ticks = pace->max_catch_up_ticks * period;
    return by_time > by_ticks ? by_time : by_ticks;
}
