SUITES += journal
$(BUILD)/obj/tests/journal/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS) $(JANSSON_CFLAGS)
$(BUILD)/tests/journal: $(addprefix $(BUILD)/obj/tests/,import/shell.o service/edits.o service/fixtures.o support/daemon.o) \
		$(call archives,atoll) $(SERVICE) | $(addprefix $(BUILD)/,atolld atollctl atolld-faulty)
$(BUILD)/tests/journal: private LDLIBS += $(IPC_LIBS)

# The daemon, with faults that a test can switch on.
FAULTY_FUNCTIONS := body_apply_impulse world_step disk_write disk_sync snapshot_file_encode fabric_build
$(BUILD)/atolld-faulty: $(BUILD)/obj/daemon/service/main.o $(call objects,tests/journal/faulty) $(SERVICE)
	$(LINK) $(IPC_LIBS) $(foreach name,$(FAULTY_FUNCTIONS),-Wl,--wrap=$(name))
