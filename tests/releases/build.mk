# Each folder here is what `make pin` stored of a version. tests/python/test_releases.py holds later ones to it.

.PHONY: pin
pin: programs
	PYTHONPATH=tests/bench python3 tests/releases/pin.py $(BUILD)
