// What one thread does for contact with rigid bodies, before and after the bundles.
#include "daemon/physics/soft/touch.h"

#include "daemon/base/copy.h"
#include "daemon/physics/soft/kernels.h"

static TouchStage *touch_stage(Stepper *stepper) {
    SoftStage *stage = stepper->soft;
    if (!stage->touch) stage->touch = memory_allocate(1, sizeof(TouchStage));
    table_cover(&stage->touch->scratch, stepper->worker_count - 1);
    return stage->touch;
}

static void contacts_free(Contacts *contacts) {
    array_free(&contacts->targets);
    array_free(&contacts->blocks);
    array_free(&contacts->rows);
    array_free(&contacts->bearings);
    array_free(&contacts->loans);
    array_free(&contacts->grips);
    array_free(&contacts->own_proxies);
    array_free(&contacts->unfelt);
    array_free(&contacts->loads);
    array_free(&contacts->sensors);
}

void touch_stage_destroy(TouchStage *stage) {
    if (!stage) return;
    for (uint32_t i = 0; i < stage->contacts.count; i++) contacts_free(&stage->contacts.items[i]);
    for (TouchScratch *own = stage->scratch.items; own < array_end(&stage->scratch); own++) {
        contacts_free(&own->glance);
        array_free(&own->sightings);
        array_free(&own->offers);
        array_free(&own->triangles);
        array_free(&own->marks);
        array_free(&own->keys);
        array_free(&own->key_scratch);
    }
    array_free(&stage->starts);
    array_free(&stage->were_moving);
    array_free(&stage->loaded);
    array_free(&stage->contacts);
    array_free(&stage->scratch);
    array_free(&stage->proxies.list);
    array_free(&stage->proxies.props);
    array_free(&stage->proxies.struts);
    array_free(&stage->proxies.of_body);
    free(stage);
}

static void note_starts(const World *world, TouchStage *stage, const IndexArray *bodies) {
    for (uint32_t i = 0; i < bodies->count; i++) {
        const Body *body = body_at(world, bodies->items[i]);
        stage->starts.items[bodies->items[i]] = (Start){body_centre(body), body->attitude.rotation, stage->stamp};
    }
}

void touch_begin_tick(World *world, Stepper *stepper) {
    TouchStage *stage = touch_stage(stepper);
    stage->stamp++;
    stage->loaded.count = 0;
    if (world->softs->slots.live == 0) return;
    table_cover(&stage->starts, world->bodies.count);
    note_starts(world, stage, &world->awake_bodies);
    note_starts(world, stage, &world->moving_kinematics);
    array_copy(&stage->were_moving, &world->moving_kinematics);
    for (uint32_t i = 0; i < world->awake_bodies.count; i++) {
        uint32_t body = world->awake_bodies.items[i];
        if (!body_is_bonded(world, body) || body_is_hub(world, body)) continue;
        BodyLoad *load = &body_at(world, body)->load;
        EACH_BOND(end, world, body) {
            const Bond *bond = bond_at(world, graph_edge(end));
            load->force = vec_add_scaled(load->force, bond->force, bond->held);
            load->torque = vec_add_scaled(load->torque, bond->torque, bond->held);
        }
        array_push(&stage->loaded, body);
    }
}

Finder finder_of(const World *world, Stepper *stepper, uint32_t worker, Contacts *contacts) {
    TouchStage *stage = stepper->soft->touch;
    TouchScratch *scratch = &stage->scratch.items[worker];
    return (Finder){world,
                    stage,
                    stepper->kernels->soft->touch,
                    contacts ? contacts : &scratch->glance,
                    scratch,
                    &stepper->workers[worker].found};
}

static void find_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Step *step = context;
    SoftStage *stage = step->stepper->soft;
    for (uint32_t seat = begin; seat < end; seat++) {
        Finder finder = finder_of(step->world, step->stepper, worker, &stage->touch->contacts.items[seat]);
        contacts_find(&finder, stage->seats.items[seat].soft);
        loans_arrange(&finder);
        grips_begin_tick(step->world, stage->touch, finder.contacts);
    }
}

uint32_t proxy_take(const World *world, SoftStage *stage, Contacts *contacts, uint32_t body) {
    Proxies *proxies = &stage->touch->proxies;
    uint32_t index = proxy_find(proxies, body);
    if (index == NONE) {
        index = proxy_add(proxies, world, body, contacts->soft->seat, body_way(world, stage->touch, body));
        array_push(&contacts->own_proxies, index);
    }
    softs_unite(stage, contacts->soft, stage->seats.items[proxies->list.items[index].seat].soft);
    return index;
}

// The mean normal of a target's planes.
static Vec3 facing_of(const Contacts *contacts, const Target *target) {
    uint32_t index = (uint32_t)(target - contacts->targets.items);
    Vec3 sum = {0, 0, 0};
    for (const PlaneRow *row = contacts->rows.items; row < array_end(&contacts->rows); row++)
        if (row->target == index) sum = vec_add(sum, row->normal);
    for (const PlaneBlock *block = contacts->blocks.items; block < array_end(&contacts->blocks); block++) {
        EACH_LANE(lane, block->target == index ? block->used : 0) sum = vec_add(sum, lane_vec(block->normal, lane));
    }
    return vec_normalize(sum);
}

static void bind(World *world, SoftStage *stage, Contacts *contacts) {
    const Soft *soft = contacts->soft;
    Proxies *proxies = &stage->touch->proxies;
    // A force that has been held on a body is taken off again, even if they have parted.
    EACH_RIGID_BOND(bond, world, soft->body) {
        if (bond->held == 0 || !body_yields(world, bond->b)) continue;
        bond_renew(world, soft->body, bond->b);
        uint32_t proxy = proxy_take(world, stage, contacts, bond->b);
        proxy_relieve(&proxies->list.items[proxy], world, vec_scale(bond->force, bond->held),
                      vec_scale(bond->torque, bond->held));
    }
    for (Target *target = contacts->targets.items; target < array_end(&contacts->targets); target++) {
        bond_renew(world, soft->body, target->body);
        if (!target->yields) continue;
        target->proxy = proxy_take(world, stage, contacts, target->body);
        if (soft->fabric->kind == FABRIC_SOLID)
            proxy_brace(&proxies->list.items[target->proxy], proxies->props.items, facing_of(contacts, target),
                        soft->mass);
    }
    for (uint32_t i = 0; i < soft->attachments.count; i++) {
        const Attachment *attachment = &soft->attachments.items[i];
        bond_renew(world, soft->body, attachment->body);
        if (attachment->one_way || !body_yields(world, attachment->body)) continue;
        uint32_t proxy = contacts->grips.items[i].proxy = proxy_take(world, stage, contacts, attachment->body);
        proxies->list.items[proxy].grips++;
    }
}

void touch_prepare(World *world, Stepper *stepper) {
    SoftStage *stage = stepper->soft;
    TouchStage *touch = stage->touch;
    for (uint32_t i = 0; i < touch->loaded.count; i++) {
        BodyLoad *load = &body_at(world, touch->loaded.items[i])->load;
        load->force = load->torque = (Vec3){0, 0, 0};
    }
    touch->proxies.list.count = touch->proxies.props.count = 0;
    table_cover(&touch->contacts, stage->seats.count);
    pool_for(stepper->pool, stage->seats.count, 1, find_task, &(Step){world, stepper});
    for (uint32_t seat = 0; seat < stage->seats.count; seat++) bind(world, stage, &touch->contacts.items[seat]);
    for (Proxy *proxy = touch->proxies.list.items; proxy < array_end(&touch->proxies.list); proxy++) {
        EACH_BOND(end, world, proxy->body) proxy->sharers++;
    }
    struts_find(world, stage);
}

static void tally_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Step *step = context;
    for (uint32_t seat = begin; seat < end; seat++) {
        Contacts *contacts = &step->stepper->soft->touch->contacts.items[seat];
        Finder finder = finder_of(step->world, step->stepper, worker, NULL);
        contacts_tally(contacts);
        sensors_find(&finder, contacts->soft, &contacts->sensors);
    }
}

static bool is_watched(const World *world, const Bond *bond) {
    return detail_at(world, bond->a)->options.contact_events || detail_at(world, bond->b)->options.contact_events;
}

static void settle_bonds(World *world, const Contacts *contacts) {
    uint32_t hub = contacts->soft->body;
    for (uint32_t i = 0; i < contacts->sensors.count; i++)
        bond_renew_sensing(world, hub, (uint32_t)contacts->sensors.items[i]);
    bonds_drop_stale(world, hub);
    EACH_BOND(end, world, hub) {
        const Bond *bond = bond_at(world, graph_edge(end));
        if (is_watched(world, bond) || graph_first(&world->encounter_graph, hub) != NONE)
            array_push(&world->unsettled, pair_key(bond->a, bond->b));
    }
}

void touch_end_tick(World *world, Stepper *stepper) {
    SoftStage *stage = stepper->soft;
    TouchStage *touch = stage->touch;
    for (const Proxy *proxy = touch->proxies.list.items; proxy < array_end(&touch->proxies.list); proxy++) {
        proxy_finish(proxy, world, &stepper->workers[0]);
        follows_fall_behind(world, proxy->body);
    }
    follows_catch_up(world, &stepper->workers[0]);
    if (touch->proxies.list.count > 0) broad_phase_update(world, stepper);
    pool_for(stepper->pool, stage->seats.count, 1, tally_task, &(Step){world, stepper});
    for (uint32_t seat = 0; seat < stage->seats.count; seat++) {
        contacts_report(world, &touch->contacts.items[seat]);
        settle_bonds(world, &touch->contacts.items[seat]);
    }
}
