$(BUILD)/lib/libjobs.a: $(call objects,jobs)

SUITES += jobs
$(BUILD)/tests/jobs: $(call archives,jobs)
