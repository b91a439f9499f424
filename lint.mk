# The formatter and the analysers. `make tidy/FILE` runs clang-tidy on one file.

SOURCE_FOLDERS := $(wildcard schemas jobs ipc daemon clients tests examples packaging)
sources = $(sort $(shell find $(SOURCE_FOLDERS) -name '$(1)'))

FORMATTED = $(call sources,*.[ch]) $(call sources,*.cpp)
# The static analyser follows each function's paths up to a budget. Its own default would take most of CI's time.
ANALYSER := -Xclang -analyzer-config -Xclang max-nodes=15000
# Every check walks the system's headers too. Most of what they find there is msgpack's inline packers, and libm again
# for each _FloatN type. So clang-tidy reads headers in which the packers are only declared, and those types are absent.
LEAN_HEADERS := $(BUILD)/lint
TIDY = clang-tidy --quiet $(1) -- $(ANALYSER) -Wreserved-identifier -isystem $(LEAN_HEADERS) \
	$(LANGUAGE) $(TEST_DEFINES) $(SET_DEFINES) $(2)

# The kernels are analysed with one lane and with four. The wider sets differ only in their headers, which are slow to
# read, and are checked once, through the kernels' table.
TIDY_SETS = $(if $(filter %/table.c,$(1)),$(INSTRUCTION_SETS),$(wordlist 1,2,$(INSTRUCTION_SETS)))
TIDY_PLAIN := $(addprefix tidy/,$(filter-out $(KERNEL_SOURCES),$(call sources,*.c)))
TIDY_LANES := $(addprefix tidy/,$(KERNEL_SOURCES))

# Starting clang-tidy costs a fifth of what a file does, so one process takes a whole folder. But the va_list checker
# keeps pointers into the first file that it saw. So it is off there, and each file that has a va_list goes alone.
TIDY_ALONE := $(shell grep -lw va_list $(TIDY_PLAIN:tidy/%=%))
TIDY_TOGETHER := $(filter-out $(TIDY_ALONE),$(TIDY_PLAIN:tidy/%=%))
TIDY_FOLDERS := $(addprefix tidy-folder/,$(sort $(patsubst %/,%,$(dir $(TIDY_TOGETHER)))))

.PHONY: run-format run-lint lint-format lint-python lint-shell $(TIDY_PLAIN) $(TIDY_LANES) $(TIDY_FOLDERS)

run-format:
	clang-format -i $(FORMATTED)

run-lint: lint-format lint-python lint-shell $(TIDY_LANES) $(TIDY_FOLDERS) $(TIDY_ALONE:%=tidy/%)

lint-format:
	clang-format --dry-run -Werror $(FORMATTED)

# Tests need no annotations. The benchmarks are programs, and do.
lint-python:
	flake8 $(call sources,*.py)
	mypy --cache-dir $(BUILD)/mypy $(filter-out tests/%,$(call sources,*.py)) \
		$(wildcard tests/bench/*.py tests/releases/*.py tests/docs/*.py)

lint-shell:
	shellcheck setup.sh .ci/run $(call sources,*.sh) $(call sources,*.bash)

$(LEAN_HEADERS)/msgpack.h:
	@mkdir -p $(@D)
	@cp -r $(addprefix $(shell pkg-config --variable=includedir $(MSGPACK_PACKAGE))/,msgpack msgpack.h) $(@D)
	@: > $(@D)/msgpack/pack_template.h

$(LEAN_HEADERS)/bits/floatn.h:
	@mkdir -p $(@D)
	@echo '#include_next <bits/floatn.h>' > $@
	@printf '#undef %s\n#define %s 0\n' $(foreach size,32 64 32X 64X,__HAVE_FLOAT$(size) __HAVE_FLOAT$(size)) >> $@

$(TIDY_PLAIN) $(TIDY_LANES) $(TIDY_FOLDERS): $(LEAN_HEADERS)/msgpack.h $(LEAN_HEADERS)/bits/floatn.h

# Even with --quiet, clang-tidy counts aloud the warnings in system headers, so its output is shown only on failure.
$(TIDY_PLAIN): tidy/%:
	@report=$$($(call TIDY,$*) 2>&1) || { echo "$$report"; exit 1; }

$(TIDY_FOLDERS): tidy-folder/%:
	@report=$$($(call TIDY,'--checks=-clang-analyzer-valist.*' $(filter $(wildcard $*/*.c),$(TIDY_TOGETHER))) 2>&1) || \
		{ echo "$$report"; exit 1; }

$(TIDY_LANES): tidy/%:
	@report=$$(exec 2>&1; \
		$(foreach set,$(call TIDY_SETS,$*),$(call TIDY,$*,$(LANE_FLAGS_$(set))) &&) true) || \
		{ echo "$$report"; exit 1; }
