PYTHON ?= $$(sh setup.sh python_with msgpack,numpy,pytest)
# One that has Gymnasium as well, if that is another.
GYM_PYTHON ?=

.PHONY: python
docs: python
python: $(BUILD)/tools/reference
	$< --api | $$(sh setup.sh python_with msgpack) clients/python/generate.py clients/python/atoll

pytest = ATOLLD=$(abspath $(BUILD))/atolld $(1) -m pytest -q -rs -p no:cacheprovider

.PHONY: test/python test/python/gym
test/python: programs $(if $(GYM_PYTHON),test/python/gym)
	@$(call pytest,$(PYTHON)) tests/python $(if $(GYM_PYTHON),--ignore tests/python/test_gym.py)

test/python/gym: $(BUILD)/atolld
	@$(GYM_PYTHON) -c 'import gymnasium'
	@$(call pytest,$(GYM_PYTHON)) tests/python/test_gym.py
