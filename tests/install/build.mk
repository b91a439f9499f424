# `make accept`: Atoll as a newcomer meets it. These run once, and not under the sanitizers.

FOLLOWED := README.md $(wildcard docs/tutorial-*.md)

.PHONY: run-accept accept/package accept/clone accept/stage $(FOLLOWED:%=accept/%)
run-accept: accept/package accept/clone accept/stage $(FOLLOWED:%=accept/%)

tidy/tests/install/user.c tidy-folder/tests/install: LANGUAGE += -Iclients/c

accept/package: run-deb
	tests/install/check.sh package $(BUILD) $(VERSION)

accept/clone accept/stage: accept/%: $(INSTALLED)
	tests/install/check.sh $* $(BUILD) $(VERSION)

$(FOLLOWED:%=accept/%): accept/%: programs $(INSTALLED)
	$$(sh setup.sh python_with numpy,msgpack) tests/docs/follow.py --build $(BUILD) $*
