# msgpack-c changed its pkg-config name in version 6.
MSGPACK_PACKAGE := $(shell pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack)
MSGPACK_CFLAGS := $(shell pkg-config --silence-errors --cflags $(MSGPACK_PACKAGE))
MSGPACK_LIBS := $(shell pkg-config --silence-errors --libs $(MSGPACK_PACKAGE))
JANSSON_CFLAGS := $(shell pkg-config --silence-errors --cflags jansson)
JANSSON_LIBS := $(shell pkg-config --silence-errors --libs jansson)
URING_CFLAGS := $(shell pkg-config --silence-errors --cflags liburing)
URING_LIBS := $(shell pkg-config --silence-errors --libs liburing)

# A program that serves lists $(IPC) as prerequisites, and adds $(IPC_LIBS) to its LDLIBS.
IPC := $(call archives,ipc jobs)
IPC_LIBS := $(MSGPACK_LIBS) $(JANSSON_LIBS) $(URING_LIBS)

$(BUILD)/obj/ipc/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS) $(JANSSON_CFLAGS) $(URING_CFLAGS)
$(BUILD)/lib/libipc.a: $(call objects,ipc)

SUITES += ipc
$(BUILD)/tests/ipc: $(IPC)
$(BUILD)/tests/ipc: LDLIBS += $(IPC_LIBS)
$(BUILD)/obj/tests/ipc/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
