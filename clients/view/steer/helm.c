#include "clients/view/steer/helm.h"

#include <inttypes.h>

uint64_t helm_board_of_ragdoll(Scene *scene, uint64_t ragdoll) {
    uint64_t offset = 0;
    do {
        Datum page = link_call(&scene->link, scene->world, "skateboard.list", "'offset': %" PRIu64, offset);
        Datum boards = datum_get(page, "skateboards");
        for (uint32_t i = 0; i < datum_count(boards); i++)
            if (field_integer(datum_at(boards, i), "rider") == ragdoll) return field_integer(datum_at(boards, i), "id");
        offset = field_integer(page, "next");
    } while (offset > 0);
    return 0;
}

uint64_t helm_root_of_ragdoll(Scene *scene, uint64_t ragdoll) {
    Datum report = link_call(&scene->link, scene->world, "ragdoll.get", "'ragdoll': %" PRIu64, ragdoll);
    return datum_as_integer(datum_at(datum_get(report, "bodies"), 0));
}
