#include "tests/worlds/troupe.h"

Character *troupe_add(Troupe *troupe, Lab *lab, const CharacterDef *def) {
    array_push(&troupe->characters, character_create(lab->world, def));
    return &troupe->characters.items[troupe->characters.count - 1];
}

static void plan(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Troupe *troupe = context;
    for (uint32_t i = begin; i < end; i++) character_plan(troupe->world, &troupe->characters.items[i]);
}

static void pilot(void *context, Pool *pool) {
    const Troupe *troupe = context;
    pool_for(pool, troupe->characters.count, 4, plan, context);
    for (uint32_t i = 0; i < troupe->characters.count; i++)
        character_commit(troupe->world, &troupe->characters.items[i]);
}

void troupe_before_step(Troupe *troupe, Lab *lab) {
    troupe->world = lab->world;
    world_set_pilot(lab->world, pilot, troupe);
    for (uint32_t i = 0; i < troupe->characters.count; i++) {
        Character *character = &troupe->characters.items[i];
        character->news = (CharacterNews){0};
        if (character_change_stance(lab->world, character)) {
            ColliderDef collider = character_collider(lab->world, character);
            body_set_collider(lab->world, character->body, 0, &collider);
            shape_release(collider.shape);
        }
        character_prepare(lab->world, character);
    }
}

void troupe_step(Troupe *troupe, Lab *lab) {
    troupe_before_step(troupe, lab);
    lab_run(lab, 1);
    world_set_pilot(lab->world, NULL, NULL);
}

void troupe_free(Troupe *troupe) {
    array_free(&troupe->characters);
}
