# A folder named in SUITES becomes one Check program. Its build.mk says what else that program links.

SUITE_PROGRAMS := $(SUITES:%=$(BUILD)/tests/%)

TEST_DEFINES := -DBUILD_DIR='"$(abspath $(BUILD))"' -DSOURCE_DIR='"$(CURDIR)"'

$(BUILD)/obj/tests/%.o: EXTRA_CFLAGS += $(TEST_DEFINES)
$(foreach suite,$(SUITES),$(eval $(BUILD)/tests/$(suite): $(call objects,tests/$(suite))))

$(SUITE_PROGRAMS): $(BUILD)/obj/tests/support/main.o
	@mkdir -p $(@D)
	$(LINK) $(shell pkg-config --libs check)

.PHONY: run-test
run-test: programs $(SUITE_PROGRAMS)
	@status=0; for suite in $(SUITE_PROGRAMS); do $$suite || status=1; done; exit $$status
