#include "daemon/rigs/skateboard/image.h"
#include "tests/support/test.h"

#include <string.h>

// What is hashed but not saved would make a world differ from its file.
TEST(a_file_has_each_byte_of_a_skateboard_once) {
    Skateboard covered;
    memset(&covered, 0, sizeof covered);
    uint8_t *counts = (uint8_t *)&covered;
    for (const ColumnForm *column = skateboard_table.columns;
         column < skateboard_table.columns + skateboard_table.column_count; column++) {
        EXPECT(strlen(column->name) < IMAGE_NAME_ROOM);
        for (const ColumnForm *other = skateboard_table.columns; other < column; other++)
            EXPECT(strcmp(other->name, column->name) != 0);
        for (uint32_t i = 0; i < column->size; i++) counts[column->offset + i]++;
    }
    const uint32_t once = 0x01010101;
    covered.unused += once;
    for (uint32_t i = 0; i < BOARD_WHEELS; i++) covered.feedback.wheels[i].unused += once;
    for (size_t i = 0; i < offsetof(Skateboard, events); i++)
        ck_assert_msg(counts[i] == 1, "byte %zu of a Skateboard is in %d columns", i, counts[i]);
}
END_TEST
