#include "daemon/service/realm/directory.h"
#include "tests/support/test.h"

#include <stdio.h>

enum { NAMES = 3000 };

static Text name_of(uint32_t number, char room[64]) {
    return (Text){room, (uint32_t)snprintf(room, 64, "%0*u", (int)(number % 40), number)};
}

TEST(names_are_found_and_stay_put_as_others_come_and_go) {
    Directory directory = {0};
    static const char *places[NAMES];
    Random random = {1};
    char room[64];
    for (uint32_t round = 0; round < 20 * NAMES; round++) {
        uint32_t number = random_below(&random, NAMES);
        Text name = name_of(number, room);
        uint32_t index = directory_find(&directory, name);
        EXPECT((index != NONE) == (places[number] != NULL));
        if (index == NONE) {
            places[number] = directory_name(&directory, directory_add(&directory, name, number)).data;
            continue;
        }
        EXPECT(directory_name(&directory, index).data == places[number] && strcmp(places[number], room) == 0);
        if (round % 2) continue;
        directory_remove(&directory, index);
        places[number] = NULL;
    }
    EXPECT(directory.entries.count <= NAMES);
    directory_free(&directory);
}

TEST(a_removed_name_leaves_its_room_to_the_next) {
    Directory directory = {0};
    uint32_t index = directory_add(&directory, text_of("first"), 0);
    const char *place = directory_name(&directory, index).data;
    directory_remove(&directory, index);
    EXPECT(directory_name(&directory, directory_add(&directory, text_of("second"), 0)).data == place);
    directory_free(&directory);
}
