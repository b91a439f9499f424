# `make install`, `make uninstall` and `make deb`. docs/install.md is their manual.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

# The number changes only if a program that is built already would break.
ATOLL_SONAME := libatoll.so.0
ATOLL_SHARED := $(BUILD)/lib/libatoll.so.$(VERSION)
$(ATOLL_SHARED): $(BUILD)/obj/libatoll.o
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(ATOLL_SONAME) $(ATOLL_LIBS)

INSTALLED_PROGRAMS := atolld atollctl atoll-import atoll-bench $(notdir $(VIEW_PROGRAM))
INSTALLED := $(INSTALLED_PROGRAMS:%=$(BUILD)/%) $(INSTALLED_PROGRAMS:%=$(BUILD)/man/%.1) $(BUILD)/man/libatoll.3 \
	$(call archives,atoll) $(ATOLL_SHARED)

MAN_TOOLS := packaging/man.sh $(wildcard packaging/*.awk)
WRITE_MAN = mkdir -p $(@D) && sh packaging/man.sh $(BUILD) $(VERSION) $* > $@

$(BUILD)/man/%.1: $(BUILD)/% $(MAN_TOOLS)
	$(WRITE_MAN)

$(BUILD)/man/%.3: clients/c/atoll.h Makefile $(MAN_TOOLS)
	$(WRITE_MAN)

quoted = '$(subst ','\'',$(1))'

# Plain `make` builds it all, so that `sudo make install` leaves no files of root's in the build.
.PHONY: install uninstall run-deb
all install: $(if $(MISSING),programs,$(INSTALLED))
install uninstall:
	@BUILD='$(BUILD)' VERSION=$(VERSION) SONAME=$(ATOLL_SONAME) LIBS='$(strip $(ATOLL_LIBS)) -lm' \
		PROGRAMS='$(INSTALLED_PROGRAMS)' PREFIX=$(call quoted,$(PREFIX)) LIBDIR=$(call quoted,$(LIBDIR)) \
		DESTDIR=$(call quoted,$(DESTDIR)) sh packaging/install.sh $@

run-deb: $(INSTALLED)
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) DESTDIR=$(BUILD)/deb/debian/atoll
	sh packaging/deb.sh $(BUILD)/deb $(VERSION) $(ATOLL_SONAME) $(BUILD)
