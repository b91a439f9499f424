# Each C file directly in this folder is a libFuzzer target. See support/fuzz.h.

# For `make fuzz`. Each target ends after so many seconds, or after so many inputs if FUZZ_RUNS is given.
FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 300
FUZZ_RUNS ?=
# 0 picks one. With the same seed and FUZZ_RUNS, and no corpus left from before, a run tries the same inputs.
FUZZ_SEED ?= 0

FUZZ_LIMIT = $(if $(FUZZ_RUNS),-runs=$(FUZZ_RUNS),-max_total_time=$(FUZZ_SECONDS))
# The entropic schedule costs as much as the inputs do.
FUZZ_FLAGS = $(FUZZ_LIMIT) -seed=$(FUZZ_SEED) -reload=0 -entropic=0 -timeout=20 -max_len=100000 -rss_limit_mb=3000
FUZZ_FOLDER := $(BUILD)/targets

# The targets have a build of their own, with the coverage that libFuzzer steers by.
FUZZ_SETTINGS := BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined CFLAGS="-O1 -g1" COVERAGE=1 PRECOMPILE=1

ifdef COVERAGE
# Unlike GCC, clang does not define this name itself.
SANITIZER += -D__SANITIZE_ADDRESS__
COUNTERS := -fsanitize-coverage=inline-8bit-counters,pc-table
EXTRA_CFLAGS += $(COUNTERS)
# These are in no target.
$(foreach folder,clients/c clients/ctl $(SUITES:%=tests/%),$(BUILD)/obj/$(folder)/%.o): COUNTERS :=
# Tracing comparisons finds keywords and bounds. It is slow, so only the readers of bytes have it.
$(BUILD)/obj/clients/import/%.o $(BUILD)/obj/ipc/framing.o: EXTRA_CFLAGS += -fsanitize-coverage=trace-cmp
endif

$(BUILD)/obj/tests/fuzz/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)

FUZZ_SUPPORT := $(call objects,tests/fuzz/support) $(filter-out %/main.o,$(call objects,clients/import))
FUZZ_SUPPORT += $(BUILD)/obj/tests/physics/audit.o
FUZZ_WRAPPED := clock_gettime robot_meshes_read fabric_predict
$(FUZZ_FOLDER)/%/target: $(BUILD)/obj/tests/fuzz/%.o $(FUZZ_SUPPORT) $(SERVICE)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $(FUZZ_WRAPPED:%=-Wl,--wrap=%) $(IPC_LIBS) $(IMPORT_LIBS)

# The test suites run in the same build, so that it is made once.
run-sanitize:
	$(MAKE) $(FUZZ_SETTINGS) --keep-going --output-sync run-test

.PHONY: run-sanitize run-fuzz $(FUZZ:%=fuzz/%)
run-fuzz:
	$(MAKE) $(FUZZ_SETTINGS) --keep-going $(FUZZ:%=fuzz/%)

$(FUZZ:%=fuzz/%): fuzz/%: $(FUZZ_FOLDER)/%/target
	mkdir -p $(<D)/corpus
	$< --seeds $(<D)/corpus
	$< $(FUZZ_FLAGS) $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) -artifact_prefix=$(<D)/ $(<D)/corpus \
		2> $(<D)/log || { grep -vE '^(#[0-9]|"|	NEW_FUNC)' $(<D)/log | tail -n 80; exit 1; }
	awk '$$2 == "DONE" { print "$*:", substr($$1, 2), "inputs reached", $$4, "edges" }' $(<D)/log
