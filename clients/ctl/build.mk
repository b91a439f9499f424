PROGRAMS += $(BUILD)/atollctl
$(BUILD)/obj/clients/ctl/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
$(BUILD)/obj/clients/ctl/top/terminal.o: EXTRA_CFLAGS += $(shell pkg-config --cflags-only-I ncursesw)
# It reads scene files as the daemon does, and takes nothing else from the service.
$(BUILD)/atollctl: $(call objects,clients/ctl clients/ctl/top clients/ctl/verbs) \
		$(addprefix $(BUILD)/obj/daemon/service/,scene_file.o scene_arrays.o) \
		$(addprefix $(BUILD)/obj/clients/import/,progress.o output.o) $(call archives,atoll schemas ipc jobs)
	$(LINK) $(ATOLL_LIBS) $(shell pkg-config --libs ncursesw)

SUITES += ctl
$(BUILD)/obj/tests/ctl/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS) $(JANSSON_CFLAGS)
$(BUILD)/tests/ctl: $(addprefix $(BUILD)/obj/tests/import/,shell.o png.o) $(DAEMON_SUPPORT)
$(BUILD)/tests/ctl: | $(addprefix $(BUILD)/,atollctl atolld atoll-import examples/reader)
$(BUILD)/tests/ctl: private LDLIBS += $(DAEMON_SUPPORT_LIBS) -lz
