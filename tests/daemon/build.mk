SUITES += daemon
$(BUILD)/obj/tests/daemon/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
$(BUILD)/tests/daemon: $(call archives,physics geometry base) $(DAEMON_SUPPORT) $(BUILD)/atolld $(BUILD)/atoll-bench
$(BUILD)/tests/daemon: LDLIBS += $(DAEMON_SUPPORT_LIBS)
