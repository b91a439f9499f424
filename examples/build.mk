PROGRAMS += $(BUILD)/examples/reader

$(BUILD)/examples/reader: LDLIBS += $(ATOLL_LIBS)
$(BUILD)/examples/reader: $(BUILD)/obj/examples/reader.o $(call archives,atoll)
	@mkdir -p $(@D)
	$(LINK)
