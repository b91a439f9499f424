#include "tests/physics/lab.h"

void lab_close(Lab *lab) {
    audit_world(lab->world);
    lab_free(lab);
}

Event lab_last(const Lab *lab, EventType type) {
    for (uint32_t i = lab->log->count; i-- > 0;)
        if (lab->log->items[i].type == type) return lab->log->items[i];
    ck_abort_msg("there was no event of type %d", type);
    return (Event){0};
}
