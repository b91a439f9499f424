#include "daemon/service/diagnosis/wording.h"

#include "daemon/service/realm/public_id.h"
#include "schemas/pack.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void wording_add(Wording *wording, const char *format, ...) {
    size_t length = strlen(wording->string);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(wording->string + length, sizeof wording->string - length, format, arguments);
    va_end(arguments);
}

static Text name_of(const Realm *realm, BodyId id) {
    if (!realm || !realm_has_body(realm, id)) return (Text){0};
    return directory_name(&realm->names[OBJECT_BODY], realm_body(realm, id)->name);
}

Label label_of_body(const Realm *realm, BodyId id) {
    Label label = {"the world"};
    if (!id) return label;
    BodyId original = realm_extras(realm, id)->stands_in_for;
    Text name = original ? name_of(realm->parent, original) : name_of(realm, id);
    const char *owner = original ? "the parent's " : "";
    if (name.data)
        snprintf(label.string, sizeof label.string, "%s%s", owner, name_escape(name).string);
    else
        snprintf(label.string, sizeof label.string, "%sbody %" PRIu64, owner, original ? original : id);
    return label;
}

Label label_of_joint(const Realm *realm, JointId id) {
    Label label;
    const char *noun = object_nouns[joint_kind(joint_type(realm->world, id))];
    Text name = realm_joint_name(realm, id);
    if (name.data)
        snprintf(label.string, sizeof label.string, "the %s %s", noun, name_escape(name).string);
    else
        snprintf(label.string, sizeof label.string, "%s %" PRIu64, noun, id);
    return label;
}

Label label_of_amount(double amount, const char *unit) {
    Label label;
    if (amount > 0 && amount < 0.01)
        snprintf(label.string, sizeof label.string, "%.3g m%s", amount * 1000, unit);
    else
        snprintf(label.string, sizeof label.string, amount >= 100 && amount < 1e12 ? "%.0f %s" : "%.3g %s", amount,
                 unit);
    return label;
}

void put_other(msgpack_packer *out, const Realm *realm, BodyId other) {
    put_id(out, "other", public_id(realm, other));
    put_flag(out, "in_parent", is_in_parent(realm, other));
}
