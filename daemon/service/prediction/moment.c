#include "daemon/service/prediction/moment.h"

bool rig_has_moment(const World *world, const Rig *rig) {
    BodyId body = rig_body(rig);
    return body_exists(world, body) && body_type(world, body) == BODY_DYNAMIC && !body_state(world, body).disabled;
}

bool moment_fit(const Predictor *predictor, const World *world, const Rig *rig, Moment *moment, Refusal *refusal) {
    if (!rig_has_moment(world, rig))
        return refuse(refusal, REFUSED_INVALID, rig_operations[rig->type]->noun,
                      "has no state while it is seated or collapsed, or its body is not enabled and dynamic");
    const char *fault = predictor->fit(world, rig, moment);
    return !fault || refuse(refusal, REFUSED_STALE, "state", "%s", fault);
}

static bool can_carry(const World *world, BodyId body) {
    return body_exists(world, body) && body_type(world, body) != BODY_STATIC && !body_state(world, body).disabled;
}

void moment_read(const Predictor *predictor, const World *world, const Rig *rig, Moment *moment) {
    moment->body.wheels.count = moment->wheels.count = 0;
    predictor->read(world, rig, moment);
    body_remember(world, rig_body(rig), &moment->body);
    BodyId carrier = moment->carrier.body;
    moment->carrier = can_carry(world, carrier) ? (Carrier){carrier, body_motion(world, carrier)} : (Carrier){0};
}

void moment_write(const Predictor *predictor, World *world, Realm *realm, Rig *rig, const Moment *moment) {
    predictor->write(world, realm, rig, moment);
    body_recall(world, rig_body(rig), &moment->body);
}

void moment_translate(const Predictor *predictor, Moment *moment, Translator translator) {
    predictor->translate(moment, translator);
    translate_id(translator, &moment->carrier.body);
    for (uint32_t i = 0; i < moment->body.wheels.count; i++)
        translate_id(translator, &moment->body.wheels.items[i].motion.ground);
    for (uint32_t i = 0; i < moment->body.contacts.count; i++) {
        ContactMemory *contact = &moment->body.contacts.items[i];
        BodyPart other = translator.translate(translator.context, (BodyPart){contact->other, contact->other_collider});
        contact->other = other.body;
        contact->other_collider = (uint16_t)other.collider;
    }
}

void moment_catch_up(const Predictor *predictor, const World *world, Moment *moment) {
    if (!can_carry(world, moment->carrier.body)) return;
    BodyMotion then = moment->carrier.motion, now = body_motion(world, moment->carrier.body);
    bool unturned = quat_equal(then.rotation, now.rotation);
    if (unturned && vec_is_zero(position_sub(then.position, now.position))) return;
    Quat turn = unturned ? QUAT_IDENTITY : quat_normalize(quat_multiply(now.rotation, quat_inverse(then.rotation)));
    Carriage carriage = {then.position, now.position, turn};
    moment->carrier.motion = now;
    moment->body.motion.position = carriage_move(carriage, moment->body.motion.position);
    moment->body.contacts.count = 0;
    predictor->carry(world, moment, carriage);
}

void moment_free(Moment *moment) {
    body_memory_free(&moment->body);
    array_free(&moment->wheels);
}
