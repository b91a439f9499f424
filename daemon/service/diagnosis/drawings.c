#include "daemon/service/diagnosis/drawings.h"

#include <string.h>

void sheet_erase(Sheet *sheet, uint64_t name, int64_t now) {
    if (!name && now < sheet->first_end) return;
    uint32_t kept = 0;
    sheet->first_end = INT64_MAX;
    for (uint32_t i = 0; i < sheet->marks.count; i++) {
        Mark mark = sheet->marks.items[i];
        if (mark.end <= now || (name && mark.name == name)) continue;
        if (mark.end < sheet->first_end) sheet->first_end = mark.end;
        sheet->marks.items[kept++] = mark;
    }
    sheet->marks.count = kept;
    if (kept == 0) array_free(&sheet->marks);
}

uint32_t sheet_add(Sheet *sheet, const Mark *marks, uint32_t count, uint32_t most) {
    uint32_t dropped = sheet->marks.count + count > most ? sheet->marks.count + count - most : 0;
    sheet->marks.count -= dropped;
    if (dropped > 0) memmove(sheet->marks.items, sheet->marks.items + dropped, sheet->marks.count * sizeof(Mark));
    for (uint32_t i = 0; i < count; i++) {
        array_push(&sheet->marks, marks[i]);
        if (marks[i].end < sheet->first_end) sheet->first_end = marks[i].end;
    }
    return dropped;
}

void drawings_free(Drawings *drawings) {
    array_free(&drawings->authority.marks);
    array_free(&drawings->lesser.marks);
}
