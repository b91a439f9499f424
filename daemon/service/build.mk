# A program that loads scenes or serves lists $(SERVICE) as prerequisites, and adds $(IPC_LIBS) to its LDLIBS.
SERVICE := $(call archives,service rigs schemas ipc) $(ENGINE)

$(BUILD)/obj/daemon/service/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
SERVICE_FOLDERS := daemon/service $(patsubst %/,%,$(wildcard daemon/service/*/ daemon/service/rigs/*/))
$(BUILD)/lib/libservice.a: $(filter-out %/main.o,$(call objects,$(SERVICE_FOLDERS)))

PROGRAMS += $(BUILD)/atolld
$(BUILD)/atolld: $(BUILD)/obj/daemon/service/main.o $(SERVICE)
	$(LINK) $(IPC_LIBS)

DAEMON_SUPPORT := $(BUILD)/obj/tests/support/daemon.o $(call archives,atoll schemas ipc jobs)
DAEMON_SUPPORT_LIBS := $(IPC_LIBS)
$(BUILD)/obj/tests/support/daemon.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)

SUITES += service
$(BUILD)/obj/tests/service/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
$(BUILD)/tests/service: $(BUILD)/obj/tests/support/daemon.o $(call archives,atoll) $(SERVICE) | $(BUILD)/atolld
$(BUILD)/tests/service: private LDLIBS += $(IPC_LIBS)
