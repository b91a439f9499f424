// The commands that wait for later ticks. Each is checked against its schema when its tick comes.
#include "daemon/service/image/parts.h"
#include "ipc/message.h"
#include "schemas/params_authority.h"

static const ColumnForm queue_columns[] = {
    COLUMN(Queue, "last_number", last_number, U64, RANGE(0, 0x1p52)),
    COLUMN(Queue, "edited_after", edited_after, U64, RANGE(0, 0x1p52)),
};
static const TableForm queue_table = {TABLE(Queue, "queue", queue_columns, 1)};

typedef struct {
    uint64_t tick, number, guard;
    Bytes call;
} CommandRow;

#define COMMAND(member, ...) COLUMN(CommandRow, #member, member, __VA_ARGS__)
static const ColumnForm command_columns[] = {
    COMMAND(number, U64, RANGE(1, 0x1p52)),
    COMMAND(tick, U64, RANGE(0, 0x1p53)),
    COMMAND(guard, U64, ANY_ID),
    COMMAND(call, BYTES, RANGE(1, MAX_QUEUED_BYTES)),
};
static const TableForm command_table = {TABLE(CommandRow, "queued_commands", command_columns, MAX_QUEUED_COMMANDS)};

void export_queue(const Queue *queue, Image *image) {
    Array(CommandRow) rows = {0};
    for (uint32_t i = 0; i < queue->commands.count; i++) {
        const Queued *command = &queue->commands.items[i];
        array_push(
            &rows,
            (CommandRow){command->tick, command->number, command->guard, {command->call->bytes, command->call->size}});
    }
    image_put(image, &queue_table, queue, 1);
    image_put_array(image, &command_table, &rows);
}

bool import_queue(RealmImport *import) {
    Queue *queue = &import->realm->queue;
    const Queue *numbers = image_get_exactly(import->image, &queue_table, 1);
    if (!numbers) return false;
    *queue = *numbers;
    uint32_t count = 0;
    const CommandRow *rows = image_get(import->image, &command_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].number > queue->last_number || rows[i].guard > rows[i].number)
            return image_refuse(import->image, &command_table, i, "its number has yet to be given out");
        Bytes bytes = rows[i].call;
        QueuedCall *call =
            message_check(bytes.data, bytes.size) == FRAMING_COMPLETE ? queued_call_read(bytes.data, bytes.size) : NULL;
        if (!call) return image_refuse(import->image, &command_table, i, "`call` is not [method, params]");
        queue_add(queue, (Queued){rows[i].tick, rows[i].number, rows[i].guard, .call = call});
    }
    return image_is_sound(import->image);
}
