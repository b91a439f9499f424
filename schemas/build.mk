$(BUILD)/obj/schemas/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
$(BUILD)/lib/libschemas.a: $(call objects,schemas)

$(BUILD)/tools/reference: $(call objects,schemas/reference) $(call archives,schemas)
	@mkdir -p $(@D)
	$(LINK) $(MSGPACK_LIBS)

.PHONY: docs
docs: $(BUILD)/tools/reference
	$< > docs/methods.md
