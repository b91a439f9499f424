PROGRAMS += $(BUILD)/atoll-bench $(BUILD)/bench/follow $(BUILD)/bench/ask $(BUILD)/bench/push $(BUILD)/bench/reset
PROGRAMS += $(BUILD)/bench/readers $(BUILD)/bench/round_trip $(BUILD)/bench/cloths $(BUILD)/bench/elastic
PROGRAMS += $(BUILD)/bench/heaps

$(BUILD)/obj/tests/bench/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)

$(BUILD)/atoll-bench: $(BUILD)/obj/tests/bench/main.o $(SERVICE)
	$(LINK) $(IPC_LIBS)

$(addprefix $(BUILD)/bench/,follow readers reset): $(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(call archives,atoll)
	@mkdir -p $(@D)
	$(LINK) $(ATOLL_LIBS)

$(BUILD)/bench/ask: $(BUILD)/obj/tests/bench/ask.o $(call archives,atoll) $(SERVICE)
	@mkdir -p $(@D)
	$(LINK) $(IPC_LIBS)

$(BUILD)/bench/round_trip: $(BUILD)/obj/tests/bench/round_trip.o $(call archives,atoll ipc)
	@mkdir -p $(@D)
	$(LINK) $(ATOLL_LIBS)

$(BUILD)/bench/elastic: $(addprefix $(BUILD)/obj/tests/,bench/elastic.o physics/solids.o worlds/lab.o) $(ENGINE)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/bench/heaps: $(addprefix $(BUILD)/obj/tests/,bench/heaps.o worlds/lab.o) $(ENGINE)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/bench/cloths: $(BUILD)/obj/tests/bench/cloths.o $(ENGINE)
	@mkdir -p $(@D)
	$(LINK)

# It pipelines on libatoll's own wire, whose names the library hides.
$(BUILD)/bench/push: $(BUILD)/obj/tests/bench/push.o $(call objects,clients/c) $(call archives,schemas ipc jobs)
	@mkdir -p $(@D)
	$(LINK) $(IPC_LIBS)

$(BUILD)/bench/race_bullet: tests/bench/race_bullet.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -O2 $< $$(pkg-config --cflags --libs bullet jansson) -o $@

# For race.py. Bullet runs on one thread, so Atoll does too. The idle scene is left out, as it would swamp the mean.
RACE ?= --runs 1 --scenes pyramid,islands,pile,ragdolls,chains,terrain
# For level.py: an OBJ, STL or glTF file.
LEVEL ?=

# For soak.py, such as `--seconds 60 -- --io epoll`.
SOAK ?=

.PHONY: run-soak
run-soak: programs
	$$(sh setup.sh python_with msgpack) tests/bench/soak.py --build $(BUILD) $(SOAK)

# Sloppy physics fails it, and slowness does not.
.PHONY: run-bench
run-bench: programs $(BUILD)/bench/race_bullet
	@echo "== Speed: Atoll against Bullet, on one thread"
	python3 tests/bench/race.py $(BUILD)/atoll-bench $(BUILD)/bench/race_bullet $(RACE)
	@echo "== Scaling, with a second thread and with ten times the bodies"
	python3 tests/bench/scaling.py $(BUILD)/atoll-bench --runs 1
	@echo "== Accuracy: results known in closed form"
	python3 tests/bench/accuracy.py $(BUILD)/atoll-bench
	@echo "== A crowd dropped on a level, in a real daemon"
	python3 tests/bench/level.py --build $(BUILD) $(LEVEL)
	@echo "== 300 ragdolls, dropped in heaps on a mesh"
	python3 tests/bench/ragdolls.py --build $(BUILD)
	@echo "== 1,000 characters, walking on a heightfield"
	python3 tests/bench/characters.py --build $(BUILD)
	@echo "== 200 cars, driving on a heightfield"
	python3 tests/bench/vehicles.py --build $(BUILD)
	@echo "== Skateboards: the cost of one, and 50 with riders at 60 Hz"
	python3 tests/bench/skateboards.py --build $(BUILD)
	@echo "== 16 cloths of 32 x 32, over rigid bodies"
	$(BUILD)/bench/cloths
	@echo "== Elastic solids: against theory, and the cost of a cell"
	$(BUILD)/bench/elastic
	@echo "== Soft bodies against each other"
	$(BUILD)/bench/heaps
	@echo "== 500 bots, steered from Python"
	$$(sh setup.sh python_with numpy) tests/bench/bots.py --build $(BUILD)
	@echo "== Prediction: a state, and a replay"
	ATOLLD=$(BUILD)/atolld PYTHONPATH=clients/python $$(sh setup.sh python_with numpy) tests/bench/prediction.py
	@echo "== Large levels, loaded beside a running world"
	python3 tests/bench/load.py --build $(BUILD)
	@echo "== Publishing, as a share of the step"
	python3 tests/bench/publish.py --build $(BUILD)
	@echo "== A million sleeping bodies and 1,000 awake, at 60 Hz"
	python3 tests/bench/million.py --build $(BUILD)
	@echo "== A world beside overloaded cosmetic ones"
	python3 tests/bench/isolation.py --build $(BUILD)
	@echo "== Snapshots, against a step; and memory over 100,000 resets"
	python3 tests/bench/snapshots.py --build $(BUILD)
	@echo "== Clones, for training"
	$$(sh setup.sh python_with msgpack) tests/bench/clones.py --build $(BUILD)
	@echo "== Queries, alone and in batches beside a running world"
	python3 tests/bench/queries.py --build $(BUILD)
	@echo "== Pipelined impulses to a running world"
	python3 tests/bench/impulses.py --build $(BUILD)
	@echo "== One command's round trip, by the socket and by a lane"
	python3 tests/bench/lane.py --build $(BUILD)
	@echo "== What a journal and checkpoints cost"
	python3 tests/bench/journal.py --build $(BUILD)
