# `make cross` builds the engine for the other architecture, runs the sample worlds there under qemu, and compares the
# hash of every tick with this machine's.

OTHER_MACHINE := $(if $(filter aarch64,$(MACHINE)),x86_64,aarch64)
OTHER_BUILD := $(BUILD)/$(OTHER_MACHINE)
OTHER_CC := $(OTHER_MACHINE)-linux-gnu-gcc
OTHER_WIDE_SET := $(firstword $(WIDE_SETS_$(OTHER_MACHINE)))
# Each is SET-THREADS.
OTHER_RUNS := $(addprefix cross/,scalar-1 $(OTHER_WIDE_SET)-3)

$(BUILD)/tests/hashes: $(call objects,tests/hashes) $(WORLDS)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/hashes.txt: $(BUILD)/tests/hashes
	$< scalar 1 > $@

.PHONY: run-cross other-hashes $(OTHER_RUNS)
run-cross: $(OTHER_RUNS)

other-hashes:
	$(MAKE) BUILD=$(OTHER_BUILD) CC=$(OTHER_CC) AR=$(OTHER_MACHINE)-linux-gnu-ar LDFLAGS=-static SANITIZE= \
		PRECOMPILE=1 $(OTHER_BUILD)/tests/hashes

$(OTHER_RUNS): cross/%: $(BUILD)/hashes.txt other-hashes
	qemu-$(OTHER_MACHINE) $(OTHER_BUILD)/tests/hashes $(subst -, ,$*) > $(OTHER_BUILD)/$*.txt
	cmp -s $< $(OTHER_BUILD)/$*.txt || { echo "$(OTHER_MACHINE) $* differs, first at these worlds and ticks:"; \
		diff $< $(OTHER_BUILD)/$*.txt | awk '/^[<>]/ && !seen[$$2]++ { print "  " $$2, $$3 }'; exit 1; }
	echo "$(OTHER_MACHINE) $*: all $$(wc -l < $<) hashes equal those on $(MACHINE)"
