$(BUILD)/obj/schemas/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
$(BUILD)/lib/libschemas.a: $(call objects,schemas)

$(BUILD)/tools/reference: $(call objects,schemas/reference) $(call archives,schemas)
	@mkdir -p $(@D)
	$(LINK) $(MSGPACK_LIBS)

.PHONY: docs
docs: $(BUILD)/tools/reference
	$< > docs/methods.md

SUITES += schemas
$(BUILD)/obj/tests/schemas/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
$(BUILD)/tests/schemas: $(call archives,schemas ipc)
$(BUILD)/tests/schemas: private LDLIBS += $(MSGPACK_LIBS) $(JANSSON_LIBS)
